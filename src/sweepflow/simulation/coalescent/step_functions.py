"""Functions that keep each value from its start to the next, such as sizes and rates."""

import numpy as np

from sweepflow.core.rates import RateMap
from sweepflow.runtime.compiled import kernel


@kernel()
def overlay(
    starts: np.ndarray, values: np.ndarray, other_starts: np.ndarray, other_values: np.ndarray
) -> np.ndarray:
    """(3, steps): the starts of both functions, which begin together, and each one's values."""
    result = np.empty((3, len(values) + len(other_values)))
    one = other = count = 0
    start = starts[0]
    while start < np.inf:
        while one + 1 < len(values) and starts[one + 1] <= start:
            one += 1
        while other + 1 < len(other_values) and other_starts[other + 1] <= start:
            other += 1
        result[0, count], result[1, count], result[2, count] = (
            start,
            values[one],
            other_values[other],
        )
        count += 1
        start = min(
            starts[one + 1] if one + 1 < len(values) else np.inf,
            other_starts[other + 1] if other + 1 < len(other_values) else np.inf,
        )
    return result[:, :count].copy()


def product(one: RateMap, other: RateMap) -> RateMap:
    starts, own, others = overlay(one.edges, one.rates, other.edges, other.rates)
    return RateMap(np.concatenate([starts, one.edges[-1:]]), own * others)
