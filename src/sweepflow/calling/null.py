"""The evidence for a sweep in a window, and how rare such evidence is where there is none."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sweepflow.calling.windows import grouped
from sweepflow.core.frames import WINDOWS_PER_FRAME
from sweepflow.models.scores import Scores

# The fewest simulations, of each kind, on which an error rate may rest.
LEAST_NEUTRAL, LEAST_LINKED = 100, 30
# The tail starts where this many simulations, or this share of them, lie beyond.
_TAIL_COUNT, _TAIL_SHARE = 30, 0.015
# A shoulder is compared with at least this share of the linked simulations.
_SHOULDER_SHARE = 0.25


def against_neutral(log_probabilities: np.ndarray) -> np.ndarray:
    """Log odds of a sweep in the window against neutrality. They are high in its shoulders too."""
    sweep, _, neutral = grouped(log_probabilities)
    return sweep - neutral


def against_all(log_probabilities: np.ndarray) -> np.ndarray:
    """Log odds of a sweep in the window against anything else, which locate it."""
    sweep, linked, neutral = grouped(log_probabilities)
    with np.errstate(invalid="ignore"):
        return sweep - np.logaddexp(linked, neutral)


def p_values(simulated: np.ndarray, observed: np.ndarray) -> np.ndarray:
    """The chance of log odds at least as high as each observed one.

    A genome needs p-values far below one over the number of simulations, so the highest of them
    are replaced by an exponential tail. Its scale is their mean excess, raised by one standard
    error. It is at least 1, the scale at which Markov's inequality bounds true log odds.
    """
    ordered = np.sort(simulated)
    count = len(ordered)
    tail = min(max(_TAIL_COUNT, int(_TAIL_SHARE * count)), count // 2)
    threshold = ordered[count - tail - 1]
    excess = ordered[count - tail :] - threshold
    scale = max(excess.mean() * (1 + 1 / np.sqrt(tail)), 1.0)
    counted = (count - np.searchsorted(ordered, observed) + 1) / (count + 1)
    extrapolated = (tail + 2) / (count + 1) * np.exp(-np.maximum(observed - threshold, 0) / scale)
    return np.where(observed > threshold, extrapolated, counted)


@dataclass(frozen=True)
class Null:
    """Simulated frames without a central sweep, which took no part in training.

    neutral: the scores of the neutral ones.
    distances, shoulders: for the linked ones, the windows from their centre to their sweep,
        rising, and their `against_all`.
    """

    neutral: Scores
    distances: np.ndarray
    shoulders: np.ndarray

    @classmethod
    def of(cls, scores: Scores) -> "Null":
        linked = scores.take(np.char.startswith(scores.columns["label"], "linked"))
        positions = linked.columns["position"] / scores.definition.window_size
        distances = abs(positions - WINDOWS_PER_FRAME / 2)
        order = np.argsort(distances, kind="stable")
        shoulders = against_all(linked.log_probabilities)
        neutral = scores.take(scores.columns["label"] == "neutral")
        return cls(neutral, distances[order], shoulders[order])

    @cached_property
    def evidence(self) -> np.ndarray:
        return against_neutral(self.neutral.log_probabilities)

    @cached_property
    def ordinary_evidence(self) -> float:
        """What 19 neutral windows in 20 stay below."""
        return float(np.quantile(self.evidence, 0.95))

    @property
    def reach(self) -> float:
        """The windows over which a sweep's shoulders were simulated."""
        return float(self.distances.max(initial=0))

    def shoulder_p_value(self, odds: float, distance: float) -> float:
        """The chance of such `against_all` at about so many windows from a strong sweep."""
        remoteness = abs(np.log(self.distances / distance))
        count = int(_SHOULDER_SHARE * len(self.distances))
        nearest = np.argsort(remoteness, kind="stable")[:count]
        return float(p_values(self.shoulders[nearest], np.array(odds)))
