"""How often peaks are false, as counted on simulated chromosomes that are scanned like the data."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sweepflow.calling.peaks import Peaks, against_neutral
from sweepflow.core.frames import NEAREST_SWEEPS, WINDOWS_PER_FRAME, WINDOWS_PER_SEGMENT
from sweepflow.models.scores import Scores

# The fewest neutral windows on which an error rate may rest.
LEAST_NEUTRAL = 100
# The windows of a simulated chromosome that are scanned, and so how far its sweep is seen to act.
SHOULDER_WINDOWS = WINDOWS_PER_SEGMENT - WINDOWS_PER_FRAME + 1
# The tail's shape is taken from this many peaks, or this share of them. It replaces the last few.
_TAIL_COUNT, _TAIL_SHARE, _REPLACED = 30, 0.015, 10


def p_values(simulated: np.ndarray, observed: np.ndarray) -> np.ndarray:
    """The chance of log odds at least as high as each observed one.

    A genome needs p-values far below one over the number of simulations, so the highest of them
    are replaced by an exponential tail. Its scale is the upper end's mean excess, raised by one
    standard error. It is at least 1, the scale at which Markov's inequality bounds true log odds.
    """
    ordered = np.sort(simulated)
    count = len(ordered)
    tail = min(max(_TAIL_COUNT, int(_TAIL_SHARE * count)), count // 2)
    excess = ordered[count - tail :] - ordered[count - tail - 1]
    beyond = min(_REPLACED, tail)
    threshold = ordered[count - beyond - 1]
    scale = max(excess.mean() * (1 + 1 / np.sqrt(tail)), 1.0)
    counted = (count - np.searchsorted(ordered, observed) + 1) / (count + 1)
    extrapolated = (beyond + 2) / (count + 1) * np.exp(-np.maximum(observed - threshold, 0) / scale)
    return np.where(observed > threshold, extrapolated, counted)


def benjamini_hochberg(values: np.ndarray, tests: int) -> np.ndarray:
    """The q-values of some p-values, when the rest of so many tests have p = 1."""
    order = np.argsort(values, kind="stable")
    raised = values[order] * tests / np.arange(1, len(values) + 1)
    q_values = np.empty(len(values))
    q_values[order] = np.minimum(np.minimum.accumulate(raised[::-1])[::-1], 1)
    return q_values


@dataclass(frozen=True)
class FalsePeaks:
    """Their prominences, and the windows among which they were found."""

    prominences: np.ndarray
    windows: int

    def counted(self, prominences: np.ndarray) -> np.ndarray:
        """Per window, those at least as prominent."""
        below = np.searchsorted(np.sort(self.prominences), prominences)
        return (len(self.prominences) - below) / max(self.windows, 1)

    def extrapolated(self, prominences: np.ndarray) -> np.ndarray:
        """The same, with a tail that goes on beyond the simulations."""
        return p_values(self.prominences, prominences) * len(self.prominences) / self.windows


@dataclass(frozen=True)
class Null:
    """Simulated chromosomes that took no part in training, and what the caller finds in them.

    neutral: the scores of the windows that can be scanned on those without a sweep.
    alone: the peaks on those.
    astray, beside: the false peaks on those with the stronger half of the sweeps: the ones that
        lead their neighbourhood in place of the sweep, and the rest.
    sweeps: the columns of each sweep in a window that can be scanned, and the `prominence` of the
        best peak at it.
    """

    neutral: Scores
    alone: FalsePeaks
    astray: FalsePeaks
    beside: FalsePeaks
    sweeps: dict[str, np.ndarray]

    @classmethod
    def of(cls, scores: Scores) -> "Null":
        """A chromosome that is given twice counts once, and their order changes nothing."""
        names, chrom = np.unique(scores.identities(), return_inverse=True)
        scores = replace(scores, columns=scores.columns | {"chrom": chrom})
        size = scores.definition.window_size
        keys = chrom * 2**40 + scores.columns["start"] // size
        scores = scores.take(np.unique(keys, return_index=True)[1])
        columns, usable, peaks = scores.columns, scores.usable, Peaks.of(scores)
        chrom, found = (
            columns["chrom"],
            peaks.prominences(against_neutral(scores.log_probabilities)),
        )
        distances = abs(columns["position"] // size - columns["start"] // size)
        neutral, swept = usable & (columns["label"] == "neutral"), usable & (distances == 0)

        strengths = columns["selection_coefficient"]
        strong = swept & (strengths >= (np.median(strengths[swept]) if swept.any() else 0))
        beside = usable & np.isin(chrom, chrom[strong])
        # Of the peaks at a sweep, only the best is true.
        at = np.flatnonzero(distances[peaks.rows] <= NEAREST_SWEEPS)
        best = np.full(len(names), -np.inf)
        np.maximum.at(best, chrom[peaks.rows[at]], found[at])
        false = (found != best[chrom[peaks.rows]]) & beside[peaks.rows]
        leading = peaks.leading(found, SHOULDER_WINDOWS)
        return cls(
            scores.take(neutral),
            FalsePeaks(found[neutral[peaks.rows]], int(neutral.sum())),
            FalsePeaks(found[false & leading], int(beside.sum())),
            FalsePeaks(found[false & ~leading], int(beside.sum())),
            {name: each[swept] for name, each in columns.items()}
            | {"prominence": best[chrom[swept]]},
        )

    @cached_property
    def evidence(self) -> np.ndarray:
        return against_neutral(self.neutral.log_probabilities)

    def false_rate(self, prominences: np.ndarray, sweeps: np.ndarray, windows: int) -> np.ndarray:
        """Leading false peaks that are as prominent, per window of a genome with so many sweeps."""
        share = np.minimum(sweeps * SHOULDER_WINDOWS / windows, 1)
        return self.alone.extrapolated(prominences) + share * self.astray.counted(prominences)

    def significance(
        self, peaks: Peaks, evidence: np.ndarray, windows: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The p-values and q-values of a genome's peaks. Each takes those above it for sweeps.

        A p-value is the rate of such false peaks per window, in surroundings like its own. So a
        q-value is the false regions that are expected, over the regions that are found.
        """
        prominences = peaks.prominences(evidence)
        above = np.argsort(np.argsort(-prominences, kind="stable"))
        beside = self.beside.counted(prominences) * ~peaks.leading(prominences, SHOULDER_WINDOWS)
        values = np.maximum(self.false_rate(prominences, above, windows), beside)
        return values, benjamini_hochberg(values, windows)
