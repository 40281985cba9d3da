"""PLINK's files give what a VCF of the same calls does."""

import shutil
import subprocess

import numpy as np
import pgenlib
import pytest
import zstandard
from vcf_inputs import assert_same, record, vcf_text, write

from sweepflow import api

INDIVIDUALS, MALES = 12, 5
NAMES = [f"s{index:02}" for index in range(INDIVIDUALS)]
LENGTHS = {"chr1": 50_000, "chrX": 50_000}


def variants(*, simple):
    """Each one's contig, position, alleles, filter, INFO and (individuals, 2) alleles."""
    generator = np.random.default_rng(1)
    kinds = ["A C", "G T", "AT A"] + ["A C,G", "CA TA,C"] * (not simple)
    for contig in LENGTHS:
        for position in range(100, 49_000, 300):
            alleles = generator.choice(kinds)
            shares = [0.7, 0.28, 0.02] if "," in alleles else [0.7, 0.3]
            calls = generator.choice(len(shares), (INDIVIDUALS, 2), p=shares)
            if contig == "chrX":
                calls[:MALES, 1] = calls[:MALES, 0]
            calls[generator.random(INDIVIDUALS) < 0.05] = -9
            status = "PASS" if simple else generator.choice(["PASS", ".", "low"])
            info = "." if simple else generator.choice([".", "AA=C", "AA=A"])
            yield contig, position, alleles, status, info, calls.astype(np.int32)


def as_vcf(path, rows, separator):
    def text(contig, index, call):
        alleles = ["." if each < 0 else str(each) for each in call]
        return alleles[0] if contig == "chrX" and index < MALES else separator.join(alleles)

    records = []
    for contig, position, alleles, status, info, calls in rows:
        written = " ".join(text(contig, *each) for each in enumerate(calls))
        records.append(record(position, written, alleles, contig=contig, status=status, info=info))
    return write(path, vcf_text(records, lengths=LENGTHS if separator == "|" else None))


def as_pgen(folder, rows):
    path = folder / "a.b.pgen"
    details = {"allele_ct_limit": 3, "hardcall_phase_present": True}
    with pgenlib.PgenWriter(bytes(path), INDIVIDUALS, len(rows), False, **details) as writer:
        for _, _, alleles, _, _, calls in rows:
            writer.append_alleles(calls.ravel(), True, 2 + alleles.count(","))
    lines = [f"##contig=<ID={name},length={length}>" for name, length in LENGTHS.items()]
    lines += ["#CHROM POS ID REF ALT FILTER INFO"]
    lines += [f"{at[0][3:]} {at[1]} . {at[2]} {at[3]} {at[4]}" for at in rows]
    write(folder / "a.b.pvar", "".join(line.replace(" ", "\t") + "\n" for line in lines))
    sexes = (f"{name}\t{1 if at < MALES else 2}\n" for at, name in enumerate(NAMES))
    write(folder / "a.b.psam", "#IID\tSEX\n" + "".join(sexes))
    return path


def as_bed(folder, rows):
    """By the format's description: two bits a call, of which 00 is ALT twice and 01 missing."""
    codes = np.array([[{2: 0, -18: 1, 1: 2, 0: 3}[sum(at)] for at in row[5]] for row in rows])
    packed = (codes.reshape(-1, 4) << [0, 2, 4, 6]).sum(axis=1).astype(np.uint8)
    lines = (f"{at[0]} . 0 {at[1]} {' '.join(at[2].split()[::-1])}\r\n" for at in rows)
    write(folder / "c.bim", "".join(lines))
    write(
        folder / "c.fam",
        "".join(f"f {s} 0 0 {1 + (at >= MALES)} -9\n" for at, s in enumerate(NAMES)),
    )
    return write(folder / "c.bed", bytes([0x6C, 0x1B, 1]) + packed.tobytes())


def assert_alike(plink, vcf, **options):
    found, expected = api.extract(plink=plink, **options), api.extract(vcf=vcf, **options)
    assert_same(list(found.read()), list(expected.read()))
    assert found.extracted() == expected.extracted()
    assert found.contigs[-1].haploid_chromosomes > 0 and found.counts["used"] > 20


def test_pgen_with_phase_filters_third_alleles_and_males(tmp_path):
    rows = list(variants(simple=False))
    pgen, vcf = as_pgen(tmp_path, rows), as_vcf(tmp_path / "vcf", rows, "|")
    assert_alike(pgen, vcf)
    table = tmp_path / "a.b.pvar"
    write(tmp_path / "a.b.pvar.zst", zstandard.compress(table.read_bytes()))
    table.unlink()
    samples = write(
        tmp_path / "s", "".join(f"{name}\tp\n" for name in NAMES[::-1] if name != "s03")
    )
    assert_alike(pgen, vcf, samples=samples, region=["1:5000-30000", "X"])


def test_bed(tmp_path):
    rows = list(variants(simple=True))
    assert_alike(as_bed(tmp_path, rows), as_vcf(tmp_path / "vcf", rows, "/"))


@pytest.mark.skipif(not shutil.which("plink2"), reason="plink2 is not installed")
def test_what_plink2_makes_of_a_vcf(tmp_path):
    rows = list(variants(simple=False))
    as_pgen(tmp_path, rows)
    vcf = as_vcf(tmp_path / "vcf", rows, "|")
    options = ["--vcf", vcf, "--psam", tmp_path / "a.b.psam", "--out", tmp_path / "made"]
    subprocess.run(["plink2", "--make-pgen", *options], check=True, capture_output=True)
    assert_alike(tmp_path / "made.pgen", vcf)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("c.bed", lambda content: content[:-7], "cut short, or does not belong"),
        ("c.bed", lambda content: b"1\t0\t100\n", "cut short, or does not belong"),
        ("c.bim", lambda content: content.partition(b"\n")[2], "does not belong"),
        ("c.bim", lambda content: content.replace(b" 400 ", b" x "), "c.bim: a line lacks"),
        ("c.bim", lambda content: content[:-6], "c.bim: a line lacks"),
        ("c.fam", lambda content: content.replace(b"s01", b"s00"), "a name of its own"),
        ("c.fam", lambda content: content.replace(b"s01", b"s 1"), "c.fam: .* a space within"),
        ("c.fam", None, "there is no c.fam"),
    ],
)
def test_damage_is_named(tmp_path, name, change, message):
    bed, path = as_bed(tmp_path, list(variants(simple=True))), tmp_path / name
    write(path, change(path.read_bytes())) if change else path.unlink()
    with pytest.raises(api.InputError, match=message):
        api.extract(plink=bed)


def test_options_that_need_a_vcf_are_refused(tmp_path):
    bed = as_bed(tmp_path, list(variants(simple=True)))
    with pytest.raises(api.InputError, match="no depths or qualities"):
        api.extract(plink=bed, min_depth=3)
    with pytest.raises(api.InputError, match="both given"):
        api.extract(plink=bed, vcf=bed)
