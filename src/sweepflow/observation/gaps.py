"""Telling gaps in the data from losses of diversity.

Both have few SNPs. A gap also lacks the records that are not SNPs, and ends abruptly in ordinary
diversity, whereas a sweep leaves rare alleles, and diversity that recovers slowly on both
sides. Lengths are counted in
accessible bases and measured in spacings, the typical distance between records on the contig.
"""

import math

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes

_RECORDS_PER_BLOCK = 50
# Sparse stretches are those where the first of these densities, relative to the typical one, is
# likelier than the second by the log odds below. A void must be about 50 spacings long.
_SPARSE, _DENSE, _LOG_ODDS = 0.05, 0.6, 25.0
# A sparse stretch is a sweep's if π in its flanks, or π per SNP among a few or more in its core, is
# below this share of the contig's.
_SWEPT_SHARE, _LEAST_INSIDE = 0.6, 3
# A void ends abruptly if the nearest records on both sides would have put this many into it.
_NEAREST_RECORDS, _ABRUPT_RECORDS = 8, 25
# With a mask, a gap must be obvious: this many spacings long, and without records of any kind.
_OBVIOUS_SPACINGS = 200
# A void of this many spacings is a part left out of the VCF, whatever its ends are like.
_OMITTED_SPACINGS = 3000


def find_gaps(genotypes: Genotypes) -> np.ndarray:
    """The stretches of a contig that may be gaps, as a set of intervals."""
    known = genotypes.accessibility_known
    records = genotypes.positions
    if not known:
        records = np.union1d(records, genotypes.other_positions)
    if len(records) <= _RECORDS_PER_BLOCK:
        return np.empty((0, 2), dtype=np.int64)
    marks = np.concatenate([[genotypes.start - 1], records, [genotypes.end]])
    places = intervals.bases_before(genotypes.accessible, marks)
    spacing = max(np.median(np.diff(places[1:-1:_RECORDS_PER_BLOCK])) / _RECORDS_PER_BLOCK, 1)
    lengths = np.diff(places) / spacing

    lost = omitted = lengths > _OMITTED_SPACINGS
    # Without rare alleles, a sweep too leaves a void with abrupt ends.
    if has_rare_alleles := np.mean(genotypes.minor_counts() == 1) > 0.05:
        lost = omitted | _abrupt(lengths)
    voids = np.flatnonzero(lost)
    found = voids[:, None] + np.arange(2)
    if has_rare_alleles or not known:
        sparse = _sparse_runs(lengths)
        broken = np.diff(np.searchsorted(voids, sparse))[:, 0] > 0
        swept = _look_swept(genotypes, places[sparse], spacing, broken)
        found = np.concatenate([found, sparse[~swept]])
    if known:
        bases = np.diff(places[found])[:, 0]
        others = np.diff(np.searchsorted(genotypes.other_positions, marks[found] + [1, 0]))[:, 0]
        expected = bases * len(genotypes.other_positions) / max(places[-1], 1)
        obvious = (bases > _OBVIOUS_SPACINGS * spacing) & (others < np.maximum(expected / 3, 1))
        found = np.concatenate([found[obvious], np.flatnonzero(omitted)[:, None] + np.arange(2)])
    return intervals.merge(marks[found] + [1, 0])


def _sparse_runs(lengths: np.ndarray) -> np.ndarray:
    """The first and last mark of each run of long spacings, found by a cumulative sum."""
    odds = (_DENSE - _SPARSE) * lengths - math.log(_DENSE / _SPARSE)
    # The cap keeps one huge void from swallowing the ordinary records after it.
    total = np.concatenate([[0], np.cumsum(np.minimum(odds, 2 * _LOG_ODDS))])
    rise = total - np.minimum.accumulate(total)
    floors = np.append(np.flatnonzero(rise == 0), len(rise))
    highest = np.maximum.reduceat(rise, floors[:-1])
    runs = [
        (floors[index], floors[index] + np.argmax(rise[floors[index] : floors[index + 1]]))
        for index in np.flatnonzero(highest > _LOG_ODDS)
    ]
    return np.array(runs, dtype=np.int64).reshape(-1, 2)


def _look_swept(
    genotypes: Genotypes, runs: np.ndarray, spacing: float, broken: np.ndarray
) -> np.ndarray:
    """Whether each sparse run, given in accessible bases, is better explained by a sweep.

    broken: whether it holds a void that is a gap. Records thin out around such a void, as repeats
    do around an assembly gap, so low flanks say nothing there.
    """
    snps = intervals.bases_before(genotypes.accessible, genotypes.positions)
    others = intervals.bases_before(genotypes.accessible, genotypes.other_positions)
    end = int(intervals.bases_before(genotypes.accessible, np.array(genotypes.end)))
    carriers, called = genotypes.allele_counts()
    summed = np.concatenate([[0], np.cumsum(carriers * (called - carriers) / called**2)])
    outside = intervals.complement(intervals.merge(runs), 0, end)
    covered = max(int(np.diff(outside).sum()), 1)

    def relative_diversity(stretches: np.ndarray) -> np.ndarray:
        stretches = np.clip(stretches, 0, end)
        bases = np.diff(intervals.bases_before(outside, stretches))[:, 0]
        found = np.diff(summed[np.searchsorted(snps, stretches)])[:, 0]
        expected = bases * summed[-1] / covered
        return np.divide(found, expected, out=np.ones(len(runs)), where=expected > 0)

    reach = np.maximum(np.diff(runs) // 2, int(50 * spacing))
    left = relative_diversity(np.hstack([runs[:, :1] - reach, runs[:, :1]]))
    right = relative_diversity(np.hstack([runs[:, 1:], runs[:, 1:] + reach]))
    expected_others = np.diff(runs)[:, 0] * len(others) / covered
    others_kept = np.diff(np.searchsorted(others, runs))[:, 0] >= expected_others / 3
    first, last = np.searchsorted(snps, runs + np.diff(runs) // 6 * np.array([1, -1])).T
    per_snp = (summed[last] - summed[first]) / np.maximum(last - first, 1)
    young = (last - first >= _LEAST_INSIDE) & (
        per_snp < _SWEPT_SHARE * summed[-1] / max(len(snps), 1)
    )
    swept = young | ((np.sqrt(left * right) < _SWEPT_SHARE) & ~broken)
    return swept & (others_kept | (expected_others < 20))


def _abrupt(lengths: np.ndarray) -> np.ndarray:
    sums = np.convolve(lengths, np.ones(_NEAREST_RECORDS))
    before, after = np.append(0, sums)[: len(lengths)], np.append(sums, 0)[_NEAREST_RECORDS:]
    sparser_side = np.maximum(before, after) / _NEAREST_RECORDS
    return lengths > np.maximum(_ABRUPT_RECORDS * sparser_side, _LOG_ODDS / (_DENSE - _SPARSE))
