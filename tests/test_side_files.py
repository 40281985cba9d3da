"""Samples files, masks, ancestral sequences and genetic maps."""

import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from vcf_inputs import assert_same, contigs_of, counts_of, extracted, record, vcf_text, write

from sweepflow.core import intervals
from sweepflow.core.errors import InputError
from sweepflow.extraction.populations import SampleTable
from sweepflow.formats.bed import read_bed
from sweepflow.formats.fasta import accessible_bases
from sweepflow.formats.genetic_map import read_genetic_map
from sweepflow.formats.samples import read_samples
from sweepflow.formats.text import open_text
from sweepflow.formats.vcf_file import VcfFile

KNOWN = ["001", "NA", "b c"]
SNPS = [record(position, "0|1 0|0") for position in (3, 6, 9, 12)]


def bases_in(path):
    with open_text(path) as file:
        return read_bed(path, file).bases


def choose_populations(vcf, samples, requested, minimum):
    return SampleTable([VcfFile(path) for path in vcf], samples, None).choose(requested, minimum)


@st.composite
def saved(draw, rows, header):
    """A table as editors and spreadsheets save it."""
    delimiter = draw(st.sampled_from(["\t", ",", ";", " ", "  ", ", "]))
    quote = draw(st.sampled_from(["", "", '"']))
    rows = [header, *rows] if draw(st.booleans()) else rows
    lines = [delimiter.join(f"{quote}{cell}{quote}" for cell in row) for row in rows]
    lines.insert(
        draw(st.integers(0, len(lines))), draw(st.sampled_from(["", delimiter * 2, "# note"]))
    )
    newline = draw(st.sampled_from(["\n", "\r\n", "\r", delimiter + "\n"]))
    content = (draw(st.sampled_from(["", "\ufeff"])) + newline.join(lines)).encode()
    return gzip.compress(content) if draw(st.booleans()) else content


@given(
    st.dictionaries(
        st.text("0123NAx_.-é", min_size=1, max_size=5),
        st.sampled_from(["P", "Q", "07"]),
        min_size=1,
    ),
    st.data(),
)
def test_samples_survive_any_way_of_saving(tmp_path_factory, populations, data):
    rows = [[name, population, "female"] for name, population in populations.items()]
    content = data.draw(saved(rows, ["sample", "pop", "sex"]))
    path = write(tmp_path_factory.getbasetemp() / "samples", content)
    assert read_samples(path, populations).populations == populations


@pytest.mark.parametrize(
    "text",
    [
        "001\tNA\nNA\tP\nb c\tP\n",
        "Population,Sex,Sample ID\nNA,f,001\nP,m,NA\nP,m,b c\n",
        "My samples\n\n#id;site;pop\n001;x;NA\nNA;y;P\nb c;z;P\n",
        "001\t001\tNA\nNA\tNA\tP\nb c\tb c\tP\n",
        '"" "sample" "pop"\n"1" "001" "NA"\n"2" "NA" "P"\n"3" "b c" "P"\n',
        '"sample" "pop"\n"1" "001" "NA"\n"2" "NA" "P"\n"3" "b c" "P"\n',
    ],
)
def test_samples_columns_are_recognised(tmp_path, text):
    assert read_samples(write(tmp_path / "samples", text), KNOWN).populations == {
        "001": "NA",
        "NA": "P",
        "b c": "P",
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\tP\n", "none of its samples is in the VCF"),
        ("1\tP\nNA\tP\n", "it lists 1, but the VCF has 001"),
        ("001\tP\n001\tQ\n", "line 2: 001 is in both P and Q"),
        ("001\tCEU\nNA\tceu\n", "populations 'CEU' and 'ceu'"),
        ("001\tP\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_bad_samples_files(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_samples(write(tmp_path / "samples", content), KNOWN)


def test_populations_are_chosen_and_absent_samples_reported(tmp_path, caplog):
    text = vcf_text([record(5, "0|1 0|0 1|1 0|0 0|0")], samples=["e,1", "d", "c", "b", "alone"])
    vcf = [write(tmp_path / "vcf", text)]
    samples = write(tmp_path / "samples", "e,1\tP\nd\tP\nghost\tP\nc\tQ\nb\t\nother\tR\n")
    assert choose_populations(vcf, None, None, 2) == ["all"]
    assert choose_populations(vcf, samples, None, 1) == ["P", "Q"]
    assert choose_populations(vcf, samples, None, 2) == ["P"]
    for table, requested, minimum, message in [
        (samples, ["Q"], 2, "at least 2 .* Q has 1"),
        (samples, ["p"], 1, r"no such name. Choose from P \(2\), Q \(1\)"),
        (samples, ["R"], 1, "no sample in the VCF"),
        (None, ["P"], 1, "needs --samples"),
        (None, None, 6, "at least 6 .* the VCF has 5"),
    ]:
        with pytest.raises(InputError, match=message):
            choose_populations(vcf, table, requested, minimum)
    with pytest.raises(InputError, match="several populations"):
        extracted(tmp_path, text, samples=samples)
    with caplog.at_level("INFO"):
        files = extracted(tmp_path, text, samples=samples, population="P")
    assert next(files.read()).haplotypes().tolist() == [[0, 0, 0, 1]]
    assert files.notes == [
        "Samples: names from column 1; populations from column 2.",
        "Samples listed in P that are not in the VCF: 1.",
        "Samples of the VCF that are in no population: 2.",
    ]
    assert "ghost" in caplog.text and "alone" in caplog.text


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(1, 9)), min_size=1), st.data())
def test_bed_covers_the_bases_of_its_rows(tmp_path_factory, pieces, data):
    rows = [["chr1", start, start + length] for start, length in pieces]
    content = data.draw(saved(rows, ["chrom", "start", "end"]))
    found = bases_in(write(tmp_path_factory.getbasetemp() / "bed", content))
    expected = {base for _, start, end in rows for base in range(start, end)}
    assert set(np.flatnonzero(intervals.contains(found["chr1"], np.arange(80)))) == expected


def test_bed_headers_and_numbers_from_r(tmp_path):
    text = 'browser position 1:1-9\ntrack name="a, b, c"\n1\t1e+05\t200000.0\tlow, bad, odd\n'
    assert bases_in(write(tmp_path / "bed", text))["1"].tolist() == [[100_000, 200_000]]


@pytest.mark.parametrize(
    "line",
    ["1\t9\t5", "1\t-1\t5", "1\t5", "1\t1.08E+08\t2E+08", "1\t1.000\t2.000", "1\tsrc\tgene\t1\t9"],
)
def test_bad_bed_lines_are_named(tmp_path, line):
    with pytest.raises(InputError, match="bed, line 2"):
        bases_in(write(tmp_path / "bed", f"1\t0\t5\n{line}\n"))


@given(st.text("ACgtPNnLHZQ", max_size=50))
def test_a_fasta_mask_passes_bases_and_p(sequence):
    passes = intervals.contains(accessible_bases(sequence.encode()), np.arange(len(sequence)))
    assert passes.tolist() == [letter in "ACgtP" for letter in sequence]


@pytest.mark.parametrize(
    "content",
    [
        "chr1\t0\t4\nchr1\t7\t14\nchr9\t0\t5\n",
        ">1 description\nACGTNNN\nacgtacg\n>9\nAC\n",
        "\ufeff>chr1\r\nPPPPLHZ\r\nPPPPPPP\r\n",
        gzip.compress(b">1\nPPPPQ0NPPPPPPP\n", mtime=0),
    ],
)
def test_masks_in_each_form(tmp_path, content):
    mask, exclude = write(tmp_path / "mask", content), write(tmp_path / "exclude", "1\t8\t9\n")
    files = extracted(tmp_path, SNPS, mask=mask, exclude=exclude)
    (contig,) = files.read()
    assert counts_of(files) == {"used": 2, "masked": 2}
    assert contig.accessibility_known
    assert contig.accessible.tolist() == [[2, 4], [7, 8], [9, 12]]
    assert not list(tmp_path.glob("*.fai"))


def test_with_a_mask_monomorphic_records_change_nothing(tmp_path):
    mask = write(tmp_path / "mask", "1\t0\t99\n2\t0\t99\n")
    extra = [record(at, "0|0 0|0", contig=contig) for contig in "12" for at in (1, 50)]
    found, expected = (contigs_of(tmp_path, each, mask=mask) for each in (SNPS + extra, SNPS))
    assert_same(found, expected, ignoring=["other_positions"])


def test_a_contig_outside_the_mask_is_inaccessible(tmp_path):
    records = [*SNPS, record(5, "0|1 0|0", contig="2")]
    files = extracted(tmp_path, records, mask=write(tmp_path / "mask", "1\t0\t99\n"))
    assert len(next(files.read(["2"])).accessible) == 0
    assert "not in the mask, so nothing on them is accessible: 2" in files.notes[-1]


def test_an_ancestral_fasta_replaces_info_aa(tmp_path):
    records = [record(position, "0|1 0|0", info="AA=A") for position in (1, 2, 3, 3_000_004)]
    fasta = write(tmp_path / "fasta", ">2\nAAAA\n>chr1\nc.G" + "N" * 3_000_000 + "A\n")
    (contig,) = contigs_of(tmp_path, records, ancestral=fasta)
    assert contig.polarised.tolist() == [True, False, False, True]
    assert contig.allele_counts()[0].tolist() == [3, 1, 1, 1]


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("mask", "7\t0\t9\n", "shares no contig"),
        ("mask", ">7\nACGT\n", "shares no contig"),
        ("exclude", "7\t0\t9\n", "shares no contig"),
        ("ancestral", ">7\nACGT\n", "shares no contig"),
        ("genetic_map", "7 a 0 1\n7 b 0.1 900\n", "shares no contig"),
        ("mask", ">1\nACGT\n", "has 4 bases, but the VCF has a record at 12"),
        ("mask", ">1\n" + "0123" * 5, "neither bases nor"),
        ("mask", gzip.compress(b">1\n" + bytes(range(65, 91)) * 9999, mtime=0)[:-99], "cut short"),
        ("mask", "", "no intervals"),
        ("ancestral", "1\t0\t9\n", "not FASTA"),
        ("genetic_map", "1 a 0 1\n1 b 0 900\n", "do not increase"),
        ("genetic_map", "1 a 0.2 1\n1 b 0.1 900\n", "falls .* 1 900"),
        ("genetic_map", "1 a 0 1\n1 b 0.5 50000000\n", "in Morgans"),
        ("genetic_map", "1 5\n1 9\n", "not those of a genetic map"),
        ("genetic_map", "1\t0\t500\n1\t700\t900\n", "not those of a genetic map"),
    ],
)
def test_unusable_side_files(tmp_path, option, content, message, capfd):
    with pytest.raises(InputError, match=f"side: .*{message}"):
        extracted(tmp_path, SNPS, **{option: write(tmp_path / "side", content)})
    assert capfd.readouterr().err == ""


MAP_FORMS = [
    ("Chromosome Position(bp) Rate(cM/Mb) Map(cM)", "chr1 {position} 1.5 {cm}"),
    ("chr position COMBINED_rate(cM/Mb) Genetic_Map(cM)", "1 {position} 1.5 {cm}"),
    ("position COMBINED_rate(cM/Mb) Genetic_Map(cM)", "{position} 1.5 {cm}"),
    ("pos chr cM", "{position} chr1 {cm}"),
    ("chrom pos cM", "1 {position} {cm}"),
    ("CHR SNP CM BP", "1 rs{position} {cm} {position}"),
    ("CHR SNP CM BP", "1 {position} {cm} {position}"),
]


@given(st.sampled_from(MAP_FORMS), st.sets(st.integers(100, 10**6), min_size=2), st.data())
def test_maps_in_each_form(tmp_path_factory, form, positions, data):
    positions = np.array(sorted(positions))
    rows = [form[1].format(position=at, cm=at * 1.5e-6).split() for at in positions.tolist()]
    content = data.draw(saved(rows, form[0].split()))
    (points,) = read_genetic_map(
        write(tmp_path_factory.getbasetemp() / "map", content)
    ).points.values()
    np.testing.assert_allclose(points, np.column_stack([positions - 1, positions * 1.5e-8]))


def test_a_map_from_a_spreadsheet(tmp_path):
    path = write(tmp_path / "map", "2;rs1;0,5;1001.0\n2;rs2;1,250;1,000,001\n")
    assert read_genetic_map(path).points["2"].tolist() == [[1000, 0.005], [1_000_000, 0.0125]]


def test_a_map_covers_the_stretch_at_its_mean_rate(tmp_path):
    path = write(tmp_path / "map", "5 0.5 1.0\n7 0.5 4.0\n9 0.0 5.0\n")
    (contig,) = contigs_of(tmp_path, SNPS, genetic_map=path)
    expected = [[2, -0.01], [4, 0.01], [6, 0.04], [8, 0.05], [12, 0.09]]
    np.testing.assert_allclose(contig.genetic_map, expected)
    with pytest.raises(InputError, match="no column of contigs"):
        extracted(tmp_path, [*SNPS, record(5, "0|1 0|0", contig="2")], genetic_map=path)
