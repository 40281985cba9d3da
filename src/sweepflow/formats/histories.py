"""Tables of population sizes: plain ones, and those of SMC++, MSMC2, Stairway Plot and Relate."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.wording import listing
from sweepflow.formats.table_reader import Row, Table, has_numbers, heading_words, read_table

MOST_ROWS = 1_000_000
REMEDY = "Give a Demes model, or two columns: generations ago and number of diploids."

_NAMING = "Name them in order with --demography-columns, such as generations,size or years,_,size."
_GENERATIONS, _YEARS = r"\bgen(eration)?s?\b", r"\b(years?|yrs?|ybp|ya|[km]y[ar]?|ka|ma)\b"
_TIME = rf"{_GENERATIONS}|{_YEARS}|\b(time|t|age|ago|x)\b"
_SIZE = r"\b2?n ?e?\b|size|diploids|individuals|geometric mean|^(y|median)$"
_BOUND = r"\b(low|lower|high|upper|min|max|ci\w*|sd|se|q\d+)\b|\d \d"
_SCALED = r"\b(scaled|relative|ratio|coalescent|log\d*|ln|n ?0)\b|\b[24] ?n.*\bgen|^t.*\b[24] ?n"
_SPELLED_FACTORS = {r"thousands?\b|\bk(y[ar]?|a)\b": 1e3, r"millions?\b|\bm(y[ar]?|a)\b": 1e6}


@dataclass(frozen=True)
class Scales:
    """What may be needed to convert a table. None is unknown.

    generation_time: in years, as the user gave it. usual_generation_time: that of the species.
    columns: headings in place of the table's own, separated by commas.
    """

    generation_time: float | None = None
    usual_generation_time: float | None = None
    mutation_rate: float | None = None
    columns: str | None = None


@dataclass(frozen=True)
class Sizes:
    """by_population: float64 (rows, 2) of generations ago and diploids, in the file's order.

    A table of one population has it under "". method: which columns and units were read.
    """

    by_population: dict[str, np.ndarray]
    method: str


def _numbers(table: Table, rows: Sequence[Row], column: int) -> np.ndarray:
    """A comma or full stop before three digits is judged by the rest of its column."""
    cells = [row.cell(column) for row in rows]

    def groups_thousands(mark: str) -> bool:
        whole = rf"0|[1-9]\d{{0,2}}([{mark}]\d{{3}})*" + r"(\.\d+)?" * (mark == ",")
        marked = [cell for cell in cells if mark in cell]
        others = [cell for cell in cells if mark not in cell and mark == "."]
        return bool(marked) and all(re.fullmatch(whole, cell) for cell in marked + others)

    commas = groups_thousands(",")
    if groups_thousands(".") or (commas and table.delimiter == ";"):
        row = next(row for row in rows if re.search(r"[.,]", row.cell(column)))
        raise InputError(
            f"{table.source}, line {row.line}: {row.cell(column)} could have a decimal mark or a "
            "thousands separator. Write the numbers without separators."
        )
    values = []
    for row, cell in zip(rows, cells, strict=True):
        try:
            values.append(float(cell.replace(",", "" if commas else ".")))
        except ValueError:
            raise table.fault(row, f"a number in {table.name(column)}", REMEDY) from None
    return np.array(values)


def _factor(heading: str) -> float:
    """Of a heading such as `Ne (x10^4)`, `size_1e4` or `kya`."""
    if power := re.search(
        r"(?:10 ?(?:\^|\*\*)|1e\+?0?)(\d)\b|x ?1(0+)\b(?! ?[\^*])", heading.lower()
    ):
        return 10.0 ** (int(power[1]) if power[1] else len(power[2]))
    words = heading_words(heading)
    return next(
        (each for pattern, each in _SPELLED_FACTORS.items() if re.search(pattern, words)), 1
    )


def _generation_time(table: Table, scales: Scales) -> float:
    if years := scales.generation_time or scales.usual_generation_time:
        return years
    raise InputError(
        f"{table.source}: its times are in years. Give --generation-time, in years, to convert "
        "them to generations; or if they are generations, --demography-columns generations,size."
    )


def _columns(table: Table) -> tuple[int, int]:
    """Of the time and of the size."""
    times = table.headed(_GENERATIONS) or table.headed(_YEARS) or table.headed(_TIME)
    sizes = [at for at in table.headed(_SIZE) if at not in table.headed(_TIME)]
    sizes = [at for at in sizes if at not in table.headed(_BOUND)] or sizes
    sizes = [at for at in sizes if at in table.headed("median")] or sizes
    times = [at for at in times if at in table.headed(r"\b(start|left|from)\b")] or times
    if len(times) == len(sizes) == 1:
        return times[0], sizes[0]
    first, second = table.first_column, table.first_column + 1
    if table.width != second + 1:
        columns = listing(
            f"{table.name(at)} from {table.column(at)[0]}" for at in range(table.width)
        )
        raise InputError(
            f"{table.source}: it does not say which columns are the time and the size: it has "
            f"{columns}. {_NAMING}"
        )
    return (second, first) if times == [second] or sizes == [first] else (first, second)


def _in_years(table: Table, time: int, scales: Scales) -> bool:
    """By the column's heading, or else by the lines above the rows."""
    for text in (table.heading(time), heading_words(" ".join(table.remarks))):
        generations, years = (bool(re.search(unit, text)) for unit in (_GENERATIONS, _YEARS))
        if generations != years:
            return years
        if years:
            break
    if years or scales.generation_time:
        raise InputError(
            f"{table.source}: it does not say whether {table.name(time)} is in generations or in "
            f"years. {_NAMING}"
        )
    return False


def _plain(table: Table, rows: list[Row], scales: Scales) -> Sizes:
    time, size = _columns(table)
    above = heading_words(" ".join(table.remarks[-1:])) * (not table.header)
    for text in (table.heading(time), table.heading(size), above):
        if re.search(_SCALED, text):
            raise InputError(
                f"{table.source}: it has scaled times or relative sizes ({text}). Give generations "
                "and numbers of individuals."
            )
    headings = [table.header[at] if at < len(table.header) else "" for at in (time, size)]
    if not table.header and any(_factor(remark) != 1 for remark in table.remarks):
        raise InputError(
            f"{table.source}: its title gives a unit, but not for which column. {_NAMING}"
        )
    years = _generation_time(table, scales) if _in_years(table, time, scales) else None
    haploid = re.search(r"haploid|chromosomes|\b2ne?\b", table.heading(size))
    factors = _factor(headings[0]), _factor(headings[1]) / (2 if haploid else 1)
    values = np.column_stack([_numbers(table, rows, at) for at in (time, size)]) * factors
    multiples = [f" × {factor:,g}" * (factor != 1) for factor in factors]
    unit = f"years, at {years:g} a generation," if years else "generations"
    method = f"{unit} from {table.name(time)}{multiples[0]} and diploids from {table.name(size)}"
    groups = table.headed(r"^(pop|population|label|deme|group)$")
    return Sizes(
        _grouped(values / [years or 1, 1], (row.cell(groups[0]) if groups else "" for row in rows)),
        method + multiples[1],
    )


def _grouped(values: np.ndarray, names: Iterable[str]) -> dict[str, np.ndarray]:
    rows = defaultdict(list)
    for index, name in enumerate(names):
        rows[name].append(index)
    return {name: values[each] for name, each in rows.items()}


def _smcpp(table: Table, rows: list[Row], scales: Scales) -> Sizes:
    """`smc++ plot --csv` writes generations, or years with -g, and does not say which."""
    label, x, y, curve = (table.headed(f"^{name}$")[0] for name in ("label", "x", "y", "plot num"))
    values = np.column_stack([_numbers(table, rows, at) for at in (x, y)])
    curves = {(row.cell(label), row.cell(curve)) for row in rows}
    # Bootstraps of one population share its label.
    numbered = len({name for name, _ in curves}) < len(curves)
    names = (row.cell(label) + f"_{row.cell(curve)}" * numbered for row in rows)
    years = scales.generation_time
    unit = "generations; if `smc++ plot` was given -g, give that as --generation-time"
    unit = f"years, at {years:g} a generation" if years else unit
    return Sizes(_grouped(values / [years or 1, 1], names), f"SMC++, with x in {unit}")


def _msmc(table: Table, rows: list[Row], scales: Scales) -> Sizes:
    """Its times are in mutations per base, and lambda is the rate of coalescence in those."""
    if not (rate := scales.mutation_rate):
        raise InputError(
            f"{table.source}: MSMC's times and rates are scaled by the mutation rate. Give "
            "--mutation-rate or --species to convert them."
        )
    times = _numbers(table, rows, table.headed("^left time boundary$")[0]) / rate
    sizes = {
        table.heading(at)[-1:] if table.heading(at) != "lambda" else "": np.column_stack(
            [times, 1 / (2 * rate * _numbers(table, rows, at))]
        )
        # lambda_01 is between two populations.
        for at in table.headed(r"^lambda( (\d)\2)?$")
    }
    return Sizes(sizes, f"MSMC's left boundaries and lambda, at a mutation rate of {rate:g}")


def _stairway(table: Table, rows: list[Row], scales: Scales) -> Sizes:
    """Its θ and Ne give the mutation rate that it ran with, and so the generations."""
    mutations, theta, years, sizes = (
        _numbers(table, rows, table.headed(f"^{name}$")[0]) for name in _STAIRWAY
    )
    given = scales.generation_time
    times = years / given if given else mutations * np.median(4 * sizes / theta)
    unit = f"years at {given:g} a generation" if given else "mutation_per_site in generations"
    method = f"Stairway Plot's Ne_median, by its {unit}"
    return Sizes({"": np.column_stack([times, sizes])}, method)


_STAIRWAY = ("mutation per site", "theta per site median", "year", "ne median")
_Reader = Callable[[Table, list[Row], Scales], Sizes]
_BY_HEADINGS: dict[tuple[str, ...], _Reader] = {
    ("label", "x", "y", "plot num"): _smcpp,
    ("left time boundary", r"lambda( (\d)\2)?"): _msmc,
    _STAIRWAY: _stairway,
}


def _relate(table: Table, rows: list[Row]) -> Sizes | None:
    """A line of groups, one of epochs, then for each pair of groups their rates of coalescence."""
    for place, (epochs, first) in enumerate(pairwise(rows[:3])):
        if first.cells[:2] == ["0", "0"] and 2 <= len(epochs.cells) < len(first.cells):
            groups = rows[0].cells if place else " ".join(table.remarks[-1:]).split()
            break
    else:
        return None
    sizes = {}
    for row in rows[place + 1 :]:
        if row.cell(0) == row.cell(1):
            try:
                times, rates = (
                    np.array(each, dtype=float) for each in (epochs.cells, row.cells[2:])
                )
                name = groups[int(row.cell(0))] if len(groups) > 1 else row.cell(0)
            except (ValueError, IndexError):
                raise table.fault(
                    row, "two groups and their rates", "Give Relate's .coal."
                ) from None
            both = np.column_stack([times[: len(rates)], 0.5 / rates[: len(times)]])
            # An epoch in which nothing coalesced has no estimate.
            sizes[name] = both[(both[:, 1] > 0) & (both[:, 1] < math.inf)]
    return Sizes(sizes, "Relate's epochs in generations, and 0.5 over its rates of coalescence")


def read_sizes(source: object, lines: Sequence[str], scales: Scales) -> Sizes:
    if len(lines) > MOST_ROWS:
        raise InputError(f"{source}: it has over {MOST_ROWS:,} lines, which is the limit. {REMEDY}")
    table = read_table(source, lines, has_numbers(2))
    if not table.sample:
        raise InputError(f"{source}: it holds no sizes. {REMEDY}")
    rows = list(table.rows)
    reader: _Reader = _plain
    if scales.columns:
        table = table.with_columns("--demography-columns", scales.columns)
    for headings, known in _BY_HEADINGS.items():
        if all(table.headed(f"^{heading}$") for heading in headings):
            reader = known
    with np.errstate(all="ignore"):
        sizes = (not scales.columns and _relate(table, rows)) or reader(table, rows, scales)
    for values in sizes.by_population.values():
        times, diploids = values.T
        possible = (times >= 0) & (times < 1e12) & (diploids >= 1) & (diploids < 1e15)
        if not (len(values) and possible.all()):
            time, size = values[np.argmin(possible)] if len(values) else (0, 0)
            raise InputError(
                f"{source}: {size:g} diploids at {time:g} generations ago is not possible "
                f"({sizes.method}). Give generations and individuals, not scaled times or relative "
                "sizes."
            )
    # Stairway Plot starts at the smallest number above 0.
    rounded = {name: each.round(6) for name, each in sizes.by_population.items()}
    return replace(sizes, by_population=rounded)
