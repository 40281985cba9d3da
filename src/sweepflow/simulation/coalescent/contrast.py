"""A second population, and the beneficial allele's frequency in both."""

import math
from dataclasses import dataclass

import numpy as np

from sweepflow.core.history import SizeHistory
from sweepflow.runtime.compiled import kernel
from sweepflow.simulation.coalescent.trajectory import Sweep, Trajectory, draw_trajectory

# The time since the split has at least so many steps, in which selection moves logit(p) this much.
_LEAST_STEPS, _SELECTION_PER_STEP = 100, 0.2
# In generations: long enough for the last carriers of an allele to find its origin.
_SETTLING = 20


@dataclass(frozen=True)
class Contrast:
    """A population that split from the first so many generations ago.

    history: its own, back to the split. Their ancestor has the first one's.
    migration: the share of the first one's parents that are from this one, and the reverse.
    sweep: of a mutation of its own, at the same site as any in the first.
    elsewhere: if only one of them has a sweep, its allele's selection coefficient in the other, as
        a multiple of its own: 0 is neutral, -1 as harmful. It gets there by descent or migration.
    """

    sample_size: int
    history: SizeHistory
    split: float
    migration: tuple[float, float] = (0, 0)
    sweep: Sweep | None = None
    elsewhere: float = 0

    def __post_init__(self) -> None:
        if self.sample_size < 1 or not 0 < self.split < math.inf:
            raise ValueError("a contrast needs a positive sample_size and split")
        if not all(0 <= share < 1 for share in self.migration):
            raise ValueError("migration must be two shares, from 0 to below 1")

    def with_ancestor(self, first: SizeHistory) -> SizeHistory:
        own, older = self.history.starts < self.split, first.starts > self.split
        return SizeHistory(
            np.concatenate([self.history.starts[own], [self.split], first.starts[older]]),
            np.concatenate(
                [self.history.sizes[own], [first.size_at(self.split)], first.sizes[older]]
            ),
        )


@dataclass(frozen=True, eq=False)
class Paths:
    """Step i starts at times[i] generations ago. From the split on, both rows are the ancestor's.

    sizes, frequencies: (2, steps). arose: (2,), whether the allele is a mutation of that one.
    origin: the time before which neither has it, which is 0 without a sweep.
    onset: as in `Trajectory`, of the first population's sweep.
    """

    times: np.ndarray
    sizes: np.ndarray
    frequencies: np.ndarray
    arose: np.ndarray
    origin: float
    onset: float


def _frequencies_at(trajectory: Trajectory | None, times: np.ndarray) -> np.ndarray:
    if trajectory is None:
        return np.zeros(len(times))
    values = np.concatenate([[1.0], trajectory.frequencies, [0.0]])
    return values[np.searchsorted(trajectory.times, times, side="right")]


@kernel()
def _follow(
    times: np.ndarray,
    sizes: np.ndarray,
    source: np.ndarray,
    migration: float,
    selection: np.ndarray,
    generator: np.random.Generator,
) -> np.ndarray:
    """Its frequency where it did not arise, from the split at the last of the times until today.

    A step of several generations drifts as one generation of as many times fewer chromosomes.
    """
    found, p = np.empty(len(times) - 1), source[-1]
    for step in range(len(times) - 2, -1, -1):
        duration, before = times[step + 1] - times[step], p
        p += (source[step] - p) * -math.expm1(-migration * duration)
        p /= p + (1 - p) * math.exp(-selection[step] * duration)
        copies = int(min(2 * sizes[step] / duration, 1e12)) + 1
        p = generator.binomial(copies, min(max(p, 0.0), 1.0)) / copies
        found[step] = (before + p) / 2
    return found


def draw_paths(
    sweep: Sweep | None,
    trajectory: Trajectory | None,
    history: SizeHistory,
    contrast: Contrast,
    generator: np.random.Generator,
) -> Paths:
    """sweep, trajectory, history: the first population's.

    A sweep's own path leaves migration out, as is right while that is much weaker than selection.
    """
    histories, sweeps = (history, contrast.with_ancestor(history)), (sweep, contrast.sweep)
    own = draw_trajectory(contrast.sweep, histories[1], generator) if contrast.sweep else None
    drawn = [each for each in (trajectory, own) if each]
    origin = max((each.times[-1] for each in drawn), default=0.0)
    origin += _SETTLING * (0 < origin < contrast.split)
    strength = max((each.selection_coefficient for each in sweeps if each), default=0)
    span = min(origin, contrast.split)
    steps = _LEAST_STEPS + int(abs(contrast.elsewhere) * span * strength / _SELECTION_PER_STEP)
    edges = [np.linspace(0, span, steps), [contrast.split, origin], *(at.times for at in drawn)]
    times = np.unique(np.concatenate([*edges, *(each.starts for each in histories)]))
    sizes = np.array([each.size_at(times) for each in histories])
    frequencies = np.array([_frequencies_at(each, times) for each in (trajectory, own)])
    apart = int(np.searchsorted(times, contrast.split))
    frequencies[:, apart:] = frequencies[:, apart:].max(axis=0)

    selection = np.zeros((2, len(times)))
    for index, (each, path) in enumerate(zip(sweeps, (trajectory, own), strict=True)):
        if each and path:
            selection[index] = each.selection_coefficient * (times < path.onset)
    if len(drawn) == 1:
        other = int(own is None)
        selection[other] = selection[1 - other] * contrast.elsewhere
        source, share = frequencies[1 - other, : apart + 1], float(contrast.migration[other])
        frequencies[other, :apart] = _follow(
            times[: apart + 1], sizes[other], source, share, selection[other], generator
        )
    # Migrants without the allele keep it from fixing, and their other alleles can outlive them.
    inflow = np.array(contrast.migration)[:, None] * (1 - frequencies[::-1]) * (times < span)
    lacking = np.divide(inflow, selection + inflow, out=0 * inflow, where=selection > 0)
    frequencies = np.minimum(frequencies, 1 - lacking)
    arose, onset = np.array([bool(trajectory), bool(own)]), trajectory.onset if trajectory else 0
    return Paths(times, sizes, frequencies, arose, origin, onset)
