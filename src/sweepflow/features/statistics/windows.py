"""The 12 statistics of Kern and Schrider (2018), window by window.

With phase, each chromosome is compared as an individual that is homozygous for it. That turns
genotype classes into haplotypes, and the r² of dosages into that of alleles.
"""

from typing import NamedTuple

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.names import STATISTICS
from sweepflow.features.statistics.diversity import diversity, harmonic_numbers
from sweepflow.features.statistics.linkage import linkage, standardised_dosages
from sweepflow.features.statistics.pairs import (
    DIFFERENT,
    compare_pairs,
    genotype_classes,
    moments,
    pair_values,
)
from sweepflow.runtime.compiled import kernel

__all__ = ["STATISTICS", "window_statistics"]

# Comparing individuals costs the square of their number, and gains little beyond this many.
MOST_COMPARED_INDIVIDUALS = 128


class Rows(NamedTuple):
    """Packed rows of the whole sample, and of the individuals that are compared in pairs."""

    alleles: np.ndarray
    missing: np.ndarray
    chromosomes: int
    compared_alleles: np.ndarray
    compared_missing: np.ndarray
    individuals: int


@kernel()
def _spaced_individuals(rows: np.ndarray, chromosomes: int, individuals: int) -> np.ndarray:
    """Packed rows of so many evenly spaced individuals, which are 32 to a word."""
    if 2 * individuals == chromosomes:
        return rows
    chosen = [index * (chromosomes // 2) // individuals for index in range(individuals)]
    result = np.zeros((len(rows), (individuals + 31) >> 5), dtype=np.uint64)
    for snp in range(len(rows)):
        for word in range(result.shape[1]):
            packed = np.uint64(0)
            for place in range(min(32, individuals - 32 * word)):
                individual = chosen[32 * word + place]
                bits = rows[snp, np.uint64(individual >> 5)] >> np.uint64(2 * (individual & 31))
                packed |= (bits & np.uint64(3)) << np.uint64(2 * place)
            result[snp, word] = packed
    return result


@kernel()
def _spaced_homozygotes(rows: np.ndarray, chromosomes: int, individuals: int) -> np.ndarray:
    """Packed rows in which each of so many evenly spaced chromosomes stands twice."""
    chosen = [index * chromosomes // individuals for index in range(individuals)]
    result = np.zeros((len(rows), (individuals + 31) >> 5), dtype=np.uint64)
    for snp in range(len(rows)):
        for place, chromosome in enumerate(chosen):
            bit = rows[snp, chromosome >> 6] >> np.uint64(chromosome & 63) & np.uint64(1)
            result[snp, place >> 5] |= np.uint64(3) * bit << np.uint64(2 * (place & 31))
    return result


def rows_of(genotypes: Genotypes, *, phased: bool) -> Rows:
    chromosomes = genotypes.chromosomes
    individuals = min(chromosomes if phased else chromosomes // 2, MOST_COMPARED_INDIVIDUALS)
    spaced = _spaced_homozygotes if phased else _spaced_individuals
    whole = [np.ascontiguousarray(rows) for rows in (genotypes.alleles, genotypes.missing)]
    compared = [spaced(rows, chromosomes, individuals) for rows in whole]
    return Rows(whole[0], whole[1], chromosomes, compared[0], compared[1], individuals)


@kernel()
def fill_statistics(
    rows: Rows, first: int, last: int, bases: int, counts: np.ndarray, values: np.ndarray
) -> np.ndarray:
    """Write the statistics of SNPs [first, last), given their pair counts, into `values`.

    Returns the mean of z zᵀ over them; see `linkage`.
    """
    pi, watterson, tajima = diversity(
        rows.alleles[first:last], rows.missing[first:last], harmonic_numbers(rows.chromosomes)
    )
    variance, skew, kurtosis = moments(
        pair_values(counts, DIFFERENT, rows.individuals, last - first)
    )
    classes, h1, h12, h2_over_h1 = genotype_classes(counts, rows.individuals)
    dosages, _ = standardised_dosages(
        rows.compared_alleles[first:last], rows.compared_missing[first:last], rows.individuals
    )
    zns, omega, products = linkage(dosages)
    found = (
        pi / bases, watterson / bases, tajima, variance / bases**2, skew, kurtosis,
        classes, h1, h12, h2_over_h1, zns, omega,
    )  # fmt: skip
    for index, value in enumerate(found):
        values[index] = value if bases > 0 else np.nan
    return products * np.float32(1 / max(len(dosages), 1))


@kernel()
def _fill_windows(rows: Rows, bounds: np.ndarray, bases: np.ndarray, values: np.ndarray) -> None:
    for window in range(len(bases)):
        first, last = bounds[window], bounds[window + 1]
        counts = compare_pairs(
            rows.compared_alleles[first:last], rows.compared_missing[first:last], rows.individuals
        )
        fill_statistics(rows, first, last, bases[window], counts, values[window])


def window_statistics(
    genotypes: Genotypes, edges: np.ndarray, *, phased: bool = False
) -> np.ndarray:
    """float64 (windows, 12): `STATISTICS` or `PHASED_STATISTICS` between rising 0-based edges.

    π, θW and the distances between individuals are per accessible base. A window with no
    accessible base is NaN. One with no SNP has one genotype class, H1 = H12 = 1, and 0 otherwise.
    """
    values = np.empty((len(edges) - 1, len(STATISTICS)))
    bounds = np.searchsorted(genotypes.positions, edges)
    bases = intervals.bases_between(genotypes.accessible, np.asarray(edges, dtype=np.int64))
    _fill_windows(rows_of(genotypes, phased=phased), bounds, bases, values)
    return values
