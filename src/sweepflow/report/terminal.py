"""The closing summary of a run."""

import math
import textwrap
from collections.abc import Mapping
from pathlib import Path

from sweepflow.calling.trust import assess
from sweepflow.core.frames import OK
from sweepflow.core.wording import listing, printable, words
from sweepflow.report.prose import FLAGS, counted, probability, site, variant
from sweepflow.results.folder import REPORT, folder_name
from sweepflow.results.population import Candidate, Results

_MOST_SHOWN = 10


def _describe(candidate: Candidate, contrast: str | None) -> str:
    values = candidate.values
    q_value = "" if math.isnan(values["q_value"]) else f", q = {values['q_value']:.2g}"
    said = [site(candidate)]
    if "p_shared" in values:
        said.append(f"also swept in {contrast}: probability {probability(values['p_shared'])}")
    if "variant" in candidate.texts:
        said.append("variant: {} ({})".format(*variant(candidate)))
    if (genes := candidate.texts.get("genes", ".")) != ".":
        said.append(f"genes: {listing(genes.split(','), 5)}")
    if candidate.flag in FLAGS:
        said.append(f"flag: {words(candidate.flag)}")
    heading = f"  {candidate.chrom}:{candidate.start + 1:,}-{candidate.end:,}  {candidate.kind}"
    return heading + q_value + "".join(f"\n    {line}" for line in said)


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


def closing_summary(results: Results, outdir: Path | str) -> str:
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
        lines += [_describe(region, population.contrast) for region in regions[:_MOST_SHOWN]]
        if len(regions) > _MOST_SHOWN:
            table = f"{outdir}/{folder_name(population.summary.population)}/sweeps.tsv"
            lines.append(f"  … and {len(regions) - _MOST_SHOWN:,} more in {table}")
        if population.shown and not regions:
            best = _describe(population.shown[0], population.contrast)
            lines += ["  The best candidate, which is not a call:", best]
        for scan in scans:
            checks = {f" at {scan.window_size:,} bp" * (len(scans) > 1): scan.model_check}
            for kind in scan.other_kinds:
                checks[f" of {printable(listing(kind.contigs, 3))}"] = kind.model_check
            for subject, check in checks.items():
                trust = assess(check, scan.side_files or ())
                lines += _wrapped(f"Model check{subject}: {check.verdict}. {trust.badge}. {trust}")
    return "\n".join([*lines, *failure_lines(results.failures), "", f"Report: {outdir}/{REPORT}"])
