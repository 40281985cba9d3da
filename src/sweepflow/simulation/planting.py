"""Small genomes with sweeps in known places, for the demonstration and the toy data."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import SizeHistory
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.trajectory import Sweep

# Of both mutation and recombination, as in humans.
_RATE = 1.2e-8


def planted_contigs(
    sweeps: Mapping[str, Sweep | None], *, length: int, individuals: int, size: int, seed: int
) -> Iterator[Genotypes]:
    """An unphased contig for each name, from a constant population of `size` diploids."""
    generator = np.random.default_rng(seed)
    for contig, sweep in sweeps.items():
        genotypes = simulate_locus(
            sample_size=2 * individuals,
            length=length,
            history=SizeHistory.constant(size),
            mutation_rate=_RATE,
            recombination_rate=_RATE,
            sweep=sweep,
            seed=generator,
        )
        yield replace(genotypes, contig=contig, phased=False)
