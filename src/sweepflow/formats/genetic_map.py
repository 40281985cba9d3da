"""Genetic maps: cumulative positions or rates, at points or by interval. See docs/inputs.md."""

import re
from array import array
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.formats.bed import CONTIG_HEADING, END_HEADING, START_HEADING, Position
from sweepflow.formats.table_reader import Table, has_numbers, read_table
from sweepflow.formats.text import is_number, open_text, parse_decimal, parse_position

# The key of a map that has no column of contigs.
UNNAMED = ""

# How many of each make a Morgan, or a Morgan per base.
_UNITS = {"cM": 100, "Morgans": 1, "cM/Mb": 1e8, "cM/kb": 1e5, "cM/bp": 100, "Morgans/bp": 1}
# Mean rates in Morgans per base. No long chromosome is known outside the first two.
_LOWEST_RATE, _HIGHEST_RATE = 2.5e-10, 5e-5
# Maps that are shorter than these may lie in a centromere, or in a hotspot.
_LONG_MAP, _SHORT_MAP = 10_000_000, 10_000
# Rates without a unit are per base below the first, and cM/Mb above the second. ρ lies between.
_MOST_PER_BASE, _LEAST_CM_PER_MB = 1e-5, 0.1

_POSITION = r"\bpp?os|physical|^(bp|kb|mb)p?$|\bbp$"
_RATE = r"rate|/|per ?[mk]b|\bper\b|^c ?m ?mb$|^(r|c|rec|recomb|recombination)$"
_CUMULATIVE = r"\bc ?m\b|centimorgan|morgan|\bm$|\bmap\b|gpos|\bgen(etic)? ?(pos|dist)|genetic"
_RHO = r"rho|ρ|4 ?ne? ?r"
_REMEDY = (
    "Name them in order with --map-columns, such as contig,position,_,cM or start,end,cM/Mb. "
    "The units are cM and Morgans, and for rates cM/Mb and Morgans/bp."
)


@dataclass(frozen=True)
class GeneticMap:
    """points: by contig, float64 (points, 2): 0-based position and cumulative Morgans."""

    points: dict[str, np.ndarray]
    note: str


@dataclass(frozen=True)
class _Layout:
    """Columns. `end` is that of an interval, and `unit` is None for a rate that does not say."""

    contig: int | None
    position: Position
    end: Position | None
    value: int
    unit: str | None

    @property
    def cumulative(self) -> bool:
        return self.unit in ("cM", "Morgans")


def _unit(heading: str, *, rate: bool) -> str | None:
    centimorgans = re.search(r"\bc ?m(\b|per|mb)|centimorgan", heading)
    if not rate:
        return "Morgans" if re.search(r"morgan|\bm$", heading) and not centimorgans else "cM"
    per = re.search(r"(mb|kb|bp|base|site)", heading)
    if per and centimorgans:
        return {"mb": "cM/Mb", "kb": "cM/kb"}.get(per[1], "cM/bp")
    return "Morgans/bp" if per and per[1] not in ("mb", "kb") else None


def _layout_by_heading(table: Table) -> _Layout | None:
    rho = table.headed(_RHO)
    rates = [at for at in table.headed(_RATE) if at not in rho]
    cumulative = [at for at in table.headed(_CUMULATIVE) if at not in rates + rho]
    starts, ends, positions = (
        [at for at in table.headed(pattern) if at not in rates + cumulative + rho]
        for pattern in (START_HEADING, END_HEADING, _POSITION)
    )
    if rho and not rates + cumulative:
        raise InputError(
            f"{table.source}: {table.name(rho[0])} is scaled by the population's size. Divide it "
            "by 4·Ne to give a rate per base and generation, and head the column rate."
        )
    by_interval = bool(starts and ends)
    values = (rates or cumulative) if by_interval else (cumulative or rates)
    if not values or not positions + starts:
        return None
    # Of a map for each sex and their average, the average is the one that applies.
    averaged = [at for at in values if re.search(r"av(era)?ge?|combined", table.heading(at))]
    if len(averaged or values) > 1:
        choices = " and ".join(map(table.name, values))
        raise InputError(f"{table.source}: {choices} could each be the map. {_REMEDY}")
    (value,) = averaged or values
    contigs = table.headed(CONTIG_HEADING) or _text_columns(table)[:1]
    return _Layout(
        contigs[0] if contigs else None,
        Position.of(table, starts[0] if by_interval else (positions + starts)[0]),
        Position.of(table, ends[0]) if by_interval else None,
        value,
        _unit(table.heading(value), rate=value in rates),
    )


def _text_columns(table: Table) -> list[int]:
    """Those of names that repeat, as contigs do and markers do not."""
    return [
        at
        for at in range(table.width)
        if not any(is_number(cell) or cell in ("", ".") for cell in table.column(at))
        and len(set(table.column(at))) < len(table.sample)
    ]


def _whole_numbers(table: Table, column: int) -> list[int]:
    """Those of a column in the sample; none at all unless most are."""
    numbers = []
    for cell in table.column(column):
        try:
            numbers.append(parse_position(cell.lower()))
        except ValueError:
            continue
    return numbers if 2 * len(numbers) > len(table.sample) else []


def _layout_by_content(table: Table) -> _Layout | None:
    first = table.first_column
    whole = [_whole_numbers(table, at) for at in range(first, table.width)]
    width = len(whole)

    def layout(contig: int | None, position: int, value: int, *, rate: bool = False) -> _Layout:
        return _Layout(
            None if contig is None else first + contig,
            Position(first + position, "bp"),
            Position(first + position + 1, "bp") if rate else None,
            first + value,
            None if rate else "cM",
        )

    # Of the columns of whole numbers, that of positions, or of their ends, reaches highest.
    highest = max(reversed(range(width)), key=lambda at: max(whole[at], default=-1))
    if highest == width - 2 and width in (3, 4):
        spans = list(zip(whole[highest - 1], whole[highest], strict=False))
        # The starts rise, unlike the number of a contig.
        rising = len({start for start, _ in spans}) > 1 and all(a < b for a, b in spans)
        apart = sum(a[1] <= b[0] + 1 for a, b in pairwise(spans))
        if rising and (width == 4 or 2 * apart >= len(spans)):
            return layout(0 if width == 4 else None, highest - 1, width - 1, rate=True)
    if not whole[highest]:
        return None
    if width == 3 and highest == 0:
        second = set(table.column(first + 1))
        named = first + 1 in _text_columns(table) or (len(second) == 1 and whole[1])
        return layout(1 if named and not _is_a_rate(table, first) else None, 0, 2)
    # HapMap, PLINK's .map and .bim, and contig, position and cM.
    known = {(4, 1): 3, (4, 3): 2, (6, 3): 2, (3, 1): 2}
    return layout(0, highest, known[width, highest]) if (width, highest) in known else None


def _is_a_rate(table: Table, first: int) -> bool:
    """Whether a constant second column is the cM/Mb between the first and the third."""
    try:
        (start, rate, low), (end, _, high) = (
            map(parse_decimal, row.cells[first:]) for row in (table.sample[0], table.sample[-1])
        )
    except ValueError:
        return False
    return bool(np.isclose((end - start) * rate / 1e6, high - low, rtol=0.01))


def _read_rows(table: Table, layout: _Layout) -> dict[str, np.ndarray]:
    """By contig, float64 (rows, 3): position or start, end, and value, sorted."""
    found: dict[str, array[float]] = defaultdict(lambda: array("d"))
    for row in table.rows:
        try:
            contig = UNNAMED if layout.contig is None else row.cells[layout.contig]
            start = layout.position.bases(row)
            end = layout.end.bases(row) if layout.end else start
            value = parse_decimal(row.cells[layout.value])
            if end < start or (value < 0 and not layout.cumulative):
                raise ValueError(value)
            if not contig and layout.contig is not None:
                raise ValueError(contig)
        except (ValueError, IndexError):
            expected = (
                f"a whole position in {table.name(layout.position.column)} and "
                f"{layout.unit or 'a rate'} in {table.name(layout.value)}"
            )
            raise table.fault(row, expected, "Write plain numbers, or remove the line.") from None
        found[contig].extend((start, end, value))
    rows = {contig: np.reshape(each, (-1, 3)) for contig, each in found.items()}
    steps = np.diff(rows[UNNAMED][:, 0]) if UNNAMED in rows else np.zeros(1)
    if not layout.cumulative and (steps < 0).any() and (steps > 0).any():
        raise InputError(
            f"{table.source}: its positions start again, as if it held several contigs. Add a "
            "column of contigs, or give a file for each."
        )
    return {name: each[np.lexsort((each[:, 2], each[:, 0]))] for name, each in rows.items()}


def _unit_of_rates(table: Table, layout: _Layout, rows: dict[str, np.ndarray]) -> str:
    mean = float(np.concatenate([each[:, 2] for each in rows.values()]).mean())
    if _MOST_PER_BASE <= mean <= _LEAST_CM_PER_MB:
        raise InputError(
            f"{table.source}: the rates in {table.name(layout.value)} average {mean:.2g}, which "
            "is too high for a rate per base and low for cM/Mb. If they are ρ, divide them by "
            f"4·Ne. Otherwise say what the columns are. {_REMEDY}"
        )
    return "Morgans/bp" if mean < _MOST_PER_BASE else "cM/Mb"


def _integrated(rows: np.ndarray, by_interval: bool) -> np.ndarray:
    """A rate holds up to the next row. Between intervals, the contig's mean does."""
    starts, ends, rates = rows.T
    following = np.append(starts[1:], ends[-1])
    ends = np.minimum(ends, following) if by_interval else following
    lengths = ends - starts
    between = (following - ends) * (rates @ lengths) / max(lengths.sum(), 1)
    steps = np.column_stack([rates * lengths, between]).ravel()
    places = np.append(starts[0], np.column_stack([ends, following]).ravel())
    return np.column_stack([places, np.append(0, np.cumsum(steps))])


def _points(path: Path, contig: str, rows: np.ndarray, layout: _Layout, unit: str) -> np.ndarray:
    """Sorted by position, with one point for each."""
    if not layout.cumulative:
        points = _integrated(rows, layout.end is not None)
    elif rows[0, 2] > 0:
        # In a table of intervals, a map that does not start at 0 is given at their ends.
        points = rows[:, 1:]
    else:
        points = rows[:, ::2]
    points = points / [1, _UNITS[unit]] - [1, 0]
    if len(wrong := np.flatnonzero(np.diff(points[:, 1]) < 0)):
        raise InputError(
            f"{path}: the genetic position falls at {contig or 'position'} "
            f"{points[wrong[0] + 1, 0] + 1:.0f}. Remove markers that are out of order or, if the "
            f"column holds rates, say what the columns are. {_REMEDY}"
        )
    return points[np.diff(points[:, 0], prepend=-np.inf) > 0]


def read_genetic_map(path: Path, columns: str | None = None) -> GeneticMap:
    """columns: headings for the file's columns, separated by commas.

    Contigs without genetic length, as PLINK writes those that have no map, are left out.
    """
    with open_text(path) as file:
        table = read_table(path, file, has_numbers(2))
        if columns and table.sample:
            table = table.with_columns("--map-columns", columns)
        layout = _layout_by_heading(table)
        if layout is None and table.sample and not columns:
            layout = _layout_by_content(table)
        if layout is None:
            start = " ".join(table.sample[0].cells) if table.sample else "".join(table.remarks[:1])
            raise InputError(
                f"{path}: its columns are not those of a genetic map that sweepflow knows; its "
                f"first row is {start[:80]!r}. {_REMEDY}"
            )
        rows = _read_rows(table, layout)
    with np.errstate(all="ignore"):
        unit = layout.unit or _unit_of_rates(table, layout, rows)
        maps = {name: _points(path, name, each, layout, unit) for name, each in rows.items()}
    maps = {name: each for name, each in maps.items() if each[-1, 1] > each[0, 1]}
    if not maps:
        raise InputError(
            f"{path}: its genetic positions do not increase. Give a map with cM in it."
        )

    bases, morgans = np.sum([each[-1] - each[0] for each in maps.values()], axis=0)
    read = (
        f"positions in {layout.position.unit} from {table.name(layout.position.column)}, and "
        f"{unit} from {table.name(layout.value)}"
    )
    mean = f"{float(f'{1e8 * morgans / bases:.3g}'):,.10g} cM/Mb"
    too_low = bases >= _LONG_MAP and morgans / bases < _LOWEST_RATE and not columns
    if too_low or (bases >= _SHORT_MAP and not morgans / bases <= _HIGHEST_RATE):
        cause = "be in Morgans" if too_low else "hold base pairs in place of cM"
        raise InputError(
            f"{path}: with {read}, this genetic map has a mean rate of {mean}, which no genome "
            f"has. It seems to {cause}. Leave it out, or say what the columns are. {_REMEDY}"
        )
    return GeneticMap(maps, f"{read}; its mean rate is {mean}")


def map_of_stretch(points: np.ndarray, start: int, end: int) -> np.ndarray:
    """The map from start to end. Beyond its ends it goes on at its mean rate."""
    positions, morgans = points.T
    mean_rate = (morgans[-1] - morgans[0]) / (positions[-1] - positions[0])
    chosen = np.concatenate([[start], positions[(positions > start) & (positions < end)], [end]])
    beyond = chosen - np.clip(chosen, positions[0], positions[-1])
    return np.column_stack([chosen, np.interp(chosen, positions, morgans) + mean_rate * beyond])
