"""What `extract` makes of each kind of record and call."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from vcf_inputs import (
    assert_same,
    bcftools,
    contigs_of,
    counts_of,
    extracted,
    record,
    vcf_text,
    write,
)

from sweepflow.core import intervals
from sweepflow.core.errors import InputError


def test_every_record_is_counted_under_one_cause(tmp_path):
    files = extracted(
        tmp_path,
        [
            record(10, "0|1 0|0 0|0"),
            record(20, "0|1 0|0 0|0", status="low"),
            record(30, "0|0 0|0 0|0"),
            record(40, "1|1 1|1 ./."),
            record(50, "0|1 0|0 0|0", "A AT"),
            record(60, "0|1 0|0 0|0", "A <DEL>"),
            record(70, "0|1 0|2 0|0", "A C,G"),
            record(80, "./. ./. ./."),
            record(90, "3 4 5", keys="DP"),
            record(100, "0|1 0|0 0|0"),
            record(100, "0|0 0|1 0|0"),
            record(110, "0|1 0|0 0|0", "AT GC"),
            record(120, "0|0 0|0 1|0", "a t", status="."),
        ],
    )
    assert counts_of(files) == {
        "used": 2,
        "filtered": 1,
        "no_genotypes": 2,
        "invariant": 2,
        "not_snp": 3,
        "multiallelic": 1,
        "repeated_position": 2,
    }
    (contig,) = files.read()
    assert (files.population, contig.start, contig.end) == ("all", 9, 120)
    assert contig.positions.tolist() == [9, 119]
    assert contig.other_positions.tolist() == [29, 39, 49, 59, 69, 99, 109]
    assert contig.phased and not contig.accessibility_known


@pytest.mark.parametrize(
    ("alleles", "calls", "expected"),
    [
        ("A C", "1|1 1|0 1|1", [0, 0, 0, 1, 0, 0]),
        ("A C", "0|1 .|1 0|0", [0, 1, -1, -1, 0, 0]),
        ("A C", "0|1 . ./.", [0, 1, -1, -1, -1, -1]),
        ("A C", "0|1 0|2 0|0", [0, 1, -1, -1, 0, 0]),
        ("A C", "1/0 0/0 0/0", [0, 1, 0, 0, 0, 0]),
        ("A C,G", "2|0 0|0 0|0", [1, 0, 0, 0, 0, 0]),
        ("A C,G", "2|1 1|1 1|1", [1, 0, 0, 0, 0, 0]),
        ("A C,*", "1|0 0|2 0|0", [1, 0, -1, -1, 0, 0]),
        ("A C,<NON_REF>", "1|0 0|0 0|0", [1, 0, 0, 0, 0, 0]),
        ("AT CT,A", "1|0 2|2 0|0", [1, 0, 0, 0, 0, 0]),
        ("A C", "1|0 1|1 0|0", [0, 1, 0, 0, 1, 1]),
    ],
)
def test_calls(tmp_path, alleles, calls, expected):
    (contig,) = contigs_of(tmp_path, [record(5, calls, alleles)])
    assert contig.haplotypes().tolist() == [expected]


def test_info_aa_polarises_only_when_it_is_one_of_the_alleles(tmp_path):
    infos = ["AA=C|||", "AA=a", "AA=G", "AA=.", "."]
    records = [record(at + 1, "1|1 1|0", info=info) for at, info in enumerate(infos)]
    (contig,) = contigs_of(tmp_path, records)
    assert contig.polarised.tolist() == [True, True, False, False, False]
    assert contig.allele_counts()[0].tolist() == [1, 3, 1, 1, 1]


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(
    ("options", "missing"),
    [({}, [1]), ({"min_depth": 5}, [1, 2]), ({"min_gq": 20}, [1, 3])],
)
def test_depth_and_quality(tmp_path, options, missing, declared):
    calls = "0/1:9:50 0/0:0:50 0/0:4:50 0/0:5:19 0/0:.:. 0/0"
    text = vcf_text([record(5, calls, keys="GT:DP:GQ"), record(9, "0/1 " + "0/0 " * 5)])
    if not declared:
        text = re.sub("##FORMAT.*\n", "", text)
    (contig,) = contigs_of(tmp_path, text, **options)
    assert np.flatnonzero(contig.haplotypes()[0, ::2] < 0).tolist() == missing
    assert not contig.missing[1].any()


def test_a_threshold_on_an_absent_field_is_refused(tmp_path):
    text = vcf_text([record(5, "0/1")], header="##fileformat=VCFv4.2\n")
    with pytest.raises(InputError, match=r"FORMAT/GQ.*--min-gq"):
        extracted(tmp_path, text, min_gq=20)


def test_ploidy_is_settled_on_each_contig_with_diploids_first(tmp_path):
    files = extracted(
        tmp_path,
        [
            record(1, "1|0 0|0 0|0", contig="X"),
            record(50, "1 0|0 0", contig="X"),
            record(60, "./. 0|1 0", contig="X"),
            record(70, "0 0|0 1", contig="X"),
            record(5, "0|0 0|0 0|1", contig="10"),
            record(5, "0 1 0", contig="2"),
        ],
    )
    sizes = [(each.name, each.chromosomes, each.haploid_chromosomes) for each in files.contigs]
    assert sizes == [("2", 3, 3), ("10", 6, 0), ("X", 4, 2)]
    (x,) = files.read(["X"])
    assert x.ploidy.tolist() == [2, 1, 1]
    assert x.haplotypes().tolist() == [[0, 0, 1, 0], [0, 0, 1, 0], [0, 1, -1, 0], [0, 0, 0, 1]]


def test_a_haploids_unphased_heterozygous_calls_are_a_fair_draw(tmp_path):
    records = [record(10 * at, "0 0/1 0/0 0/0") for at in range(1, 402)]
    records += [record(10 * at, "0/1 0/1 0/0 0/0", info="AA=A") for at in range(402, 802)]
    (contig,) = contigs_of(tmp_path, records)
    assert 160 < contig.haplotypes()[401:, -1].sum() < 240


def test_polyploids_are_refused_by_name_unless_left_out(tmp_path):
    records = [record(5, "0/1 0/0/0/1 0/0")]
    with pytest.raises(InputError, match="sample s01 is polyploid at 1:5"):
        extracted(tmp_path, records)
    samples = write(tmp_path / "samples", "s00\ns02\n")
    assert extracted(tmp_path, records, samples=samples).contigs[0].chromosomes == 4


def test_an_all_sites_vcf_gives_accessibility(tmp_path):
    special = {
        5: record(5, "0/1 0/0"),
        6: record(6, "1/1 1/1"),
        10: record(10, "0/0 0/0", "A .", status="low"),
        15: record(15, "./. ./.", "A ."),
        20: "",
        25: record(25, "0/1 0/2", "A C,G"),
        28: record(28, "7 7", "A .", keys="DP"),
    }
    records = [special.get(at, record(at, "0/0 0/0", "A .")) for at in range(1, 31)]
    (contig,) = contigs_of(tmp_path, records)
    assert contig.accessibility_known
    assert intervals.complement(contig.accessible, 0, 30)[:, 1].tolist() == [10, 15, 20, 25]


def test_blocks_of_a_gvcf_are_accessible_where_they_have_depth(tmp_path):
    def block(start, end, depth):
        return record(start, f"0/0:{depth}", "A <NON_REF>", info=f"END={end}", keys="GT:DP")

    records = [block(1, 99, 9), record(100, "0/1"), block(101, 200, 0), block(201, 5_000_000, 9)]
    (whole,) = contigs_of(tmp_path, records)
    assert whole.accessible.tolist() == [[0, 100], [200, 5_000_000]]
    (part,) = contigs_of(tmp_path, records, region=["1:51-300"])
    assert part.accessible.tolist() == [[50, 100], [200, 300]]


def test_scattered_invariant_records_do_not_make_an_all_sites_vcf(tmp_path):
    records = [record(30 * at, "0/0 0/0", "A .") for at in range(1, 30)] + [record(999, "0/1 0/0")]
    (contig,) = contigs_of(tmp_path, records)
    assert not contig.accessibility_known
    assert contig.accessible.tolist() == [[29, 999]]


@pytest.mark.parametrize("all_sites", [False, True])
def test_split_multiallelic_records_equal_joined_ones(tmp_path, all_sites):
    random = np.random.default_rng(1)
    records = []
    for index in range(1, 300):
        weights = random.dirichlet([0.6, 0.3, 0.3, 0.1]) * 0.95
        alleles = random.choice(list("0123."), size=(5, 2), p=[*weights, 0.05])
        others = ["C,G,T", "C,G,*", "G,AT,C"][index % 3]
        calls = " ".join("|".join(pair) for pair in alleles)
        records.append(record(10 * index, calls, f"A {others}"))
        records += [record(10 * index + at, "0|0 " * 5, "A .") for at in range(1, 10 * all_sites)]
    joined = write(tmp_path / "joined.vcf", vcf_text(records, lengths={"1": 5000}))
    split = bcftools("norm", "-m-", joined, out=tmp_path / "split.vcf")
    found, expected = contigs_of(tmp_path, split), contigs_of(tmp_path, joined)
    assert len(expected[0].positions) > 50
    assert_same(found, expected)


def test_a_split_that_writes_other_alleles_as_missing_equals_the_joined_record(tmp_path):
    split = [record(5, "1|. 1|1 .|. ./."), record(5, ".|1 .|. 1|1 ./.", "A G")]
    joined = [record(5, "1|2 1|1 2|2 ./.", "A C,G")]
    assert_same(contigs_of(tmp_path, split), contigs_of(tmp_path, joined))


@st.composite
def call_tables(draw):
    """Rows of calls as tuples of alleles, with haploid columns among the diploid ones."""
    ploidy = draw(st.lists(st.sampled_from([1, 2, 2]), min_size=1, max_size=40))
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    return [
        [tuple(random.choice([0, 1, -1], each, p=[0.47, 0.47, 0.06]).tolist()) for each in ploidy]
        for _ in range(draw(st.integers(12, 25)))
    ]


def table_records(table, separator, *, swapped=False, columns=slice(None)):
    letters = "10." if swapped else "01."
    for index, row in enumerate(table):
        calls = [separator.join(letters[allele] for allele in call) for call in row]
        position, alleles = 1 + 400_000 * index, "C A" if swapped else "A C"
        yield record(position, " ".join(np.array(calls)[columns]), alleles)


@settings(max_examples=40)
@given(call_tables(), st.sampled_from("|/"), st.randoms(use_true_random=False))
def test_order_files_and_ref_change_nothing(tmp_path_factory, table, separator, random):
    folder = tmp_path_factory.mktemp("orders")
    columns = random.sample(range(len(table[0])), len(table[0]))
    samples = [f"s{index:02}" for index in columns]
    records = list(table_records(table, separator, swapped=True, columns=columns))
    random.shuffle(records)
    parts = [vcf_text(part, samples=samples) for part in (records[:8], records[6:])]
    assert_same(
        contigs_of(folder, *parts), contigs_of(folder, list(table_records(table, separator)))
    )


@settings(max_examples=40)
@given(call_tables())
def test_genotypes_agree_with_a_plain_reading(tmp_path_factory, table):
    (contig,) = contigs_of(tmp_path_factory.mktemp("plain"), list(table_records(table, "|")))
    expected = []
    for row in table:
        calls = sorted(row, key=len, reverse=True)
        alleles = [-1 if -1 in call else allele for call in calls for allele in call]
        if 0 in alleles and 1 in alleles:
            expected.append(alleles)
    assert len(contig.positions) == len(expected)
    for found, alleles in zip(contig.haplotypes().tolist(), expected, strict=True):
        assert found in (alleles, [allele if allele < 0 else 1 - allele for allele in alleles])
        assert found.count(1) <= found.count(0)
