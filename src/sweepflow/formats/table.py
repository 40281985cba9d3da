"""Tab-separated tables of results."""

import csv
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from sweepflow.runtime.output import whole_file


def cell(value: object) -> str:
    if isinstance(value, float):
        return "NA" if math.isnan(value) else f"{value:.6g}"
    if isinstance(value, bool):
        return str(value).lower()
    # A spreadsheet would run a contig's name that starts like a formula.
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return str(value)


def write_table(
    path: Path, columns: Mapping[str, Sequence[object] | np.ndarray], *, header: bool = True
) -> None:
    """Numbers have 6 significant digits unless they are integers, and NaN is NA."""
    rows = zip(*(np.asarray(column).tolist() for column in columns.values()), strict=True)
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        if header:
            writer.writerow(columns)
        writer.writerows([cell(value) for value in row] for row in rows)
