"""The peaks of a scan, which are found in the same way in a genome and in its null."""

from dataclasses import dataclass, replace

import numpy as np

from sweepflow.calling.windows import grouped
from sweepflow.core.frames import CENTRAL_WINDOW, NEAREST_SWEEPS
from sweepflow.models.registry import SCANNING
from sweepflow.models.scores import Scores

# A peak takes in neighbours that have at least this share of its p_sweep.
_MEMBER_SHARE = 0.5
# The share of a peak's height that comes from each of its two neighbours.
_NEIGHBOUR_WEIGHT = 0.25


def against_neutral(log_probabilities: np.ndarray) -> np.ndarray:
    """The evidence: the log odds of a sweep in the window against neutrality."""
    sweep, _, neutral = grouped(log_probabilities)
    return sweep - neutral


def window_numbers(scores: Scores) -> np.ndarray:
    """Rising numbers that differ as the windows' places do, and by very much between contigs."""
    contigs = scores.columns["chrom"]
    contig_numbers = np.cumsum(np.append(False, contigs[1:] != contigs[:-1]))
    return contig_numbers * 2**40 + scores.columns["start"] // scores.definition.window_size


def _with_neighbours(logs: np.ndarray, adjacent: np.ndarray) -> np.ndarray:
    before = np.append(-np.inf, np.where(adjacent, logs[:-1], -np.inf))
    after = np.append(np.where(adjacent, logs[1:], -np.inf), -np.inf)
    return np.logaddexp(logs, np.logaddexp(before, after) + np.log(_NEIGHBOUR_WEIGHT))


@dataclass(frozen=True)
class Peaks:
    """Rows of the windows: each one's own, its first and its last, from the highest down.

    numbers: see `window_numbers`.
    """

    rows: np.ndarray
    first: np.ndarray
    last: np.ndarray
    numbers: np.ndarray

    @classmethod
    def of(cls, scores: Scores) -> "Peaks":
        numbers = window_numbers(scores)
        sweep, _, neutral = grouped(scores.log_probabilities)
        p_sweep, adjacent = np.nan_to_num(np.exp(sweep)), np.diff(numbers) == 1
        # A curve along the chromosome compares distant places, which single frames cannot.
        scans = scores.model.architecture in SCANNING
        log_density = sweep - neutral if scans else sweep
        # A true sweep raises its neighbours too, which tells it from a lone high window.
        heights = _with_neighbours(np.nan_to_num(log_density, nan=-np.inf), adjacent)
        near = np.searchsorted(numbers, numbers[:, None] + [-NEAREST_SWEEPS, NEAREST_SWEEPS + 1])
        claimed, found = ~scores.usable, []
        for row in np.argsort(-heights, kind="stable"):
            if claimed[row]:
                continue
            first = last = row
            least = _MEMBER_SHARE * p_sweep[row]
            while (
                first > 0
                and adjacent[first - 1]
                and not claimed[first - 1]
                and p_sweep[first - 1] >= least
            ):
                first -= 1
            while (
                last < len(adjacent)
                and adjacent[last]
                and not claimed[last + 1]
                and p_sweep[last + 1] >= least
            ):
                last += 1
            claimed[min(first, near[row, 0]) : max(last + 1, near[row, 1])] = True
            found.append((row, first, last, numbers[row]))
        return cls(*np.array(found, dtype=np.int64).reshape(-1, 4).T)

    def widened(self, scores: Scores) -> "Peaks":
        """With the windows that its position interval reaches, if that is read off a curve."""
        if scores.model.architecture not in SCANNING or "estimates" not in scores.arrays:
            return self
        interval = scores.arrays["estimates"][self.rows, 0] // scores.definition.window_size
        low, _, high = (self.numbers[:, None] + interval.astype(np.int64) - CENTRAL_WINDOW).T
        numbers = window_numbers(scores)
        first, last = np.searchsorted(numbers, low), np.searchsorted(numbers, high, "right") - 1
        return replace(self, first=np.minimum(first, self.first), last=np.maximum(last, self.last))

    def prominences(self, evidence: np.ndarray) -> np.ndarray:
        """Each one's evidence, less any that lasts all the way to a higher peak.

        That is its topographic prominence, with no evidence as the level of the sea.
        """
        found, known = evidence[self.rows], np.nan_to_num(evidence, nan=np.inf)
        along = np.argsort(self.rows)
        for order in (along, along[::-1]):
            # The peaks so far that are higher than all after them, each with the lowest since.
            higher: list[list[float]] = []
            for before, peak in zip([None, *order[:-1]], order, strict=False):
                lowest = np.inf
                if before is None or self.numbers[before] >> 40 != self.numbers[peak] >> 40:
                    higher = []
                else:
                    low, high = sorted((self.rows[before], self.rows[peak]))
                    lowest = known[low : high + 1].min()
                while higher and higher[-1][0] > peak:
                    lowest = min(lowest, higher.pop()[1])
                if higher:
                    found[peak] = min(found[peak], evidence[self.rows[peak]] - max(lowest, 0))
                higher.append([peak, lowest])
        return found

    def leading(self, prominences: np.ndarray, reach: int) -> np.ndarray:
        """Whether each is the most prominent within so many windows."""
        along = np.argsort(self.numbers)
        bounds = np.searchsorted(self.numbers[along], self.numbers[:, None] + [-reach, reach + 1])
        ordered = np.append(prominences[along], -np.inf)
        return prominences >= np.maximum.reduceat(ordered, bounds.ravel())[::2]
