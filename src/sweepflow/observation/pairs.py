"""Observing a simulated pair of populations, whose records were called and lost together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sweepflow.core.contrast import Counts, JointCounts, rows_of, union
from sweepflow.core.genotypes import Genotypes, Reference, bit_columns
from sweepflow.observation.decoys import Decoy, add_decoy
from sweepflow.observation.model import Observation
from sweepflow.observation.observe import as_recorded, mispolarise, with_losses

# The chance that the second population has the first one's decoy too.
_DECOY_IN_BOTH = 0.9


def apart(pooled: Genotypes, first: int) -> list[Genotypes]:
    """Complete genotypes of so many chromosomes and of the rest, each at all the SNPs."""
    found = []
    for start, count in ((0, first), (first, pooled.chromosomes - first)):
        own = bit_columns(pooled.alleles, start, count)
        whole = Genotypes.complete(pooled.positions, own, chromosomes=count, length=pooled.end)
        found.append(replace(whole, accessible=pooled.accessible, genetic_map=pooled.genetic_map))
    return found


def observe_pair(
    pooled: Genotypes,
    chromosomes: int,
    seen: Sequence[Observation],
    templates: Sequence[Genotypes | None],
    decoy: Decoy | None,
    generator: np.random.Generator,
    *,
    for_training: bool,
    frame_length: int,
) -> Genotypes:
    """As `observe`: the first population, of so many chromosomes, with the other as its contrast.

    Both have the first one's mask and gaps. Each has its own errors, missing calls and filters.
    """
    mask = templates[0] and templates[0].select(slice(0))
    pooled = with_losses(pooled, seen[0], mask, frame_length, generator, for_training=for_training)
    wholes, both = apart(pooled, chromosomes), []
    for whole, own, template, chance in zip(
        wholes, seen, templates, (1, _DECOY_IN_BOTH), strict=True
    ):
        if decoy and generator.random() < chance:
            whole = add_decoy(whole, decoy, (template or whole).ploidy, generator)
        if template:
            template = replace(template, accessible=whole.accessible, genetic_map=whole.genetic_map)
        both.append(
            (whole, as_recorded(whole.segregating(), own, template, frame_length, generator))
        )

    # Where a population has no SNP, it is taken to be fixed for its commoner allele.
    positions, counts = union(*(whole.positions for whole, _ in both)), []
    for whole, snps in both:
        fixed = np.append(2 * whole.allele_counts()[0] > whole.chromosomes, False)
        own_counts = Counts(snps.positions, *snps.allele_counts())
        counts.append(
            own_counts.at(positions, fixed[rows_of(positions, whole.positions)], snps.chromosomes)
        )
    first, second = (mispolarise(snps, seen[0], generator) for _, snps in both)
    return replace(first, contrast=Reference(second, JointCounts.of(counts)))
