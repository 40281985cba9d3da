"""Linkage disequilibrium from unphased dosages, in time and memory linear in the SNPs.

Let z be a SNP's dosages, centred and scaled to length 1, and M the sum of z zᵀ over a set of
SNPs. The sum of r² between two sets is then the elementwise product of their two M, so no matrix
of SNPs by SNPs is needed.
"""

import math
from typing import Any

import numpy as np

from sweepflow.features.statistics.lanes import (
    LANES,
    load,
    look_up,
    multiply_add,
    repeat,
    store,
    subtract,
    summed,
)
from sweepflow.runtime.compiled import kernel, popcount

_FIRST_CHROMOSOMES = np.uint64(0x5555555555555555)
_ONE = np.uint64(1)
_SMALLEST_SIDE = 3
# A mean r² below this is rounding error around 0.
_NO_LINKAGE = 1e-7
# M is worked through in tiles that fit in registers, for chunks of SNPs that fit in the cache.
_TILE_ROWS, _VALUES_PER_CHUNK = 4, 6144

Tile = tuple[Any, Any, Any, Any]


@kernel()
def standardised_dosages(
    alleles: np.ndarray, missing: np.ndarray, individuals: int
) -> tuple[np.ndarray, np.ndarray]:
    """z for the SNPs whose dosage varies, and their indexes.

    z is float32 (SNPs, individuals padded to whole lanes). A missing call has no part in the mean
    or the variance, and its z is 0.
    """
    width = -(-individuals // LANES) * LANES
    dosages = np.empty((len(alleles), width), dtype=np.float32)
    # One entry for each pair of bits: the dosage, or 3 for a missing call.
    codes = np.empty(alleles.shape[1], dtype=np.uint64)
    padding = (
        ~np.uint64(0) << np.uint64(2 * (individuals & 31)) if individuals & 31 else np.uint64(0)
    )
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
        scores = (-total * scale, (called - total) * scale, (2 * called - total) * scale)
        codes[-1] |= padding
        for first in range(0, width, LANES):
            code = codes[first >> 5] >> np.uint64(2 * (first & 31))
            store(dosages, kept * width + first, look_up(code, scores[0], scores[1], scores[2]))
        indexes[kept] = snp
        kept += 1
    return dosages[:kept], indexes[:kept]


@kernel(allocates=False, inline=True)
def _load_tile(matrix: np.ndarray, row: int, column: int) -> Tile:
    first, width = row * len(matrix) + column, len(matrix)
    return (
        load(matrix, first),
        load(matrix, first + width),
        load(matrix, first + 2 * width),
        load(matrix, first + 3 * width),
    )


@kernel(allocates=False, inline=True)
def _store_tile(matrix: np.ndarray, row: int, column: int, tile: Tile) -> None:
    for index in range(_TILE_ROWS):
        store(matrix, (row + index) * len(matrix) + column, tile[index])


@kernel(allocates=False, inline=True)
def _add_snp(tile: Tile, dosages: np.ndarray, snp: int, row: int, column: int) -> Tile:
    z = load(dosages, snp * dosages.shape[1] + column)
    return (
        multiply_add(repeat(dosages[snp, np.uint64(row)]), z, tile[0]),
        multiply_add(repeat(dosages[snp, np.uint64(row + 1)]), z, tile[1]),
        multiply_add(repeat(dosages[snp, np.uint64(row + 2)]), z, tile[2]),
        multiply_add(repeat(dosages[snp, np.uint64(row + 3)]), z, tile[3]),
    )


@kernel(allocates=False)
def _add_products(dosages: np.ndarray, products: np.ndarray) -> None:
    """Add some SNPs to the lower triangle of M."""
    for row in range(0, len(products), 2 * _TILE_ROWS):
        # With two tiles, no sum has to wait for the one before it.
        below = row + _TILE_ROWS
        for column in range(0, row + 1, LANES):
            upper, lower = _load_tile(products, row, column), _load_tile(products, below, column)
            for snp in range(len(dosages)):
                upper = _add_snp(upper, dosages, snp, row, column)
                lower = _add_snp(lower, dosages, snp, below, column)
            _store_tile(products, row, column, upper)
            _store_tile(products, below, column, lower)


@kernel(allocates=False)
def _add_crossings(
    dosages: np.ndarray, products: np.ndarray, so_far: np.ndarray, across: np.ndarray
) -> None:
    """Add some SNPs to `so_far`, the M of those before them; `products` is the whole window's.

    The lanes of across[s] then sum to the r² between the SNPs up to s and those after.
    """
    for row in range(0, len(products), _TILE_ROWS):
        for column in range(0, row + 1, LANES):
            whole, left = _load_tile(products, row, column), _load_tile(so_far, row, column)
            # M is symmetric, so a tile off the diagonal stands for its mirror image too.
            weight = repeat(1.0 if row < column + LANES else 2.0)
            for snp in range(len(dosages)):
                left = _add_snp(left, dosages, snp, row, column)
                share = multiply_add(left[0], subtract(whole[0], left[0]), repeat(0.0))
                share = multiply_add(left[1], subtract(whole[1], left[1]), share)
                share = multiply_add(left[2], subtract(whole[2], left[2]), share)
                share = multiply_add(left[3], subtract(whole[3], left[3]), share)
                store(across, snp * LANES, multiply_add(weight, share, load(across, snp * LANES)))
            _store_tile(so_far, row, column, left)


@kernel()
def summed_products(dosages: np.ndarray) -> np.ndarray:
    """M, from `standardised_dosages`."""
    snps, width = dosages.shape
    products, step = np.zeros((width, width), dtype=np.float32), _VALUES_PER_CHUNK // width
    for first in range(0, snps, step):
        _add_products(dosages[first : first + step], products)
    for row in range(width):
        for column in range(row // LANES * LANES):
            products[column, row] = products[row, column]
    return products


@kernel(allocates=False)
def inner_product(first: np.ndarray, second: np.ndarray) -> float:
    """The sum of r² between two sets of SNPs, from their M."""
    total = other = repeat(0.0)
    for index in range(0, first.size, 2 * LANES):
        total = multiply_add(load(first, index), load(second, index), total)
        other = multiply_add(load(first, index + LANES), load(second, index + LANES), other)
    return float(summed(total) + summed(other))


@kernel(reorders_sums=True)
def linkage(dosages: np.ndarray) -> tuple[float, float, np.ndarray]:
    """Kelly's ZnS, the largest ω of Kim and Nielsen, and M, from `standardised_dosages`.

    ZnS is the mean r² over pairs of SNPs. ω is the mean r² within the two sides of a split over
    that across it, with at least 3 SNPs a side. Either is 0 where there are too few SNPs.
    """
    snps, width = dosages.shape
    products = summed_products(dosages)
    across = np.zeros((snps, LANES), dtype=np.float32)
    so_far = np.zeros((width, width), dtype=np.float32)
    step = _VALUES_PER_CHUNK // width
    for first in range(0, snps, step):
        _add_crossings(
            dosages[first : first + step], products, so_far, across[first : first + step]
        )
    squares = 0.0
    for row in range(width):
        for column in range(row):
            squares += 2 * np.float64(products[row, column]) ** 2
        squares += np.float64(products[row, row]) ** 2
    if snps < 2:
        return 0.0, 0.0, products

    total = max(squares - snps, 0.0) / 2
    pairs = snps * (snps - 1) / 2
    omega = 0.0
    for left in range(_SMALLEST_SIDE, snps - _SMALLEST_SIDE + 1):
        crossing = float(summed(load(across, (left - 1) * LANES)))
        crossing_pairs = left * (snps - left)
        if crossing > _NO_LINKAGE * crossing_pairs:
            ratio = (total - crossing) * crossing_pairs / ((pairs - crossing_pairs) * crossing)
            omega = max(omega, ratio)
    return total / pairs, omega, products
