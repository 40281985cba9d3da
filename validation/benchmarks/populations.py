"""Many populations and long genomes: `python -m validation.benchmarks.populations`."""

import functools
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from sweepflow import api
from sweepflow.formats.table import write_table
from sweepflow.formats.vcf_file import VcfFile
from validation.benchmarks import peers
from validation.benchmarks.extraction import bare_loop
from validation.benchmarks.measuring import (
    SWEEPFLOW,
    Usage,
    cpu_seconds,
    run_command,
    run_parts,
    show,
    show_against,
)
from validation.verification.cohorts import Cohort

_POPULATIONS, _INDIVIDUALS = 26, 96
# Fewer than by default, so that what grows with the data is not hidden by what does not.
_REPLICATES = 50


def _extract_all(folder: Path, **inputs: Path) -> None:
    for records in api.split(outdir=folder, **inputs).values():
        api.extract(records=records)


def one_pass() -> None:
    """26 populations from 2,496 individuals and 5 Mb, beside one bare cyvcf2 pass."""
    cohorts = {
        "who share all their SNPs": Cohort([5], 1, _POPULATIONS * _INDIVIDUALS),
        "who share none": Cohort([5], _POPULATIONS, _INDIVIDUALS),
    }
    for title, cohort in cohorts.items():
        with tempfile.TemporaryDirectory() as name:
            vcf, samples, folder = cohort.files()[0], Path(name, "samples"), Path(name)
            populations = np.repeat(np.arange(_POPULATIONS), _INDIVIDUALS)
            write_table(samples, {"sample": VcfFile(vcf).samples, "population": populations})
            extracting = functools.partial(_extract_all, folder, samples=samples)
            extracting(vcf=vcf, region="chr1:1-100000")
            bare = cpu_seconds(functools.partial(bare_loop, vcf))
            show(f"the bare pass, for populations {title}", f"{bare:.1f} s")
            ours = cpu_seconds(functools.partial(extracting, vcf=vcf))
            show_against(f"  from the VCF, {ours:.1f} s", ours / bare, "× as long", most=1.5)
            if peers.is_installed("plink2"):
                command = ["plink2", "--vcf", vcf, "--make-pgen", "--out", folder / "made"]
                subprocess.run(command, check=True, capture_output=True)
                extracting(plink=folder / "made.pgen", region="chr1:1-100000")
                ours = cpu_seconds(functools.partial(extracting, plink=folder / "made.pgen"))
                show_against(f"  from .pgen, {ours:.1f} s", bare / ours, "× as fast", least=10)


def _run(cohort: Cohort) -> Usage:
    vcf, samples = cohort.files()
    with tempfile.TemporaryDirectory() as folder:
        options = ["--replicates", _REPLICATES, "--threads", 1, "--outdir", folder]
        return run_command([*SWEEPFLOW, "run", "--vcf", vcf, "--samples", samples, *options])


def _show_growth(small: Cohort, large: Cohort) -> None:
    first, second = _run(small), _run(large)
    time, memory = second.cpu / first.cpu, second.peak_memory / first.peak_memory
    show_against(f"{first.cpu:.0f} to {second.cpu:.0f} CPU-s", time, "×", most=10)
    peaks = f"{first.peak_memory / 1e9:.2f} to {second.peak_memory / 1e9:.2f} GB"
    show_against(peaks, memory, "×", most=10)


def length() -> None:
    """A run on one contig of 100 individuals, from 25 to 250 Mb."""
    _show_growth(Cohort([25], 1, 100), Cohort([250], 1, 100))


def individuals() -> None:
    """A run on 25 Mb, from 100 to 1,000 individuals."""
    _show_growth(Cohort([25], 1, 100), Cohort([25], 1, 1000))


def populations() -> None:
    """A run on 5 Mb, from 3 to 30 populations of 10."""
    _show_growth(Cohort([5], 3, 10), Cohort([5], 30, 10))


PARTS = {
    "one-pass": one_pass,
    "length": length,
    "individuals": individuals,
    "populations": populations,
}

if __name__ == "__main__":
    run_parts(__doc__, PARTS)
