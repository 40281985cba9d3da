"""Tables that assign samples to populations."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

from sweepflow.errors import InputError
from sweepflow.formats.text import DELIMITERS, listing, open_text, split_cells

ONLY_POPULATION = "all"

_SAMPLE_HEADING = re.compile(r"(samples?|individuals?|indv?|i?id|name)(id|name)?")
_POPULATION_HEADINGS = (
    re.compile(r"(populations?|pop)(id|name|code|label)?"),
    re.compile(r"(group|cohort|cluster|deme)(id|name|code|label)?"),
)

Rows = list[tuple[int, list[str]]]


def _is_heading(pattern: re.Pattern[str], cell: str) -> bool:
    return pattern.fullmatch(re.sub(r"[\W_]", "", cell.lower())) is not None


def _split(lines: list[str], known: Collection[str]) -> tuple[Rows, int | None]:
    """Split at the delimiter that finds most known samples in one column, and give that column."""
    best: tuple[Rows, int | None] = ([], None)
    most = 0
    for delimiter in DELIMITERS:
        rows = [(number, split_cells(line, delimiter)) for number, line in enumerate(lines, 1)]
        found = {(at, cell) for _, cells in rows for at, cell in enumerate(cells) if cell in known}
        matches = Counter(at for at, _ in found)
        for column in sorted(matches):
            if matches[column] > most:
                best, most = ([row for row in rows if row[1]], column), matches[column]
    return best


def _split_header(rows: Rows, column: int, known: Collection[str]) -> tuple[list[str], Rows]:
    """The header, if there is one above the first known sample, and the rows below it."""
    for index, (_, cells) in enumerate(rows):
        name = cells[column] if column < len(cells) else ""
        if name in known:
            break
        names_population = any(_is_heading(_POPULATION_HEADINGS[0], cell) for cell in cells)
        if name and (_is_heading(_SAMPLE_HEADING, name) or (names_population and len(cells) > 1)):
            return cells, rows[index + 1 :]
    return [], rows


def _population_column(header: list[str], rows: Rows, column: int) -> int | None:
    """The column with such a heading, or else the first that does not repeat the samples."""
    for pattern in _POPULATION_HEADINGS:
        for index, cell in enumerate(header):
            if index != column and _is_heading(pattern, cell):
                return index
    width = max(len(cells) for _, cells in rows)
    for index in (*range(column + 1, width), *range(column)):
        if any(
            cells[index : index + 1] not in ([], cells[column : column + 1]) for _, cells in rows
        ):
            return index
    return None


def _check_spellings(path: Path, populations: Iterable[str]) -> None:
    """A slip of case would split a population unnoticed, and two folders cannot differ by it."""
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(populations):
        other = spellings.setdefault(name.casefold().rstrip("."), name)
        if other != name:
            raise InputError(
                f"{path}: it has the populations {other!r} and {name!r}. Spell them alike if they "
                "are one, or rename one if they are two."
            )


def read_samples(path: Path, known: Collection[str]) -> dict[str, str]:
    """The population of each listed sample. Names stay as typed.

    known: the samples of the VCF, by which the delimiter and the column of names are recognised.
    A list of names alone is one population. A sample with an empty population cell is in none.
    """
    with open_text(path) as file:
        lines = file.read().splitlines()
    rows, column = _split(lines, known := set(known))
    if column is None:
        start = next((line.strip()[:60] for line in lines if line.strip()), "")
        raise InputError(
            f"{path}: none of its samples is in the VCF. It starts with {start!r}, and the VCF has "
            f"{listing(sorted(known), 4)}. Write the names exactly as the VCF does."
        )
    header, rows = _split_header(rows, column, known)
    rows = [row for row in rows if row[1][0] in known or not row[1][0].startswith("#")]
    if not rows:
        raise InputError(f"{path}: all its samples are commented out with #. List at least one.")
    in_vcf = [row for row in rows if known.intersection(row[1][column : column + 1])]
    population_column = _population_column(header, in_vcf or rows, column)
    populations: dict[str, str] = {}
    for number, cells in rows:
        cell = dict(enumerate(cells))
        name = cell.get(column)
        population = ONLY_POPULATION if population_column is None else cell.get(population_column)
        if name and population and populations.setdefault(name, population) != population:
            raise InputError(
                f"{path}, line {number}: {name} is in both {populations[name]} and {population}. "
                "List each sample in one population."
            )
    _check_spellings(path, populations.values())
    return populations
