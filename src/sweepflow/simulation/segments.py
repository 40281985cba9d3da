"""Segments, which are longer than a frame: laying them out, and joining their pieces."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.simulation.coalescent.contrast import Contrast, Paths
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.trajectory import Sweep, draw_trajectory

# Under background selection: the share of the population that is free of harmful mutations, which
# in humans is seldom under 0.3 (McVicker et al. 2009); the time over which those are purged, in Ne
# generations; and the length of the stretch, in windows.
_FREE_SHARE, _PURGING_TIME, _BACKGROUND_LENGTH = (0.3, 0.8), (0.0, 0.1), (1.0, 5.0)
# The relative rates of recombination within which diversity follows them.
_LINKED_RATES = (0.03, 3)


class Piece(NamedTuple):
    """From `start`, in bp, to the next piece. The sweep's position is in the whole segment."""

    start: int
    history: SizeHistory
    sweep: Sweep | None = None
    contrast: Contrast | None = None
    paths: Paths | None = None


def between_sweeps(history: SizeHistory, one: Sweep, other: Sweep) -> list[Piece]:
    """Each sweep has the stretch where its effect is the greater, and some of it in any case."""
    left, right = sorted((one, other), key=lambda sweep: sweep.position)
    share = left.selection_coefficient / (left.selection_coefficient + right.selection_coefficient)
    junction = left.position + min(max(share, 0.25), 0.75) * (right.position - left.position)
    return [Piece(0, history, left), Piece(int(junction), history, right)]


def with_background_selection(
    history: SizeHistory, middles: np.ndarray, window_size: int, generator: np.random.Generator
) -> list[Piece]:
    """Stretches whose past population is smaller, as Nicolaisen and Desai (2013) describe it.

    They have less diversity and more rare alleles, as an old sweep does.
    """
    pieces = [Piece(0, history)]
    for middle in middles:
        reach = window_size * generator.uniform(*_BACKGROUND_LENGTH) / 2
        purged = history.effective_size() * generator.uniform(*_PURGING_TIME)
        starts = np.union1d(history.starts, [purged])
        factors = np.where(starts < purged, 1, generator.uniform(*_FREE_SHARE))
        reduced = SizeHistory(starts, history.size_at(starts) * factors)
        start = max(int(middle - reach), pieces[-1].start)
        pieces += [Piece(start, reduced), Piece(max(int(middle + reach), start), history)]
    return pieces


def linked_diversity(recombination: RateMap, mean: float, power: float, block: int) -> RateMap:
    """Relative diversity, as a power of the relative recombination rate in each block.

    Linked selection lowers the local size where recombination is rare. To neutral SNPs a smaller
    size is lower rates, and the recombination rate is fitted as LD shows it already.
    """
    edges = np.append(np.arange(0, recombination.edges[-1], block), recombination.edges[-1])
    local = np.diff(np.interp(edges, *recombination.cumulative().T)) / np.diff(edges)
    return RateMap(edges, np.clip(local / mean, *_LINKED_RATES) ** power)


def _moved(sweep: Sweep | None, start: int) -> Sweep | None:
    return sweep and replace(sweep, position=sweep.position - start)


def simulate_pieces(
    pieces: Sequence[Piece],
    sample_size: int,
    mutation: RateMap,
    recombination: RateMap,
    conversion: tuple[float, float],
    generator: np.random.Generator,
) -> tuple[Genotypes, dict[Sweep, float]]:
    """Also each sweep's onset. Genealogies are independent, as on the two sides of a hotspot."""
    length, positions, alleles, onsets = int(mutation.edges[-1]), [], [], {}
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        start, history, sweep, contrast, paths = piece
        if (end := min(following.start, length) if following else length) > start:
            trajectory = None
            if sweep and paths:
                onsets[sweep] = paths.onset
            elif sweep:
                trajectory = draw_trajectory(sweep, history, generator)
                onsets[sweep] = trajectory.onset
            made = simulate_locus(
                sample_size=sample_size,
                length=end - start,
                history=history,
                mutation_rate=mutation.within(start, end),
                recombination_rate=recombination.within(start, end),
                conversion=conversion,
                sweep=_moved(sweep, start),
                contrast=contrast and replace(contrast, sweep=_moved(contrast.sweep, start)),
                paths=paths,
                trajectory=trajectory,
                seed=generator,
            )
            positions.append(made.positions + start)
            alleles.append(made.alleles)
    genotypes = Genotypes.complete(
        np.concatenate(positions),
        np.concatenate(alleles),
        chromosomes=made.chromosomes,
        length=length,
    )
    return genotypes, onsets


def chained_templates(templates: Sequence[Genotypes], start: int, length: int) -> Genotypes:
    """Templates end to end, of which `length` bases from `start` on are kept."""
    first, size = templates[0], templates[0].end
    shifts = size * np.arange(len(templates)) - start
    placed = list(zip(templates, shifts, strict=True))
    points = first.genetic_map
    if len(points):
        rates = [RateMap.from_cumulative(each.genetic_map, size) for each in templates]
        points = RateMap.chained(rates).within(start, start + length).cumulative()
    missing = np.concatenate([each.missing for each in templates])
    return replace(
        first,
        positions=np.concatenate([each.positions + shift for each, shift in placed]),
        alleles=np.zeros_like(missing),
        missing=missing,
        polarised=np.zeros(len(missing), dtype=bool),
        accessible=intervals.merge(np.vstack([each.accessible + shift for each, shift in placed])),
        genetic_map=points,
    ).within(0, length)
