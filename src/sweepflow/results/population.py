"""What was found in each population."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from sweepflow.calling.sizes import Scan, reconcile
from sweepflow.calling.summary import Summary, Verdict
from sweepflow.calling.tables import Columns
from sweepflow.calling.trust import Trust, assess
from sweepflow.core.frames import CLASSES
from sweepflow.core.wording import printable
from sweepflow.formats.genes import Gene
from sweepflow.models.metrics import Metrics
from sweepflow.results.table import Table, stacked

NAMING_COLUMNS = ("variant_status", "variant", "genes")
_BEST_CANDIDATES = 5
# So many regions are explained and drawn in the report, and so many have files of figures.
MOST_REGION_FIGURES, MOST_EXPORTED_REGIONS = 300, 10


@dataclass(frozen=True)
class Candidate:
    """A row of sweeps.tsv if it is `called`, else of candidates.tsv. Coordinates are as in BED.

    rank: from 1, best first. values: all the row's other numbers, NaN where unknown.
    texts: its cells of `NAMING_COLUMNS`, as far as it has them.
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
    texts: dict[str, str] = field(default_factory=dict)

    @property
    def natural_units(self) -> bool:
        """Whether its strength and age are known as s and in generations."""
        return bool(np.isfinite(self.values.get("s", np.nan)))

    @property
    def under_way(self) -> bool:
        """Whether the estimates are of a sweep that has not ended."""
        return self.values.get("age_4N") == 0 and self.values["final_frequency"] < 1

    @property
    def interval(self) -> tuple[int, int]:
        """The first and last base of its site's 90% interval, or without estimates its own."""
        low = self.values.get("position_low", self.start)
        return int(low), int(self.values.get("position_high", self.end - 1))

    def genes_in(self, genes: Sequence[Gene]) -> list[Gene]:
        """Those of its contig's genes that overlap it: the likeliest first, then the nearest."""
        inside = [gene for gene in genes if gene.start < self.end and gene.end > self.start]
        likeliest = {name: rank for rank, name in enumerate(self.texts.get("genes", "").split(","))}
        return sorted(
            inside, key=lambda at: (likeliest.get(at.name, len(likeliest)), self.distance_to(at))
        )

    def distance_to(self, gene: Gene) -> int:
        """From the peak, in bp."""
        return max(gene.start - self.peak, self.peak - gene.end + 1, 0)


@dataclass(frozen=True)
class Population:
    """The tables are those of docs/results.md. Each contig's windows are together and in order.

    variants, genes, gene_sets: None where the call had no ranking, annotation or sets.
    sizes: with several window sizes, each one's own results. The candidates are then reconciled,
        and the summary and windows are those of the largest size whose calls are not withheld.
    """

    name: str
    summary: Summary = field(repr=False)
    windows: Table = field(repr=False)
    candidates: Table = field(repr=False)
    sweeps: Table
    explanations: Table | None = field(default=None, repr=False)
    sizes: list["Population"] = field(default_factory=list, repr=False)
    variants: Table | None = field(default=None, repr=False)
    genes: Table | None = field(default=None, repr=False)
    gene_sets: Table | None = field(default=None, repr=False)

    @staticmethod
    def of(scans: Sequence[Scan]) -> "Population":
        def tables(candidates: Columns) -> tuple[Table, Table]:
            table = Table(candidates)
            return table, table.take(table["q_value"] <= scans[0].summary.fdr)

        name = printable(scans[0].summary.population)
        own = [
            Population(name, at.summary, Table(at.windows), *tables(at.candidates)) for at in scans
        ]
        return own[0] if len(own) == 1 else Population.across(own, *tables(reconcile(scans)))

    @staticmethod
    def across(sizes: list["Population"], candidates: Table, sweeps: Table) -> "Population":
        chief = max(sizes, key=lambda each: (not each.withheld, each.summary.window_size))
        return replace(chief, candidates=candidates, sweeps=sweeps, sizes=sizes)

    @cached_property
    def shown(self) -> list[Candidate]:
        """The regions, or where there are none the best candidates."""
        explained = self.explanations.rows() if self.explanations else []
        sentences = {(at["chrom"], at["start"], at["class"]): at["explanation"] for at in explained}
        table, shown = self.sweeps or self.candidates.take(slice(_BEST_CANDIDATES)), []
        for rank, row in enumerate(table.rows(), start=1):
            place = [row.pop(name) for name in ("chrom", "start", "end", "peak", "class", "flag")]
            chrom, start, end, peak, kind, flag = place
            why = sentences.get((chrom, row.get("peak_window"), kind), "")
            texts = {name: row.pop(name) for name in NAMING_COLUMNS if name in row}
            values, called = {name: float(at) for name, at in row.items()}, table is self.sweeps
            shown.append(
                Candidate(rank, called, chrom, start, end, peak, kind, flag, values, why, texts)
            )
        return shown

    @property
    def title(self) -> str:
        return "All samples" if self.name == "all" else self.name

    def variants_of(self, candidate: Candidate) -> Table | None:
        """A region's, best first."""
        if not (self.variants and candidate.called):
            return None
        regions = self.variants["region"]
        return self.variants.take(slice(*np.searchsorted(regions, candidate.rank + np.arange(2))))

    @property
    def trust(self) -> Trust:
        return assess(self.summary.model_check, self.summary.side_files or ())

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
    def verdict(self) -> Verdict:
        return self.summary.model_check.verdict

    @property
    def contrast(self) -> str | None:
        """The name of the population that it was scanned against."""
        return (
            next(iter(self.summary.scenario.contrast_names), None)
            if self.summary.scenario
            else None
        )

    @property
    def withheld(self) -> bool:
        return self.summary.model_check.withheld

    @property
    def powerless(self) -> bool:
        """Whether calls are withheld since the classifier is near chance."""
        return self.summary.model_check.cause == "classifier"

    @property
    def metrics(self) -> Metrics | None:
        return self.summary.model.metrics

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.metrics.classes) if self.metrics else CLASSES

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

    def rows_in(self, chrom: str, start: int, end: int) -> np.ndarray:
        """The rows of the windows that overlap [start, end)."""
        rows = self.contigs.get(chrom, slice(0, 0))
        inside = (self.windows["end"][rows] > start) & (self.windows["start"][rows] < end)
        return rows.start + np.flatnonzero(inside)


@dataclass(frozen=True, eq=False)
class Results(Mapping[str, Population]):
    """A run's populations by name. failures: those that could not be analysed, with the causes.

    Its tables hold those of all the populations, with a first column that names each.
    """

    populations: list[Population]
    failures: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Population:
        return {each.name: each for each in self.populations}[name]

    def __iter__(self) -> Iterator[str]:
        return (each.name for each in self.populations)

    def __len__(self) -> int:
        return len(self.populations)

    def _stacked(self, name: str) -> Table:
        tables = {each.name: getattr(each, name) for each in self.populations}
        return stacked(
            {at: table for at, table in tables.items() if table is not None}, "population"
        )

    @property
    def sweeps(self) -> Table:
        return self._stacked("sweeps")

    @property
    def candidates(self) -> Table:
        return self._stacked("candidates")

    @property
    def windows(self) -> Table:
        return self._stacked("windows")

    @property
    def variants(self) -> Table:
        return self._stacked("variants")

    @property
    def genes(self) -> Table:
        return self._stacked("genes")

    @property
    def gene_sets(self) -> Table:
        return self._stacked("gene_sets")


def genes_of(table: Table) -> dict[str, list[Gene]]:
    """The annotation that a table of genes holds, by contig."""
    by_contig: dict[str, list[Gene]] = {}
    for row in table.rows():
        texts = ("" if row[at] == "." else row[at] for at in ("id", "description"))
        gene = Gene(row["start"], row["end"], row["gene"], row["strand"], *texts)
        by_contig.setdefault(row["chrom"], []).append(gene)
    return {name: sorted(genes) for name, genes in by_contig.items()}


def contigs_of(populations: Sequence[Population]) -> list[str]:
    return list(dict.fromkeys(name for population in populations for name in population.contigs))
