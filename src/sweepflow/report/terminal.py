"""The closing summary of a run."""

import math
import textwrap
from collections.abc import Mapping
from pathlib import Path

from sweepflow.core.frames import OK
from sweepflow.core.wording import listing, printable
from sweepflow.report.prose import counted, variant
from sweepflow.results.folder import REPORT, folder_name
from sweepflow.results.population import Candidate, Results

_MOST_SHOWN = 10


def _describe(candidate: Candidate) -> str:
    values = candidate.values
    q_value = "" if math.isnan(values["q_value"]) else f", q = {values['q_value']:.2g}"
    said = ["variant: {} ({})".format(*variant(candidate))] if "variant" in candidate.texts else []
    if (genes := candidate.texts.get("genes", ".")) != ".":
        said.append(f"genes: {listing(genes.split(','), 5)}")
    return (
        f"  {candidate.chrom}:{candidate.start + 1:,}-{candidate.end:,}  {candidate.kind}, "
        f"peak at {candidate.peak:,}, p_sweep = {values['p_sweep']:.2f}{q_value}"
        + (f", p_shared = {values['p_shared']:.2f}" if "p_shared" in values else "")
        + "".join(f"\n    {line}" for line in said)
    )


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(
        text,
        100,
        initial_indent="  ",
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def failure_lines(causes: Mapping[str, str]) -> list[str]:
    lines = []
    for name, cause in causes.items():
        lines += ["", f"Population {name}: not analysed.", *_wrapped(cause)]
    return lines


def closing_summary(results: Results, outdir: Path) -> str:
    """What was found in each population, why others failed, and where the report is."""
    lines = []
    for population in results.populations:
        regions, scans = population.regions, [scan.summary for scan in population.scans]
        scanned = " and ".join(
            f"{scan.windows.get(OK, 0):,} windows of {scan.window_size:,} bp" for scan in scans
        )
        answer = f"{counted(len(regions), 'region')} at FDR {population.summary.fdr}"
        answer = "calls withheld" if population.withheld else answer
        lines += ["", f"Population {population.name}: {answer}, in {scanned}."]
        lines += map(_describe, regions[:_MOST_SHOWN])
        if len(regions) > _MOST_SHOWN:
            table = outdir / folder_name(population.summary.population) / "sweeps.tsv"
            lines.append(f"  … and {len(regions) - _MOST_SHOWN:,} more in {table}")
        if population.shown and not regions:
            lines += ["  The best candidate, which is not a call:", _describe(population.shown[0])]
        for scan in scans:
            check, size = scan.model_check, f" at {scan.window_size:,} bp" * (len(scans) > 1)
            lines += _wrapped(f"Model check{size}: {check.verdict}. {check.explanation}")
            for kind in scan.other_kinds:
                check, names = kind.model_check, printable(listing(kind.contigs, 3))
                lines += _wrapped(f"Model check of {names}: {check.verdict}. {check.explanation}")
    return "\n".join([*lines, *failure_lines(results.failures), "", f"Report: {outdir / REPORT}"])
