"""The one reader of tables that people make: samples, intervals, maps, histories and aliases.

It finds the delimiter and the header, and skips titles, comments and blank rows. What the columns
mean is for each kind of table to say.
"""

import csv
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from sweepflow.core.errors import InputError
from sweepflow.formats.text import is_number

DELIMITERS = ("\t", ";", ",", " ")
LONGEST_LINE = 100_000
# The delimiter and the layout are judged on this many rows.
_SAMPLED_ROWS = 1000
_FILLER = ' \t\r\n,;"-=_|\xa0'

# A spreadsheet's errors, such as #DIV/0! and #N/A, are faulty cells and not comments.
_COMMENT = re.compile(r'[ "]*(#(?![A-Z/0]+[!?]|N/A)|track\s|browser )')
_OPEN_QUOTE = re.compile(r'(^|[\t,;])"[^"]*$')
_CLOSING_QUOTE = re.compile(r'[^"]*(?<![\t,;])"([\t,;]|\s*$)')
_MOST_LINES_IN_CELL = 20
_TOTALS = ("total", "total:", "grand total", "sum")

Test = Callable[[list[str]], bool]


class Row(NamedTuple):
    """line: counted from 1. cells: without quotes, padding or empty cells at the end."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """header: a heading for each column, or none at all.

    remarks: the other lines above the rows, such as titles and comments.
    sample: the first rows. rows: all of them, which can be gone through once.
    """

    source: object
    delimiter: str
    header: list[str]
    remarks: list[str]
    sample: list[Row]
    rows: Iterator[Row]

    @property
    def width(self) -> int:
        return max((len(row.cells) for row in self.sample), default=0)

    @property
    def first_column(self) -> int:
        """1 after the row numbers that R and pandas write, and otherwise 0."""
        return int(self.header[:1] == [""] and all(r.cell(0).isdecimal() for r in self.sample))

    def column(self, index: int) -> list[str]:
        """Its cells in the sample."""
        return [row.cell(index) for row in self.sample]

    def heading(self, index: int) -> str:
        """In lower case, with a space between its words, also for `chromStart` or `pos(Mb)`."""
        return heading_words(self.header[index]) if index < len(self.header) else ""

    def headed(self, pattern: str) -> list[int]:
        """The columns in whose `heading` the regular expression is found."""
        return [at for at in range(len(self.header)) if re.search(pattern, self.heading(at))]

    def name(self, index: int) -> str:
        """A column, as messages name it."""
        return f"column {index + 1}" + (f" ({self.header[index]})" if self.heading(index) else "")

    def with_columns(self, option: str, text: str) -> Self:
        """With the headings that the user gave in an option, in place of any of its own."""
        header = [name.strip() for name in text.split(",")]
        if len(header) > self.width:
            raise InputError(
                f"{self.source}: {option} names {len(header)} columns, but the file has "
                f"{self.width}. Name them in order, with _ for one that is not needed."
            )
        return replace(self, header=header, remarks=[])

    def fault(self, row: Row, expected: str, remedy: str) -> InputError:
        return InputError(
            f"{self.source}, line {row.line}: expected {expected}, but found "
            f"{' '.join(row.cells)[:80]!r}. {remedy}"
        )


def heading_words(heading: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", heading).lower()
    return " ".join(re.findall(r"[^\W_]+|/", spaced))


def split_cells(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        line = line.replace("\t", " ").strip()
    if '"' in line and line.count('"') % 2 == 0:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    else:
        cells = line.split(None if delimiter == " " else delimiter)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def has_numbers(least: int) -> Test:
    return lambda cells: sum(map(is_number, cells)) >= least


def _is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def _numbered(source: object, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without the byte-order marks that joining files leaves."""
    for number, line in _joined(enumerate(lines, start=1)):
        if len(line) > LONGEST_LINE:
            raise InputError(
                f"{source}, line {number}: it is over {LONGEST_LINE:,} characters long, so this is "
                "not a table. Give a text file with one row on each line."
            )
        if (line := line.lstrip("\ufeff")).strip(_FILLER):
            yield number, line


def _joined(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A spreadsheet quotes a cell that has line breaks in it. A quote that stays open is text."""
    waiting: list[tuple[int, str]] = []
    for number, line in lines:
        if '"' in line or len(waiting) > _MOST_LINES_IN_CELL:
            quotes = line.replace('""', "")
            if waiting and _CLOSING_QUOTE.match(quotes):
                number, line = waiting[0][0], " ".join([*(at.rstrip() for _, at in waiting), line])
                quotes, waiting = line.replace('""', ""), []
            yield from waiting
            waiting = []
            if quotes.count('"') % 2 and _OPEN_QUOTE.search(quotes) and not _is_comment(line):
                waiting = [(number, line)]
                continue
        if waiting:
            waiting.append((number, line))
        else:
            yield number, line
    yield from waiting


def _without_remark(line: str) -> str:
    return re.split(r"\s# ", line, maxsplit=1)[0] if "#" in line else line


def _rows(
    lines: Iterable[tuple[int, str]], delimiter: str, header: list[str], is_row: Test, width: int
) -> Iterator[Row]:
    for number, line in lines:
        if ("#" in line or line[0] in "tb") and _is_comment(line):
            continue
        line = _without_remark(line)
        cells = split_cells(line, delimiter)
        if len(cells) < width and not is_row(cells):
            # A row that was typed in later may have spaces for tabs.
            cells = next(filter(is_row, (split_cells(line, each) for each in DELIMITERS)), cells)
        if cells and cells != header and cells[0].lower() not in _TOTALS:
            yield Row(number, cells)


def _lacks_heading_of_row_numbers(header: list[str], sample: Sequence[Row], quoted: bool) -> bool:
    """R writes row numbers without a heading above them. They have gaps after a subset."""
    numbers = [row.cell(0) for row in sample]
    counted = numbers == [str(number) for number in range(1, len(sample) + 1)]
    distinct = all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(numbers)
    one_wider = max(len(row.cells) for row in sample) == len(header) + 1
    return one_wider and (distinct if quoted else counted and len(sample) > 1)


def read_table(
    source: object, lines: Iterable[str], is_row: Test, is_header: Test | None = None
) -> Table:
    """is_row: whether cells look like this kind of data. It should accept faulty data too.

    is_header: for tables in which some rows do not pass `is_row`. All their lines are sampled.
        Without it, the header is the last line above the rows that is as wide as they are.
    """
    numbered = _numbered(source, lines)
    head: list[tuple[int, str]] = []
    plain: list[tuple[int, str]] = []
    for each in numbered:
        head.append(each)
        if not _is_comment(each[1]):
            plain.append((each[0], _without_remark(each[1])))
        if len(plain) >= _SAMPLED_ROWS and is_header is None:
            break
    found = {
        delimiter: [
            (n, cells) for n, line in plain if is_row(cells := split_cells(line, delimiter))
        ]
        for delimiter in DELIMITERS
    }
    delimiter = max(DELIMITERS, key=lambda each: len(found[each]))
    if not found[delimiter]:
        return Table(source, delimiter, [], [line.strip() for _, line in head], [], iter(()))
    first_line, first = found[delimiter][0]

    header, start = _find_header(head, first_line, first, delimiter, is_header)
    remarks = [line.strip() for number, line in head if number < start]
    body = [(number, line) for number, line in head if number >= start]
    sample = list(_rows(body, delimiter, header, is_row, len(first)))
    rows = itertools.chain(sample, _rows(numbered, delimiter, header, is_row, len(first)))
    quoted = dict(head)[first_line].startswith('"')
    if header and sample and _lacks_heading_of_row_numbers(header, sample, quoted):
        header = ["", *header]
    return Table(source, delimiter, header, remarks, sample, rows)


def _find_header(
    head: Sequence[tuple[int, str]],
    first_line: int,
    first: list[str],
    delimiter: str,
    is_header: Test | None,
) -> tuple[list[str], int]:
    """The header, and the line from which on all are rows."""
    start = first_line
    for number, line in reversed([each for each in head if each[0] < first_line]):
        text = re.sub(r'^\s*("?)#+ *', r"\1", line)
        # A header may be typed with another delimiter, or set off by a # in a cell of its own.
        splits = [split_cells(each, at) for each in (text, text.lstrip()) for at in DELIMITERS]
        cells = split_cells(text, delimiter)
        if len(cells) != len(first):
            cells = next((each for each in splits if len(each) == len(first) > len(cells)), cells)
        if is_header:
            if is_header(cells):
                return cells, number + 1
            start = 0
        elif _is_comment(line):
            if len(cells) == len(first) and not any(map(is_number, cells)):
                return cells, start
        elif len(cells) > 1 and any(
            is_number(one) and is_number(other)
            for one, other in zip(split_cells(line, delimiter), first, strict=False)
        ):
            # A faulty first row must not pass for a title.
            start = number
        elif len(cells) >= max(len(first) - 1, 2):
            return cells, start
    return [], start
