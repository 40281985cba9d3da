"""Linkage between the two flanks of each bin.

A hard sweep leaves the haplotypes to its left unrelated to those on its right. A soft one does not.
The linkage of two sets of SNPs is their summed r², less what chance gives, without singletons.
"""

import math

import numpy as np

from sweepflow.features.names import FLANK_CHANNELS, FLANK_REACHES, NEAR_REACHES
from sweepflow.features.statistics.diversity import count_row
from sweepflow.features.statistics.linkage import (
    inner_product,
    standardised_dosages,
    summed_products,
)
from sweepflow.features.statistics.windows import Rows
from sweepflow.runtime.compiled import kernel

_CHANNELS, _FARTHEST = len(FLANK_CHANNELS), 2 * max(FLANK_REACHES)
# Keeps the correlation of bins without SNPs at 0.
_FLOOR = 0.01


@kernel()
def _shared_dosages(rows: Rows, individuals: int, first: int, last: int) -> np.ndarray:
    words, kept = (individuals + 31) >> 5, 0
    chosen = np.empty((2, last - first, words), dtype=np.uint64)
    for snp in range(first, last):
        carriers = count_row(rows.alleles, snp)
        for word in range(words):
            chosen[0, kept, word] = rows.compared_alleles[snp, word]
            chosen[1, kept, word] = rows.compared_missing[snp, word]
        kept += min(carriers, rows.chromosomes - count_row(rows.missing, snp) - carriers) > 1
    return standardised_dosages(chosen[0][:kept], chosen[1][:kept], individuals)[0]


@kernel(allocates=False)
def _between(linkage: np.ndarray, one: tuple[int, int], other: tuple[int, int]) -> float:
    """Of two runs of bins. linkage[i, d] is that of bins i and i - d."""
    total = 0.0
    for first in range(one[0], one[1]):
        for second in range(other[0], other[1]):
            total += linkage[max(first, second), abs(first - second)]
    return total


@kernel()
def flank_linkage(rows: Rows, individuals: int, bounds: np.ndarray) -> np.ndarray:
    """(bins, FLANK_CHANNELS) for the bins between indexes of SNPs; NaN where a flank is cut off.

    Each but the last is a correlation: the linkage of two sets over the root of each one's own.
    """
    bins = len(bounds) - 1
    linkage, snps = np.zeros((bins, _FARTHEST + 1)), np.zeros(bins)
    recent = [np.empty((0, 0), dtype=np.float32)] * (_FARTHEST + 1)
    for index in range(bins):
        dosages = _shared_dosages(rows, individuals, bounds[index], bounds[index + 1])
        own = recent[index % len(recent)] = summed_products(dosages)
        snps[index] = len(dosages)
        for back in range(min(index, _FARTHEST) + 1):
            chance = snps[index] * snps[index - back] / (individuals - 1)
            linkage[index, back] = inner_product(own, recent[(index - back) % len(recent)]) - chance

    found = np.full((bins, _CHANNELS), np.nan, dtype=np.float32)
    for index in range(bins):
        middle = (index, index + 1)
        found[index, -1] = linkage[index, 0] / max(snps[index], 1) ** 2
        for channel, reach in enumerate(FLANK_REACHES):
            if not reach <= index < bins - reach:
                break
            left, right = (index - reach, index), (index + 1, index + 1 + reach)
            across = _between(linkage, left, right)
            within = _between(linkage, left, left), _between(linkage, right, right)
            found[index, channel] = across / math.sqrt(abs(within[0] * within[1]) + _FLOOR)
            if channel < len(NEAR_REACHES):
                outward = _between(linkage, middle, left) + _between(linkage, middle, right)
                scale = abs((within[0] + within[1] + 2 * across) * linkage[index, 0])
                found[index, len(FLANK_REACHES) + channel] = outward / math.sqrt(scale + _FLOOR)
    return found
