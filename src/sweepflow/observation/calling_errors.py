"""Pairing chromosomes into individuals, calling their genotypes, and choosing the SNPs.

Each function takes `diploids`: so many individuals, from the first on, have two chromosomes.
"""

from dataclasses import replace

import numpy as np

from sweepflow.core.genotypes import Genotypes, pack_bits
from sweepflow.runtime.compiled import kernel, popcount

# In frames. Inbreeding that is recent enough to lack heterozygotes leaves runs of several cM.
_AUTOZYGOUS_LENGTH = 2
# The log SD of individuals' depths.
_DEPTH_SPREAD = 0.25
_ONE = np.uint64(1)


def _first_places(chosen: np.ndarray, chromosomes: int) -> np.ndarray:
    """uint64 (words,), with the bit of each chosen diploid's first chromosome."""
    places = np.zeros((1, chromosomes), dtype=bool)
    places[0, 2 * np.flatnonzero(chosen)] = True
    return pack_bits(places)[0]


def inbreed(
    genotypes: Genotypes, diploids: int, share: float, frame: int, generator: np.random.Generator
) -> Genotypes:
    """Give individuals one chromosome twice, over a share of their length: Wright's F."""
    length = _AUTOZYGOUS_LENGTH * frame
    stretch = (genotypes.positions + generator.integers(length)) // length
    chosen = generator.random((stretch.max(initial=0) + 1, diploids)) < share
    firsts = np.array([_first_places(each, genotypes.chromosomes) for each in chosen])[stretch]
    alleles = genotypes.alleles & ~(firsts << _ONE) | (genotypes.alleles & firsts) << _ONE
    return replace(genotypes, alleles=alleles)


def flip_alleles(genotypes: Genotypes, rate: float, generator: np.random.Generator) -> Genotypes:
    """rate: for each chromosome at each SNP."""
    alleles, calls = genotypes.alleles.copy(), len(genotypes.positions) * genotypes.chromosomes
    flipped = generator.integers(max(calls, 1), size=generator.binomial(calls, rate))
    snps, chromosomes = np.divmod(flipped, genotypes.chromosomes)
    np.bitwise_xor.at(alleles, (snps, chromosomes // 64), _ONE << chromosomes.view(np.uint64) % 64)
    return replace(genotypes, alleles=alleles & ~genotypes.missing)


@kernel(allocates=False)
def _miscall(
    alleles: np.ndarray,
    firsts: np.ndarray,
    losses: np.ndarray,
    switch_error: float,
    generator: np.random.Generator,
) -> None:
    for word in range(alleles.shape[1]):
        switched = np.uint64(0)
        for snp in range(len(alleles)):
            bits = alleles[snp, word]
            heterozygous = (bits ^ bits >> _ONE) & firsts[word]
            while heterozygous:
                rest = heterozygous & (heterozygous - _ONE)
                first, heterozygous = heterozygous ^ rest, rest
                both, loss = first | first << _ONE, losses[32 * word + popcount(first - _ONE) // 2]
                chance = generator.random()
                if chance < loss:
                    bits = bits | both if 2 * chance < loss else bits & ~both
                    continue
                if 1 - chance < switch_error * (1 - loss):
                    switched ^= both
                bits ^= switched & both
            alleles[snp, word] = bits


def miscall_heterozygotes(
    genotypes: Genotypes,
    diploids: int,
    loss: float,
    switch_error: float,
    generator: np.random.Generator,
) -> Genotypes:
    """Call a share of them homozygous, as few reads do, and switch phase at a share of the rest.

    The chance that all reads show one allele falls exponentially with an individual's depth.
    """
    alleles = genotypes.alleles.copy()
    firsts = _first_places(np.ones(diploids), genotypes.chromosomes)
    losses = loss ** generator.lognormal(0, _DEPTH_SPREAD, diploids)
    _miscall(alleles, firsts, losses, switch_error, generator)
    return replace(genotypes, alleles=alleles)


def lose_rare_alleles(
    genotypes: Genotypes, least: int, loss: float, reach: float, generator: np.random.Generator
) -> Genotypes:
    """Lose a share of the SNPs with the least copies, and fewer with each `reach` copies more.

    So do callers at low depth, imputation, and a frequency filter on a larger pooled sample. If the
    pool holds other populations, it keeps alleles that are derived and nearly fixed in this one.
    """
    carriers, called = genotypes.allele_counts()
    draws = generator.random((2, len(carriers)))
    copies = np.where(draws[0] < generator.random(), carriers, genotypes.minor_counts())
    copies = copies * genotypes.chromosomes / np.maximum(called, 1)
    return genotypes.select(draws[1] < (1 - loss) ** np.exp(np.minimum(least - copies, 0) / reach))


@kernel()
def _spaced(positions: np.ndarray, spacing: int) -> np.ndarray:
    kept, last = np.zeros(len(positions), dtype=np.bool_), -spacing
    for snp in range(len(positions)):
        if positions[snp] - last >= spacing:
            kept[snp], last = True, positions[snp]
    return kept


def keep_apart(genotypes: Genotypes, spacing: int) -> Genotypes:
    """Thin the SNPs until none is within so many bases of the one before."""
    return genotypes.select(_spaced(np.ascontiguousarray(genotypes.positions), spacing))
