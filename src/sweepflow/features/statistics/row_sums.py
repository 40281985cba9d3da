"""The first layer of `exchangeable`, added up by part, and its gradient.

These do in one pass what `RowFilters.call` does with a value for every SNP, row and filter, which
is too much memory to move at each step of training.

dosages: float32 (SNPs, rows). parts: (SNPs,); a SNP in part -1 is only a neighbour.
weights: float32 (CHANNELS, FILTERS), for the dosage, the mean dosage one and two SNPs to both
    sides, the column's level, and a constant.
"""

import math
from typing import Any

import numpy as np

from sweepflow.features.statistics.lanes import (
    makers,
    multiply_add,
    store,
    where_positive,
)
from sweepflow.runtime.compiled import kernel

FILTERS, CHANNELS, REACH = 8, 5, 2
load, repeat = makers(FILTERS)
# The root of a column's mean spreads out the many rare alleles. These centre it, and keep its
# gradient finite.
LEVEL_SCALE, LEVEL_CENTRE, LEVEL_FLOOR = 4.0, 2.0, 1e-3


@kernel(allocates=False, inline=True)
def _column_level(padded: np.ndarray, snp: int) -> np.float32:
    mean = padded[snp + REACH].sum() / padded.shape[1]
    return np.float32(LEVEL_SCALE * math.sqrt(mean + LEVEL_FLOOR) - LEVEL_CENTRE)


@kernel(allocates=False, inline=True)
def _channels(padded: np.ndarray, snp: int, row: int) -> tuple[Any, Any, Any]:
    at, place, half = np.uint64(snp), np.uint64(row), np.float32(0.5)
    return (
        repeat(padded[at + np.uint64(2), place]),
        repeat(half * (padded[at + np.uint64(1), place] + padded[at + np.uint64(3), place])),
        repeat(half * (padded[at, place] + padded[at + np.uint64(4), place])),
    )


@kernel(allocates=False, inline=True)
def _answer(channels: tuple[Any, Any, Any], weights: np.ndarray, total: Any) -> Any:
    for channel in range(3):
        total = multiply_add(channels[channel], load(weights, channel * FILTERS), total)
    return total


@kernel()
def _padded(dosages: np.ndarray) -> np.ndarray:
    padded = np.zeros((len(dosages) + 2 * REACH, dosages.shape[1]), dtype=np.float32)
    flat, given = padded.reshape(-1)[REACH * dosages.shape[1] :], dosages.reshape(-1)
    for index in range(len(given)):
        flat[index] = given[index]
    return padded


@kernel(reorders_sums=True)
def row_sums(dosages: np.ndarray, parts: np.ndarray, count: int, weights: np.ndarray) -> np.ndarray:
    """float32 (count of parts, rows, FILTERS)."""
    padded, rows = _padded(dosages), dosages.shape[1]
    sums, one = np.zeros((count, rows, FILTERS), dtype=np.float32), repeat(np.float32(1))
    for snp in range(len(parts)):
        level = repeat(_column_level(padded, snp))
        shared = multiply_add(level, load(weights, 3 * FILTERS), load(weights, 4 * FILTERS))
        for row in range(rows if parts[snp] >= 0 else 0):
            answer = _answer(_channels(padded, snp, row), weights, shared)
            at = (parts[snp] * rows + row) * FILTERS
            store(sums, at, multiply_add(where_positive(answer, answer), one, load(sums, at)))
    return sums


@kernel(reorders_sums=True)
def row_sums_gradient(
    dosages: np.ndarray, parts: np.ndarray, weights: np.ndarray, slopes: np.ndarray
) -> np.ndarray:
    """For the weights, given the gradient for the sums."""
    padded, rows = _padded(dosages), dosages.shape[1]
    gradient, one = np.zeros_like(weights), repeat(np.float32(1))
    for snp in range(len(parts)):
        level = repeat(_column_level(padded, snp))
        shared = multiply_add(level, load(weights, 3 * FILTERS), load(weights, 4 * FILTERS))
        own = near = far = total = repeat(np.float32(0))
        for row in range(rows if parts[snp] >= 0 else 0):
            channels = _channels(padded, snp, row)
            slope = load(slopes, (parts[snp] * rows + row) * FILTERS)
            slope = where_positive(_answer(channels, weights, shared), slope)
            own, near = (
                multiply_add(channels[0], slope, own),
                multiply_add(channels[1], slope, near),
            )
            far, total = multiply_add(channels[2], slope, far), multiply_add(one, slope, total)
        terms = ((own, one), (near, one), (far, one), (total, level), (total, one))
        for channel, (term, factor) in enumerate(terms):
            at = channel * FILTERS
            store(gradient, at, multiply_add(term, factor, load(gradient, at)))
    return gradient
