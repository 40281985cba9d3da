"""Default runs of sweepflow, and what was found about them."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sweepflow.core.genotypes import Genotypes
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.pipeline.run import run
from sweepflow.pipeline.settings import RunSettings
from validation.helpers import cache_folder, read_rows
from validation.verification import genomes

CACHE = cache_folder(Path(__file__).parent) / "calls"
# A region is true if its peak is within so many bp of a sweep.
TRUE_WITHIN = 200_000


@dataclass(frozen=True)
class Finding:
    """passed: None for a figure that is only reported."""

    passed: bool | None
    text: str

    def __str__(self) -> str:
        verdict = "" if self.passed is None else "passed" if self.passed else "FAILED"
        return f"{verdict:<8}{self.text}"


@dataclass(frozen=True)
class Result:
    summary: dict[str, Any]
    windows: list[dict[str, str]]
    candidates: list[dict[str, str]]
    regions: list[dict[str, str]]
    cpu_seconds: float = 0
    folder: Path = Path()

    def table(self, name: str) -> list[dict[str, str]]:
        return read_rows(self.folder / f"{name}.tsv")

    @property
    def called(self) -> bool:
        return self.summary["model_check"]["verdict"] not in ("withheld", "unchecked")

    @property
    def neutral_share(self) -> float:
        """Among the windows that have a class."""
        return self.summary["classes"].get("neutral", 0) / self.summary["windows"]["ok"]

    def __str__(self) -> str:
        return (
            f"{len(self.regions)} regions; {self.neutral_share:.0%} neutral of "
            f"{self.summary['windows']['ok']:,} windows of {self.summary['window_size']:,} bp; "
            f"model check {self.summary['model_check']['verdict']}; {self.cpu_seconds:.0f} CPU-s"
        )


def cached_vcf(name: str, contigs: Iterable[Genotypes]) -> Path:
    """The contigs are made only if it is not there."""
    path = genomes.CACHE / f"{name}.vcf.gz"
    if not path.exists():
        write_vcf(path, contigs)
    return path


def neutral_vcf(history: str, hapmap: Path | None, seed: int) -> Path:
    return cached_vcf(f"neutral-{history}-{seed}", genomes.neutral_genome(history, hapmap, seed))


def default_run(name: str, vcf: Path, threads: int, **inputs: Any) -> Result:
    """Run with no option but the input files, unless the results are already there."""
    outdir, cost = CACHE / name, CACHE / f"{name}.seconds"
    if not cost.exists():
        before = sum(os.times()[:4])
        run(RunSettings(vcf=[vcf], outdir=outdir, threads=threads, overwrite=True, **inputs))
        cost.write_text(str(sum(os.times()[:4]) - before))
    folder = next(outdir.glob("*/summary.json")).parent
    tables = (read_rows(folder / f"{table}.tsv") for table in ("windows", "candidates", "sweeps"))
    windows, candidates, regions = tables
    summary = json.loads((folder / "summary.json").read_text())
    return Result(summary, windows, candidates, regions, float(cost.read_text()), folder)
