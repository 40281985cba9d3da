"""Comparisons of every two individuals over a run of SNPs, and the statistics made of them.

Counts are int32 (3, individuals * (individuals + 1) / 2): the rows below, over the lower triangle
of pairs, diagonal included. They add up over neighbouring runs.
"""

import numpy as np

from sweepflow.runtime.compiled import kernel, popcount

# SNPs at which the dosages differ. On the diagonal: SNPs at which the individual is heterozygous.
DIFFERENT = 0
# SNPs at which they are opposite homozygotes, and so cannot share a haplotype.
OPPOSITE = 1
# SNPs at which both are called.
COMPARED = 2


@kernel(allocates=False, inline=True)
def pair_index(individual: int, earlier: int) -> int:
    return individual * (individual + 1) // 2 + earlier


@kernel(allocates=False)
def transpose(rows: np.ndarray, first: int, last: int, columns: np.ndarray) -> None:
    """Make bit s of columns[c] chromosome c's bit at SNP first + s, for up to 64 SNPs."""
    for word in range(rows.shape[1]):
        square = columns[64 * word : 64 * word + 64]
        square[:] = 0
        occupied = np.uint64(0)
        for snp in range(first, last):
            square[snp - first] = rows[snp, word]
            occupied |= rows[snp, word]
        half, mask = np.uint64(32 if occupied else 0), np.uint64(0xFFFFFFFF)
        while half:
            low = np.uint64(0)
            while low < 64:
                swapped = (square[low] >> half ^ square[low + half]) & mask
                square[low] ^= swapped << half
                square[low + half] ^= swapped
                low = (low + half + np.uint64(1)) & ~half
            half >>= np.uint64(1)
            mask ^= mask << half


@kernel()
def compare_pairs(alleles: np.ndarray, missing: np.ndarray, individuals: int) -> np.ndarray:
    counts = np.zeros((3, pair_index(individuals, 0)), dtype=np.int32)
    carries = np.empty(64 * alleles.shape[1], dtype=np.uint64)
    absent = np.empty_like(carries)
    called, some, both = np.empty((3, individuals), dtype=np.uint64)
    for first in range(0, len(alleles), 64):
        last = min(first + 64, len(alleles))
        transpose(alleles, first, last, carries)
        transpose(missing, first, last, absent)
        present = ~np.uint64(0) >> np.uint64(64 - (last - first))
        pair = np.uint64(0)
        for one in range(individuals):
            own_called = called[one] = present & ~(absent[2 * one] | absent[2 * one + 1])
            own_some = some[one] = carries[2 * one] | carries[2 * one + 1]
            own_both = both[one] = carries[2 * one] & carries[2 * one + 1]
            for other in range(one):
                compared = own_called & called[other]
                low, high = own_some ^ some[other], own_both ^ both[other]
                counts[DIFFERENT, pair] += popcount((low | high) & compared)
                counts[OPPOSITE, pair] += popcount(low & high & compared)
                counts[COMPARED, pair] += popcount(compared)
                pair += np.uint64(1)
            counts[DIFFERENT, pair] += popcount((own_some ^ own_both) & own_called)
            counts[COMPARED, pair] += popcount(own_called)
            pair += np.uint64(1)
    return counts


@kernel(reorders_sums=True)
def pair_values(counts: np.ndarray, row: int, individuals: int, snps: int) -> np.ndarray:
    """A count for each two different individuals, scaled up from the SNPs called in both.

    Pairs with no such SNP are left out.
    """
    values = np.empty(counts.shape[1])
    kept = np.uint64(0)
    for one in range(individuals):
        for pair in range(np.uint64(pair_index(one, 0)), np.uint64(pair_index(one, one))):
            compared = counts[COMPARED, pair]
            values[kept] = counts[row, pair]
            if compared != snps:
                values[kept] = values[kept] * snps / compared
            kept += np.uint64(compared > 0)
    return values[:kept]


@kernel(allocates=False, reorders_sums=True)
def moments(values: np.ndarray) -> tuple[float, float, float]:
    """The variance with n - 1, the skew and the excess kurtosis; 0 where values do not vary."""
    count = len(values)
    mean = second = third = fourth = 0.0
    for index in range(count):
        mean += values[index]
    mean /= count
    for index in range(count):
        deviation = values[index] - mean
        second += deviation**2
        third += deviation**3
        fourth += deviation**4
    if count < 2 or second <= 1e-18 * count * mean**2:
        return 0.0, 0.0, 0.0
    variance = second / count
    return second / (count - 1), third / count / variance**1.5, fourth / count / variance**2 - 3


@kernel()
def genotype_classes(counts: np.ndarray, individuals: int) -> tuple[float, float, float, float]:
    """The number of distinct multilocus genotypes, and their H1, H12 and H2/H1.

    Two individuals match if they were compared and never differ. With missing calls, matching is
    not transitive, so each individual's class is itself and its matches: the number of classes
    sums 1 / size, H1 is the mean of size / n, and the two commonest classes are those with the
    largest product of sizes that do not match. Without missing calls these are the usual
    definitions. Individuals without any call are left out.
    """
    sizes = np.zeros(individuals, dtype=np.int64)
    for one in range(individuals):
        first = np.uint64(pair_index(one, 0))
        own = int(counts[COMPARED, pair_index(one, one)] > 0)
        for other in range(one):
            pair = first + np.uint64(other)
            match = (counts[DIFFERENT, pair] == 0) & (counts[COMPARED, pair] > 0)
            own += match
            sizes[other] += match
        sizes[one] = own
    present, classes, total, largest, product = 0, 0.0, 0, 0, 0
    for one in range(individuals):
        if sizes[one] == 0:
            continue
        present += 1
        classes += 1 / sizes[one]
        total += sizes[one]
        largest = max(largest, sizes[one])
        if sizes[one] * largest <= product:
            continue
        for other in range(one):
            pair = np.uint64(pair_index(one, other))
            if counts[DIFFERENT, pair] > 0 or counts[COMPARED, pair] == 0:
                product = max(product, sizes[one] * sizes[other])
    if present == 0:
        return 1.0, 1.0, 1.0, 0.0
    h12 = min((total + 2 * product) / present**2, 1.0)
    return classes, total / present**2, h12, max(1 - largest**2 / total, 0.0)
