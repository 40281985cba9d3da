"""Linkage disequilibrium from unphased dosages, in time and memory linear in the SNPs.

Let z be a SNP's dosages, centred and scaled to length 1, and M the sum of z zᵀ over a set of
SNPs. The sum of r² between two sets is then the elementwise product of their two M, so no matrix
of SNPs by SNPs is needed.
"""

import math

import numpy as np

from sweepflow.compiled import kernel, popcount
from sweepflow.statistics.lanes import LANES, load, multiply_add, repeat, store, subtract

_FIRST_CHROMOSOMES = np.uint64(0x5555555555555555)
_ONE = np.uint64(1)
_SMALLEST_SIDE = 3
# A mean r² below this is rounding error around 0.
_NO_LINKAGE = 1e-7


@kernel()
def standardised_dosages(
    alleles: np.ndarray, missing: np.ndarray, individuals: int
) -> tuple[np.ndarray, np.ndarray]:
    """z for the SNPs whose dosage varies, and their indexes.

    z is float32 (SNPs, individuals padded to whole lanes). A missing call has no part in the mean
    or the variance, and its z is 0.
    """
    width = -(-individuals // LANES) * LANES
    dosages = np.zeros((len(alleles), width), dtype=np.float32)
    # One entry for each pair of bits: the dosage, or 3 for a missing call.
    codes = np.empty(alleles.shape[1], dtype=np.uint64)
    scores = np.zeros(4, dtype=np.float32)
    indexes = np.empty(len(alleles), dtype=np.int64)
    kept = 0
    for snp in range(len(alleles)):
        called, total, squares = individuals, 0, 0
        for word in range(len(codes)):
            absent = (missing[snp, word] | missing[snp, word] >> _ONE) & _FIRST_CHROMOSOMES
            first = alleles[snp, word] & _FIRST_CHROMOSOMES & ~absent
            second = alleles[snp, word] >> _ONE & _FIRST_CHROMOSOMES & ~absent
            codes[word] = first + second + absent * np.uint64(3)
            ones, twos = popcount(first ^ second), popcount(first & second)
            called -= popcount(absent)
            total += ones + 2 * twos
            squares += ones + 4 * twos
        spread = called * squares - total * total
        if spread == 0:
            continue
        scale = 1 / math.sqrt(spread * called)
        for dosage in range(3):
            scores[dosage] = (dosage * called - total) * scale
        for word in range(len(codes)):
            code = codes[word]
            for individual in range(32 * word, min(32 * word + 32, individuals)):
                dosages[np.uint64(kept), np.uint64(individual)] = scores[code & np.uint64(3)]
                code >>= np.uint64(2)
        indexes[kept] = snp
        kept += 1
    return dosages[:kept], indexes[:kept]


@kernel(allocates=False)
def _add_tile(
    dosages: np.ndarray, row: int, column: int, products: np.ndarray, across: np.ndarray
) -> None:
    """Work through 4 rows by 8 columns of M, which fit in registers.

    The tile of the whole window's M goes into `products`. To across[s] is added the tile's share
    of the sum of r² between SNPs up to s and those after.
    """
    width = dosages.shape[1]
    zero = repeat(0.0)
    whole0 = whole1 = whole2 = whole3 = zero
    for snp in range(len(dosages)):
        z = load(dosages, snp * width + column)
        whole0 = multiply_add(repeat(dosages[snp, np.uint64(row)]), z, whole0)
        whole1 = multiply_add(repeat(dosages[snp, np.uint64(row + 1)]), z, whole1)
        whole2 = multiply_add(repeat(dosages[snp, np.uint64(row + 2)]), z, whole2)
        whole3 = multiply_add(repeat(dosages[snp, np.uint64(row + 3)]), z, whole3)
    store(products, row * width + column, whole0)
    store(products, (row + 1) * width + column, whole1)
    store(products, (row + 2) * width + column, whole2)
    store(products, (row + 3) * width + column, whole3)

    # M is symmetric, so a tile off the diagonal stands for its mirror image too.
    weight = repeat(1.0 if row < column + LANES else 2.0)
    left0 = left1 = left2 = left3 = zero
    for snp in range(len(dosages)):
        z = load(dosages, snp * width + column)
        left0 = multiply_add(repeat(dosages[snp, np.uint64(row)]), z, left0)
        left1 = multiply_add(repeat(dosages[snp, np.uint64(row + 1)]), z, left1)
        left2 = multiply_add(repeat(dosages[snp, np.uint64(row + 2)]), z, left2)
        left3 = multiply_add(repeat(dosages[snp, np.uint64(row + 3)]), z, left3)
        share = multiply_add(left0, subtract(whole0, left0), zero)
        share = multiply_add(left1, subtract(whole1, left1), share)
        share = multiply_add(left2, subtract(whole2, left2), share)
        share = multiply_add(left3, subtract(whole3, left3), share)
        store(across, snp * LANES, multiply_add(weight, share, load(across, snp * LANES)))


@kernel(reorders_sums=True)
def linkage(dosages: np.ndarray) -> tuple[float, float, np.ndarray]:
    """Kelly's ZnS, the largest ω of Kim and Nielsen, and M, from `standardised_dosages`.

    ZnS is the mean r² over pairs of SNPs. ω is the mean r² within the two sides of a split over
    that across it, with at least 3 SNPs a side. Either is 0 where there are too few SNPs.
    """
    snps, width = dosages.shape
    products = np.zeros((width, width), dtype=np.float32)
    across = np.zeros((snps, LANES), dtype=np.float32)
    for row in range(0, width, 4):
        for column in range(0, row + 1, LANES):
            _add_tile(dosages, row, column, products, across)
    squares = 0.0
    for row in range(width):
        for column in range(row):
            products[column, row] = products[row, column]
            squares += 2 * np.float64(products[row, column]) ** 2
        squares += np.float64(products[row, row]) ** 2
    if snps < 2:
        return 0.0, 0.0, products

    total = max(squares - snps, 0.0) / 2
    pairs = snps * (snps - 1) / 2
    omega = 0.0
    for left in range(_SMALLEST_SIDE, snps - _SMALLEST_SIDE + 1):
        crossing = 0.0
        for lane in range(LANES):
            crossing += across[left - 1, lane]
        crossing_pairs = left * (snps - left)
        if crossing > _NO_LINKAGE * crossing_pairs:
            ratio = (total - crossing) * crossing_pairs / ((pairs - crossing_pairs) * crossing)
            omega = max(omega, ratio)
    return total / pairs, omega, products
