"""What VCF 4.2 to 4.5 and the callers mean by a call, a padded allele and a reference block."""

import numpy as np
import pysam.bcftools
import pytest
from vcf_inputs import (
    HEADER,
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
from sweepflow.observation.retention import find_gaps

FIELDS = {"FT": "1,Type=String", "GP": "G,Type=Float", "DS": "A,Type=Float"}
FIELDS |= dict.fromkeys(["PS", "MIN_DP", "LEN"], "1,Type=Integer")
DECLARED = HEADER + "".join(
    f'##FORMAT=<ID={name},Number={kind},Description="">\n' for name, kind in FIELDS.items()
)
headers = pytest.mark.parametrize("header", [DECLARED, HEADER], ids=["declared", "undeclared"])


def missing_in(contig):
    return [np.flatnonzero(row[::2] < 0).tolist() for row in contig.haplotypes()]


def block(start, end, calls, keys="GT:DP"):
    return record(start, calls, "A <NON_REF>", info=f"END={end}", keys=keys)


@headers
def test_calls_that_failed_their_filter_are_missing(tmp_path, header):
    calls = "0/1:PASS 1/1:lowDP 0/0:. 0/0:a;b 0/0"
    (contig,) = contigs_of(tmp_path, vcf_text([record(5, calls, keys="GT:FT")], header=header))
    assert missing_in(contig) == [[1, 3]]


def test_every_call_is_counted_under_one_cause(tmp_path):
    fields = "0/1:9:50:. 0/0:9:50:x 0/0:0:50:. 0/0:2:50:. 0/0:9:3:. ./.:0:0:x 0/0:9:50:."
    records = [
        record(5, fields, keys="GT:DP:GQ:FT"),
        record(6, "0/1 ./1 0/7 0/2 0 0/0 0/0", "A C,*"),
        record(7, "0/1 " * 7, status="low"),
        record(8, "0/1 " + "0/0 " * 6),
    ]
    files = extracted(tmp_path, vcf_text(records, header=DECLARED), min_depth=3, min_gq=20)
    assert files.calls == dict.fromkeys(files.calls, 1) | {"kept": 12}
    assert len(files.calls) == 10
    assert sum(map(len, missing_in(next(files.read())))) == 9


@headers
@pytest.mark.parametrize(
    ("keys", "calls", "missing"),
    [
        ("GT:DP:GP", "0|1:0:0,1,0 0|0:0:.9,.1,0 0|0:0:. 0|0:0:.34,.33,.33 0|0:4:.", [2, 3]),
        ("GT:DP:DS", "0|1:0:1.1 0|0:0:0 0|0:0:. 0|0:3:0 0|0:4:0", [2]),
    ],
)
def test_imputed_calls_need_no_reads_unless_asked(tmp_path, header, keys, calls, missing):
    text = vcf_text([record(5, calls, keys=keys)], header=header)
    assert missing_in(*contigs_of(tmp_path, text)) == [missing]
    assert extracted(tmp_path, text, min_depth=1).calls["low_depth"] == 2


def test_without_dp_the_depths_of_the_alleles_count(tmp_path):
    header = '##fileformat=VCFv4.2\n##FORMAT=<ID=AD,Number=R,Type=Integer,Description="">\n'
    text = vcf_text([record(5, "0/1:3,3 0/0:0,0 1/1:0,2 0/0:.", keys="GT:AD")], header=header)
    assert missing_in(*contigs_of(tmp_path, text)) == [[1]]
    assert missing_in(*contigs_of(tmp_path, text, min_depth=3)) == [[1, 2]]


def test_a_field_that_is_declared_nowhere_and_comes_late_is_not_passed_over(tmp_path):
    records = [record(at, "0/1 0/0") for at in range(1, 1500)]
    with pytest.raises(InputError, match="FORMAT/FT, which its header does not declare"):
        extracted(tmp_path, [*records, record(2000, "0/1:x 0/0:.", keys="GT:FT")])


@headers
@pytest.mark.parametrize(
    ("key", "sets", "phased"),
    [
        ("PS", "10 10 500 500", False),
        ("PS", "10 10 10 10", True),
        ("PS", "10 . . . . . 70 .", True),
        ("PSL", "a,a a,a b,b b,b", False),
        ("PSL", "a,a .,a a,a a,a", True),
    ],
)
def test_a_contig_is_phased_only_if_each_individual_has_one_set(
    tmp_path, header, key, sets, phased
):
    records = [
        record(10 * at, f"0|1:{name} 0/0:.", keys=f"GT:{key}")
        for at, name in enumerate(sets.split(), start=1)
    ]
    files = extracted(tmp_path, vcf_text(records, header=header))
    assert next(files.read()).phased == phased
    assert any("within blocks" in note for note in files.notes) != phased


def test_padded_snps_equal_those_that_bcftools_trims(tmp_path):
    calls, three = "1|1 0|1 0|0 0|0", "1|1 0|2 0|0 2|1"
    records = [
        record(1, calls),
        record(10, calls, "ACG ACT"),
        record(20, calls, "ACG TCG"),
        record(30, three, "CAT CGT,C"),
        record(40, three, "ACG TCG,ACT"),
        record(50, three, "ACG ACT,ACA"),
        record(60, calls, "ACG TCT"),
        record(99, calls),
    ]
    reference = list("A" * 100)
    for at, bases in {10: "ACG", 20: "ACG", 30: "CAT", 40: "ACG", 50: "ACG", 60: "ACG"}.items():
        reference[at - 1 : at + 2] = bases
    fasta = write(tmp_path / "fasta", f">1\n{''.join(reference)}\n")
    padded = write(tmp_path / "padded.vcf", vcf_text(records, lengths={"1": 100}))
    trimmed = bcftools("norm", "-m-", "-f", fasta, padded, out=tmp_path / "trimmed.vcf")
    files = extracted(tmp_path, padded, name="padded")
    assert counts_of(files) == {"used": 6, "multiallelic": 1, "not_snp": 1}
    assert next(files.read()).positions.tolist() == [0, 11, 19, 30, 39, 41, 98]
    assert_same(list(files.read()), contigs_of(tmp_path, trimmed), ignoring=["other_positions"])


@pytest.mark.parametrize("ancestral", ["ACT", "T"])
def test_a_padded_snp_is_polarised_at_its_own_base(tmp_path, ancestral):
    (contig,) = contigs_of(tmp_path, [record(5, "0|1 0|0", "ACG ACT", info=f"AA={ancestral}")])
    assert (contig.polarised.tolist(), contig.allele_counts()[0].tolist()) == ([True], [3])


def test_alleles_that_are_digits_are_snps(tmp_path):
    digits, bases = ([record(5, "0|1 0|0 1|1", each)] for each in ("0 1", "A C"))
    assert_same(contigs_of(tmp_path, digits), contigs_of(tmp_path, bases))
    with pytest.raises(InputError, match="alleles are numbers"):
        extracted(tmp_path, digits, ancestral=write(tmp_path / "fasta", ">1\nAAAAAA\n"))


@headers
def test_accessibility_follows_the_individuals_that_are_called(tmp_path, header):
    full, snp = "0/0:9 " * 4, "0/1 0/0 0/0 0/0"
    records = [
        block(1, 99, "0/0:20:0 " * 4, keys="GT:DP:MIN_DP"),
        record(100, snp),
        block(101, 200, "0/0:1 ./.:0 ./.:0 ./.:0"),
        block(201, 300, "0/0:5 0/0:5 0/0:5 ./.:0"),
        record(301, "0/1 ./. ./. ./."),
        block(302, 899, full),
        record(500, snp, status="low"),
        record(600, "./. " * 4),
        record(900, snp),
    ]
    files = extracted(tmp_path, vcf_text(records, header=header))
    (contig,) = files.read()
    lost = intervals.complement(contig.accessible, 0, 900).tolist()
    assert lost == [[0, 99], [100, 200], [300, 301], [499, 500], [599, 600]]
    assert (contig.positions.tolist(), files.counts["few_calls"]) == ([99, 899], 1)


def test_data_that_are_sparse_everywhere_stay_accessible(tmp_path):
    records = [block(1, 99, "0/0:1 0/0:1 " + "./.:0 " * 4), record(100, "0/1 0/0 " + "./. " * 4)]
    assert contigs_of(tmp_path, records)[0].accessible.tolist() == [[0, 100]]


def test_called_bases_without_snps_are_no_gap_but_a_masks_word_is_not_enough(tmp_path):
    places = [*range(300, 200_000, 300), *range(400_200, 600_000, 300)]
    snps = [record(at, "0/1 0/0") for at in places]
    blocks = [
        block(start + 1, end - 1, "0/0:9 0/0:9")
        for start, end in zip([0, *places], places, strict=False)
    ]
    assert len(find_gaps(*contigs_of(tmp_path, snps + blocks))) == 0
    masked = contigs_of(tmp_path, snps, mask=write(tmp_path / "mask", "1\t0\t600000\n"))
    assert find_gaps(*masked).tolist() == [[199_800, 400_199]]


def test_blocks_by_sample_are_refused_by_name_unless_end_says_the_same(tmp_path):
    header, snp = DECLARED.replace("4.2", "4.5"), record(100, "0/1 0/0")
    same = record(1, "0/0:99 0/0:99", "A <*>", info="END=99", keys="GT:LEN")
    (contig,) = contigs_of(tmp_path, vcf_text([same, snp], header=header))
    assert contig.accessible.tolist() == [[0, 100]]
    with pytest.raises(InputError, match=r"at 1:1 .*FORMAT/LEN of VCF 4\.5"):
        extracted(tmp_path, vcf_text([same.replace("END=99", "."), snp], header=header))


def test_a_leading_phase_is_refused_for_what_it_is_and_the_remedy_works(tmp_path):
    header, lengths = HEADER.replace("4.2", "4.4"), {"1": 99}
    text = vcf_text([record(5, "|0|1 |1|0 |0|0")], header=header, lengths=lengths)
    with pytest.raises(InputError, match=r"start with a phase indicator.*bcftools view -Ob"):
        extracted(tmp_path, path := write(tmp_path / "vcf", text))
    pysam.bcftools.view("-Ob", "-o", str(tmp_path / "bcf"), str(path), catch_stdout=False)
    expected = contigs_of(tmp_path, [record(5, "0|1 1|0 0|0")])
    assert_same(contigs_of(tmp_path, tmp_path / "bcf"), expected)


@pytest.mark.parametrize(
    "line", ["##CommandLine=<caller -i genome>", "##a remark", '##x=<y="a "b" c">']
)
def test_a_header_line_that_htslib_passes_over_changes_nothing(tmp_path, line, capfd):
    records = [record(5, "0|1 0|0")]
    odd = vcf_text(records, header=HEADER + f"{line}\n" * 200)
    assert_same(contigs_of(tmp_path, odd), contigs_of(tmp_path, records))
    assert capfd.readouterr().err == ""
