"""Reading public data: VCFs as callers write them, and real masks, maps and panels."""

import gzip
import re

import numpy as np
import pytest
from vcf_inputs import assert_same, bcftools, contigs_of, extracted, write

from sweepflow.core.errors import InputError
from sweepflow.formats.bed import read_bed
from sweepflow.formats.fvec import read_fvec
from sweepflow.formats.genetic_map import read_genetic_map
from sweepflow.formats.ms import read_ms

pytestmark = pytest.mark.slow

LCT = "data/real/human_LCT_chr2_134-140Mb_CEU25_GRCh37"
EDAR = "data/real/human_EDAR_chr2_108-111Mb_CHB_YRI_FIN_GRCh37"
DGK = "data/real/anopheles_Dgk_X_8-12Mb_Ag3"
CHR21 = "data/real/human_background_chr21_40-48Mb_CEU42_GRCh37"
PANEL = "data/formats/panels/integrated_call_samples_v3.20130502.ALL.panel"
LCT_MASK = "data/formats/masks/PilotMask_chr2_sweep_regions.GRCh37.accessible.bed"


def bcftools_snps(path, folder, samples):
    """The number of records, and (minor, called) at each SNP that is alone at its position."""
    options = ["-s", ",".join(samples)] if samples else []
    has_depth = b"##FORMAT=<ID=DP," in gzip.decompress(path.read_bytes())
    query = f"%CHROM %POS %REF,%ALT %FILTER[ %GT:{'%DP' if has_depth else '.'}]\n"
    lines = bcftools("query", *options, "-f", query, path, out=folder / "table").read_text()
    rows = [line.split() for line in lines.splitlines()]
    snps, seen = {}, set()
    for contig, position, alleles, status, *calls in rows:
        key = contig, int(position) - 1
        if key in seen or not re.fullmatch("[ACGT],([ACGT]|.)(,<NON_REF>)?", alleles):
            snps[key] = None
        elif status in ("PASS", "."):
            calls = [call.split(":") for call in calls]
            called = "".join(call for call, depth in calls if depth != "0" and "." not in call)
            zeros, ones = called.count("0"), called.count("1")
            if zeros and ones:
                snps[key] = min(zeros, ones), zeros + ones
        seen.add(key)
    return len(rows), snps


def test_messy_files_agree_with_bcftools(tmp_path, shared):
    compared = 0
    for path in sorted((shared / "data/messy").glob("*.vcf.gz")):
        header = re.search(rb"#CHROM.*", gzip.decompress(path.read_bytes()))[0].decode()
        samples = None
        if "arenosa" in path.name:
            with pytest.raises(InputError, match="BAL_01ta is polyploid"):
                extracted(tmp_path, path)
            samples = [name for name in header.split()[9:] if name.endswith("da")]
        elif "phytophthora" in path.name:
            assert "duplicates or clones" in " ".join(extracted(tmp_path, path).notes)
            # Too few for the checks to leave any out.
            samples = header.split()[9:12]
        table = samples and write(tmp_path / "samples", "\n".join(samples))
        files = extracted(tmp_path, path, samples=table)
        records, expected = bcftools_snps(path, tmp_path, samples)
        assert sum(files.counts.values()) == records, path.name
        found = {
            (contig.contig, position): (min(carriers, called - carriers), called)
            for contig in files.read()
            for position, carriers, called in zip(
                contig.positions, *contig.allele_counts(), strict=True
            )
        }
        plain = {key: counts for key, counts in found.items() if expected.get(key, ()) is not None}
        assert plain == {key: counts for key, counts in expected.items() if counts}, path.name
        compared += len(plain)
    assert compared > 10_000


def test_the_specifications_examples_are_read_or_refused_for_their_cause(tmp_path, shared):
    paths = sorted((shared / "data/formats/hts-specs/4.3").glob("*.vcf"))
    assert paths
    for path in paths:
        lines = [line for line in path.read_text().splitlines() if not line.startswith("##")]
        cause = (
            "no samples" if lines[0].count("\t") < 9
            else "no records" if len(lines) == 1
            else "polyploid" if "ploidy" in path.name
            else None
        )  # fmt: skip
        if cause:
            with pytest.raises(InputError, match=cause):
                extracted(tmp_path, path)
        else:
            assert sum(extracted(tmp_path, path).counts.values()) == len(lines) - 1


def test_the_lct_data_are_the_same_in_every_form(tmp_path, shared):
    region = ["-r", "2:136000001-137200000", shared / f"{LCT}.vcf.gz"]
    plain = bcftools("annotate", "-x", "INFO", *region, out=tmp_path / "plain.vcf")
    head, columns, body = re.split("(#CHROM.*\n)", text := plain.read_text())
    rows = body.splitlines(keepends=True)
    swap = str.maketrans("01", "10")
    swapped = [
        "\t".join([*cells[:3], cells[4], cells[3], *cells[5:9], cells[9].translate(swap)])
        for cells in (row.split("\t", 9) for row in rows)
    ]
    reordered = ",".join(reversed(columns.split()[9:]))
    forms = [
        [bcftools("view", "-Ob", plain, out=tmp_path / "binary")],
        [text.replace("\n", "\r\n")],
        [head + columns + "".join(part) for part in (rows[9000:], rows[:9000])],
        [bcftools("view", "-I", "-s", reordered, plain, out=tmp_path / "reordered")],
        [head + columns + "".join(swapped)],
    ]
    expected = contigs_of(tmp_path, plain)
    for form in forms:
        assert_same(contigs_of(tmp_path, *form), expected)
    varying = bcftools("view", "-c", "1:minor", plain, out=tmp_path / "varying")
    found, expected = (
        contigs_of(tmp_path, each, mask=shared / LCT_MASK) for each in (varying, plain)
    )
    assert_same(found, expected, ignoring=["other_positions"])


@pytest.mark.parametrize(
    ("stem", "population", "snps", "chromosomes"),
    [(LCT, "CEU", 17_144, 50), (EDAR, "CHB", 10_992, 206), (EDAR, "FIN", 9199, 198)],
)
def test_real_sweeps_pass_untouched(tmp_path, shared, stem, population, snps, chromosomes):
    vcf = shared / f"{stem}.vcf.gz"
    files = extracted(tmp_path, vcf, samples=shared / PANEL, population=population)
    assert (files.contigs[0].snps, files.contigs[0].chromosomes) == (snps, chromosomes)
    assert files.refusal is None


def test_pooled_continents_are_refused(tmp_path, shared):
    assert "not one population" in extracted(tmp_path, shared / f"{EDAR}.vcf.gz").refusal


@pytest.mark.parametrize(("population", "sizes"), [("BF", (78, 0)), ("BF_lowhet", (25, 25))])
def test_mosquito_males_are_noticed(tmp_path, shared, population, sizes):
    vcf, samples = shared / f"{DGK}.vcf.gz", shared / f"{DGK}.pops.tsv"
    files = extracted(
        tmp_path, vcf, samples=samples, population=population, region=["X:8500001-10000000"]
    )
    assert (files.contigs[0].chromosomes, files.contigs[0].haploid_chromosomes) == sizes
    assert files.refusal is None


def test_the_pilot_mask_is_the_same_as_fasta_and_bed(tmp_path, shared):
    masks = shared / "data/formats/masks"
    found, expected = (
        contigs_of(tmp_path, shared / f"{CHR21}.vcf.gz", region=["21:44000001-45000000"], mask=mask)
        for mask in sorted(masks.glob("PilotMask_chr21*"))
    )
    assert len(found[0].accessible) > 10
    assert_same(found, expected)
    with gzip.open(masks / "hg19-blacklist.v2.exclude.bed.gz", "rt") as file:
        assert sum(map(len, read_bed("blacklist", file, excluded=True).bases.values())) > 800


@pytest.mark.parametrize(
    ("name", "contig", "points", "second"),
    [
        ("genetic_map_GRCh37_chr21.txt.gz", "chr21", 44_720, (10_906_722, 0.00052685)),
        ("genetic_map_3col_chr21_GRCh37.txt.gz", "", 42_972, (10_906_722, 0.00025416867)),
        ("plink_EDAR_chr2_108-111Mb_GRCh37.map", "2", 4711, (108_016_652, 1.2965341)),
    ],
)
def test_real_maps(shared, name, contig, points, second):
    found = read_genetic_map(shared / "data/formats/maps" / name).points[contig]
    assert len(found) == points
    np.testing.assert_allclose(found[1], second)


def test_the_reference_ms_and_fvec_files(shared):
    replicates = list(read_ms(shared / "reference/golden.ms", 110_000))
    assert [each.chromosomes for each in replicates] == [40] * 6
    assert replicates[0].positions[:2].tolist() == [192, 333]
    vectors = read_fvec(shared / "reference/golden.diploid.fvec")
    assert vectors.values.shape == (6, 12, 11)
    np.testing.assert_allclose(vectors.values.sum(axis=2), 1)
