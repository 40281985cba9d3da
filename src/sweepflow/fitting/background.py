"""The windows that a scenario is fitted to, and the frames that serve as its templates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.frames import OK, WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.rates import RateMap
from sweepflow.features.statistics.spectrum import spectra_and_decay
from sweepflow.observation.layout import Layout
from sweepflow.observation.survey import heterozygosity

# A window is left out, with two neighbours a side, if it is this many SDs too rich in rare alleles.
_SWEPT_DEVIATIONS = 3.0
_MOST_TEMPLATES, _LEAST_COMPLETE_TEMPLATES = 300, 20
_MISSING_ROWS_PER_TEMPLATE = 600


@dataclass(frozen=True)
class Windows:
    """For each window: accessible bases, summed π, SNPs by minor count, and r² by distance."""

    bases: np.ndarray
    diversity: np.ndarray
    spectra: np.ndarray
    decay: np.ndarray

    @classmethod
    def of(cls, genotypes: Genotypes, edges: np.ndarray) -> "Windows":
        inside = genotypes.within(edges[0], edges[-1])
        window = np.searchsorted(edges, inside.positions, side="right") - 1
        shape = (len(edges) - 1, genotypes.chromosomes // 2 + 1)
        cells = np.bincount(window * shape[1] + inside.minor_counts(), minlength=np.prod(shape))
        return cls(
            intervals.bases_between(genotypes.accessible, edges),
            np.bincount(window, heterozygosity(inside), shape[0]),
            cells.reshape(shape),
            spectra_and_decay(genotypes, edges)[1],
        )

    @classmethod
    def join(cls, parts: Iterable["Windows"]) -> "Windows":
        columns = zip(*([getattr(p, f.name) for f in fields(cls)] for p in parts), strict=True)
        return cls(*(np.concatenate(column) for column in columns))

    def take(self, rows: np.ndarray) -> "Windows":
        return Windows(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __len__(self) -> int:
        return len(self.bases)


def spread(values: np.ndarray) -> float:
    """A standard deviation that the most extreme third of the values cannot move."""
    return float(np.diff(np.nanquantile(values, [0.16, 0.84]))[0] / 2)


def neutral_looking(layouts: Sequence[Layout]) -> Windows:
    """The usable windows, without those around the plainest sweeps."""
    windows = Windows.join(
        Windows.of(layout.genotypes, layout.inner_edges).take(layout.status == OK)
        for layout in layouts
    )
    summed, snps, bases = (
        np.convolve(values, np.ones(3), mode="same")
        for values in (windows.diversity, windows.spectra.sum(axis=1), windows.bases)
    )
    per_snp = np.log((summed + 0.01) / (snps + 1))
    middle, upper = np.quantile(per_snp, [0.5, 0.84])
    # Sweeps lengthen only the lower tail, so the upper half gives the neutral spread.
    swept = per_snp < middle - _SWEPT_DEVIATIONS * (upper - middle)
    swept &= summed / bases < np.median(summed / bases) / 2
    near = np.convolve(swept, np.ones(5), mode="same") > 0
    return windows.take(~near) if near.mean() < 1 / 3 else windows.take(~swept)


def choose_templates(layouts: Sequence[Layout], generator: np.random.Generator) -> list[Genotypes]:
    """A random sample of the frames that will be scanned, and the least complete ones too."""
    frames, bases = [], []
    for layout in layouts:
        usable = np.flatnonzero(layout.status == OK)
        before = intervals.bases_before(layout.genotypes.accessible, layout.edges)
        bases += (before[usable + WINDOWS_PER_FRAME] - before[usable]).tolist()
        frames += [(layout, window) for window in usable]
    drawn = generator.permutation(len(frames))[:_MOST_TEMPLATES]
    chosen = np.union1d(drawn, np.argsort(bases, kind="stable")[:_LEAST_COMPLETE_TEMPLATES])
    return [_template(*frames[index]) for index in chosen]


def _template(layout: Layout, window: int) -> Genotypes:
    start, end = layout.edges[[window, window + WINDOWS_PER_FRAME]].tolist()
    frame = layout.genotypes.within(start, end)
    rows = min(len(frame.positions), _MISSING_ROWS_PER_TEMPLATE) if frame.missing.any() else 0
    frame = frame.select(np.arange(rows) * len(frame.positions) // max(rows, 1))
    points = frame.genetic_map
    if len(points):
        # Past the contig's ends, where the map stops, the rate goes on as it is inside.
        first, last = max(start, layout.genotypes.start), min(end, layout.genotypes.end)
        inside = RateMap.from_cumulative(points - [first, 0], last - first)
        points = inside.cumulative() + np.array([first - start, 0])
        before = [0, -inside.mean() * (first - start)]
        after = [end - start, points[-1, 1] + inside.mean() * (end - last)]
        points = np.unique(np.vstack([before, points, after]), axis=0)
    return replace(
        frame,
        contig="1",
        start=0,
        end=end - start,
        positions=frame.positions - start,
        alleles=np.zeros_like(frame.alleles),
        polarised=np.zeros_like(frame.polarised),
        phased=False,
        accessible=frame.accessible - start,
        other_positions=np.empty(0, dtype=np.int64),
        genetic_map=points,
    )
