"""Candidates: one for each peak of evidence, with its p-value and q-value."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from sweepflow.calling.null import Null, against_all, p_values
from sweepflow.models.scores import Scores

# Two peaks are one if they are at most this many windows apart.
NEAREST_PEAKS = 3
# A candidate takes in neighbours that have at least this share of its peak's p_sweep.
_MEMBER_SHARE = 0.5
# The share of a peak's height that comes from each of its two neighbours.
_NEIGHBOUR_WEIGHT = 0.25
# A shoulder ends where this many windows in a row have, on average, a neutral window's evidence.
_VALLEY_WINDOWS = 4
_PLAUSIBLE_Q_VALUE = 0.5


@dataclass(frozen=True)
class Peaks:
    """Rows of the windows: each candidate's peak, first and last, from the highest peak down."""

    rows: np.ndarray
    first: np.ndarray
    last: np.ndarray


def window_numbers(scores: Scores) -> np.ndarray:
    """Rising numbers that differ as the windows' places do, and by very much between contigs."""
    contigs = scores.columns["chrom"]
    contig_numbers = np.cumsum(np.append(False, contigs[1:] != contigs[:-1]))
    return contig_numbers * 2**40 + scores.columns["start"] // scores.definition.window_size


def find_peaks(scores: Scores) -> Peaks:
    numbers = window_numbers(scores)
    odds = against_all(scores.log_probabilities)
    p_sweep = np.nan_to_num(expit(odds))
    adjacent = np.diff(numbers) == 1
    before, after = np.append(0, p_sweep[:-1] * adjacent), np.append(p_sweep[1:] * adjacent, 0)
    # A true sweep raises its neighbours too, which tells it from a lone high window.
    heights = p_sweep + _NEIGHBOUR_WEIGHT * (before + after)
    claimed = ~scores.usable
    found = []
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
        near = np.searchsorted(
            numbers, numbers[row] + np.array([-NEAREST_PEAKS, NEAREST_PEAKS + 1])
        )
        claimed[min(first, near[0]) : max(last + 1, near[1])] = True
        found.append((row, first, last))
    return Peaks(*np.array(found, dtype=np.int64).reshape(-1, 3).T)


def benjamini_hochberg(values: np.ndarray, tests: int) -> np.ndarray:
    """The q-values of some p-values, when the rest of so many tests have p = 1."""
    order = np.argsort(values, kind="stable")
    raised = values[order] * tests / np.arange(1, len(values) + 1)
    q_values = np.empty(len(values))
    q_values[order] = np.minimum(np.minimum.accumulate(raised[::-1])[::-1], 1)
    return q_values


def _falls_to_neutral(evidence: np.ndarray, null: Null) -> bool:
    """Whether the windows between two peaks hold a run that looks neutral."""
    known = evidence[~np.isnan(evidence)]
    if len(known) < _VALLEY_WINDOWS:
        return False
    means = np.convolve(known, np.ones(_VALLEY_WINDOWS) / _VALLEY_WINDOWS, mode="valid")
    return bool(means.min() <= null.ordinary_evidence)


def significance(
    scores: Scores, peaks: Peaks, evidence: np.ndarray, null: Null
) -> tuple[np.ndarray, np.ndarray]:
    """Each peak's p-value and q-value. `evidence` is every window's, against neutrality.

    A peak must be unlike neutral windows. If it stands on the shoulder of a stronger peak that may
    be real, it must also be unlike simulated shoulders at that distance, and its p-value is the
    larger of the two. Every window counts as a test, since any could have been a peak.
    """
    tests, rows = int(scores.usable.sum()), peaks.rows
    values = p_values(null.evidence, evidence[rows])
    numbers, odds = window_numbers(scores), against_all(scores.log_probabilities)
    plausible = np.flatnonzero(benjamini_hochberg(values, tests) < _PLAUSIBLE_Q_VALUE)
    # Far from neutrality, evidence no longer says where the sweep is. Summed p_sweep does.
    summed = np.append(0, np.cumsum(np.nan_to_num(expit(odds))))
    strengths = summed[peaks.last[plausible] + 1] - summed[peaks.first[plausible]]
    plausible = plausible[np.argsort(-strengths, kind="stable")]
    for place, index in enumerate(plausible):
        row, stronger = rows[index], rows[plausible[:place]]
        distances = abs(numbers[stronger] - numbers[row])
        for other in np.argsort(distances, kind="stable")[: np.sum(distances <= null.reach)]:
            first, last = sorted((row, stronger[other]))
            if not _falls_to_neutral(evidence[first + 1 : last], null):
                shoulder = null.shoulder_p_value(odds[row], distances[other])
                values[index] = max(values[index], shoulder)
                break
    return values, benjamini_hochberg(values, tests)
