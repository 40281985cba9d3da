"""BED files, and other tables of intervals, as sets of bases."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.errors import InputError
from sweepflow.core.wording import listing
from sweepflow.formats.table_reader import Row, Table, has_numbers, read_table
from sweepflow.formats.text import is_number, parse_decimal, parse_position

CONTIG_HEADING = r"^(chr|chrom|chromosome|contig|scaffold|seqnames?|seqid|lg)( ?(name|id))?$"
START_HEADING = r"\b(start|begin|from|left)\b|^(chrom|chr|bin|win|window)start$"
END_HEADING = r"\b(end|stop|to|right)\b|^(chrom|chr|bin|win|window)end$"
_STATE_HEADING = (
    r"\b(state|status|callable|accessible|mask\w*|keep|filter|depth|cov\w*|mappab\w*)\b"
)

# The states of GATK's CallableLoci and of mosdepth, and plain words for the same.
_CALLABLE = {"callable", "pass", "passed", "accessible"}
_UNCALLABLE = re.compile(
    r"(no|low|high|excessive)_?cov(erage)?|poor_mapping_quality|ref_n|fail(ed)?"
    r"|(un|in|non_?|not_)(callable|accessible)"
)


@dataclass(frozen=True)
class Bed:
    """bases: by contig; see `intervals`. ends: of each contig's last row, whatever its state."""

    bases: dict[str, np.ndarray]
    ends: dict[str, int]
    note: str


@dataclass(frozen=True)
class Position:
    """A column of positions, in the unit that its heading gives."""

    column: int
    unit: str

    @classmethod
    def of(cls, table: Table, column: int) -> "Position":
        unit = re.search(r"\b[km]b(?=p?\b)", table.heading(column))
        return cls(column, {"kb": "kb", "mb": "Mb"}[unit[0]] if unit else "bp")

    def bases(self, row: Row) -> int:
        """A ValueError or IndexError if the row has none."""
        if self.unit == "bp":
            return parse_position(row.cells[self.column])
        bases = parse_decimal(row.cells[self.column]) * (1e3 if self.unit == "kb" else 1e6)
        return parse_position(f"{bases:.0f}")


@dataclass(frozen=True)
class Columns:
    """Where a table has its intervals. first_base: 0 as in BED, or 1 if it says so."""

    table: Table
    contig: int
    start: Position
    end: Position
    first_base: int

    @classmethod
    def of(cls, table: Table) -> "Columns":
        """By their headings, and otherwise as in BED."""
        places = [table.first_column + at for at in range(3)]
        found = [table.headed(each) for each in (CONTIG_HEADING, START_HEADING, END_HEADING)]
        contig, start, end = (next(iter(each), at) for each, at in zip(found, places, strict=True))
        lengths = table.headed(r"\b(width|length|len|size)\b")
        if len({contig, start, end}) < 3 or end in lengths:
            raise InputError(
                f"{table.source}: its columns are {listing(table.header)}. Give a table with a "
                "contig, a start and an end, headed chrom, start and end."
            )
        columns = cls(table, contig, Position.of(table, start), Position.of(table, end), 0)
        # Picard's interval lists count from 1, as do Bioconductor's ranges, whose width shows it.
        from_one = any(line.startswith("@SQ") for line in table.remarks) or any(
            all(row.cell(at) == str(last - first + 1) for row, _, first, last in columns.sampled())
            for at in lengths
        )
        return cls(table, contig, columns.start, columns.end, int(from_one))

    def sampled(self) -> list[tuple[Row, str, int, int]]:
        return list(self.spans(self.table.sample))

    def spans(self, rows: Iterable[Row]) -> Iterator[tuple[Row, str, int, int]]:
        """Each row with its contig, start and end, as in BED."""
        for row in rows:
            try:
                contig = row.cells[self.contig]
                start, end = self.start.bases(row) - self.first_base, self.end.bases(row)
            except (ValueError, IndexError):
                raise self.table.fault(
                    row,
                    "a contig, a start and an end in whole bases",
                    "Give a BED file, with plain numbers.",
                ) from None
            if not (contig and 0 <= start <= end):
                raise self.table.fault(
                    row, "a contig, a start and then an end", "Correct or remove the line."
                )
            yield row, contig, start, end

    def describe(self) -> str:
        names = (self.table.name(at) for at in (self.contig, self.start.column, self.end.column))
        return (
            f"contig, start and end from {', '.join(names)}, in {self.end.unit} "
            f"counted from {self.first_base}"
        )


def read_intervals(source: object, lines: Iterable[str], kind: str = "intervals") -> Columns:
    table = read_table(source, lines, lambda cells: len(cells) >= 3 and has_numbers(2)(cells))
    if not table.sample:
        raise InputError(
            f"{source}: there are no {kind} in it, whose rows would have a contig, a start and an "
            "end. Give another file, or leave the option out."
        )
    return Columns.of(table)


def _state(label: str) -> bool | None:
    """Whether a label says that the bases are callable. None if it does not say."""
    word = re.sub(r"[\s-]", "_", label.lower())
    return True if word in _CALLABLE else False if _UNCALLABLE.fullmatch(word) else None


def _label_column(columns: Columns) -> int:
    table = columns.table
    taken = (columns.contig, columns.start.column, columns.end.column)
    others = [at for at in range(table.first_column, table.width + 1) if at not in taken]
    stating = [at for at in others if any(_state(cell) is not None for cell in table.column(at))]
    headed = [at for at in table.headed(_STATE_HEADING) if at in others]
    return next(iter(stating + headed + others), table.width + 3)


def _is_track(columns: Columns, column: int) -> bool:
    """Whether the labels are values along the genome, and not names of intervals to keep."""
    table, spans = columns.table, columns.sampled()
    labels = table.column(column)
    declared = column in table.headed(_STATE_HEADING) or "bedGraph" in " ".join(table.remarks)
    changes = sum(
        (left[1], left[3]) == right[1:3] and left[0].cell(column) != right[0].cell(column)
        for left, right in pairwise(spans)
    )
    adjoining = 2 * changes >= sum(left[1] == right[1] for left, right in pairwise(spans))
    named = len(set(labels)) == len(labels) and not all(
        is_number(each.partition(":")[0]) for each in labels
    )
    return len(set(labels)) > 1 and (declared or (changes > 0 and adjoining and not named))


def _is_chosen(label: str, keep: list[str]) -> bool:
    """A choice is a label, or a range LOW:HIGH of numbers that includes its ends."""
    if label.casefold() in map(str.casefold, keep) or "all" in keep:
        return True
    try:
        ranges = (each.split(":") for each in keep if ":" in each)
        value = parse_decimal(label)
        return any(float(low or 0) <= value <= float(high or math.inf) for low, high in ranges)
    except ValueError:
        return False


def read_bed(
    source: object, lines: Iterable[str], *, excluded: bool = False, keep: str | None = None
) -> Bed:
    """The accessible bases of a mask or, if `excluded`, the bases that a file leaves out.

    keep: the labels of a mask's accessible rows, separated by commas.
    """
    columns = read_intervals(source, lines)
    column, chosen = _label_column(columns), [each.strip() for each in (keep or "").split(",")]
    edges: dict[str, array[int]] = defaultdict(lambda: array("q"))
    ends: dict[str, int] = defaultdict(int)
    taken: dict[str, bool] = {}
    for row, contig, start, end in columns.spans(columns.table.rows):
        if (label := row.cell(column)) not in taken:
            taken[label] = _is_chosen(label, chosen) if keep else _state(label) is not excluded
        if taken[label]:
            edges[contig].extend((start, end))
        ends[contig] = max(ends[contig], end)

    states = set(map(_state, taken))
    where = f"{columns.table.name(column)} has {listing(filter(None, taken))}"
    unclear = {False, None} <= states or (None in states and _is_track(columns, column))
    if unclear and not (keep or excluded):
        raise InputError(
            f"{source}: it does not say which of its rows are accessible: {where}. Give "
            "--mask-keep the values that are, with commas between, or a range such as 10:100, "
            "or all."
        )
    if not edges:
        option = "--mask" if excluded else "--exclude"
        remedy = "Give --mask-keep some of them" if keep else f"Give it as {option}"
        raise InputError(f"{source}: none of its rows applies, since {where}. {remedy}.")
    note = columns.describe()
    if not all(taken.values()):
        used = listing((label for label in taken if taken[label]), 5)
        note += f"; only rows with {used} in {columns.table.name(column)}"
    return Bed({name: intervals.merge(np.array(edges[name])) for name in ends}, dict(ends), note)
