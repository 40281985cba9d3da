"""A genome of 3 Gb in two populations, with `run` and with Nextflow; and runs that are killed."""

import argparse
import dataclasses
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from scipy import stats

from sweepflow.results.folder import WORK
from validation.benchmarks.measuring import SWEEPFLOW, run_command
from validation.helpers import read_rows
from validation.verification.cohorts import WHOLE_GENOME, Cohort
from validation.verification.rows import Judged, share
from validation.verification.runs import CACHE, Finding, Result

_PROJECT = Path(__file__).parents[2]
_TABLES = (
    "windows.tsv",
    "candidates.tsv",
    "sweeps.tsv",
    "sweeps.bed",
    "explanations/explanations.tsv",
)
_MOST_MEMORY = 1.5e9
# The files that show a run to be reading, to be training, and to be at its second population.
_STAGES = ("records/0-1-of-*", "populations/P01/scan/training.features", "populations/P01/results")


def _inputs(cohort: Cohort, outdir: Path) -> list[object]:
    vcf, samples = cohort.files()
    shutil.rmtree(outdir, ignore_errors=True)
    return ["--vcf", vcf, "--samples", samples, "--outdir", outdir]


def _judged(cohort: Cohort, outdir: Path) -> tuple[Judged, int]:
    """Of all its populations together, and how many sweeps they have."""
    found, false, sweeps = {}, 0, 0
    for number, name in enumerate(cohort.names):
        sites = cohort.sites(number)
        own = Judged.of(Result({}, [], [], read_rows(outdir / name / "sweeps.tsv")), sites)
        found, false, sweeps = found | own.found, false + own.false, sweeps + len(sites)
    return Judged(found, false), sweeps


def _same_tables(text: str, cohort: Cohort, one: Path, other: Path) -> Finding:
    names = [Path(population, table) for population in cohort.names for table in _TABLES]
    unlike = [str(at) for at in names if (one / at).read_bytes() != (other / at).read_bytes()]
    return Finding(
        not unlike, f"{text}: {len(names) - len(unlike)} of {len(names)} tables the same"
    )


def _tasks(trace: Path) -> Iterator[Finding]:
    by_process: dict[str, list[dict[str, str]]] = {}
    for row in read_rows(trace):
        by_process.setdefault(row["name"].split()[0].rpartition(":")[2], []).append(row)
    for name, rows in by_process.items():
        seconds = sum(float(at["realtime"]) * float(at["%cpu"]) / 1e5 for at in rows)
        peak = max(float(row["peak_rss"]) for row in rows)
        text = f"  {name}: {len(rows)} tasks, {seconds:.0f} CPU-s, {peak / 1e9:.2f} GB"
        yield Finding(peak <= _MOST_MEMORY, text)


def check_whole_genome(options: argparse.Namespace) -> Iterator[Finding]:
    """The small genome has the same kinds of sweep, on contigs of 5 Mb."""
    whole = dataclasses.replace(WHOLE_GENOME, seed=options.seed)
    small, counts = dataclasses.replace(whole, megabases=[5] * 60, spacing=5), []
    for name, cohort in (("small", small), ("whole", whole)):
        inputs = _inputs(cohort, CACHE / name)
        used = run_command([*SWEEPFLOW, "run", *inputs, "--threads", options.threads])
        judged, sweeps = _judged(cohort, CACHE / name)
        counts.append([len(judged.found), sweeps - len(judged.found)])
        yield Finding(
            None,
            f"{sum(cohort.megabases):,} Mb: {used.cpu:.0f} CPU-s, {used.wall:.0f} s, and "
            f"{used.peak_memory / 1e9:.2f} GB in its largest process",
        )
        yield share("  found", len(judged.found), sweeps, None)
        yield judged.error_rate()
    p_value = stats.fisher_exact(counts).pvalue
    yield Finding(p_value >= 0.05, f"  the same power in both: p = {p_value:.2g}")

    folder = CACHE / "nextflow"
    inputs = _inputs(whole, folder / "results")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "nextflow.config").write_text("trace.raw = true\n")
    used = run_command(
        ["nextflow", "run", _PROJECT, *inputs, "-with-trace", "trace.tsv"], cwd=folder
    )
    size = sum(
        at.stat().st_size for at in folder.glob("work/**/*") if at.is_file() and not at.is_symlink()
    )
    yield _same_tables(
        f"Nextflow, {used.wall:.0f} s and {size / 1e9:.1f} GB of work",
        whole,
        CACHE / "whole",
        folder / "results",
    )
    yield from _tasks(folder / "trace.tsv")


def _kill_at(command: Sequence[object], folder: Path, mark: str) -> None:
    with subprocess.Popen([*map(str, command)], stderr=subprocess.DEVNULL, process_group=0) as run:
        while not any(folder.glob(mark)):
            if run.poll() is not None:
                raise RuntimeError(f"the run ended before it made {mark}")
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGKILL)


def check_resume(options: argparse.Namespace) -> Iterator[Finding]:
    cohort = Cohort([100] * 4, 2, 50, spacing=25, seed=options.seed)
    plain, killed = (
        [*SWEEPFLOW, "run", *_inputs(cohort, CACHE / name), "--replicates", 200]
        for name in ("plain", "killed")
    )
    run_command([*plain, "--threads", 1])
    killed += ["--threads", options.threads, "--resume"]
    for stage in _STAGES:
        _kill_at(killed, CACHE / "killed" / WORK, stage)
    run_command(killed)
    yield _same_tables("killed three times", cohort, CACHE / "plain", CACHE / "killed")
    yield Finding(not (CACHE / "killed" / WORK).exists(), "  its work folder is gone")
