"""Making small VCFs, and comparing what `extract` makes of them."""

import dataclasses
import shutil
import subprocess

import numpy as np
import pysam.bcftools

from sweepflow.extraction.dataset import extract
from sweepflow.extraction.options import DataOptions

HEADER = """\
##fileformat=VCFv4.2
##FILTER=<ID=low,Description="Low quality">
##INFO=<ID=AA,Number=1,Type=String,Description="Ancestral allele">
##INFO=<ID=END,Number=1,Type=Integer,Description="End of a block">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Depth">
##FORMAT=<ID=GQ,Number=1,Type=Integer,Description="Quality">
"""


def record(position, calls, alleles="A C", *, contig="1", status="PASS", info=".", keys="GT"):
    """calls and alleles are separated by spaces; the position is 1-based."""
    reference, others = alleles.split()
    fixed = [contig, str(position), ".", reference, others, ".", status, info, keys]
    return "\t".join([*fixed, *calls.split()]) + "\n"


def vcf_text(records, *, samples=None, lengths=None, header=HEADER):
    records = list(records)
    samples = samples or [f"s{index:02}" for index in range(records[0].count("\t") - 8)]
    contigs = "".join(f"##contig=<ID={name},length={n}>\n" for name, n in (lengths or {}).items())
    columns = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", *samples]
    return header + contigs + "\t".join(columns) + "\n" + "".join(records)


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def extracted(folder, *vcf, name="genotypes", **options):
    """The result for VCFs given as paths, as text, or as lists of records."""
    paths = []
    for index, each in enumerate(vcf):
        text = vcf_text(each) if isinstance(each, list) else each
        paths.append(write(folder / f"{name}{index}.dat", text) if isinstance(text, str) else text)
    population = options.pop("population", None)
    return extract(DataOptions(vcf=paths, **options), population, folder / name)


def contigs_of(folder, *vcf, **options):
    return list(extracted(folder, *vcf, **options).read())


def counts_of(files):
    return {cause: count for cause, count in files.counts.items() if count}


def assert_same(found, expected, *, ignoring=()):
    """Two lists of `Genotypes` are equal in every field."""
    assert len(found) == len(expected) > 0
    for left, right in zip(found, expected, strict=True):
        for name in (field.name for field in dataclasses.fields(left)):
            if name not in ignoring:
                np.testing.assert_array_equal(getattr(left, name), getattr(right, name), name)


def bcftools(command, *arguments, out):
    """Run the installed bcftools, or else the copy in pysam, and return the output's path."""
    words = ["-o", str(out), *map(str, arguments)]
    if shutil.which("bcftools"):
        subprocess.run(["bcftools", command, *words], check=True, capture_output=True)
    else:
        getattr(pysam.bcftools, command)(*words, catch_stdout=False)
    return out
