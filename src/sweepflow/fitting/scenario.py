"""Fitting a whole scenario to one kind of contig. docs/method.md explains each part."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sweepflow.core.frames import WINDOWS_PER_SEGMENT
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import Epoch, SizeHistory
from sweepflow.core.priors import Prior
from sweepflow.fitting import scales
from sweepflow.fitting.causes import EPOCHS, LOCAL_SCATTER, SWEPT, Causes
from sweepflow.fitting.frames import Sample
from sweepflow.fitting.matching import Match, match
from sweepflow.fitting.notes import FITTED
from sweepflow.fitting.plausibility import assumed_size, natural_size
from sweepflow.fitting.summaries import Summariser, window_values
from sweepflow.fitting.survey import Survey
from sweepflow.observation.model import Observation
from sweepflow.runtime.parallel import kept_workers, ordered_map
from sweepflow.scenario.knowledge import Knowledge
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.replicates import Simulator

# How often simulations lose SNPs in ways that the data do not show, without a mask and with one.
_LOSSES = {
    False: {"thinned_fraction": 0.3, "thinned_edge_fraction": 0.7, "added_gap_fraction": 0.1},
    True: {"thinned_fraction": 0.15, "thinned_edge_fraction": 0.35, "added_gap_fraction": 0.1},
}
_DECOY_FRACTION = 0.5
# The share of frames without a sweep that have a stretch under background selection, and the
# variance in the log density of SNPs that such a stretch in every frame would add.
_BACKGROUND_FRACTIONS, _BACKGROUND_VARIANCE = (0.05, 0.3), 0.115
# The sets of parameters in a round: more data make finer differences worth measuring.
_MEMBERS, _MEMBERS_PER_FRAME = (90, 150), 2
_MEMBERS_PER_TASK, _HISTORIES = 8, 12
# In Ne generations: the oldest sweeps that are marked enough to bend a fit.
_RECENT = 0.04


@dataclass(frozen=True)
class Data:
    """One kind of contig. observation: all of it that is known before the fit."""

    survey: Survey
    sample: Sample
    window_size: int
    observation: Observation
    seed: int
    threads: int


@dataclass(frozen=True)
class _Trials:
    """Simulates two frames without a sweep for each set of values, and one with."""

    causes: Causes
    size: float
    templates: Sequence[Genotypes]
    seed: int

    def __call__(self, members: Sequence[tuple[int, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
        """members: each with its number. Returns the frames' parameters and `window_values`."""
        causes, frames, rows = self.causes, [], []
        names = list(causes.priors())
        for number, values in members:
            named = dict(zip(names, values.tolist(), strict=True))
            logs = [values[-len(EPOCHS) :]] if causes.fits_history else []
            ranges = {name: (value, value) for name, value in named.items()}
            scenario = causes.scenario(ranges, logs, self.size)
            recent = scenario.sweeps.changed(age=scales.ages_up_to(_RECENT, self.size))
            simulator = Simulator.of(scenario.changed(sweeps=recent), self.templates)
            labels = ("neutral", "neutral", ("linked_hard", "linked_soft")[number % 2])
            for index, label in enumerate(labels, start=len(labels) * number):
                made = simulator.replicate(label, index, self.seed, "fit")
                reached = made.parameters["final_frequency"]
                swept = dict(zip(SWEPT, (reached == 1, reached < 1), strict=True))
                rows.append(list((named | swept).values()))
                frames.append(window_values([made.genotypes], phased=scenario.observation.phased))
        return np.array(rows, dtype=np.float64), np.concatenate(frames)


class _Experiment:
    """What `match` simulates with."""

    def __init__(self, data: Data, causes: Causes, size: float) -> None:
        self._trials, self._threads = (
            _Trials(causes, size, data.sample.templates(0), data.seed),
            data.threads,
        )
        self._observed = window_values(data.sample.frames, phased=data.observation.phased)
        self._summariser: Summariser | None = None
        self._made = 0

    def __call__(self, members: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        numbered, step = list(enumerate(members, self._made)), _MEMBERS_PER_TASK
        self._made += len(members)
        tasks = [numbered[first : first + step] for first in range(0, len(numbered), step)]
        found = ordered_map(self._trials, tasks, self._threads)
        rows, simulated = map(np.concatenate, zip(*found, strict=True))
        summarise = self._summariser = self._summariser or Summariser.of(self._observed, simulated)
        return rows, summarise(simulated), summarise(self._observed)


def fit_scenario(data: Data, knowledge: Knowledge) -> Scenario:
    survey, window, given = data.survey, data.window_size, knowledge.demography
    size = assumed_size(survey)
    epochs = given.epochs if given else [Epoch(generations_ago=0, size=size)]
    size = SizeHistory.from_epochs(epochs).effective_size()
    draft = Scenario(
        sample_size=survey.chromosomes,
        window_size=window,
        histories=[epochs],
        mutation_rate=Prior(fixed=survey.diversity / (4 * size)),
        recombination_rate=Prior(fixed=0),
        sweeps=scales.default_sweeps(window, 0, size),
        observation=data.observation,
    )
    causes = Causes(
        draft, survey.diversity * window, survey.rho * window, survey.diploids > 0, not given
    )
    generator, frames = np.random.default_rng(data.seed), data.sample.independent
    members = int(min(_MEMBERS[0] + _MEMBERS_PER_FRAME * frames, _MEMBERS[1]))
    with kept_workers():
        found = match(causes.space(), _Experiment(data, causes, size), frames, members, generator)
    ranges, logs = _uncertainty(causes, found, generator)
    fitted = causes.scenario(ranges, logs, size)
    known_rate = knowledge.recombination_rate or data.observation.mean_map_rate
    natural = size if given else natural_size(fitted, knowledge.mutation_rate, known_rate, survey)
    fitted = causes.scenario(ranges, logs, natural or size)
    # All the scatter that genealogies do not explain could be from selection, and not mutation.
    best = dict(zip(causes.priors(), found.values, strict=True))
    scatter = sum(best[name] for name in LOCAL_SCATTER)
    background = scatter / _BACKGROUND_VARIANCE + 1 / math.sqrt(frames)
    rates = {"mutation": knowledge.mutation_rate, "recombination": known_rate}
    for name, rate in rates.items():
        if rate and natural:
            factor = getattr(fitted, f"{name}_rate").scaled(1 / rate).rounded()
            fitted = fitted.changed(**{f"{name}_rate": rate, f"{name}_factor": factor})
    losses = _LOSSES[survey.masked] | {"decoy_fraction": _DECOY_FRACTION}
    return fitted.changed(
        notes=[f"{FITTED}{data.sample.windows:,} windows of {window:,} bp."],
        segment_windows=WINDOWS_PER_SEGMENT,
        background_fraction=round(float(np.clip(background, *_BACKGROUND_FRACTIONS)), 3),
        rates_known=bool(natural),
        generation_time=knowledge.generation_time,
        observation=fitted.observation.changed(**losses),
    )


def _uncertainty(
    causes: Causes, found: Match, generator: np.random.Generator
) -> tuple[dict[str, tuple[float, float]], list[np.ndarray]]:
    """The range of each cause and a sample of histories, each given that the rest are at best.

    Drawn independently, they scatter the summaries as much as they would when drawn together.
    """
    space, values = causes.space(), found.values
    reach = np.sqrt(3 / np.diag(found.precision)) * ~(space.optional & (values == 0))
    ends = np.clip([values - reach, values + reach], space.lows, space.highs)
    ranges = {name: (low, high) for name, low, high in zip(causes.priors(), *ends, strict=True)}
    if not causes.fits_history:
        return ranges, []
    own = slice(-len(EPOCHS), None)
    covariance = np.linalg.inv(found.precision[own, own])
    drawn = generator.multivariate_normal(values[own], covariance, _HISTORIES, method="cholesky")
    return ranges, [values[own], *np.clip(drawn, space.lows[own], space.highs[own])]
