"""Side files are read by what they say they are, checked against the VCF, and opened once."""

import gzip
import json
import re
from pipes import pipe_of

import numpy as np
import pytest
from populations import refusal, sweepflow
from vcf_inputs import assert_same, contigs_of, extracted, record, vcf_text, write

from sweepflow.core.errors import InputError
from sweepflow.formats.bed import read_bed
from sweepflow.formats.contig_names import match_contigs, read_aliases
from sweepflow.formats.genetic_map import read_genetic_map
from sweepflow.formats.samples import read_samples

BREEDS = {f"s{at}": "Angus" if at < 4 else "Jersey" for at in range(8)}
LENGTHS = {"chr1": 100_000, "chr2": 100_000}
RECORDS = [record(at, "0|1 0|0", contig=name) for name in LENGTHS for at in (10, 50_000, 99_000)]
VCF = vcf_text(RECORDS, lengths=LENGTHS)


def samples_table(folder, header, row):
    rows = [
        row.format(name=name, breed=breed, sex="MF"[at % 2], code=at % 2 + 1, at=at + 1)
        for at, (name, breed) in enumerate(BREEDS.items())
    ]
    return write(folder / "samples", header + "\n".join(rows))


@pytest.mark.parametrize(
    ("header", "row", "column"),
    [
        ("", "{breed} {name} 0 0 {code} -9", "column 1"),
        ("", "{name} {name} 0 0 {code} {breed}", "column 6"),
        ("#FID\tIID\tSEX\n", "{breed}\t{name}\t{code}", "column 1 (FID)"),
        (
            "#IID\tSEX\tSuperPop\tPopulation\n",
            "{name}\t{code}\tx\t{breed}",
            "column 4 (Population)",
        ),
        ("ID\tSex\tBreed\n", "{name}\t{sex}\t{breed}", "column 3 (Breed)"),
        ('"sample" "sex" "pop"\n', '"{at}" "{name}" "{sex}" "{breed}"', "column 4 (pop)"),
        ('"sex" "pop"\n', '"{name}" "{sex}" "{breed}"', "column 3 (pop)"),
        (",V1,V2\n", "{at},{name},{breed}", "column 3"),
        ("Samples,,\n,,\nsample,sex,population\n", "{name},{sex},{breed}", "column 3 (population)"),
        ("", "{name} {sex} {breed}", "column 3"),
        ("", "{name} {code} {breed}", None),
        ("", "{name}\t1{at}.5\t{breed}", "column 3"),
        ("Vial;Lake\n", "{name};{breed}", "column 2"),
    ],
)
def test_the_column_of_populations_is_found_and_named(tmp_path, header, row, column):
    path = samples_table(tmp_path, header, row)
    found = read_samples(path, BREEDS, None if column else "3")
    assert found.populations == BREEDS
    assert f"populations from {column or 'column 3'}" in found.note


@pytest.mark.parametrize(
    ("header", "row", "choice"),
    [
        ("", "{name} {code} {breed}", "3"),
        ("", "{name} Bos {breed}", "3"),
        ("ID,Tank,Stock\n", "{name},t{code},{breed}", "stock"),
        ("ID,Sex,Country,Breed\n", "{name},{sex},c{code},{breed}", "Breed"),
        ("", "{name}\t{sex}", "none"),
        ("sample\tbatch\n", "{name}\tb{code}", "none"),
        ("", "0 {name} 0 0 {code} -9", "none"),
    ],
)
def test_an_unclear_table_is_refused_with_its_choices(tmp_path, header, row, choice):
    path = samples_table(tmp_path, header, row)
    with pytest.raises(InputError, match=r"column \d.* has .*--population-column"):
        read_samples(path, BREEDS)
    expected = dict.fromkeys(BREEDS, "all") if choice == "none" else BREEDS
    assert read_samples(path, BREEDS, choice).populations == expected


def test_spaces_within_names_do_not_merge_populations(tmp_path):
    path = write(tmp_path / "samples", "s0 North Sea\ns1 North Atlantic\ns2 Baltic\n")
    with pytest.raises(InputError, match=r"line 1.*tabs or commas"):
        read_samples(path, BREEDS)


def test_the_option_reaches_the_commands(tmp_path, capsys):
    table = samples_table(tmp_path, "", "{name} {code} {breed}")
    vcf = write(tmp_path / "vcf", vcf_text([record(5, "0/1 " * 8)], samples=list(BREEDS)))
    options = ("--vcf", vcf, "--samples", table, "--out", tmp_path / "out")
    assert "column 3 has Angus, Jersey" in refusal(capsys, "extract", *options)
    assert "Angus (4), Jersey (4)" in refusal(capsys, "extract", *options, "--population-column", 3)
    sweepflow("populations", *options, "--population-column", "none")
    assert json.loads((tmp_path / "out").read_text()) == [{"name": "all", "folder": "all"}]


def track(*labels):
    return [f"1\t{100 * at}\t{100 * at + 100}\t{label}" for at, label in enumerate(labels)]


@pytest.mark.parametrize(
    ("lines", "keep"),
    [
        (track("CALLABLE", "NO_COVERAGE", "CALLABLE"), None),
        (track("CALLABLE", "POOR_MAPPING_QUALITY", "CALLABLE", "HIGH_COVERAGE"), None),
        (["state,end,start,chrom", "pass,100,0,1", "fail,200,100,1", "pass,300,200,1"], None),
        (["chr start(kb) end(kb)", "1 0 0.1", "1 0.2 0.3"], None),
        (["seqnames start end width", "1 1 100 100", "1 201 300 100"], None),
        (["@SQ\tSN:1\tLN:999", "1\t1\t100\t+\ta", "1\t201\t300\t+\tb"], None),
        (track("good", "bad", "good"), "good"),
        (track("5:150", "0:1", "5:150", "150:inf"), "5:150"),
        (track(12, 0, 30.5, 900), "10:100"),
    ],
)
def test_a_masks_states_and_units_are_honoured(lines, keep):
    if keep:
        with pytest.raises(InputError, match=r"column 4 has .*--mask-keep"):
            read_bed("mask", lines)
    assert read_bed("mask", lines, keep=keep).bases["1"].tolist() == [[0, 100], [200, 300]]


def test_names_are_not_states_and_exclusions_take_the_uncallable_rows():
    assert read_bed("mask", track("exon1", "exon2", "exon3")).bases["1"].tolist() == [[0, 300]]
    states = track("CALLABLE", "NO_COVERAGE", "CALLABLE")
    assert read_bed("x", states, excluded=True).bases["1"].tolist() == [[100, 200]]
    with pytest.raises(InputError, match="Give it as --exclude"):
        read_bed("mask", track("NO_COVERAGE", "LOW_COVERAGE"))


# 1, 3 and 2 cM/Mb over three stretches of 10 kb.
STEPS = [(1, 10_001, 1, 0, 0.01), (10_001, 20_001, 3, 0.01, 0.04), (20_001, 30_001, 2, 0.04, 0.06)]


@pytest.mark.parametrize(
    ("header", "row", "columns"),
    [
        ("# deCODE\nChr\tBegin\tEnd\tcMperMb\tcM", "1\t{0}\t{1}\t{2}\t{4}", None),
        ("", "{0}\t{1}\t{2}e-08", None),
        ("", "1\t{0}\t{1}\t{2}.0", None),
        ("track type=bedGraph", "1 {0} {1} {2}e-8", None),
        ("chrom start end nSites recombRate", "1 {0} {1} 77 {2}e-08", None),
        ("chrom start end cM", "1 {0} {1} {4}", None),
        ("chrom,start,end,male_cM/Mb,avg_cM/Mb", "1,{0},{1},9,{2}", None),
        ("start end cM/kb", "{0} {1} 0.00{2}", None),
        ("", "{2}e-8 x {1} {0}", "Morgans/bp,_,end,start"),
    ],
)
def test_maps_of_rates_by_interval(tmp_path, header, row, columns):
    path = write(tmp_path / "map", "\n".join([header, *(row.format(*step) for step in STEPS)]))
    (points,) = read_genetic_map(path, columns).points.values()
    morgans = np.interp([10_000, 20_000, 30_000], *points.T)
    np.testing.assert_allclose(np.diff(morgans), [0.0003, 0.0002])


@pytest.mark.parametrize(
    "text",
    [
        "pos(Mb) chr Morgans\n0.5 1 0\n2.5 1 0.04\n",
        "Position (kb),Rate (cM/Mb)\n500,2\n2500,0\n",
        "1 rs1 0 500000 A C\n1 rs2 4 2500000 G T\n",
        "500000 1 0\n1500000 1 2\n2500000 1 4\n",
    ],
)
def test_a_maps_headings_give_its_units(tmp_path, text):
    found = read_genetic_map(write(tmp_path / "map", text))
    (points,) = found.points.values()
    np.testing.assert_allclose(points[[0, -1]], [[499_999, 0], [2_499_999, 0.04]])
    assert "mean rate is 2 cM/Mb" in found.note


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 . 1 1\n1 . 50001 50001\n", "map: .*1,000,000 cM/Mb.* base pairs in place of cM"),
        ("1 9 1e-8\n9 20 1e-8\n20 30 1e-8\n1 9 2e-8\n", "several contigs"),
        ("left_snp right_snp rho\n1 900 0.01\n", "scaled by the population's size"),
        ("1 900 0.004\n900 1800 0.002\n", "too high for a rate per base.*--map-columns"),
        ("chr pos male_cM female_cM\n1 1 0 0\n1 900 1 2\n", r"\(male_cM\) and .*--map-columns"),
    ],
)
def test_unclear_or_impossible_maps_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_genetic_map(write(tmp_path / "map", text))


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("mask", "chr1\t0\t900000\n", "reaches 900,000 on chr1.* 100,000 bases"),
        ("exclude", "1\t200000\t200100\n", "reaches 200,100"),
        ("genetic_map", "chr pos cM\n1 50000000 50\n1 90000000 90\n", "reaches 90,000,000"),
        ("genetic_map", "1 900 1e-8\n900 99000 2e-8\n", "no column of contigs"),
        ("genes", "chr2\t500000\t500100\tfar\n", "reaches 500,000"),
        ("genes", "7\t5\t9\tother\n", "shares no contig"),
        ("ancestral", ">chr1\nACGT\n", "has 4 bases, but the VCF has 100,000"),
        ("ancestral", ">7\nACGT\n", "shares no contig.*--contig-aliases"),
        ("mask", ">chromosome:GRCh38:1:500:503:1\nACGT\n", "a part of a contig"),
        ("demography", "years size\n0 500\n", "--generation-time"),
    ],
)
def test_side_files_are_refused_before_a_damaged_record(tmp_path, capsys, option, content, message):
    # The header cannot tell that a map without contigs is ambiguous, but a second contig does.
    records = [record(5, "0|1 " * 5, contig=name) for name in ("chr1", "chr2", "chr1")]
    vcf = write(tmp_path / "vcf", vcf_text([*records, "chr2\tdamaged\n"], lengths=LENGTHS))
    side = (f"--{option.replace('_', '-')}", write(tmp_path / "side", content))
    found = refusal(capsys, "run", "--vcf", vcf, *side, "--outdir", tmp_path / "out")
    assert re.search(f"side.*{message}", found)


def test_a_map_has_to_lie_where_the_data_do(tmp_path):
    path = write(tmp_path / "map", "chr pos cM\n1 50000000 50\n1 90000000 90\n")
    with pytest.raises(InputError, match="spans only 0% of the data"):
        extracted(tmp_path, RECORDS, genetic_map=path)


def test_plinks_lengths_and_rounded_windows_refuse_nothing(tmp_path):
    rounded = write(tmp_path / "rounded", "1\t0\t104000\n2\t0\t104000\n")
    assert extracted(tmp_path, VCF, mask=rounded).counts["used"] == 6
    whole = write(tmp_path / "whole", "1\t0\t900000\n2\t0\t900000\n")
    by_plink = VCF.replace("##FILTER", "##source=PLINKv1.90\n##FILTER")
    assert extracted(tmp_path, by_plink, mask=whole).counts["used"] == 6


def test_files_for_each_chromosome_equal_one_for_all(tmp_path):
    def files(pattern, text):
        return [write(tmp_path / pattern.format(at), text(at)) for at in (2, 1)]

    def sequence(at):
        return "AC"[at - 1] * 100_000

    several = {
        "ancestral": files(
            "{}.fa", lambda at: f">ANCESTOR_for_chromosome:A:{at}:1:100000:1\n{sequence(at)}"
        ),
        "genetic_map": files("v1_chr_{}.2.rmap", lambda at: f"1 501 {at}e-8\n501 100000 {at}e-8"),
        "mask": files("{}.bed", lambda at: f"{at} 0 99500"),
        "exclude": files("no{}.bed", lambda at: f"1 {100 * at} {100 * at + 9}"),
    }
    single = {
        "ancestral": f">1\n{sequence(1)}\n>2\n{sequence(2)}\n",
        "genetic_map": "".join(f"{at} 1 501 {at}e-8\n{at} 501 100000 {at}e-8\n" for at in (1, 2)),
        "mask": "1 0 99500\n2 0 99500\n",
        "exclude": "1 100 109\n1 200 209\n",
    }
    single = {name: write(tmp_path / name, text) for name, text in single.items()}
    found = contigs_of(tmp_path, VCF, **several)
    assert_same(found, contigs_of(tmp_path, VCF, **single))
    assert [each.allele_counts()[0][0] for each in found] == [1, 3]
    with pytest.raises(InputError, match="both have 1"):
        extracted(tmp_path, VCF, ancestral=[single["ancestral"]] * 2)

    nameless = [
        path.rename(tmp_path / name)
        for path, name in zip(several["genetic_map"], "ab", strict=True)
    ]
    with pytest.raises(InputError, match="--map-contigs"):
        extracted(tmp_path, VCF, genetic_map=nameless)
    assert_same(
        contigs_of(tmp_path, VCF, **several | {"genetic_map": nameless}, map_contigs="chr2,chr1"),
        found,
    )


CATTLE = [str(at) for at in range(1, 30)]


@pytest.mark.parametrize(
    ("ours", "theirs", "stated", "expected"),
    [
        (["chr1", "chrX"], ["1", "23"], {}, {"chr1": "1", "chrX": "23"}),
        (["23"], ["X"], {}, {"23": "X"}),
        ([*CATTLE, "X"], ["23", "30"], {}, {"23": "23", "X": "30"}),
        (["1", "X"], ["1", "23", "30"], {}, {"1": "1"}),
        (
            ["2", "X"],
            ["NC_000002.12", "NC_000023.11"],
            {},
            {"2": "NC_000002.12", "X": "NC_000023.11"},
        ),
        (["2L"], ["AgamP4_2L", "AgamP4_2R"], {}, {"2L": "AgamP4_2L"}),
        (["Pf3D7_07_v3"], ["chr7"], {}, {"Pf3D7_07_v3": "chr7"}),
        (["AgamP3_2L"], ["AgamP4_2L"], {}, {}),
        (["1"], ["scaffold_1", "chr2_1", "contig7_1"], {}, {}),
        (["28"], ["NC_037124.1"], {"NC_037124.1": ["28"]}, {"28": "NC_037124.1"}),
        (["28"], ["a", "b"], {"a": ["28"], "b": ["28"]}, {}),
    ],
)
def test_contigs_are_matched_only_where_that_is_sure(ours, theirs, stated, expected):
    assert match_contigs(ours, theirs, given={}, stated=stated) == expected


@pytest.mark.parametrize(
    "table",
    [
        "CM1.1\tchr1\nCM2.1\tchr2\n",
        "# Name\tRole\tGenBank\tUCSC\n1\tassembled\tCM1.1\tna\n2\tassembled\tCM2.1\tna\n",
    ],
)
def test_the_users_aliases_are_used_and_noted(tmp_path, table):
    mask, aliases = write(tmp_path / "mask", "CM2.1\t0\t60000\n"), write(tmp_path / "names", table)
    files = extracted(tmp_path, VCF, mask=mask, contig_aliases=aliases)
    assert [contig.snps for contig in files.contigs] == [0, 2]
    assert any("CM2.1 for chr2" in note for note in files.notes)
    assert "assembled" not in read_aliases(aliases)


def test_a_fasta_says_which_chromosome_it_is(tmp_path):
    title = ">NC_037124.1 Oncorhynchus isolate x chromosome 2, Otsh_v1.0, whole genome\n"
    fasta = write(tmp_path / "fasta", title + "A" * 100_000)
    found = contigs_of(tmp_path, VCF, ancestral=fasta)
    assert [each.polarised.all() for each in found] == [False, True]


@pytest.mark.parametrize("packed", [False, True])
def test_pipes_give_what_files_do(tmp_path, packed):
    texts = {
        "samples": "s00\tP\ns01\tP\n",
        "mask": ">1\n" + "ACGTN" * 20_000,
        "exclude": "".join(f"1\t{at}\t{at + 20}\n" for at in range(0, 40_000, 40)),
        "ancestral": ">1\n" + "C" * 100_000,
        "genetic_map": "1 a 0 1\n1 b 0.1 100000\n",
        "contig_aliases": "1\tone\n",
    }
    contents = {at: gzip.compress(t.encode()) if packed else t.encode() for at, t in texts.items()}
    vcf = vcf_text([record(at, "0|1 0|0") for at in range(1, 100_000, 33)])
    files = {name: write(tmp_path / name, content) for name, content in contents.items()}
    pipes = {name: pipe_of(tmp_path / f"{name}.pipe", each) for name, each in contents.items()}
    expected = contigs_of(tmp_path, vcf, **files)
    assert 1000 < len(expected[0].positions) < 2400
    assert_same(contigs_of(tmp_path, vcf, **pipes), expected)
