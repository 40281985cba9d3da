"""ms and fvec files, and writing VCF."""

import gzip
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from vcf_inputs import assert_same, bcftools, contigs_of, write

from sweepflow.core.errors import InputError
from sweepflow.core.genotypes import Genotypes
from sweepflow.formats.fvec import FeatureVectors, read_fvec, write_fvec
from sweepflow.formats.ms import base_positions, read_ms, write_ms
from sweepflow.formats.vcf_writer import write_vcf

REPLICATE = "//\nsegsites: 3\npositions: 0.0000 0.5 1.000000 \n101\n011\n000\n"


@pytest.mark.parametrize(
    "content",
    [
        f"ms 3 1 -t 5\n1 2 3\n\n{REPLICATE}",
        f"discoal 3 1 100 -t 5\n7 8\n\n{REPLICATE}".replace("\n", "\r\n"),
        REPLICATE.replace("//\n", "//\t0.3\n[4](1:0.5,2:0.5);\ntime:\t1.0\t2.0\nprob: 0.1\n"),
        REPLICATE[:-1],
        gzip.compress(REPLICATE.encode(), mtime=0),
    ],
)
def test_ms_dialects(tmp_path, content):
    (replicate,) = read_ms(write(tmp_path / "ms", content), 100)
    assert replicate.positions.tolist() == [0, 49, 99]
    assert replicate.haplotypes().tolist() == [[1, 0, 0], [0, 1, 0], [1, 1, 0]]


def test_ms_replicates_without_sites_and_files_joined(tmp_path):
    text = "//\nsegsites: 0\n\n" + f"ms 3 1\n1 2 3\n{REPLICATE}" * 2
    replicates = list(read_ms(write(tmp_path / "ms", text), 100))
    assert [(len(each.positions), each.chromosomes) for each in replicates] == [
        (0, 3),
        (3, 3),
        (3, 3),
    ]


def test_ms_cut_anywhere_is_refused(tmp_path):
    text = f"ms 3 2\n1 2 3\n\n{REPLICATE}\n{REPLICATE}"
    for end in range(len(text) - 1):
        with pytest.raises(InputError):
            list(read_ms(write(tmp_path / "ms", text[:end]), 100))


@pytest.mark.parametrize(
    ("text", "length", "message"),
    [
        (REPLICATE.replace("1.000000", "70"), 100, "outside 0 to 1"),
        (REPLICATE.replace("101", "102"), 100, "other than 0 and 1"),
        (REPLICATE, 2, "more than the 2 bases"),
    ],
)
def test_unusable_ms(tmp_path, text, length, message):
    with pytest.raises(InputError, match=f"replicate 1 .*{message}"):
        list(read_ms(write(tmp_path / "ms", text), length))


@given(st.lists(st.floats(0, 1), max_size=20), st.integers(20, 60))
def test_ms_positions_follow_the_plain_rule(fractions, length):
    bases = []
    for fraction in sorted(fractions):
        bases.append(max(int(fraction * length), bases[-1] + 1 if bases else 1))
    bases = [min(base, length - (len(bases) - 1 - at)) for at, base in enumerate(bases)]
    assert (base_positions(np.sort(fractions), length) + 1).tolist() == bases


def random_genotypes(positions, chromosomes, length, alleles=(0, 1)):
    haplotypes = np.random.default_rng(1).choice(alleles, size=(len(positions), chromosomes))
    haplotypes[:, :2] = [0, 1]
    return Genotypes.from_haplotypes(np.array(sorted(positions)), haplotypes, length=length)


@given(st.integers(2, 10**9), st.integers(2, 130), st.sampled_from(["ms", "ms.gz"]), st.data())
def test_ms_reads_back_exactly(tmp_path_factory, length, chromosomes, name, data):
    drawn = data.draw(st.sets(st.integers(0, length - 2), max_size=30))
    sets = (set(), drawn, {0, length - 2, length - 1})
    replicates = [random_genotypes(each, chromosomes, length) for each in sets]
    path = tmp_path_factory.getbasetemp() / name
    write_ms(path, iter(replicates), count=3, chromosomes=chromosomes, comment="seed 1\n//")
    assert_same(list(read_ms(path, length)), replicates)


def test_ms_positions_stay_below_one(tmp_path):
    replicate = random_genotypes({5, 999}, 4, 1000)
    write_ms(tmp_path / "out", [replicate], count=1, chromosomes=4, comment="")
    assert "positions: 0.006500 0.999750\n" in (tmp_path / "out").read_text()


@pytest.mark.parametrize("name", ["out.vcf", "out.vcf.gz"])
def test_written_vcf_reads_back(tmp_path, name):
    first = random_genotypes(range(0, 900, 7), 71, 1000)
    haplotypes = first.haplotypes()
    haplotypes[::3, 4:6] = haplotypes[::5, -1] = -1
    second = replace(Genotypes.from_haplotypes(first.positions, haplotypes, length=950), contig="2")
    write_vcf(tmp_path / name, iter([first, second]))
    found = contigs_of(tmp_path, tmp_path / name, region=["1:1-5000", "2:1-5000"])
    assert_same(found, [first, second], ignoring=["accessibility_known"])


def test_bcftools_reads_unphased_unpolarised_output(tmp_path):
    genotypes = Genotypes.from_haplotypes(np.array([4]), np.array([[0, 1, -1, -1, 1]]), length=9)
    write_vcf(tmp_path / "a.gz", [replace(genotypes, phased=False, polarised=np.array([False]))])
    bcftools("index", tmp_path / "a.gz", out=tmp_path / "a.gz.csi")
    query = "%POS %INFO/AA[ %GT]\n"
    table = bcftools("query", "-r1:5", "-f", query, tmp_path / "a.gz", out=tmp_path / "table")
    assert table.read_text() == "5 . 0/1 ./. 1\n"


@given(st.lists(st.floats(allow_infinity=False), min_size=44, max_size=44), st.booleans())
def test_fvec_reads_back_exactly(tmp_path_factory, values, placed):
    places = (np.array(["2L", "01"]), np.array([500, 600]), np.array([600, 700])) if placed else ()
    vectors = FeatureVectors(("pi", "diplo_H2/H1"), np.reshape(values, (2, 2, 11)), *places)
    path = tmp_path_factory.getbasetemp() / "fvec"
    write_fvec(path, vectors)
    assert_same([read_fvec(path)], [vectors])
    if placed:
        assert path.read_text().splitlines()[1].startswith("2L\t501\t600\t1-1100\t")


@pytest.mark.parametrize(
    ("windows", "row", "message"),
    [
        (5, "0 " * 5, "11 windows"),
        (11, "0 " * 9, "line 2: 9 columns"),
        (11, "x " * 11, "line 2"),
        (11, "", "no rows"),
    ],
)
def test_unusable_fvec(tmp_path, windows, row, message):
    header = "\t".join(f"pi_win{window}" for window in range(windows))
    with pytest.raises(InputError, match=message):
        read_fvec(write(tmp_path / "fvec", f"{header}\n{row}\n"))
