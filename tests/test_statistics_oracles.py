"""The compiled statistics against hand calculation, plain twins and scikit-allel."""

from dataclasses import replace

import allel
import msprime
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import squareform

from sweepflow.core.genotypes import Genotypes
from sweepflow.features.names import STATISTICS
from sweepflow.features.statistics.windows import MOST_COMPARED_INDIVIDUALS, window_statistics
from validation.verification import twins

LENGTH = 1000
# Linkage is summed in float32, and the rest in float64.
RELATIVE = dict.fromkeys(STATISTICS, 1e-09) | {"diplo_ZnS": 1e-5, "diplo_Omega": 1e-5}
ABSOLUTE = dict.fromkeys(STATISTICS, 1e-12) | {"diplo_ZnS": 1e-6, "diplo_Omega": 1e-5}


def as_genotypes(haplotypes):
    return Genotypes.from_haplotypes(np.arange(len(haplotypes)), haplotypes, length=LENGTH)


def compiled(haplotypes):
    return window_statistics(as_genotypes(haplotypes), np.array([0, LENGTH]))[0]


def assert_same(found, expected, names=STATISTICS):
    for name in names:
        index = STATISTICS.index(name)
        close = pytest.approx(expected[index], rel=RELATIVE[name], abs=ABSOLUTE[name])
        assert found[index] == close, name


@st.composite
def samples(draw, missing=(0, 0, 0.05, 0.3, 0.7)):
    """Copies of a few founders, so that individuals match, in sizes around word boundaries."""
    chromosomes = draw(st.sampled_from([2, 3, 4, 5, 6, 8, 15, 16, 18, 34, 64, 65, 66]))
    snps = draw(st.one_of(st.integers(0, 12), st.sampled_from([63, 64, 65, 130])))
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    founders = generator.random((snps, draw(st.integers(2, 12)))) < generator.random((snps, 1))
    haplotypes = founders[:, generator.integers(founders.shape[1], size=chromosomes)]
    haplotypes ^= generator.random(haplotypes.shape) < draw(st.sampled_from([0, 0.002, 0.1]))
    absent = generator.random(haplotypes.shape) < draw(st.sampled_from(missing))
    return as_genotypes(np.where(absent, -1, haplotypes)).haplotypes()


def coalescent_sample(individuals, seed):
    ancestry = msprime.sim_ancestry(
        individuals, sequence_length=1, recombination_rate=2, population_size=1, random_seed=seed
    )
    mutated = msprime.sim_mutations(
        ancestry, rate=4, model="binary", discrete_genome=False, random_seed=seed
    )
    return mutated.genotype_matrix().astype(np.int8)


def test_a_window_small_enough_to_work_by_hand():
    # Dosages (1, 1, 0), (2, 2, 0) and (0, missing, 1).
    haplotypes = np.array([[1, 0, 0, 1, 0, 0], [1, 1, 1, 1, 0, 0], [0, 0, -1, -1, 1, 0]])
    found = dict(zip(STATISTICS, compiled(haplotypes), strict=True))
    assert found["pi"] * LENGTH == pytest.approx(8 / 15 + 8 / 15 + 3 / 6)
    assert found["thetaW"] * LENGTH == pytest.approx(2 * 60 / 137 + 6 / 11)
    # The distances are 0 of 2, 3 of 3 and 2 of 2 SNPs, which scale to 0, 3 and 3.
    assert found["distVar"] * LENGTH**2 == pytest.approx(3)
    assert found["distSkew"] == pytest.approx(-(0.5**0.5))
    assert found["distKurt"] == pytest.approx(-3 / 2)
    assert found["nDiplos"] == pytest.approx(2)
    assert found["diplo_H1"] == pytest.approx(5 / 9)
    assert found["diplo_H12"] == pytest.approx(1)
    assert found["diplo_H2/H1"] == pytest.approx(1 / 5)
    assert found["diplo_ZnS"] == pytest.approx((1 + 3 / 4 + 3 / 4) / 3)


def test_omega_by_hand():
    # Two blocks of three identical SNPs, with r² = 1/3 between them.
    haplotypes = np.repeat(np.repeat([[1, 0, 0, 0], [1, 1, 0, 0]], 3, axis=0), 2, axis=1)
    assert compiled(haplotypes)[STATISTICS.index("diplo_Omega")] == pytest.approx(3, rel=1e-5)


@given(samples())
def test_every_statistic_equals_its_plain_twin(haplotypes):
    assert_same(compiled(haplotypes), twins.all_statistics(haplotypes, LENGTH))


@given(samples(), st.randoms(use_true_random=True))
def test_the_order_of_individuals_and_their_phase_do_not_matter(haplotypes, random):
    individuals = haplotypes.shape[1] // 2
    order = random.sample(range(individuals), individuals)
    shuffled = haplotypes.copy()
    for snp, row in enumerate(haplotypes):
        columns = [2 * each + side for each in order for side in random.sample([0, 1], 2)]
        shuffled[snp, : len(columns)] = row[columns]
    assert_same(compiled(shuffled), compiled(haplotypes))


@given(samples(), st.integers(0, 2**32))
def test_which_allele_is_ref_does_not_matter(haplotypes, seed):
    swapped = np.random.default_rng(seed).random((len(haplotypes), 1)) < 0.5
    recoded = np.where(swapped & (haplotypes >= 0), 1 - haplotypes, haplotypes)
    assert_same(compiled(recoded), compiled(haplotypes))


@given(samples())
def test_the_direction_of_the_chromosome_does_not_matter(haplotypes):
    assert_same(compiled(haplotypes[::-1]), compiled(haplotypes))


@given(samples())
def test_an_individual_without_calls_changes_nothing(haplotypes):
    uncalled = np.full((len(haplotypes), 2), -1)
    assert_same(compiled(np.hstack([uncalled, haplotypes])), compiled(haplotypes))


@given(samples(), st.lists(st.integers(1, 140), min_size=1, max_size=4, unique=True))
def test_each_window_sees_only_its_own_snps_and_accessible_bases(haplotypes, cuts):
    edges = np.array([0, *sorted(cuts), LENGTH])
    accessible = np.ones(LENGTH, dtype=bool)
    accessible[5:9] = False
    genotypes = as_genotypes(haplotypes).without(np.array([[5, 9]]))
    found = window_statistics(genotypes, edges)
    for values, start, end in zip(found, edges[:-1], edges[1:], strict=True):
        inside = haplotypes[start:end][accessible[: len(haplotypes)][start:end]]
        if accessible[start:end].any():
            assert_same(values, twins.all_statistics(inside, accessible[start:end].sum()))
        else:
            assert np.isnan(values).all()


def test_a_large_sample_is_thinned_only_for_the_comparisons_of_individuals():
    haplotypes = coalescent_sample(2 * MOST_COMPARED_INDIVIDUALS, seed=5)
    every_other = haplotypes.reshape(len(haplotypes), -1, 2)[:, ::2].reshape(len(haplotypes), -1)
    squared = twins.squared_correlations(every_other)
    expected = [
        twins.pi(haplotypes) / LENGTH,
        twins.watterson(haplotypes) / LENGTH,
        twins.tajima_d(haplotypes),
        *twins.distance_moments(every_other, LENGTH),
        *twins.genotype_classes(every_other),
        twins.zns(squared),
        twins.omega(squared),
    ]
    assert_same(compiled(haplotypes), expected)


def test_haploids_are_paired_into_diploids():
    haplotypes = coalescent_sample(10, seed=6)
    haploid = replace(as_genotypes(haplotypes), ploidy=np.ones(20, dtype=np.uint8))
    found = window_statistics(haploid, np.array([0, LENGTH]))[0]
    assert_same(found, twins.all_statistics(haplotypes, LENGTH))


@pytest.mark.parametrize(("individuals", "seed"), [(5, 1), (20, 2), (33, 3), (100, 4)])
def test_every_statistic_equals_scikit_allel(individuals, seed):
    haplotypes = coalescent_sample(individuals, seed)
    positions = np.arange(len(haplotypes)) + 1
    counts = allel.HaplotypeArray(haplotypes).count_alleles()
    dosages = allel.HaplotypeArray(haplotypes).to_genotypes(ploidy=2).to_n_alt()
    distances = allel.pairwise_distance(dosages, "hamming") * len(dosages) / LENGTH
    multilocus = allel.HaplotypeArray(dosages)
    h1, h12, _, h2_over_h1 = allel.garud_h(multilocus)
    squared = allel.rogers_huff_r(dosages[dosages.std(axis=1) > 0]).astype(float) ** 2
    expected = [
        allel.sequence_diversity(positions, counts, start=1, stop=LENGTH),
        allel.watterson_theta(positions, counts, start=1, stop=LENGTH),
        allel.tajima_d(counts),
        np.var(distances, ddof=1),
        stats.skew(distances),
        stats.kurtosis(distances),
        len(multilocus.distinct()),
        h1,
        h12,
        h2_over_h1,
        squared.mean(),
        twins.omega(squareform(squared)),
    ]
    assert_same(compiled(haplotypes), expected)


@given(samples(missing=(0.05, 0.3)))
def test_pi_with_missing_calls_equals_scikit_allel(haplotypes):
    counts = np.column_stack([(haplotypes == allele).sum(axis=1) for allele in (0, 1)])
    expected = allel.mean_pairwise_difference(counts).sum() / LENGTH
    assert compiled(haplotypes)[STATISTICS.index("pi")] == pytest.approx(expected)
