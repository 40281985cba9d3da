"""What `call` wrote for each population, read back for the report."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from sweepflow.coalescent.history import SizeHistory
from sweepflow.errors import InputError
from sweepflow.formats.contig_names import ContigNames
from sweepflow.formats.genes import Gene
from sweepflow.formats.results_folder import EXPLANATIONS, SENTENCES
from sweepflow.formats.text import open_text
from sweepflow.frames import CLASSES, TWO_CLASSES
from sweepflow.scenario.model import Epoch

Table = dict[str, np.ndarray]
SummaryType = TypeVar("SummaryType", bound=BaseModel)

_TEXT_COLUMNS = ("chrom", "status", "class", "flag", "name", "explanation")
_WHOLE_COLUMNS = ("start", "end", "peak")
_PLACE = ("chrom", "start", "end", "class", "p_sweep", "q_value", "evidence", "flag")
_WINDOW_COLUMNS = (*_PLACE, "status", *(f"p_{name}" for name in CLASSES))
_CANDIDATE_COLUMNS = (*_PLACE, "peak", "p_hard", "p_soft")
_CANDIDATE_TABLES = ("candidates.tsv", "sweeps.tsv")
_REMEDY = "Give the folders that `sweepflow call` wrote, unchanged."
_BEST_CANDIDATES = 5


class Summary(BaseModel):
    """The keys of summary.json that the report uses; docs/results.md describes them."""

    population: str
    versions: dict[str, str]
    seed: int
    chromosomes: int | None
    window_size: int
    fdr: float
    prevalence: float
    regions: int
    windows: dict[str, int]
    records: dict[str, int]
    calls: dict[str, int] = {}
    notes: list[str]
    model_check: dict[str, Any]
    model: dict[str, Any]
    scenario: dict[str, Any] | None


class _Sizes(BaseModel):
    window_sizes: list[int] | None = None


class Reconciled(BaseModel):
    """summary.json of a population that was scanned at several window sizes."""

    window_sizes: list[int] = Field(min_length=1)
    regions: int


@dataclass(frozen=True)
class Candidate:
    """A row of sweeps.tsv if it is `called`, else of candidates.tsv. Coordinates are as in BED.

    rank: from 1, best first. values: all the row's other numbers, NaN where unknown.
    """

    rank: int
    called: bool
    chrom: str
    start: int
    end: int
    peak: int
    kind: str
    flag: str
    values: dict[str, float]
    explanation: str = ""

    @property
    def natural_units(self) -> bool:
        """Whether its strength and age are known as s and in generations."""
        return bool(np.isfinite(self.values.get("s", np.nan)))

    @property
    def under_way(self) -> bool:
        """Whether the estimates are of a sweep that has not ended."""
        return self.values.get("age_4N") == 0 and self.values["final_frequency"] < 1

    def genes_in(self, genes: Sequence[Gene]) -> list[Gene]:
        """Those of its contig's genes that overlap it, nearest the peak first."""
        inside = [gene for gene in genes if gene.start < self.end and gene.end > self.start]
        return sorted(inside, key=self.distance_to)

    def distance_to(self, gene: Gene) -> int:
        """From the peak, in bp."""
        return max(gene.start - self.peak, self.peak - gene.end + 1, 0)


@dataclass(frozen=True)
class Population:
    """windows: the columns of windows.tsv, in which each contig's rows are together and in order.

    shown: the regions, or where there are none the best candidates.
    sizes: with several window sizes, each one's own results. `shown` is then reconciled, and the
        summary and windows are those of the largest size whose calls are not withheld.
    """

    name: str
    summary: Summary
    windows: Table = field(repr=False)
    shown: list[Candidate]
    sizes: list["Population"] = field(default_factory=list)

    @property
    def scans(self) -> list["Population"]:
        return self.sizes or [self]

    def scan_of(self, candidate: Candidate) -> "Population":
        """The results at the window size that found the candidate."""
        size = candidate.values.get("window_size")
        return next((each for each in self.sizes if each.summary.window_size == size), self)

    @property
    def regions(self) -> list[Candidate]:
        return [candidate for candidate in self.shown if candidate.called]

    @property
    def verdict(self) -> str:
        return self.summary.model_check["verdict"]

    @property
    def withheld(self) -> bool:
        return self.verdict in ("withheld", "unchecked")

    @property
    def powerless(self) -> bool:
        """Whether calls are withheld since the classifier is near chance."""
        return self.summary.model_check.get("cause") == "classifier"

    @property
    def metrics(self) -> dict[str, Any]:
        return self.summary.model.get("metrics") or {}

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return TWO_CLASSES if self.metrics.get("classes") == list(TWO_CLASSES) else CLASSES

    @property
    def rates_known(self) -> bool:
        return bool(self.summary.scenario and self.summary.scenario["rates_known"])

    @cached_property
    def scanned(self) -> np.ndarray:
        """Whether each window has a class."""
        return self.windows["status"] == "ok"

    @cached_property
    def contigs(self) -> dict[str, slice]:
        """Each contig's rows of `windows`."""
        chrom = self.windows["chrom"]
        edges = [0, *(np.flatnonzero(chrom[1:] != chrom[:-1]) + 1).tolist(), len(chrom)]
        return {str(chrom[first]): slice(first, last) for first, last in pairwise(edges)}

    @cached_property
    def effective_size(self) -> float:
        """The N, in diploids, by which `call` scales strengths and ages. It needs a scenario."""
        epochs = (self.summary.scenario or {})["histories"][0]
        return SizeHistory.from_epochs([Epoch(**epoch) for epoch in epochs]).effective_size()

    def rows_in(self, chrom: str, start: int, end: int) -> np.ndarray:
        """The rows of the windows that overlap [start, end)."""
        rows = self.contigs.get(chrom, slice(0, 0))
        inside = (self.windows["end"][rows] > start) & (self.windows["start"][rows] < end)
        return rows.start + np.flatnonzero(inside)


def printable(name: str) -> str:
    """Without control characters, which SVG cannot hold."""
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in name)


def _column(name: str, cells: Sequence[str]) -> np.ndarray:
    if name in _TEXT_COLUMNS:
        # `write_table` puts a quote before what a spreadsheet would run.
        guarded = ("'=", "'+", "'-", "'@")
        plain = {cell: printable(cell[cell.startswith(guarded) :]) for cell in set(cells)}
        return np.array([plain[cell] for cell in cells], dtype=str)
    if name in _WHOLE_COLUMNS:
        return np.array(cells, dtype=np.int64)
    return np.array(["nan" if cell == "NA" else cell for cell in cells], dtype=np.float64)


def _read_table(path: Path, required: Sequence[str]) -> Table:
    try:
        with open_text(path) as file:
            columns = list(zip(*csv.reader(file, delimiter="\t"), strict=True))
        table = {cells[0]: _column(cells[0], cells[1:]) for cells in columns}
    except (ValueError, csv.Error) as error:
        raise InputError(
            f"{path}: a row is cut short or has text for a number. {_REMEDY}"
        ) from error
    if absent := [name for name in required if name not in table]:
        raise InputError(f"{path}: it has no column {absent[0]}. {_REMEDY}")
    return table


def _candidates(path: Path, called: bool) -> list[Candidate]:
    table = _read_table(path, _CANDIDATE_COLUMNS)
    candidates = []
    for index in range(len(table["chrom"])):
        row = {name: column[index].item() for name, column in table.items()}
        place = [row.pop(name) for name in ("chrom", "start", "end", "peak", "class", "flag")]
        chrom, start, end, peak, kind, flag = place
        candidates.append(Candidate(index + 1, called, chrom, start, end, peak, kind, flag, row))
    return candidates


def _read_summary(folder: Path, kind: type[SummaryType], tables: Sequence[str]) -> SummaryType:
    for name in ("summary.json", *tables):
        if not (folder / name).is_file():
            raise InputError(
                f"{folder}: there is no {name} in it. Give each population's folder from "
                "`sweepflow call`, such as OUTDIR/all."
            )
    try:
        return kind.model_validate_json((folder / "summary.json").read_bytes())
    except ValidationError as error:
        problem = error.errors()[0]
        cause = " ".join([*map(str, problem["loc"]), problem["msg"].lower()])
        raise InputError(f"{folder / 'summary.json'}: {cause}. {_REMEDY}") from error


def _check_rows(path: Path, found: int, stated: int) -> None:
    if found != stated:
        raise InputError(
            f"{path}: it has {found:,} rows, where summary.json counts {stated:,}. {_REMEDY}"
        )


def _with_candidates(population: Population, folder: Path, stated: int) -> Population:
    regions = _candidates(folder / "sweeps.tsv", called=True)
    _check_rows(folder / "sweeps.tsv", len(regions), stated)
    shown = regions or _candidates(folder / "candidates.tsv", called=False)[:_BEST_CANDIDATES]
    for each in shown:
        if len(population.rows_in(each.chrom, each.start, each.end)) == 0:
            raise InputError(
                f"{folder}: its candidate at {each.chrom}:{each.start + 1:,} is not in "
                f"windows.tsv. {_REMEDY}"
            )
    if (path := folder / EXPLANATIONS / SENTENCES).is_file():
        columns = ("chrom", "start", "class", "explanation")
        table = _read_table(path, columns)
        rows = zip(*(table[name].tolist() for name in columns), strict=True)
        sentences = {row[:-1]: row[-1] for row in rows}
        places = [(each.chrom, each.values.get("peak_window"), each.kind) for each in shown]
        shown = [
            replace(each, explanation=sentences.get(place, ""))
            for each, place in zip(shown, places, strict=True)
        ]
    return replace(population, shown=shown)


def _read_scan(folder: Path) -> Population:
    summary = _read_summary(folder, Summary, ("windows.tsv", *_CANDIDATE_TABLES))
    windows = _read_table(folder / "windows.tsv", _WINDOW_COLUMNS)
    _check_rows(folder / "windows.tsv", len(windows["chrom"]), sum(summary.windows.values()))
    population = Population(printable(summary.population), summary, windows, [])
    return _with_candidates(population, folder, summary.regions)


def _read_population(folder: Path) -> Population:
    if _read_summary(folder, _Sizes, ()).window_sizes is None:
        return _read_scan(folder)
    reconciled = _read_summary(folder, Reconciled, _CANDIDATE_TABLES)
    sizes = [_read_scan(folder / str(size)) for size in reconciled.window_sizes]
    chief = max(sizes, key=lambda each: (not each.withheld, each.summary.window_size))
    return _with_candidates(replace(chief, sizes=sizes), folder, reconciled.regions)


def _respelled(population: Population, known: Sequence[str]) -> Population:
    """With its contigs named as other populations name them, so that chr2 and 2 are compared."""
    names = ContigNames([name for name in known if name not in population.contigs])
    spelling = {name: name for name in population.contigs}
    spelling |= {name: names.find(name) or name for name in spelling.keys() - set(known)}
    chrom = np.array([spelling[name] for name in population.windows["chrom"].tolist()])
    shown = [replace(each, chrom=spelling[each.chrom]) for each in population.shown]
    sizes = [_respelled(each, known) for each in population.sizes]
    windows = population.windows | {"chrom": chrom}
    return replace(population, windows=windows, shown=shown, sizes=sizes)


def contigs_of(populations: Sequence[Population]) -> list[str]:
    return list(dict.fromkeys(name for population in populations for name in population.contigs))


def read_results(folders: Sequence[Path]) -> list[Population]:
    """Populations of one name, such as `all` from separate runs, are numbered in this order."""
    populations: list[Population] = []
    for folder in folders:
        populations.append(_respelled(_read_population(folder), contigs_of(populations)))
    uses = Counter(population.name for population in populations)
    return [
        replace(each, name=f"{each.name} ({number})") if uses[each.name] > 1 else each
        for number, each in enumerate(populations, start=1)
    ]
