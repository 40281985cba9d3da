"""How an allele's carriers differ from the other chromosomes, in bands of SNPs on either side.

The carriers of a favoured allele all have one haplotype around it, which no other chromosome has
at that place. A hitchhiker fails one test or the other. Without phase, an individual has a
haplotype unless it is homozygous for another allele.
"""

from typing import NamedTuple

import numpy as np

from sweepflow.core.genotypes import FIRST_PLACES
from sweepflow.runtime.compiled import kernel, popcount

# The carriers' haplotype has, at each SNP, the allele that fewest of them lack. Summed over a band:
# the carriers that lack it, and their square; the SNPs at which any do, and just one does; the
# carriers that lack it where others do too; the others that lack it, and their square; the SNPs.
LACKING, LACKING_SQUARED, UNSHARED, LONE, RECOMBINED, DIFFERING, DIFFERING_SQUARED, SNPS = range(8)
# From the allele to the band's far end: the carriers that have lacked it once, up to four times,
# and the others that have not yet done so once, and twice. Then the same on both sides at once.
_CARRIER_LEVELS, _LEVELS = 4, 6
_ONE_SIDE = SNPS + 1
_BOTH_SIDES = _ONE_SIDE + _LEVELS
MEASURES = _BOTH_SIDES + _LEVELS

_ONE = np.uint64(1)


class Groups(NamedTuple):
    """Sets of chromosomes for each allele, as uint64 (alleles, words).

    carriers, others: those of known haplotype. Without phase, the carriers are in homozygotes.
    mixed, neither: without phase, the first places of heterozygotes and of the other homozygotes.
    """

    carriers: np.ndarray
    others: np.ndarray
    mixed: np.ndarray
    neither: np.ndarray

    @classmethod
    def of(cls, carried: np.ndarray, lacked: np.ndarray, unphased: np.ndarray) -> "Groups":
        """unphased: (words,), the first places of the diploids whose phase is not used."""
        paired = unphased | unphased << _ONE
        twice, neither = (each & each >> _ONE & unphased for each in (carried, lacked))
        mixed = (carried ^ carried >> _ONE) & unphased
        return cls(carried & ~paired | twice | twice << _ONE, lacked & ~paired, mixed, neither)


@kernel(allocates=False, inline=True)
def _twice(bits: np.uint64) -> np.uint64:
    return bits & bits >> _ONE & FIRST_PLACES


@kernel(allocates=False, inline=True)
def _lacking(groups: Groups, allele: int, word: int, bits: np.uint64) -> np.uint64:
    """The carriers that cannot have a haplotype without the allele that these chromosomes have."""
    return bits & groups.carriers[allele, word] | _twice(bits) & groups.mixed[allele, word]


@kernel(allocates=False, inline=True)
def _differing(groups: Groups, allele: int, word: int, bits: np.uint64) -> np.uint64:
    """Likewise the others, among which is a heterozygote's second chromosome."""
    found = bits & groups.others[allele, word] | _twice(bits) & groups.neither[allele, word]
    return found | (bits | bits >> _ONE) & groups.mixed[allele, word]


@kernel(allocates=False, inline=True)
def _compare_snp(
    groups: Groups, allele: int, snp: np.ndarray, others: int, met: np.ndarray, sums: np.ndarray
) -> bool:
    """Add a SNP to a band's sums and to the levels that are `met`, unless it is a proxy."""
    zeros = ones = apart = 0
    for word in range(snp.shape[1]):
        zeros += popcount(_lacking(groups, allele, word, snp[0, word]))
        ones += popcount(_lacking(groups, allele, word, snp[1, word]))
    rarer, lacking = snp[np.uint64(ones <= zeros)], min(zeros, ones)
    for word in range(len(rarer)):
        apart += popcount(_differing(groups, allele, word, rarer[word]))
    if lacking == 0 and apart == others:
        return False
    for word in range(len(rarer)):
        bits = _lacking(groups, allele, word, rarer[word])
        for level in range(_LEVELS):
            if level == _CARRIER_LEVELS:
                bits = _differing(groups, allele, word, rarer[word])
            met[level, word], bits = met[level, word] | bits, met[level, word] & bits
    sums[LACKING] += lacking
    sums[LACKING_SQUARED] += lacking * lacking
    sums[UNSHARED] += lacking > 0
    sums[LONE] += lacking == 1
    sums[RECOMBINED] += lacking * (apart > lacking)
    sums[DIFFERING] += apart
    sums[DIFFERING_SQUARED] += apart * apart
    sums[SNPS] += 1
    return True


def compare(
    groups: Groups, snps: np.ndarray, bounds: np.ndarray, bands: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Proxies, which are SNPs with just the allele's carriers, are counted and left out of bands.

    So alleles with the same carriers differ only by their position, whether they are SNPs or not.

    snps: uint64 (SNPs, 2, words), the chromosomes with each of the two alleles.
    bounds: (alleles, 3), indexes of SNPs: the first in reach, the allele's, and the first beyond.
    bands: how many SNPs each has.
    Returns the counts, (alleles, sides, bands, MEASURES); each band's last SNP, (alleles, sides,
    bands), or -1 if there were too few; and the proxies, (alleles,).
    """
    shape, words = (len(bounds), 2, len(bands)), snps.shape[2]
    results = np.zeros((*shape, MEASURES), np.float32), np.full(shape, -1), np.zeros(shape[0], int)
    levels = np.zeros((len(bands) + 1, _LEVELS, words), dtype=np.uint64)
    _compare_all(groups, snps, bounds, bands, results, levels, np.zeros(words, np.uint64))
    return results


@kernel(allocates=False)
def _compare_all(
    groups: Groups,
    snps: np.ndarray,
    bounds: np.ndarray,
    bands: np.ndarray,
    results: tuple[np.ndarray, np.ndarray, np.ndarray],
    levels: np.ndarray,
    rest: np.ndarray,
) -> None:
    """levels, rest: room for those met to the left in each band and so far, and for the others."""
    (found, ends, proxies), left, met, words = results, levels[1:], levels[0], len(rest)
    for allele in range(len(bounds)):
        others = 0
        for word in range(words):
            rest[word] = _differing(groups, allele, word, ~np.uint64(0))
            others += popcount(rest[word])
        for side in range(2):
            met[:] = 0
            snp, step = bounds[allele, 1] + side - 1, 2 * side - 1
            for band in range(len(bands)):
                sums, wanted = found[allele, side, band], bands[band]
                while wanted and bounds[allele, 0] <= snp < bounds[allele, 2]:
                    counted = _compare_snp(groups, allele, snps[np.uint64(snp)], others, met, sums)
                    proxies[allele] += not counted
                    snp, wanted = snp + step, wanted - counted
                ends[allele, side, band] = -1 if wanted else snp - step
                for level in range(_LEVELS):
                    both = 0
                    for word in range(words):
                        bits = met[level, word]
                        bits = bits if level < _CARRIER_LEVELS else rest[word] & ~bits
                        sums[_ONE_SIDE + level] += popcount(bits)
                        both += popcount(bits & left[band, level, word])
                        left[band, level, word] = bits
                    sums[_BOTH_SIDES + level] = found[allele, 0, band, _BOTH_SIDES + level] = both
