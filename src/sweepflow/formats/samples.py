"""Tables that assign samples to populations. docs/inputs.md says how the columns are found."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.core.wording import listing
from sweepflow.formats.table_reader import Table, heading_words, read_table
from sweepflow.formats.text import is_number, open_text

ONLY_POPULATION = "all"

_SUFFIX = r" ?(id|name|code|label)?$"
_SAMPLE = rf"^(samples?|individuals?|indv?|i?id|name|animal|accession|specimen|isolate){_SUFFIX}"
# The first of these that a table has is its population.
_POPULATION = (rf"^(populations?|pops?){_SUFFIX}", rf"^(group|cohort|cluster|deme){_SUFFIX}")
_POPULATION_LIKE = (
    r"pop|^fid$|\b(breed|cultivar|variety|landrace|ecotype|morph|lineage|clade|(sub)?species|taxon"
    r"|site|location|locality|region|country|origin|river|lake|island|colony|herd|flock)\b"
)
_NO_POPULATION = (
    r"\b(sex|gender|batch|plate|well|lane|run|library|platform|year|date|age|depth|coverage|ploidy"
    r"|lat|latitude|lon|long|longitude|pheno\w*|status|father|mother|sire|dam|pat|mat|sid|notes?"
    r"|comments?|missing|tissue|file|path|bam)\b"
)
_SEXES = {"m", "f", "male", "female", "males", "females", "♂", "♀", "xx", "xy", "zz", "zw"}
_UNKNOWN = {"", "0", "-9", ".", "-", "?", "u", "na", "n/a", "unknown"}


@dataclass(frozen=True)
class Samples:
    """populations: by sample. note: which columns were read; it names no sample."""

    populations: dict[str, str]
    note: str


def _is_header(cells: list[str], asked: str | None) -> bool:
    pattern = "|".join([_SAMPLE, *_POPULATION, "^(sex|gender|breed|fid)$"])
    if asked and not asked.isdecimal() and asked.casefold() in map(str.casefold, cells):
        return True
    return any(re.search(pattern, heading_words(cell)) for cell in cells)


def _with_unusual_header(table: Table, known: set[str]) -> Table:
    """A first row that shares nothing with the VCF or the other rows is a header too."""
    first, *rest = table.sample
    recurring = known.union(*(row.cells for row in rest))
    if table.header or len(first.cells) < 2 or not recurring.isdisjoint(filter(None, first.cells)):
        return table
    return replace(table, header=first.cells, sample=rest, rows=iter(rest))


def _names_column(table: Table, known: Collection[str]) -> int:
    matches = {at: len(set(table.column(at)) & set(known)) for at in range(table.width)}
    best = [at for at, count in matches.items() if count == max(matches.values())]
    best = [at for at in best if at in table.headed(_SAMPLE)] or best
    best = [at for at in best if at >= table.first_column] or best
    if any(table.column(at) != table.column(best[0]) for at in best):
        raise InputError(
            f"{table.source}: {' and '.join(map(table.name, best))} both hold the VCF's samples. "
            "Add a header in which the right one is called sample."
        )
    # Of PLINK's family and individual, the second is the sample.
    return best[-1]


def _could_be_populations(table: Table, column: int) -> bool:
    """Not if it holds sexes, measurements or a value of its own for each sample."""
    cells = [cell for cell in table.column(column) if cell]
    values = {cell.lower() for cell in cells} - (_UNKNOWN - {"na"})
    measured = all(map(is_number, values)) and not all(map(str.isdecimal, values))
    return not (
        re.search(_NO_POPULATION, table.heading(column))
        or not values
        or (values & _SEXES and values <= _SEXES | _UNKNOWN)
        or measured
        or len(set(cells)) == len(cells) > 5
    )


def _is_fam(table: Table, names: int) -> bool:
    """PLINK's family, individual, father, mother, sex and phenotype."""
    sexes = set(table.column(4))
    return not table.header and (names, table.width) == (1, 6) and sexes <= {"1", "2", *_UNKNOWN}


def _same_groups(table: Table, columns: list[int]) -> bool:
    combined = set(zip(*map(table.column, columns), strict=True))
    return all(len(set(table.column(at))) == len(combined) for at in columns)


def _population_column(table: Table, names: int) -> int | None:
    """None for a list of names alone."""
    others = [
        at
        for at in range(table.first_column, table.width)
        if any(row.cell(at) not in ("", row.cell(names)) for row in table.sample)
    ]
    for pattern in _POPULATION:
        if headed := [at for at in table.headed(pattern) if at != names]:
            if not _same_groups(table, headed):
                raise _ambiguous(table, headed)
            return headed[0]
    if not others:
        return None
    possible = [at for at in others if _could_be_populations(table, at)]
    if _is_fam(table, names):
        possible = [at for at in possible if at == 0 or (at == 5 and _is_text(table, at))]
    elif len(others) > 1 and table.header:
        possible = [at for at in possible if re.search(_POPULATION_LIKE, table.heading(at))]
    elif len(others) > 1 and not any(_is_text(table, at) for at in possible):
        # Numbers beside other columns may be anything, such as sexes or years.
        possible = [at for at in possible if at == names + 1 == others[0]]
    if len(possible) == 1:
        return possible[0]
    # By the usual layout it follows the names, unless that column looks like something else.
    after = names + 1
    if after in possible and _is_text(table, after) and len(set(table.column(after))) > 1:
        return after
    raise _ambiguous(table, others)


def _is_text(table: Table, column: int) -> bool:
    return not all(is_number(cell) for cell in table.column(column) if cell)


def _ambiguous(table: Table, columns: list[int]) -> InputError:
    choices = "; ".join(
        f"{table.name(at)} has {listing(dict.fromkeys(filter(None, table.column(at))), 4)}"
        for at in columns[:12]
    )
    return InputError(
        f"{table.source}: it does not say which column holds the populations: {choices}. Give "
        "--population-column with that column's heading or number, or with none if all the "
        "samples are one population."
    )


def _asked_column(table: Table, asked: str) -> int | None:
    headings = [heading.casefold() for heading in table.header]
    if asked.casefold() in headings:
        return headings.index(asked.casefold())
    if asked.isdecimal() and len(asked) < 9 and 1 <= int(asked) <= table.width:
        return int(asked) - 1
    if asked.lower() == "none":
        return None
    raise InputError(
        f"{table.source}: it has no column {asked}. Give --population-column one of "
        f"{listing(map(table.name, range(table.width)), 30)}, by its heading or number."
    )


def _check_spaces(table: Table, column: int) -> None:
    """Where spaces separate the columns, one within a name would move the cells after it."""
    widths = Counter(len(row.cells) for row in table.sample if len(row.cells) > column)
    if table.delimiter == " " and len({*widths, len(table.header) or min(widths, default=0)}) > 1:
        widest = max(table.sample, key=lambda row: len(row.cells))
        if len(widest.cells) > len(table.header):
            raise table.fault(
                widest,
                "as many columns as in the other lines",
                "If a name has a space in it, separate the columns with tabs or commas.",
            )


def _check_spellings(path: Path, populations: Iterable[str]) -> None:
    """A slip of case would split a population unnoticed, and two folders cannot differ by it."""
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(populations):
        other = spellings.setdefault(" ".join(name.casefold().split()).rstrip("."), name)
        if other != name:
            raise InputError(
                f"{path}: it has the populations {other!r} and {name!r}. Spell them alike if they "
                "are one, or rename one if they are two."
            )


def _check_near_misses(path: Path, listed: Collection[str], known: set[str]) -> None:
    """A spreadsheet drops leading zeros, and may change case, which would lose the sample."""
    unlisted = {name.casefold().lstrip("0"): name for name in known.difference(listed)}
    for name in listed:
        if name not in known and (meant := unlisted.get(name.casefold().lstrip("0"))):
            raise InputError(
                f"{path}: it lists {name}, but the VCF has {meant}. Write it as the VCF does, or "
                "remove the row."
            )


def read_samples(path: Path, known: Collection[str], column: str | None = None) -> Samples:
    """The population of each listed sample. Names stay as typed.

    known: the samples of the VCF, by which the delimiter and the column of names are recognised.
    column: the heading or number of the populations' column, or "none".
    A sample with an empty population cell is in none.
    """
    in_vcf = set(known)
    with open_text(path) as file:
        table = read_table(
            path,
            file,
            is_row=lambda cells: not in_vcf.isdisjoint(cells),
            is_header=lambda cells: _is_header(cells, column),
        )
    if not table.sample:
        raise InputError(
            f"{path}: none of its samples is in the VCF. It starts with "
            f"{''.join(table.remarks[:1])[:60]!r}, and the VCF has {listing(sorted(in_vcf), 4)}. "
            "Write the names exactly as the VCF does, without a # before them."
        )
    table = _with_unusual_header(table, in_vcf)
    names = _names_column(table, in_vcf)
    if names == 0 and len(table.header) == table.width - 1 and 0 not in table.headed(_SAMPLE):
        # R writes row names, which here are the samples, without a heading above them.
        table = replace(table, header=["sample", *table.header])
    # The columns are judged by the VCF's samples, since other rows may be titles or totals.
    judged = replace(table, sample=[row for row in table.sample if row.cell(names) in in_vcf])
    chosen = _asked_column(judged, column) if column else _population_column(judged, names)
    if chosen is not None:
        _check_spaces(judged, chosen)

    populations: dict[str, str] = {}
    for row in table.rows:
        name, population = row.cell(names), ONLY_POPULATION if chosen is None else row.cell(chosen)
        if name and population and populations.setdefault(name, population) != population:
            raise InputError(
                f"{path}, line {row.line}: {name} is in both {populations[name]} and {population}. "
                "List each sample in one population."
            )
    _check_spellings(path, populations.values())
    _check_near_misses(path, [*table.header[names : names + 1], *populations], in_vcf)
    found = "all are one population" if chosen is None else f"populations from {table.name(chosen)}"
    return Samples(populations, f"Samples: names from {table.name(names)}; {found}.")
