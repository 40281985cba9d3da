"""A sample of real frames, which a scenario is fitted to, and which serve as its templates."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from sweepflow.core.frames import OK, WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.rates import RateMap
from sweepflow.observation.layout import Layout, lay_out
from sweepflow.observation.observe import template_name

_MOST_FRAMES = 300
_MISSING_ROWS_PER_TEMPLATE = 600


@dataclass(frozen=True)
class Sample:
    """frames: each moved to begin at 0. They may overlap. windows: all that can be scanned."""

    frames: list[Genotypes]
    windows: int

    @classmethod
    def of(
        cls, contigs: Iterable[Genotypes], window_size: int, minimum_minor_count: int, seed: int
    ) -> "Sample":
        """Each window that can be scanned draws a lot, and the lowest give their frames."""
        generator, windows = np.random.default_rng(seed), 0
        kept: list[tuple[float, Genotypes]] = []
        for contig in contigs:
            layout = lay_out(contig, window_size, minimum_minor_count)
            usable = np.flatnonzero(layout.status == OK)
            lots, windows = generator.random(len(usable)), windows + len(usable)
            highest = np.sort([*lots, *(lot for lot, _ in kept), 1])[:_MOST_FRAMES][-1]
            kept = [(lot, frame) for lot, frame in kept if lot <= highest]
            kept += [
                (lots[at], _frame(layout, usable[at])) for at in np.flatnonzero(lots <= highest)
            ]
        return cls([frame for _, frame in kept], windows)

    @property
    def independent(self) -> float:
        """As many frames without overlap would say as much."""
        return 1 / (WINDOWS_PER_FRAME / self.windows + (self.windows > _MOST_FRAMES) / _MOST_FRAMES)

    def templates(self, kind: int) -> list[Genotypes]:
        return [replace(_template(frame), contig=template_name(kind)) for frame in self.frames]


def _frame(layout: Layout, window: int) -> Genotypes:
    start, end = layout.edges[[window, window + WINDOWS_PER_FRAME]].tolist()
    frame = layout.genotypes.within(start, end)
    points = frame.genetic_map
    if len(points):
        # Past the contig's ends, where the map stops, the rate goes on as it is inside.
        first, last = max(start, layout.genotypes.start), min(end, layout.genotypes.end)
        inside = RateMap.from_cumulative(points - [first, 0], last - first)
        points = inside.cumulative() + np.array([first - start, 0])
        before = [0, -inside.mean() * (first - start)]
        after = [end - start, points[-1, 1] + inside.mean() * (end - last)]
        points = np.unique(np.vstack([before, points, after]), axis=0)
    # A copy, so that the whole contig can be freed.
    return replace(
        frame.select(np.arange(len(frame.positions))),
        start=0,
        end=end - start,
        positions=frame.positions - start,
        accessible=frame.accessible - start,
        other_positions=np.empty(0, dtype=np.int64),
        genetic_map=points,
    )


def _template(frame: Genotypes) -> Genotypes:
    rows = min(len(frame.positions), _MISSING_ROWS_PER_TEMPLATE) if frame.missing.any() else 0
    frame = frame.select(np.arange(rows) * len(frame.positions) // max(rows, 1))
    return replace(
        frame,
        alleles=np.zeros_like(frame.alleles),
        polarised=np.zeros_like(frame.polarised),
        phased=False,
    )
