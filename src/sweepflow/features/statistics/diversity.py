"""Statistics of the allele frequencies. Each SNP has the sample size that was called at it."""

import math

import numpy as np

from sweepflow.runtime.compiled import kernel, popcount


@kernel()
def harmonic_numbers(chromosomes: int) -> np.ndarray:
    """Watterson's a for every sample size up to `chromosomes`: the sum of 1 / i for i < n."""
    numbers = np.zeros(chromosomes + 1)
    for size in range(2, chromosomes + 1):
        numbers[size] = numbers[size - 1] + 1 / (size - 1)
    return numbers


@kernel(allocates=False, inline=True)
def count_row(rows: np.ndarray, snp: int) -> int:
    count = 0
    for word in range(rows.shape[1]):
        count += popcount(rows[snp, word])
    return count


@kernel(allocates=False)
def diversity(
    alleles: np.ndarray, missing: np.ndarray, harmonic: np.ndarray
) -> tuple[float, float, float]:
    """π and Watterson's θ, summed over the SNPs, and Tajima's D.

    The variance of D is that for the mean number of called chromosomes, rounded half up. D is 0
    without SNPs or with fewer than 4 chromosomes.
    """
    snps = len(alleles)
    pi = watterson = 0.0
    all_called = 0
    for snp in range(snps):
        carriers, called = count_row(alleles, snp), len(harmonic) - 1 - count_row(missing, snp)
        pi += 2 * carriers * (called - carriers) / (called * (called - 1))
        watterson += 1 / harmonic[called]
        all_called += called
    n = int(all_called / snps + 0.5) if snps else 0
    if n < 4:
        return pi, watterson, 0.0
    a1, a2 = harmonic[n], 0.0
    for size in range(1, n):
        a2 += 1 / size**2
    c1 = (n + 1) / (3 * (n - 1)) - 1 / a1
    c2 = 2 * (n**2 + n + 3) / (9 * n * (n - 1)) - (n + 2) / (a1 * n) + a2 / a1**2
    variance = c1 / a1 * snps + c2 / (a1**2 + a2) * snps * (snps - 1)
    return pi, watterson, (pi - watterson) / math.sqrt(variance)
