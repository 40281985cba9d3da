"""The closing summary of a run."""

import csv
import json
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

_MOST_SHOWN = 10


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _describe(row: dict[str, str]) -> str:
    q_value = "" if row["q_value"] == "NA" else f", q = {float(row['q_value']):.2g}"
    return (
        f"  {row['chrom']}:{int(row['start']) + 1:,}-{int(row['end']):,}  {row['class']}, "
        f"peak at {int(row['peak']):,}, p_sweep = {float(row['p_sweep']):.2f}{q_value}"
    )


def _summary(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "summary.json").read_text(encoding="utf-8"))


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


def closing_summary(folders: Sequence[Path], failures: Mapping[str, str], report: Path) -> str:
    """What was found in each folder from `call`, why others failed, and where the report is."""
    lines = []
    for folder in folders:
        summary, regions = _summary(folder), read_rows(folder / "sweeps.tsv")
        scans = [_summary(folder / str(size)) for size in summary.get("window_sizes", [])]
        scans = scans or [summary]
        scanned = " and ".join(
            f"{scan['windows'].get('ok', 0):,} windows of {scan['window_size']:,} bp"
            for scan in scans
        )
        answer = f"{len(regions):,} region{'s' * (len(regions) != 1)} at FDR {summary['fdr']}"
        if all(scan["model_check"]["verdict"] in ("withheld", "unchecked") for scan in scans):
            answer = "calls withheld"
        lines += ["", f"Population {scans[0]['population']}: {answer}, in {scanned}."]
        lines += [_describe(row) for row in regions[:_MOST_SHOWN]]
        if len(regions) > _MOST_SHOWN:
            lines.append(f"  … and {len(regions) - _MOST_SHOWN:,} more in {folder / 'sweeps.tsv'}")
        if not regions and (candidates := read_rows(folder / "candidates.tsv")):
            lines += ["  The best candidate, which is not a call:", _describe(candidates[0])]
        for scan in scans:
            check, size = scan["model_check"], f" at {scan['window_size']:,} bp" * (len(scans) > 1)
            explanation = f"Model check{size}: {check['verdict']}. {check['explanation']}"
            lines += _wrapped(explanation)
    return "\n".join([*lines, *failure_lines(failures), "", f"Report: {report}"])
