"""Duplicate samples and close relatives."""

import numpy as np

from sweepflow.core.genotypes import pack_bits
from sweepflow.extraction import kernels

# Distances are 0 for duplicates, 0.5 for first-degree relatives and 1 for the unrelated.
_DUPLICATE_DISTANCE = 0.1
# With fewer common SNPs than this, unrelated pairs come closer, and the limit shrinks in step.
_AMPLE_SNPS = 5000
# A kinship of 0.177, KING's border between the first and second degree (Manichaikul et al. 2010).
_FIRST_DEGREE_DISTANCE = 1 - 2 * 2**-2.5
_OUTLIER_DEVIATIONS = 4
# Over shorter stretches, a sweep or chance makes unrelated chromosomes the same throughout.
_BASES_FOR_HAPLOID_DUPLICATES = 10_000_000
_BASES_FOR_RELATIVES = 20_000_000
# Below this, one long segment from a distant ancestor makes a pair as close as siblings.
_BASES_FOR_SIBLINGS = 100_000_000
# Parent and child are opposite homozygotes only by error: at under this share of the usual SNPs.
_OPPOSITE_BY_ERROR = 0.05


def _lower_fence(values: np.ndarray) -> float:
    """Four standard deviations below the middle, both judged by medians."""
    middle = np.median(values)
    return float(middle - _OUTLIER_DEVIATIONS * 1.4826 * np.median(np.abs(values - middle)))


def pair_distances(dosages: np.ndarray, haploid: np.ndarray) -> np.ndarray:
    """See `kernels.pair_distances`. dosages: int8 (SNPs, individuals), with -1 for missing."""
    called = dosages >= 0
    variances = np.zeros(dosages.shape[1])
    if haploid.any():
        frequencies = np.sum(dosages, axis=1, where=called) / np.maximum(2 * called.sum(axis=1), 1)
        heterozygosity = np.sum(dosages == 1, axis=0) / np.maximum(called.sum(axis=0), 1)
        # A dosage's variance is 4pq less the heterozygosity, which the kernel adds by itself.
        variances = haploid * (np.mean(4 * frequencies * (1 - frequencies)) - 2 * heterozygosity)
    by_individual = np.ascontiguousarray(dosages.T)
    heterozygous, carrying = pack_bits(by_individual == 1), pack_bits(by_individual == 2)
    homozygous = carrying | pack_bits(by_individual == 0)
    return kernels.pair_distances(heterozygous, homozygous, carrying, variances)


def duplicate_pairs(
    distances: np.ndarray, haploid: np.ndarray, *, bases: int, common_snps: int
) -> np.ndarray:
    """bool (individuals, individuals)."""
    pairs = distances < _DUPLICATE_DISTANCE * min(common_snps / _AMPLE_SNPS, 1)
    if bases < _BASES_FOR_HAPLOID_DUPLICATES:
        pairs[haploid] = pairs[:, haploid] = False
    return pairs


def first_degree_pairs(distances: np.ndarray, dosages: np.ndarray, *, bases: int) -> np.ndarray:
    """bool (individuals, individuals): pairs that are that close, and stand out from the rest."""
    known = distances[np.isfinite(distances)]
    if bases < _BASES_FOR_RELATIVES or len(known) == 0:
        return np.zeros(distances.shape, dtype=bool)
    pairs = distances < min(_FIRST_DEGREE_DISTANCE, _lower_fence(known))
    if bases < _BASES_FOR_SIBLINGS and pairs.any():
        zeros, twos = np.ascontiguousarray(dosages.T == 0), np.ascontiguousarray(dosages.T == 2)
        usual = 2 * np.sum(zeros.mean(axis=0) * twos.mean(axis=0))
        for i, j in np.argwhere(pairs):
            opposite = np.count_nonzero(zeros[i] & twos[j] | twos[i] & zeros[j])
            pairs[i, j] = opposite < _OPPOSITE_BY_ERROR * usual
    return pairs


def break_pairs(pairs: np.ndarray, missing_calls: np.ndarray) -> np.ndarray:
    """Who to leave out so that no pair remains, as bool (individuals,).

    The one in most pairs goes first, then the one with more missing calls, then the later one.
    """
    left_out = np.zeros(len(pairs), dtype=bool)
    links = pairs.sum(axis=1)
    while links.max() > 0:
        worst = np.lexsort((missing_calls, links))[-1]
        left_out[worst] = True
        links -= pairs[worst]
        links[left_out] = 0
    return left_out
