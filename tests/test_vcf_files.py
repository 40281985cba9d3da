"""The forms that VCF files come in, regions, damaged files, and the file that `extract` writes."""

import gzip
import os
import subprocess
import sys

import numpy as np
import pysam
import pysam.bcftools
import pytest
from populations import refusal
from vcf_inputs import assert_same, bcftools, contigs_of, extracted, record, vcf_text, write

from sweepflow.core.errors import InputError
from sweepflow.extraction.genome import Genome

LENGTHS = {"chr1": 400_000, "chr2": 400_000, "empty": 500}


@pytest.fixture(scope="module")
def records():
    calls = np.random.default_rng(1).choice(["0|0", "0|1", "1|1", "./."], size=(2, 3000, 6))
    return [
        record(100 * (index + 1), " ".join(row), contig=contig)
        for contig, rows in zip(LENGTHS, calls, strict=False)
        for index, row in enumerate(rows)
    ]


@pytest.fixture(scope="module")
def forms(tmp_path_factory, records):
    """The same records in each form, all named alike, in folders with awkward names."""
    root = tmp_path_factory.mktemp("forms")
    text, bare = vcf_text(records, lengths=LENGTHS), vcf_text(records)

    def place(name):
        (root / f'it\'s "{name}"').mkdir()
        return root / f'it\'s "{name}"' / "dataset.dat"

    contents = {
        "plain": text,
        "gzip": gzip.compress(text.encode()),
        "crlf": text.replace("\n", "\r\n"),
        "no final newline": text[:-1],
        "no contig lines": bare,
    }
    paths = {name: write(place(name), content) for name, content in contents.items()}
    for name, kind in {
        "bgzip": "z",
        "bcf": "b",
        "raw bcf": "u",
        "csi": "z",
        "bcf csi": "b",
    }.items():
        paths[name] = bcftools("view", f"-O{kind}", paths["plain"], out=place(name))
    for name in ("csi", "bcf csi"):
        pysam.bcftools.index(str(paths[name]))
    paths["tbi"] = place("tbi")
    pysam.tabix_compress(str(paths["no contig lines"]), str(paths["tbi"]))
    pysam.tabix_index(str(paths["tbi"]), preset="vcf")
    return paths


@pytest.mark.parametrize(
    "region", [None, ["2"], ["chr2:1,001-2,000", "2:1500-3000", "2:9001-9500", "1:299001-300000"]]
)
def test_every_form_gives_the_same_and_nothing_is_written_beside_it(tmp_path, forms, region):
    expected = extracted(tmp_path, forms["plain"], region=region, name="expected")
    for name, path in forms.items():
        before = sorted(path.parent.iterdir())
        found = extracted(tmp_path, path, region=region)
        assert found.counts == expected.counts, name
        assert_same(list(found.read()), list(expected.read()))
        assert sorted(path.parent.iterdir()) == before


def test_regions_set_the_span_and_what_is_accessible(tmp_path, forms):
    region = ["1:1001-2000", "1:3001-4000", "2:299001-900000"]
    files = extracted(tmp_path, forms["csi"], region=region)
    first, second = files.read()
    assert sum(files.counts.values()) == 30
    assert (first.start, first.end) == (1000, 4000)
    assert first.accessible.tolist() == [[1000, 2000], [3000, 4000]]
    assert (second.start, second.end) == (299_000, 400_000)


def test_a_region_far_beyond_the_records_is_not_accessible_there(tmp_path, forms):
    (contig,) = contigs_of(tmp_path, forms["tbi"], region=["1:1-5000000"])
    assert contig.end == 5_000_000
    assert contig.accessible.tolist() == [[0, 300_000]]


def damaged_copy(source, folder):
    """A copy with its index, and with bytes of the second contig overwritten."""
    content = bytearray(source.read_bytes())
    content[-200:-150] = bytes(50)
    path = write(folder / "copy.dat", bytes(content))
    write(folder / "copy.dat.csi", source.with_suffix(".dat.csi").read_bytes())
    return path


@pytest.mark.parametrize("form", ["csi", "bcf csi"])
def test_an_index_spares_the_rest_but_hides_no_damage(tmp_path, forms, form):
    path = damaged_copy(forms[form], tmp_path)
    assert sum(extracted(tmp_path, path, region=["chr1:1-1000"]).counts.values()) == 10
    with pytest.raises(InputError, match="cut short or malformed"):
        extracted(tmp_path, path, region=["chr2"])


def test_an_index_older_than_its_file_is_not_trusted(tmp_path, forms):
    path = write(tmp_path / "new.dat", forms["bgzip"].read_bytes())
    os.utime(
        write(tmp_path / "new.dat.tbi", forms["tbi"].with_suffix(".dat.tbi").read_bytes()), (0, 0)
    )
    assert sum(extracted(tmp_path, path, region=["chr2"]).counts.values()) == 3000


@pytest.mark.parametrize(
    ("region", "message"),
    [
        ("chr3", "no contig chr3.*chr1, chr2"),
        ("1:500-100", "with the start first"),
        ("1:1.5M-2M", "whole bases"),
        ("1:350000-360000", "no records in the region"),
    ],
)
@pytest.mark.parametrize("form", ["no contig lines", "tbi", "bcf csi"])
def test_bad_regions(tmp_path, forms, form, region, message):
    with pytest.raises(InputError, match=message):
        extracted(tmp_path, forms[form], region=[region])


def test_an_exact_name_is_preferred_and_may_hold_a_colon(tmp_path):
    names = ["1", "chr1", "HLA-A*01:01"]
    text = vcf_text([record(5, "0|1", contig=n) for n in names], lengths=dict.fromkeys(names, 9))
    for name in names:
        assert [each.name for each in extracted(tmp_path, text, region=[name]).contigs] == [name]


@pytest.mark.parametrize("form", ["plain", "gzip", "bgzip", "bcf", "raw bcf"])
@pytest.mark.parametrize("share", [0.004, 0.4, 0.97])
def test_a_file_cut_short_is_refused_quietly(tmp_path, forms, form, share, capfd):
    content = forms[form].read_bytes()
    cut = content[: int(share * len(content))]
    path = write(tmp_path / "cut", cut[: cut.rindex(b"\t") - 5] if form == "plain" else cut)
    with pytest.raises(InputError, match="cut short"):
        extracted(tmp_path, path)
    assert list(tmp_path.iterdir()) == [path]
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        ("sample,population\n", "not VCF or BCF"),
        (vcf_text([], samples=["a"]), "no records"),
        (vcf_text([record(5, "0/1 0/0")], samples=["a", "a"]), "Duplicated sample name"),
        (vcf_text([record(5, "0/1 0/0"), record(6, "0/1")]), "1:6"),
        (vcf_text([record(5, "0/1 0/0"), "1\t6\t.\tA\tC\n"]), "after 1:5"),
        (vcf_text([record(5, "0/1 0/0"), record(6, "0/1 A/C")]), "1:6"),
        (vcf_text([record(5, "3 4", keys="DP")]), "no record has a called genotype"),
    ],
)
def test_unusable_files_name_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"genotypes0.dat: .*{message}"):
        extracted(tmp_path, text)


def test_a_blank_last_line_is_skipped(tmp_path, records):
    expected = contigs_of(tmp_path, records[:9])
    assert_same(contigs_of(tmp_path, [*records[:9], "\n"]), expected)


def test_files_of_different_samples_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"genotypes1\.dat: it lacks samples .*: s01"):
        extracted(tmp_path, [record(5, "0/1 0/0")], [record(9, "0/1")])


def test_an_input_is_never_overwritten(tmp_path, records, capsys):
    path = write(tmp_path / "input", vcf_text(records[:5]))
    assert "one of the inputs" in refusal(capsys, "extract", "--vcf", path, "--out", path)


def test_the_command_fails_with_one_line_and_status_2(tmp_path):
    path = write(tmp_path / "bad.vcf", vcf_text([record(5, "0/1 0/0"), record(6, "0/1")]))
    code = "from sweepflow_scripts import main; main()"
    for vcf in (path, tmp_path / "absent.vcf"):
        command = [sys.executable, "-c", code, "extract", "--vcf", vcf, "--out", tmp_path / "out"]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 2
        assert result.stderr.count("\n") == 1 and str(vcf) in result.stderr
    assert list(tmp_path.iterdir()) == [path]


def test_extracted_parts_are_joined(tmp_path, forms):
    parts = {"a": ["1:150001-300000"], "b": ["2", "1:1-150000"], "whole": ["1:1-300000", "2"]}
    for name, region in parts.items():
        extracted(tmp_path, forms["csi"], region=region, name=name)
    joined, whole = (
        Genome([tmp_path / "a", tmp_path / "b"]),
        Genome([tmp_path / "whole"]),
    )
    assert (joined.contigs, joined.counts) == (whole.contigs, whole.counts)
    assert_same(list(joined.read()), list(whole.read()))
    with pytest.raises(InputError, match="overlap on chr1"):
        Genome([tmp_path / "a", tmp_path / "whole"])
    with pytest.raises(InputError, match="no contig chr3"):
        list(whole.read(["chr3"]))
    extracted(tmp_path, [record(5, "0/1", contig="9")], name="other")
    with pytest.raises(InputError, match="different populations or samples"):
        Genome([tmp_path / "a", tmp_path / "other"])


def test_scaffolds_across_blocks_come_back_in_natural_order(tmp_path):
    records = [
        record(number, "0|1 0|0", contig=f"scaffold{number}") for number in range(700, 0, -1)
    ]
    files = extracted(tmp_path, records)
    found = [(each.contig, each.positions.tolist()) for each in files.read()]
    assert found == [(f"scaffold{number}", [number - 1]) for number in range(1, 701)]
    assert [each.start for each in files.read(["scaffold650", "scaffold2"])] == [649, 1]
