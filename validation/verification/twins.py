"""Slow, plain versions of the compiled statistics, straight from their definitions.

Each takes the haplotypes of one window: (SNPs, chromosomes) of 0, 1 and -1 (missing).
"""

import math
from itertools import combinations

import numpy as np
from scipy import stats


def _harmonic(chromosomes: int, power: int = 1) -> float:
    return sum(1 / i**power for i in range(1, chromosomes))


def pi(haplotypes: np.ndarray) -> float:
    """At each SNP, the share of pairs of called chromosomes that differ."""
    total = 0.0
    for row in haplotypes:
        called = row[row >= 0]
        total += np.sum(called[:, None] != called) / (len(called) * (len(called) - 1))
    return total


def watterson(haplotypes: np.ndarray) -> float:
    return sum(1 / _harmonic(np.sum(row >= 0)) for row in haplotypes)


def tajima_d(haplotypes: np.ndarray) -> float:
    """Tajima (1989), with the variance for the mean number of called chromosomes."""
    snps = len(haplotypes)
    n = math.floor(np.sum(haplotypes >= 0) / snps + 0.5) if snps else 0
    if n < 4:
        return 0.0
    a1, a2 = _harmonic(n), _harmonic(n, 2)
    b1, b2 = (n + 1) / (3 * (n - 1)), 2 * (n**2 + n + 3) / (9 * n * (n - 1))
    c1, c2 = b1 - 1 / a1, b2 - (n + 2) / (a1 * n) + a2 / a1**2
    e1, e2 = c1 / a1, c2 / (a1**2 + a2)
    return (pi(haplotypes) - watterson(haplotypes)) / math.sqrt(e1 * snps + e2 * snps * (snps - 1))


def dosages(haplotypes: np.ndarray) -> np.ndarray:
    """(SNPs, individuals), NaN where either chromosome is missing. An odd last one is left out."""
    known = np.where(haplotypes < 0, np.nan, haplotypes)
    return known[:, :-1:2] + known[:, 1::2]


def _differences(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Whether two individuals differ, at each SNP that is called in both."""
    return (first != second)[~np.isnan(first + second)]


def distance_moments(haplotypes: np.ndarray, bases: int) -> tuple[float, float, float]:
    """The variance, skew and excess kurtosis of the differences per base between individuals."""
    compared = [_differences(*pair) for pair in combinations(dosages(haplotypes).T, 2)]
    distances = [differ.mean() * len(haplotypes) / bases for differ in compared if len(differ)]
    if len(set(distances)) < 2:
        return 0.0, 0.0, 0.0
    return float(np.var(distances, ddof=1)), stats.skew(distances), stats.kurtosis(distances)


def genotype_classes(haplotypes: np.ndarray) -> tuple[float, float, float, float]:
    """The number of multilocus genotypes, H1, H12 and H2/H1, from each individual's matches."""
    people = [column for column in dosages(haplotypes).T if not np.isnan(column).all()]
    if not people:
        return 1.0, 1.0, 1.0, 0.0
    compared = [[_differences(one, other) for other in people] for one in people]
    matches = np.array([[len(each) > 0 and not each.any() for each in row] for row in compared])
    shares = matches.mean(axis=1)
    h1 = shares.mean()
    two_commonest = np.max(np.outer(shares, shares)[~matches], initial=0)
    return (
        np.sum(1 / matches.sum(axis=1)),
        h1,
        min(h1 + 2 * two_commonest, 1.0),
        max(h1 - shares.max() ** 2, 0.0) / h1,
    )


def squared_correlations(haplotypes: np.ndarray) -> np.ndarray:
    """r² between the SNPs whose dosage varies. A missing call is put at its SNP's mean."""
    varying = [
        np.where(np.isnan(row), np.nanmean(row), row)
        for row in dosages(haplotypes)
        if len(set(row[~np.isnan(row)])) > 1
    ]
    return np.corrcoef(varying) ** 2 if len(varying) > 1 else np.zeros((0, 0))


def _pairs(matrix: np.ndarray) -> np.ndarray:
    return matrix[np.triu_indices(len(matrix), 1)]


def zns(squared: np.ndarray) -> float:
    return float(_pairs(squared).mean()) if len(squared) > 1 else 0.0


def omega(squared: np.ndarray) -> float:
    """Kim and Nielsen (2004). A split with no correlation across it is undefined and left out."""
    ratios = [0.0]
    for split in range(3, len(squared) - 2):
        within = np.concatenate([_pairs(squared[:split, :split]), _pairs(squared[split:, split:])])
        across = squared[:split, split:].mean()
        if across > 1e-12:
            ratios.append(within.mean() / across)
    return max(ratios)


def all_statistics(haplotypes: np.ndarray, bases: int) -> np.ndarray:
    """The 12 statistics in the order of `STATISTICS`, given the window's accessible bases."""
    squared = squared_correlations(haplotypes)
    return np.array(
        [
            pi(haplotypes) / bases,
            watterson(haplotypes) / bases,
            tajima_d(haplotypes),
            *distance_moments(haplotypes, bases),
            *genotype_classes(haplotypes),
            zns(squared),
            omega(squared),
        ]
    )
