"""A replicate's second population: its history, and what becomes of each sweep there."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from sweepflow.core.history import SizeHistory
from sweepflow.scenario.model import SecondPopulation
from sweepflow.simulation.coalescent.contrast import Contrast, draw_paths
from sweepflow.simulation.coalescent.trajectory import Sweep, draw_trajectory
from sweepflow.simulation.segments import Piece

# An allele has swept where it has this frequency, and is of no account under half of that.
SWEPT_FREQUENCY = 0.3
# In the second population, the first one's allele is neutral, harmful or as much favoured; or
# there is another sweep at its site.
_ELSEWHERE, _CHANCES = (0, -1, 1, None), (0.35, 0.25, 0.15, 0.25)
_ATTEMPTS = 5

# Draws a sweep at a position.
Draw = Callable[[float], Sweep]


def _until(history: SizeHistory, split: float, drift: float) -> SizeHistory:
    """With the sizes since the split scaled to give so much drift, unless that is 0."""
    return history.scaled_until(split, history.drift_until(split) / drift) if drift else history


def draw_pair(
    history: SizeHistory,
    second: SecondPopulation,
    size_factor: float,
    generator: np.random.Generator,
) -> tuple[SizeHistory, Contrast]:
    """The first population's history, and the second population without any sweep."""
    split, own = second.split.draw(generator), SizeHistory.from_epochs(second.history)
    drift = [each.draw(generator) for each in second.drift]
    first_share, second_share = (each.draw(generator) for each in second.migration)
    own = _until(SizeHistory(own.starts, own.sizes * size_factor), split, drift[1])
    contrast = Contrast(second.sample_size, own, split, (first_share, second_share))
    return _until(history, split, drift[0]), contrast


def _alike(contrast: Contrast, piece: SizeHistory, usual: SizeHistory) -> Contrast:
    """Background selection shrinks both populations, and so sets them farther apart."""
    if piece is usual:
        return contrast
    starts = np.union1d(contrast.history.starts, piece.starts)
    sizes = contrast.history.size_at(starts) * piece.size_at(starts) / usual.size_at(starts)
    return replace(contrast, history=SizeHistory(starts, sizes))


def paired(
    pieces: Sequence[Piece],
    history: SizeHistory,
    contrast: Contrast,
    draw: Draw,
    generator: np.random.Generator,
) -> list[Piece]:
    """history: the first population's, outside background selection."""
    found = []
    for piece in pieces:
        own, sweep, trajectory = _alike(contrast, piece.history, history), piece.sweep, None
        if sweep:
            trajectory = draw_trajectory(sweep, piece.history, generator)
            if (factor := _ELSEWHERE[generator.choice(len(_CHANCES), p=_CHANCES)]) is None:
                own = replace(own, sweep=draw(sweep.position))
            else:
                own = replace(own, elsewhere=factor)
        paths = draw_paths(sweep, trajectory, piece.history, own, generator)
        found.append(piece._replace(contrast=own, paths=paths))
    return found


def swept_in_second(
    history: SizeHistory,
    contrast: Contrast,
    position: float,
    draw: Draw,
    generator: np.random.Generator,
) -> Piece | None:
    """A sweep whose allele stays rare in the first population, if the split leaves time for one."""
    for _ in range(_ATTEMPTS):
        own = replace(contrast, sweep=draw(position), elsewhere=-int(generator.integers(2)))
        paths = draw_paths(None, None, history, own, generator)
        if paths.frequencies[0, 0] < SWEPT_FREQUENCY / 2:
            return Piece(0, history, None, own, paths)
    return None
