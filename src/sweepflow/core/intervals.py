"""Sets of bases, held as sorted, disjoint intervals: int64 (intervals, 2), as in BED."""

import numpy as np


def span(start: int, end: int) -> np.ndarray:
    """The set of one interval."""
    return np.array([[start, end]], dtype=np.int64)


def merge(intervals: np.ndarray) -> np.ndarray:
    """The union of intervals that may be unsorted, overlapping, adjacent or empty."""
    intervals = np.asarray(intervals, dtype=np.int64).reshape(-1, 2)
    intervals = intervals[intervals[:, 1] > intervals[:, 0]]
    if len(intervals) == 0:
        return intervals
    intervals = intervals[np.argsort(intervals[:, 0], kind="stable")]
    reach = np.maximum.accumulate(intervals[:, 1])
    opens = np.concatenate([[True], intervals[1:, 0] > reach[:-1]])
    return np.column_stack([intervals[opens, 0], reach[np.roll(opens, -1)]])


def clip(intervals: np.ndarray, start: int, end: int) -> np.ndarray:
    """The part of a set that lies in [start, end)."""
    first = np.searchsorted(intervals[:, 1], start, side="right")
    last = np.searchsorted(intervals[:, 0], end, side="left") if end > start else first
    return np.clip(intervals[first:last], start, end)


def complement(intervals: np.ndarray, start: int, end: int) -> np.ndarray:
    """The bases of [start, end) that are not in the set."""
    gaps = np.concatenate([[start], clip(intervals, start, end).ravel(), [end]]).reshape(-1, 2)
    return gaps[gaps[:, 1] > gaps[:, 0]].astype(np.int64)


def subtract(intervals: np.ndarray, removed: np.ndarray) -> np.ndarray:
    """The bases of one set that are not in another."""
    if len(intervals) == 0:
        return intervals
    start, end = intervals[0, 0], intervals[-1, 1]
    outside = merge(np.concatenate([complement(intervals, start, end), removed]))
    return complement(outside, start, end)


def contains(intervals: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Whether each 0-based position is in the set."""
    return np.searchsorted(intervals.ravel(), positions, side="right") % 2 == 1


def bases_before(intervals: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """How many bases of the set lie before each position."""
    if len(intervals) == 0:
        return np.zeros(np.shape(positions), dtype=np.int64)
    lengths = intervals[:, 1] - intervals[:, 0]
    index = np.maximum(np.searchsorted(intervals[:, 0], positions, side="right") - 1, 0)
    within = np.minimum(np.maximum(positions - intervals[index, 0], 0), lengths[index])
    return (np.cumsum(lengths) - lengths)[index] + within


def bases_between(intervals: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """How many bases of the set lie between each two neighbouring edges."""
    before = bases_before(intervals, edges)
    return before[1:] - before[:-1]
