"""Quick versions of the simulator's verification, with controls that must be caught."""

import csv
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from sweepflow.core.history import SizeHistory
from sweepflow.features.names import STATISTICS
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.trajectory import Sweep, draw_trajectory
from validation.verification import diversity, neutral, sweeps, theory
from validation.verification.comparison import (
    Means,
    compare_in_percent,
    compare_statistics,
    frame_edges,
    frame_statistics,
)
from validation.verification.faults import doubled_alpha, no_standing_phase

spectrum = partial(neutral.spectrum_against_theory, replicates=1000, seed=1)
against_msprime = partial(neutral.statistics_against_msprime, replicates=200, seed=1)
against_ode = partial(
    diversity.diversity_against_ode,
    replicates=1000,
    trajectories=200,
    seed=1,
    beyond_sampling_error=True,
)


def name_of(case):
    return case.name


def test_the_expected_spectrum_of_a_constant_population_is_4n_over_i():
    found = theory.expected_spectrum(lambda time: 500, [0, 300], 12)
    np.testing.assert_allclose(found, 2000 / np.arange(1, 12), rtol=1e-6)


def test_the_ode_is_neutral_far_from_a_sweep_and_within_its_duration_at_the_site():
    trajectory = theory.forward_trajectory(50_000, 0.02, 0, 1, np.random.default_rng(1))
    at_site, far = theory.pair_coalescence_times(trajectory, 50_000, np.array([0, 0.2]))
    assert len(trajectory) / 2 < at_site < len(trajectory)
    assert far == pytest.approx(100_000, rel=0.02)


def test_an_undefined_mean_does_not_agree():
    undefined, known = Means.exact(np.array([np.nan])), Means.exact(np.array([1.0]))
    assert not compare_in_percent(undefined, known, ["cell"], tolerance=3).agrees


def test_statistics_that_never_vary_must_be_equal():
    ones, twos = Means.exact(np.full(132, 1.0)), Means.exact(np.full(132, 2.0))
    assert compare_statistics(ones, ones, tolerance=0.15).agrees
    assert not compare_statistics(twos, ones, tolerance=0.15).agrees


@pytest.mark.parametrize("case", neutral.CASES, ids=name_of)
def test_the_frequency_spectrum_agrees_with_theory(case):
    comparison = spectrum(case)
    assert comparison.agrees, str(comparison)


@pytest.mark.parametrize("case", neutral.CASES, ids=name_of)
def test_neutral_statistics_agree_with_msprime(case):
    comparison = against_msprime(case)
    assert comparison.agrees, str(comparison)


def test_a_missing_bottleneck_is_caught():
    constant, bottleneck, *_ = neutral.CASES
    assert not spectrum(bottleneck, simulated=constant).agrees


def test_missing_hotspots_are_caught():
    constant, *_, hotspots = neutral.CASES
    flat = replace(hotspots, recombination=constant.recombination)
    assert not against_msprime(hotspots, simulated=flat).agrees


@pytest.mark.parametrize("case", diversity.CASES, ids=name_of)
def test_diversity_around_a_sweep_agrees_with_the_ode(case):
    comparison = against_ode(case)
    assert comparison.agrees, str(comparison)


def test_the_ode_catches_a_doubled_alpha():
    assert not against_ode(diversity.CASES[0], draw=doubled_alpha).agrees


def test_the_ode_catches_a_missing_standing_phase():
    assert not against_ode(diversity.CASES[-1], draw=no_standing_phase).agrees


def against_stored_slim(shared, draw, replicates):
    """998 SLiM replicates with n = 60, θ = 1056, ρ = 880, α = 1000 and N = 5000."""
    with (shared / "reference" / "slim-hard-sweep.tsv").open() as file:
        rows = {
            (row["statistic"], row["window"]): row for row in csv.DictReader(file, delimiter="\t")
        }
    cells = [rows[name, str(window)] for window in range(11) for name in STATISTICS]
    mean, deviation = (np.array([float(cell[key]) for cell in cells]) for key in ("mean", "sd"))

    generator = np.random.default_rng(1)
    length, history = 1_100_000, SizeHistory.constant(5000)
    sweep = Sweep(position=length / 2, selection_coefficient=0.1)
    ours = []
    for _ in range(replicates):
        genotypes = simulate_locus(
            sample_size=60,
            length=length,
            history=history,
            mutation_rate=1056 / (20_000 * length),
            recombination_rate=880 / (20_000 * length),
            sweep=sweep,
            trajectory=draw(sweep, history, generator),
            seed=generator,
        )
        values = frame_statistics(genotypes).reshape(11, -1)
        # The stored values are per window, and their ZnS averages in a zero diagonal.
        snps = np.histogram(genotypes.positions, frame_edges(length))[0]
        values[:, STATISTICS.index("diplo_ZnS")] *= 1 - 1 / np.maximum(snps, 1)
        for name, power in (("pi", 1), ("thetaW", 1), ("distVar", 2)):
            values[:, STATISTICS.index(name)] *= (length / 11) ** power
        ours.append(values.ravel())
    slim = Means(mean, deviation, deviation / np.sqrt(998))
    return compare_statistics(Means.of(np.array(ours)), slim, tolerance=sweeps.TOLERANCE_SD)


def test_a_hard_sweep_agrees_with_stored_slim_results(shared):
    comparison = against_stored_slim(shared, draw_trajectory, 1000)
    assert comparison.agrees, str(comparison)


def test_stored_slim_results_catch_a_doubled_alpha(shared):
    assert not against_stored_slim(shared, doubled_alpha, 100).agrees
