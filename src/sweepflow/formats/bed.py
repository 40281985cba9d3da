"""BED files as sets of bases."""

from array import array
from collections import defaultdict
from pathlib import Path

import numpy as np

from sweepflow import intervals
from sweepflow.errors import InputError
from sweepflow.formats.text import parse_position, table_rows


def _is_heading(cells: list[str]) -> bool:
    return not any(cell.lstrip("+-")[:1].isdecimal() for cell in cells[1:3]) or len(cells) < 3


def read_bed(path: Path) -> dict[str, np.ndarray]:
    """The bases that a BED file covers on each contig; see `intervals`."""
    edges: dict[str, array[int]] = defaultdict(lambda: array("q"))
    for number, cells in table_rows(path):
        if cells[0].startswith("#") or cells[0].split(" ")[0] in ("track", "browser"):
            continue
        try:
            start, end = map(parse_position, cells[1:3])
        except ValueError:
            if not edges and _is_heading(cells) and not cells[-1].isdecimal():
                continue
            raise InputError(
                f"{path}, line {number}: expected a contig, a start and an end in whole bases, but "
                f"found {' '.join(cells[:3])[:80]!r}. Give a BED file, with plain numbers."
            ) from None
        if end < start or not cells[0]:
            cause = f"the end, {end}, is before the start, {start}" if cells[0] else "no contig"
            raise InputError(f"{path}, line {number}: {cause}. Correct or remove the line.")
        edges[cells[0]].extend((start, end))
    if not edges:
        raise InputError(
            f"{path}: there are no intervals in it. Give a BED file with the columns contig, "
            "start and end, or leave the option out."
        )
    return {contig: intervals.merge(np.array(each)) for contig, each in edges.items()}
