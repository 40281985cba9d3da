"""The closing summary of a run."""

import csv
import json
import textwrap
from collections.abc import Sequence
from pathlib import Path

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


def closing_summary(folders: Sequence[Path], report: Path) -> str:
    """What was found in each population's folder from `call`, and where the report is."""
    lines = []
    for folder in folders:
        summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
        check, regions = summary["model_check"], read_rows(folder / "sweeps.tsv")
        scanned = f"{summary['windows'].get('ok', 0):,} windows of {summary['window_size']:,} bp"
        answer = f"{len(regions):,} region{'s' * (len(regions) != 1)} at FDR {summary['fdr']}"
        if check["verdict"] in ("withheld", "unchecked"):
            answer = "calls withheld"
        lines += ["", f"Population {summary['population']}: {answer}, in {scanned}."]
        lines += [_describe(row) for row in regions[:_MOST_SHOWN]]
        if len(regions) > _MOST_SHOWN:
            lines.append(f"  … and {len(regions) - _MOST_SHOWN:,} more in {folder / 'sweeps.tsv'}")
        if not regions and (candidates := read_rows(folder / "candidates.tsv")):
            lines += ["  The best candidate, which is not a call:", _describe(candidates[0])]
        explanation = f"Model check: {check['verdict']}. {check['explanation']}"
        lines += textwrap.wrap(explanation, 100, initial_indent="  ", subsequent_indent="  ")
    return "\n".join([*lines, "", f"Report: {report}"])
