"""Fitting a second population: its own past and errors, then the split and the gene flow."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.optimize import brentq

from sweepflow.core import intervals
from sweepflow.core.frames import OK, WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import SizeHistory
from sweepflow.core.priors import Prior, significant
from sweepflow.fitting.matching import Space, match
from sweepflow.observation.layout import lay_out
from sweepflow.runtime.parallel import kept_workers, ordered_map
from sweepflow.scenario.model import Scenario, SecondPopulation
from sweepflow.simulation.replicates import Simulator

# Classes of the joint spectrum: an allele is absent, or has a frequency up to each of these.
_LIMITS = (0, 0.1, 0.3, 0.6)
_CLASSES = len(_LIMITS) + 1
# Of each frame, the windows that differ most are left out, since a sweep may lie there.
_TRIMMED = 3
_MEMBERS, _MEMBERS_PER_TASK, _MOST_FRAMES = 96, 16, 300
# In Ne generations, and as 4·Ne·m. Beyond either, nothing changes that could be seen.
_OLDEST_SPLIT, _MOST_MIGRANTS = 10, 200


def _window_sums(snps: Genotypes, edges: np.ndarray) -> np.ndarray:
    """(windows, sums): differences between and within the two, then the folded joint spectrum."""
    assert snps.contrast
    joint = snps.contrast.joint
    joint = joint.select(intervals.contains(snps.accessible, joint.positions))
    (within, between), shares, count = joint.differences(), joint.frequencies, len(edges) - 1
    shares = np.where(shares.mean(axis=0) > 0.5, 1 - shares, shares)
    cells = [_CLASSES, 1] @ np.searchsorted(_LIMITS, shares.round(9))
    windows = np.searchsorted(edges, joint.positions, side="right") - 1
    spectrum = np.bincount(windows * _CLASSES**2 + cells, minlength=count * _CLASSES**2)
    sums = [np.bincount(windows, at, count) for at in (between, *within)]
    return np.column_stack([*sums, spectrum.reshape(count, -1)])


def _summaries(frames: np.ndarray) -> np.ndarray:
    """From (frames, windows, sums). The first is Fst."""
    alike = frames[..., 1:3].mean(axis=2) / (frames[..., 0] + 1e-9)
    kept = np.argsort(np.where(frames[..., 0] > 0, alike, np.inf), axis=1)[:, _TRIMMED:]
    sums = np.take_along_axis(frames, kept[..., None], axis=1).sum(axis=1) + 1e-3
    within, spectrum = sums[:, 1:3] / sums[:, :1], sums[:, 3:]
    shares = np.sqrt(spectrum / spectrum.sum(axis=1, keepdims=True))
    # Fst and diversity matter most, so they are repeated to weigh as much as the spectrum.
    chief = np.column_stack([1 - within.mean(axis=1), np.log(within[:, 0] / within[:, 1])])
    return np.column_stack([np.tile(chief, 4), shares])


def _observed(contigs: Iterable[Genotypes], scenario: Scenario) -> np.ndarray:
    """The summaries of every frame around a window that can be scanned."""
    found = []
    for contig in contigs:
        layout = lay_out(contig, scenario.window_size, scenario.observation.minimum_minor_count)
        frames = sliding_window_view(
            _window_sums(layout.genotypes, layout.edges), WINDOWS_PER_FRAME, 0
        )
        found.append(_summaries(frames[layout.status == OK].transpose(0, 2, 1)))
    return np.vstack(found)


@dataclass(frozen=True)
class _Trials:
    """The values are logs: of the split, of a factor on each one's drift, and of 1 + 4·Ne·m."""

    draft: Scenario
    second: SecondPopulation
    templates: Sequence[Genotypes]
    kind: int
    seed: int

    def drift(self, split: float) -> np.ndarray:
        """As each population's own history has it."""
        histories = (self.draft.histories[0], self.second.history)
        return np.array([SizeHistory.from_epochs(at).drift_until(split) for at in histories])

    def population(self, values: np.ndarray, reach: np.ndarray) -> SecondPopulation:
        """reach: how far each of the values may be off."""

        def prior(middle: float, spread: float) -> Prior:
            low, high = (significant(middle * math.exp(at)) for at in (-spread, spread))
            return Prior(log_uniform=(low, high)) if low < high else Prior(fixed=low)

        split = math.exp(values[0])
        drift = self.drift(split) * np.exp(values[1:3])
        migrants = prior(math.expm1(values[3]) / (4 * self.draft.effective_size()), reach[3])
        return self.second.changed(
            split=prior(split, reach[0]),
            drift=tuple(map(prior, drift, reach[1:3])),
            migration=(migrants, migrants),
        )

    def __call__(self, members: Sequence[tuple[int, np.ndarray]]) -> np.ndarray:
        frames, edges = [], self.draft.window_size * np.arange(WINDOWS_PER_FRAME + 1)
        for number, values in members:
            scenario = self.draft.changed(contrast=self.population(values, 0 * values))
            made = Simulator.of(scenario, self.templates, self.kind).replicate(
                "neutral", number, self.seed, "fit"
            )
            frames.append(_window_sums(made.genotypes, edges))
        return _summaries(np.array(frames))


def fit_split(
    contigs: Iterable[Genotypes],
    first: Scenario,
    second: SecondPopulation,
    templates: Sequence[Genotypes],
    kind: int,
    seed: int,
    threads: int,
) -> SecondPopulation:
    """contigs: with their contrast. second: all but its split, drift and migration."""
    data, size, numbers = _observed(contigs, first), first.effective_size(), iter(range(10**6))
    draft = first.changed(
        segment_windows=WINDOWS_PER_FRAME, histories=first.histories[:1], other_kinds=[]
    )
    trials, oldest = _Trials(draft, second, templates, kind, seed), _OLDEST_SPLIT * size

    def simulate(members: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        numbered = [*zip(numbers, members, strict=False)]
        tasks = [
            numbered[at : at + _MEMBERS_PER_TASK] for at in range(0, _MEMBERS, _MEMBERS_PER_TASK)
        ]
        return members, np.vstack([*ordered_map(trials, tasks, threads)]), data

    # It starts from the split that drift alone would need for the data's Fst.
    drift = np.clip(
        -np.log1p(-data[:, 0].mean()), *(trials.drift(at).mean() for at in (2, oldest / 2))
    )
    split = brentq(lambda at: trials.drift(at).mean() - drift, 1, oldest)
    most = math.log1p(min(_MOST_MIGRANTS, size / 5))
    space = Space(
        means=np.array([math.log(split), 0, 0, 0]),
        rows=np.diag(1 / np.array([1, 0.4, 0.4, 1.5])),
        lows=np.array([0, -3, -3, 0]),
        highs=np.array([math.log(oldest), 3, 3, most]),
        optional=np.array([False, False, False, True]),
        mixed=np.zeros(4, dtype=bool),
    )
    frames = min(len(data) / WINDOWS_PER_FRAME, _MOST_FRAMES)
    with kept_workers():
        found = match(space, simulate, frames, _MEMBERS, np.random.default_rng(seed))
    return trials.population(found.values, np.sqrt(3 / np.diag(found.precision)))
