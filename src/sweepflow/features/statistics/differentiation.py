"""How two populations differ along a chromosome."""

from collections.abc import Sequence

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.contrast import JointCounts
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.names import DIFFERENCE_CHANNELS, DIFFERENCE_LIMITS
from sweepflow.features.statistics.bin_details import LEAST_ACCESSIBLE
from sweepflow.features.statistics.shared_lengths import shared_lengths
from sweepflow.runtime.compiled import kernel

# An allele is all but absent from a population up to this frequency.
_RARE = 0.1
# In differences between two chromosomes. It keeps Fst near 0 where there are few.
_LEAST_DIVERGENCE = 1.0
# Shared lengths compare at most so many, at the SNPs that so many chromosomes would show. They
# then cost no more in a large sample, and its many rare alleles do not cut them short.
_MOST_COMPARED = 64
# The first channels are sums, the next is Fst, and the rest are the highest values.
_SUMS = DIFFERENCE_CHANNELS.index("Fst")


def hudson_sums(joint: JointCounts, edges: np.ndarray) -> np.ndarray:
    """(windows, 2): the numerator and denominator of Hudson's Fst (Bhatia et al. 2013)."""
    within, between = joint.differences()
    parts = np.column_stack([between - within.mean(axis=0), between])
    reached = np.vstack([[0, 0], np.cumsum(parts, axis=0)])
    return np.diff(reached[np.searchsorted(joint.positions, edges)], axis=0)


@kernel()
def _tally(
    shares: np.ndarray,
    within: np.ndarray,
    between: np.ndarray,
    lengths: np.ndarray,
    bounds: np.ndarray,
) -> np.ndarray:
    """(parts, DIFFERENCE_CHANNELS), between indexes of SNPs."""
    found = np.zeros((len(bounds) - 1, _SUMS + 8))
    for part in range(len(found)):
        row = found[part]
        for snp in range(bounds[part], bounds[part + 1]):
            gap = abs(shares[0, snp] - shares[1, snp])
            row[0] += between[snp]
            row[1] += between[snp] - (within[0, snp] + within[1, snp]) / 2
            # A sweep in the first leaves that one the nearer to fixation.
            row[2] += gap * gap * np.sign(within[1, snp] - within[0, snp])
            for index, limit in enumerate(DIFFERENCE_LIMITS):
                row[3 + index] += gap > limit
            row[_SUMS + 1] = max(row[_SUMS + 1], gap)
            for side in range(2):
                own, other = shares[side, snp], shares[1 - side, snp]
                alone = own if other <= _RARE else 1 - own if other >= 1 - _RARE else 0
                row[_SUMS + 2 + side] = max(row[_SUMS + 2 + side], alone)
        own_logs, other_logs = lengths[:, bounds[part] : bounds[part + 1]]
        row[_SUMS + 4 :] = np.nan
        if len(own_logs):
            row[_SUMS + 6], row[_SUMS + 7] = own_logs.mean(), other_logs.mean()
            row[_SUMS + 4], row[_SUMS + 5] = (
                row[_SUMS + 6] - row[_SUMS + 7],
                np.max(own_logs - other_logs),
            )
        row[_SUMS] = row[1] / (row[0] + _LEAST_DIVERGENCE)
    return found


def difference_statistics(
    first: Genotypes,
    second: Genotypes,
    joint: JointCounts,
    edges: np.ndarray,
    parts: Sequence[int],
    *,
    phased: bool,
) -> list[np.ndarray]:
    """For each number of parts, float32 (windows, parts, DIFFERENCE_CHANNELS) of equal windows.

    Sums are scaled up to a wholly accessible part. In one with too few bases all is NaN.
    """
    accessible = first.accessible
    joint, results = joint.select(intervals.contains(accessible, joint.positions)), []
    shares, differences = joint.frequencies, joint.differences()
    common = abs(shares.mean(axis=0) - 0.5) <= 0.5 - 1 / _MOST_COMPARED
    lengths = np.full((2, 1 + common.sum()), np.nan)
    for row, each in zip(lengths, (first, second), strict=True):
        row[1:] = shared_lengths(each, joint.positions[common], phased=phased, most=_MOST_COMPARED)
    # A rarer SNP has the lengths of the last common one, or else of the first.
    lengths = np.log(lengths[:, np.maximum(np.cumsum(common), common.any())], order="C")
    for count in parts:
        cuts = (
            edges[0] + np.arange(count * (len(edges) - 1) + 1) * int(edges[1] - edges[0]) // count
        )
        found = _tally(shares, *differences, lengths, np.searchsorted(joint.positions, cuts))
        share = intervals.bases_between(accessible, cuts) / np.diff(cuts)
        found[share < LEAST_ACCESSIBLE] = np.nan
        found[:, :_SUMS] /= share[:, None]
        results.append(found.astype(np.float32).reshape(-1, count, len(DIFFERENCE_CHANNELS)))
    return results
