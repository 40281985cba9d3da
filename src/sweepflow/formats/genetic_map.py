"""Genetic maps in the HapMap, PLINK and three-column forms."""

import contextlib
import itertools
import math
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sweepflow.errors import InputError
from sweepflow.formats.text import parse_position, table_rows

# The key of a map that has no column of contigs.
UNNAMED = ""

_ROWS_TO_RECOGNISE = 1000
# A long map with a mean rate below this, in Morgans per base, was written in Morgans and not cM.
_LOWEST_RATE = 2.5e-10
_LONG_MAP = 10_000_000
_FORMS = (
    "Give a header, or the columns of HapMap (contig, position, rate, cM), of PLINK (contig, name, "
    "cM, position), or position, rate and cM."
)


class _Columns(NamedTuple):
    contig: int | None
    position: int
    centimorgans: int


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?[\d.,]*\d[\d.,]*([eE][-+]?\d+)?", cell) is not None


def _columns_by_heading(header: list[str]) -> _Columns | None:
    def find(pattern: str) -> int | None:
        names = [cell.lower().lstrip("#") for cell in header]
        return next((at for at, name in enumerate(names) if re.search(pattern, name)), None)

    position = find(r"^(?!.*(cm|gen)).*(pos|bp)")
    centimorgans = find(r"^(?!.*(rate|mb)).*(cm|map|gpos|genetic)")
    if position is None or centimorgans is None:
        return None
    return _Columns(find(r"^(chr|contig|scaffold)"), position, centimorgans)


def _columns_by_content(rows: list[list[str]]) -> _Columns | None:
    width = len(rows[0])
    columns = list(zip(*rows, strict=False))
    if len(columns) != width or width not in (3, 4):
        return None
    # Of the columns of whole numbers, that of positions reaches highest.
    highest = {}
    for index, column in enumerate(columns):
        with contextlib.suppress(ValueError):
            highest[index] = max(map(parse_position, column))
    position = max(reversed(highest), key=highest.__getitem__, default=None)
    if width == 4:
        return {1: _Columns(0, 1, 3), 3: _Columns(0, 3, 2)}.get(position or 0)
    if position == 0:
        names_contig = len(set(columns[1])) == 1 and not _is_number(columns[1][0])
        return _Columns(1 if names_contig else None, 0, 2)
    return _Columns(0, 1, 2) if position == 1 else None


def _morgans(centimorgans: str) -> float:
    # No chromosome has thousands of cM, so a comma is a decimal one.
    value = float(centimorgans.replace(",", "."))
    if not math.isfinite(value):
        raise ValueError(centimorgans)
    return value / 100


def _checked(path: Path, contig: str, points: np.ndarray) -> np.ndarray:
    """Sorted by position, with one point for each."""
    points = points[np.lexsort((points[:, 1], points[:, 0]))]
    wrong = np.flatnonzero(np.diff(points[:, 1]) < 0)
    if len(wrong):
        raise InputError(
            f"{path}: the genetic position falls at {contig or 'position'} "
            f"{points[wrong[0] + 1, 0] + 1:.0f}. Give cumulative cM, not rates, and remove markers "
            "that are out of order."
        )
    return points[np.diff(points[:, 0], prepend=-np.inf) > 0]


def read_genetic_map(path: Path) -> dict[str, np.ndarray]:
    """For each contig, float64 (points, 2): 0-based position and cumulative Morgans.

    Contigs without genetic length, as PLINK writes those that have no map, are left out.
    """
    rows = table_rows(path)
    header: list[str] = []
    first_rows = []
    for number, cells in rows:
        if len(cells) >= 3 and sum(map(_is_number, cells)) >= 2 and not cells[0].startswith("#"):
            first_rows = [(number, cells), *itertools.islice(rows, _ROWS_TO_RECOGNISE)]
            break
        header = cells
    sample = [cells for _, cells in first_rows if cells != header and cells[0][:1] != "#"]
    columns = None
    if sample:
        named = _columns_by_heading(header) if len(header) == len(sample[0]) else None
        columns = named or _columns_by_content(sample)
    if columns is None:
        raise InputError(f"{path}: its columns are not those of a genetic map. {_FORMS}")

    points: dict[str, list[float]] = defaultdict(list)
    for number, cells in itertools.chain(first_rows, rows):
        if cells == header or cells[0].startswith("#"):
            continue
        try:
            contig = UNNAMED if columns.contig is None else cells[columns.contig]
            position = parse_position(cells[columns.position]) - 1
            points[contig] += position, _morgans(cells[columns.centimorgans])
        except (ValueError, IndexError):
            raise InputError(
                f"{path}, line {number}: expected a whole position in column "
                f"{columns.position + 1} and cM in column {columns.centimorgans + 1}, but found "
                f"{' '.join(cells)[:80]!r}. Write plain numbers."
            ) from None
    maps = {name: _checked(path, name, np.reshape(each, (-1, 2))) for name, each in points.items()}
    maps = {name: each for name, each in maps.items() if each[-1, 1] > each[0, 1]}
    if not maps:
        raise InputError(
            f"{path}: its genetic positions do not increase. Give a map with cM in it."
        )
    bases, morgans = np.sum([each[-1] - each[0] for each in maps.values()], axis=0)
    if bases >= _LONG_MAP and morgans / bases < _LOWEST_RATE:
        raise InputError(
            f"{path}: its mean rate is {1e8 * morgans / bases:.2g} cM/Mb, so it seems to be in "
            "Morgans. Give the genetic positions in cM."
        )
    return maps


def map_of_stretch(points: np.ndarray, start: int, end: int) -> np.ndarray:
    """The map from start to end. Beyond its ends it goes on at its mean rate."""
    positions, morgans = points.T
    mean_rate = (morgans[-1] - morgans[0]) / (positions[-1] - positions[0])
    chosen = np.concatenate([[start], positions[(positions > start) & (positions < end)], [end]])
    beyond = chosen - np.clip(chosen, positions[0], positions[-1])
    return np.column_stack([chosen, np.interp(chosen, positions, morgans) + mean_rate * beyond])
