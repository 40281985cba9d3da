"""Neutral loci: the frequency spectrum against theory, and the statistics against msprime."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import msprime
import numpy as np

from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import Epoch, SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.simulation.coalescent.locus import simulate_locus
from validation.verification.comparison import (
    Comparison,
    Means,
    compare_in_percent,
    compare_statistics,
    frame_statistics,
)
from validation.verification.theory import expected_spectrum

SPECTRUM_TOLERANCE_PERCENT = 1.0
STATISTICS_TOLERANCE_SD = 0.05

SAMPLE_SIZE = 20
LENGTH = 1_100_000

# Positions, and the rates per base and generation between them.
Steps = tuple[tuple[int, ...], tuple[float, ...]]


@dataclass(frozen=True)
class NeutralCase:
    name: str
    epochs: tuple[Epoch, ...] = (Epoch(generations_ago=0, size=10_000),)
    mutation: Steps = ((0, LENGTH), (5e-9,))
    recombination: Steps = ((0, LENGTH), (2.5e-9,))

    def growth_rate(self, index: int) -> float:
        """Of one epoch, per generation forward in time."""
        epoch = self.epochs[index]
        if epoch.final_size is None:
            return 0.0
        duration = self.epochs[index + 1].generations_ago - epoch.generations_ago
        return math.log(epoch.size / epoch.final_size) / duration

    def size_at(self, time: float) -> float:
        index = sum(epoch.generations_ago <= time for epoch in self.epochs) - 1
        epoch = self.epochs[index]
        return epoch.size * math.exp(-self.growth_rate(index) * (time - epoch.generations_ago))


CASES = (
    NeutralCase("constant size"),
    NeutralCase(
        "bottleneck",
        epochs=(
            Epoch(generations_ago=0, size=15_000),
            Epoch(generations_ago=1000, size=1000),
            Epoch(generations_ago=2000, size=15_000),
        ),
    ),
    NeutralCase(
        "growth",
        epochs=(
            Epoch(generations_ago=0, size=100_000, final_size=4000),
            Epoch(generations_ago=5000, size=4000),
        ),
    ),
    NeutralCase(
        "hotspot map",
        mutation=((0, 330_000, 870_000, LENGTH), (5e-9, 8e-9, 3e-9)),
        recombination=(
            (0, 249_000, 251_000, 600_000, 700_000, 828_000, 830_000, LENGTH),
            (5e-10, 5e-7, 5e-10, 0.0, 2e-9, 2e-7, 5e-10),
        ),
    ),
)


def _ours(case: NeutralCase, replicates: int, seed: int) -> Iterator[Genotypes]:
    generator = np.random.default_rng(seed)
    history = SizeHistory.from_epochs(case.epochs)
    for _ in range(replicates):
        yield simulate_locus(
            sample_size=SAMPLE_SIZE,
            length=LENGTH,
            history=history,
            mutation_rate=RateMap(*map(np.array, case.mutation)),
            recombination_rate=RateMap(*map(np.array, case.recombination)),
            seed=generator,
        )


def _msprime(case: NeutralCase, replicates: int, seed: int) -> Iterator[Genotypes]:
    """Hudson's full coalescent with recombination, which ours approximates along the locus."""
    generator = np.random.default_rng(seed)
    demography = msprime.Demography.isolated_model([case.epochs[0].size])
    for index, epoch in enumerate(case.epochs):
        demography.add_population_parameters_change(
            epoch.generations_ago, initial_size=epoch.size, growth_rate=case.growth_rate(index)
        )
    for ancestry in msprime.sim_ancestry(
        SAMPLE_SIZE // 2,
        demography=demography,
        recombination_rate=msprime.RateMap(
            position=case.recombination[0], rate=case.recombination[1]
        ),
        num_replicates=replicates,
        random_seed=generator.integers(1, 2**31),
    ):
        mutated = msprime.sim_mutations(
            ancestry,
            rate=msprime.RateMap(position=case.mutation[0], rate=case.mutation[1]),
            model=msprime.BinaryMutationModel(),
            discrete_genome=False,
            random_seed=generator.integers(1, 2**31),
        )
        bases, rows = np.unique(mutated.sites_position.astype(np.int64), return_index=True)
        yield Genotypes.from_haplotypes(bases, mutated.genotype_matrix()[rows], length=LENGTH)


def spectrum_against_theory(
    case: NeutralCase, *, replicates: int, seed: int, simulated: NeutralCase | None = None
) -> Comparison:
    """`simulated` puts another case in our simulator, to show that the check can fail."""
    spectra = [
        np.bincount(genotypes.allele_counts()[0], minlength=SAMPLE_SIZE)[1:]
        for genotypes in _ours(simulated or case, replicates, seed)
    ]
    changes = [epoch.generations_ago for epoch in case.epochs]
    mutations_per_generation = np.diff(case.mutation[0]) @ case.mutation[1]
    expected = mutations_per_generation * expected_spectrum(case.size_at, changes, SAMPLE_SIZE)
    return compare_in_percent(
        Means.of(np.array(spectra)),
        Means.exact(expected),
        [f"{copies} copies" for copies in range(1, SAMPLE_SIZE)],
        tolerance=SPECTRUM_TOLERANCE_PERCENT,
    )


def statistics_against_msprime(
    case: NeutralCase, *, replicates: int, seed: int, simulated: NeutralCase | None = None
) -> Comparison:
    """`replicates` counts msprime's. Ours are cheap, so there are three times as many."""
    ours = [frame_statistics(each) for each in _ours(simulated or case, 3 * replicates, seed)]
    theirs = [frame_statistics(each) for each in _msprime(case, replicates, seed + 1)]
    return compare_statistics(
        Means.of(np.array(ours)), Means.of(np.array(theirs)), tolerance=STATISTICS_TOLERANCE_SD
    )
