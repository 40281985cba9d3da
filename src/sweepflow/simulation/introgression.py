"""Tracts from a diverged population, as long branches of the genealogy would leave them."""

import numpy as np

from sweepflow.core.genotypes import Genotypes

# A tract's own SNPs for each one that is there anyway. Neanderthal tracts add about 0.4.
_DIVERGENCE = (0.2, 1.2)
# The highest frequency to which a tract has drifted.
_COMMONEST = 0.25


def add_tracts(
    genotypes: Genotypes, share: float, length: float, generator: np.random.Generator
) -> Genotypes:
    """Add a share more SNPs to complete genotypes, in tracts of a mean length in bp.

    A tract has the carriers of a SNP within it, since they are a branch of the local genealogy.
    So a sweep, which leaves few SNPs, leaves few tracts too.
    """
    carriers, called = genotypes.allele_counts()
    candidates = np.flatnonzero(carriers <= np.maximum(_COMMONEST * called, 1))
    if not len(candidates):
        return genotypes
    count = generator.poisson(share * genotypes.end / length / np.mean(_DIVERGENCE))
    seeds, lengths = generator.choice(candidates, count), generator.exponential(length, count)
    densities = generator.uniform(*_DIVERGENCE, count) * len(carriers) / genotypes.end
    tracts = np.repeat(np.arange(count), generator.poisson(densities * lengths))
    offsets = (generator.random(len(tracts)) - generator.random(count)[tracts]) * lengths[tracts]
    places = genotypes.positions[seeds[tracts]] + offsets.astype(np.int64)
    return genotypes.with_snps(places, genotypes.alleles[seeds[tracts]])
