"""The simulator's approximations of what a population is like, against msprime and theory."""

import msprime
import numpy as np
import pytest
from populations import neutral_contig

from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.fitting.summaries import window_values
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.trajectory import Sweep
from sweepflow.simulation.introgression import add_tracts
from sweepflow.simulation.segments import linked_diversity

HISTORY = SizeHistory.constant(10_000)


def ours(seed, length, rates, **more):
    mutation, recombination = rates
    return simulate_locus(
        sample_size=30,
        length=length,
        history=HISTORY,
        mutation_rate=mutation,
        recombination_rate=recombination,
        seed=seed,
        **more,
    )


def shifts(expected, found):
    """Of the mean of what the network reads, in SDs between windows."""
    one, other = (window_values(at, phased=False) for at in (expected, found))
    one, other = (at.reshape(-1, at.shape[-1]) for at in (one, other))
    varies = np.isfinite(one).all(axis=0) & (np.ptp(one, axis=0) > 0)
    one, other = one[:, varies], other[:, varies]
    return abs(np.nanmean(other, axis=0) - one.mean(axis=0)) / one.std(axis=0)


def test_gene_conversion_shortens_ld_as_in_msprime():
    def converted(seed):
        genealogy = msprime.sim_ancestry(
            15,
            population_size=10_000,
            sequence_length=44_000,
            recombination_rate=1e-7,
            gene_conversion_rate=4e-7,
            gene_conversion_tract_length=400,
            random_seed=seed,
        )
        made = msprime.sim_mutations(genealogy, 2e-7, model="binary", random_seed=seed)
        return Genotypes.from_haplotypes(made.sites_position, made.genotype_matrix(), length=44_000)

    expected = [converted(seed) for seed in range(1, 21)]
    without, found = (
        shifts(expected, [ours(seed, 44_000, (2e-7, 1e-7), conversion=at) for seed in range(60)])
        for at in ((0, 0), (4e-7, 400))
    )
    assert found.max() < 0.8 and found.mean() < 0.25 and without.max() > 3


def test_a_converted_base_escapes_a_sweep_as_one_at_that_distance_does():
    def diversity(position, recombination, conversion):
        sweep = Sweep(position, 0.02)
        made = [
            ours(seed, 2000, (1e-6, recombination), sweep=sweep, conversion=conversion)
            for seed in range(400)
        ]
        return np.mean([each.heterozygosity().sum() for each in made])

    distant = diversity(-100_000, 1e-8, (0, 0))
    assert diversity(1000, 0, (1e-5, 100)) == pytest.approx(distant, rel=0.15)
    assert diversity(1000, 0, (0, 0)) < distant / 3


def test_far_from_a_long_standing_allele_diversity_is_neutral():
    """There its past is cut short, and what is left of it on the branches must not pile up."""
    sweep = Sweep(0, 0.01, start_frequency=0.15)
    made = [ours(seed, 300_000, (2e-8, 1e-6), sweep=sweep) for seed in range(40)]
    far = np.mean([each.within(50_000, 300_000).heterozygosity().sum() for each in made])
    assert far == pytest.approx(4e4 * 2e-8 * 250_000, rel=0.04)


def test_tracts_are_like_those_of_an_old_pulse_in_msprime():
    demography = msprime.Demography.isolated_model([10_000, 10_000])
    demography.add_mass_migration(2000, source=0, dest=1, proportion=0.05)
    demography.add_mass_migration(60_000, source=1, dest=0, proportion=1)
    rates, generator = (1.25e-8, 1.25e-8), np.random.default_rng(1)
    expected = [
        neutral_contig(
            seed, length=1_100_000, individuals={0: 15}, rates=rates, demography=demography
        )
        for seed in range(1, 26)
    ]
    plain = [ours(seed, 1_100_000, rates) for seed in range(80)]
    more, fewer = (np.mean([len(each.positions) for each in at]) for at in (expected, plain))
    found = shifts(
        expected, [add_tracts(each, more / fewer - 1, 40_000, generator) for each in plain]
    )
    without = shifts(expected, plain)
    assert found.max() < 0.6 and found.mean() < without.mean() / 2


def test_diversity_follows_regional_recombination_as_a_power():
    rates = RateMap([0, 50, 100, 200, 300], [0, 2e-8, 0.25e-8, 0])
    assert linked_diversity(rates, 1e-8, 0.5, 100).rates == pytest.approx([1, 0.5, 0.03**0.5])
