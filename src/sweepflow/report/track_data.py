"""The data behind the figures along the chromosome: of the whole genome, and of one region."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sweepflow.core.wording import printable, words
from sweepflow.formats.contig_names import natural_order
from sweepflow.formats.genes import Gene
from sweepflow.report import prose
from sweepflow.report.style import TRACKS
from sweepflow.results.population import Candidate, Population

Records = list[dict[str, Any]]

# A genome of more windows than this is stored in blocks of several, which bounds the page's size.
MOST_ROWS = 40_000
FLANKING_WINDOWS = 12
GENE_LANES = 7
_MOST_VARIANTS = 40
# Genes are laid out for two widths of the plot, in pixels, since their labels do not scale.
_GENE_LAYOUTS = {"wide": 600, "narrow": 280}
NARROW_BELOW = _GENE_LAYOUTS["wide"]
_LETTER_PIXELS, _LONGEST_LABEL = 7, 22


@dataclass(frozen=True)
class Stretch:
    """Contigs lie end to end on one axis, in bp: x is a position plus its contig's `offset`."""

    title: list[str]
    contigs: Records
    genes: Records | None = None


@dataclass(frozen=True)
class TrackData:
    """One population's tracks.

    windows: CSV of numbers only, in which contigs, classes and `results` are indexes.
    row_size: the bp that one row of `windows` stands for.
    neutral: for each statistic that is drawn, the 2.5%, 50% and 97.5% quantiles of neutral
        simulations, or nothing if the model was not checked.
    sizes: with several window sizes, each one's runs of windows that have the same class.
    """

    stretch: Stretch
    windows: str
    classes: tuple[str, ...]
    results: list[str]
    row_size: int
    unscanned: Records
    flagged: Records
    candidates: Records
    neutral: dict[str, list[float]]
    masked: bool
    variants: Records = field(default_factory=list)
    sizes: dict[int, Records] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        return self.windows.partition("\n")[0].split(",")


def window_kinds(classes: Sequence[str]) -> list[str]:
    """What a window's class can be. A sweep need not be known as hard or soft."""
    return list(dict.fromkeys([*classes, "sweep"]))


def lay_contigs(populations: Sequence[Population]) -> Records:
    """One axis for all the populations, so that their figures line up."""
    spans: dict[str, tuple[int, int]] = {}
    for population in populations:
        for name, rows in population.contigs.items():
            start = int(population.windows["start"][rows.start])
            end = int(population.windows["end"][rows.stop - 1])
            known = spans.get(name, (start, end))
            spans[name] = min(start, known[0]), max(end, known[1])
    contigs, x = [], 0
    for name in sorted(spans, key=natural_order):
        start, end = spans[name]
        contigs.append({"name": name, "offset": x - start, "x": x, "x2": x + end - start})
        x += end - start
    return contigs


def _neutral_ranges(population: Population) -> dict[str, list[float]]:
    check = population.summary.model_check
    simulated = {
        row.name: np.interp([0.025, 0.5, 0.975], check.quantiles, row.simulated)
        for row in check.comparisons
    }
    return {
        name: (factor * simulated.get(name, np.empty(0))).tolist()
        for name, (_, factor) in TRACKS.items()
        if name in population.windows
    }


def _windows(
    population: Population,
    rows: np.ndarray,
    contig: np.ndarray,
    block: int,
    candidates: Sequence[Candidate],
) -> str:
    """A block has the classes of its most sweep-like window, and the mean of the statistics."""
    table = population.windows.take(rows).columns
    blocks = contig * 2**40 + table["start"] // (block * population.summary.window_size)
    _, first, member, count = np.unique(
        blocks, return_index=True, return_inverse=True, return_counts=True
    )
    best = np.lexsort([-table["p_sweep"], blocks])[np.cumsum(count) - count]
    results = np.zeros(len(population.scanned), dtype=int)
    for index, each in reversed(list(enumerate(candidates, start=1))):
        results[population.rows_in(each.chrom, each.start, each.end)] = index
    whole = {
        "result": np.maximum.reduceat(results[rows], first),
        "contig": contig[first],
        "start": table["start"][first],
        "end": table["end"][first + count - 1],
        "kind": np.array([*map(window_kinds(population.classes).index, table["class"][best])]),
    }
    real = {name: table[f"p_{name}"][best].round(3) for name in population.classes}
    real["evidence"] = table["evidence"][best].round(1)
    if not (population.withheld or population.sizes):
        real["q"] = np.minimum.reduceat(table["q_value"], first)
    factors = {name: factor for name, (_, factor) in TRACKS.items()} | {"accessible": 1}
    for name in factors.keys() & table.keys():
        real[name] = factors[name] * np.bincount(member, table[name]) / count
    cells = {name: [str(value) for value in column.tolist()] for name, column in whole.items()}
    for name in sorted(real):
        values = real[name].tolist()
        cells[name] = [f"{value:.3g}" if math.isfinite(value) else "" for value in values]
    return "\n".join(map(",".join, [cells, *zip(*cells.values(), strict=True)]))


def _runs(population: Population, rows: np.ndarray, contig: np.ndarray, column: str) -> Records:
    """Runs of neighbouring windows that agree in a column, whose value is their `reason`."""
    start, end, status = (population.windows[name][rows] for name in ("start", "end", column))
    opens = np.ones(len(rows), dtype=bool)
    opens[1:] = (contig[1:] != contig[:-1]) | (start[1:] != end[:-1]) | (status[1:] != status[:-1])
    closes = np.roll(opens, -1)
    columns = (contig[opens], start[opens], end[closes], status[opens])
    return [
        {"contig": index, "start": first, "end": last, "reason": words(reason)}
        for index, first, last, reason in zip(*(each.tolist() for each in columns), strict=True)
    ]


def _track_data(
    population: Population, stretch: Stretch, rows: np.ndarray, candidates: Sequence[Candidate]
) -> TrackData:
    indexes = {each["name"]: index for index, each in enumerate(stretch.contigs)}
    contig = np.array([indexes[name] for name in population.windows["chrom"][rows].tolist()])
    scanned = population.scanned[rows]
    block = max(math.ceil(scanned.sum() / MOST_ROWS), 1)
    accessible = population.windows.columns.get("accessible")
    flagged = scanned & (population.windows["flag"][rows] != ".")
    none = "calls are withheld" if population.withheld else "no sweep called"
    return TrackData(
        stretch=stretch,
        windows=_windows(population, rows[scanned], contig[scanned], block, candidates),
        classes=population.classes,
        results=[none, *map(prose.label, candidates)],
        row_size=block * population.summary.window_size,
        unscanned=_runs(population, rows[~scanned], contig[~scanned], "status"),
        flagged=_runs(population, rows[flagged], contig[flagged], "flag"),
        candidates=[
            {"contig": indexes[each.chrom], "start": each.start, "end": each.end, "peak": each.peak}
            | {"rank": each.rank, "kind": each.kind, "called": each.called}
            | dict(zip(("low", "high"), each.interval, strict=True))
            for each in candidates
        ],
        neutral=_neutral_ranges(population),
        masked=accessible is not None and bool((accessible[rows[scanned]] < 0.95).any()),
    )


def genome_data(population: Population, contigs: Records) -> TrackData:
    """Stretches of the axis that only other populations have windows in count as unscanned."""
    stretch = Stretch([f"{population.title}: the scan along the genome"], contigs)
    data = _track_data(population, stretch, np.arange(len(population.scanned)), population.shown)
    absent = []
    for index, contig in enumerate(contigs):
        first, last = contig["x"] - contig["offset"], contig["x2"] - contig["offset"]
        start = end = last
        if rows := population.contigs.get(contig["name"]):
            start = int(population.windows["start"][rows.start])
            end = int(population.windows["end"][rows.stop - 1])
        absent += [
            {"contig": index, "start": low, "end": high, "reason": "no data"}
            for low, high in ((first, start), (end, last))
            if high - low >= population.summary.window_size
        ]
    return replace(data, unscanned=data.unscanned + absent)


def region_data(
    population: Population, candidate: Candidate, genes: Sequence[Gene] | None
) -> TrackData:
    """`genes` are those of the candidate's contig, or None without an annotation."""
    own = population.scan_of(candidate)
    flank = FLANKING_WINDOWS * own.summary.window_size
    rows = own.rows_in(candidate.chrom, candidate.start - flank, candidate.end + flank)
    start, end = int(own.windows["start"][rows[0]]), int(own.windows["end"][rows[-1]])
    contigs = [{"name": candidate.chrom, "offset": 0, "x": start, "x2": end}]
    near = [
        each
        for each in population.shown
        if each.chrom == candidate.chrom and start <= each.peak < end
    ]
    laid = None if genes is None else lay_genes(genes, candidate, start, end)
    sizes = {}
    for scan in population.sizes:
        inside = scan.rows_in(candidate.chrom, start, end)
        inside = inside[scan.scanned[inside]]
        sizes[scan.summary.window_size] = _runs(scan, inside, np.zeros_like(inside), "class")
    title = [
        f"{population.title}: {prose.label(candidate)}",
        prose.site(candidate).replace("peak at ", f"Peak at {candidate.chrom}:"),
    ]
    data = _track_data(own, Stretch(title, contigs, laid), rows, near)
    return replace(data, sizes=sizes, variants=_variants(population, candidate))


def _variants(population: Population, candidate: Candidate) -> Records:
    """The likeliest, if the favoured one is probably among them."""
    table = population.variants_of(candidate)
    if not table or not table["in_credible_set"].any():
        return []
    return [
        {"name": prose.variant_name(row), "x": row["position"] - 1}
        | {"probability": round(row["probability"], 4), "held": row["in_credible_set"]}
        for row in table.take(slice(_MOST_VARIANTS)).rows()
    ]


def lay_genes(genes: Sequence[Gene], candidate: Candidate, start: int, end: int) -> Records:
    """Genes nearest the peak get a lane and a label first. The rest have lane -1, and no label.

    For each layout, `_middle` is where the label is centred, in bp.
    """
    visible = (gene for gene in genes if gene.start < end and gene.end > start)
    records: Records = []
    taken: dict[str, list[list[tuple[float, float]]]] = {
        layout: [[] for _ in range(GENE_LANES)] for layout in _GENE_LAYOUTS
    }
    for gene in sorted(visible, key=candidate.distance_to):
        name = printable(gene.name)
        label = name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"
        label = {"+": f"{label} ›", "-": f"‹ {label}"}.get(gene.strand, label)
        record: dict[str, Any] = {"start": gene.start, "end": gene.end, "name": name}
        left, right = max(gene.start, start), min(gene.end, end)
        for layout, pixels in _GENE_LAYOUTS.items():
            half = (len(label) * _LETTER_PIXELS + 4) / 2 * (end - start) / pixels
            middle = min(max((left + right) / 2, start + half), end - half)
            low, high = min(left, middle - half), max(right, middle + half)
            record[layout] = -1
            for lane, spans in enumerate(taken[layout]):
                if all(high < first or low > last for first, last in spans):
                    spans.append((low, high))
                    record |= {layout: lane, f"{layout}_middle": round(middle), "label": label}
                    break
        records.append(record)
    return records
