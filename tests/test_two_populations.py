"""The simulator of two populations, against msprime, SLiM and the simulator of one."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from sweepflow.api import Contrast, SizeHistory, Sweep, simulate_locus
from sweepflow.scenario.knowledge import Known
from sweepflow.scenario.options import KnownOptions
from validation.verification.two_populations import NEUTRAL_CASES, SWEPT_CASES, against_oracle

HISTORY = SizeHistory.constant(2000)


def test_neutral_pairs_agree_with_msprime_unless_the_migration_is_turned_round():
    case = NEUTRAL_CASES[1]
    assert (found := against_oracle(case, replicates=200, seed=1)).agrees, found
    turned = replace(case, migration=case.migration[::-1])
    assert not against_oracle(case, replicates=200, seed=1, simulated=turned).agrees


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("slim"), reason="slim is not on PATH")
def test_a_sweep_that_began_in_the_ancestor_agrees_with_slim():
    case = SWEPT_CASES[3]
    assert (found := against_oracle(case, replicates=60, seed=1)).agrees, found
    assert not against_oracle(
        case, replicates=60, seed=1, simulated=replace(case, split=100)
    ).agrees


def diversities(sweep, contrast):
    """The mean π of each ten chromosomes, and its standard error."""
    found, rates = [], {"mutation_rate": 1e-7, "recombination_rate": 1e-7}
    for seed in range(300):
        made = simulate_locus(
            sample_size=10,
            length=40_000,
            history=HISTORY,
            sweep=sweep,
            contrast=contrast,
            seed=seed,
            **rates,
        )
        shares = made.haplotypes().reshape(-1, made.chromosomes // 10, 10).mean(axis=2)
        found.append(np.sum(shares * (1 - shares), axis=0))
    return np.mean(found, axis=0), np.std(found, axis=0) / np.sqrt(len(found))


@pytest.mark.parametrize("where", ["first", "second", "both", "ancestor"])
def test_without_migration_each_population_is_as_it_would_be_alone(where):
    sweep = Sweep(20_000, 0.05, age=200)
    contrast = Contrast(10, HISTORY, split=100 if where == "ancestor" else 3000)
    contrast = replace(contrast, sweep=sweep if where in ("second", "both") else None)
    found, errors = diversities(None if where == "second" else sweep, contrast)
    (swept, _), (neutral, _) = diversities(sweep, None), diversities(None, None)
    expected = [neutral[0] if where == other else swept[0] for other in ("second", "first")]
    assert swept < neutral / 2 and np.all(abs(found - expected) < 5 * errors)


def test_a_demes_model_gives_the_pair(tmp_path):
    (tmp_path / "model.yaml").write_text(
        """
time_units: years
generation_time: 10
demes:
  - {name: old, epochs: [{start_size: 7000, end_time: 20000}]}
  - {name: A, ancestors: [old], epochs: [{start_size: 100, end_size: 900}]}
  - {name: middle, ancestors: [old], epochs: [{start_size: 3000, end_time: 5000}]}
  - {name: B, ancestors: [middle], epochs: [{start_size: 500}]}
migrations:
  - {source: B, dest: A, rate: 0.004}
  - {source: A, dest: middle, rate: 0.001}
"""
    )
    known = Known(KnownOptions(demography=str(tmp_path / "model.yaml")))
    pair = known.of("A", "B").pair
    assert (pair.split, pair.migration) == (2000, pytest.approx((0.001, 0.00075)))
    first, second = (
        [(at.generations_ago, at.size, at.final_size) for at in each] for each in pair.histories
    )
    assert first == [(0, pytest.approx(900), 100), (2000, 7000, None)]
    assert second == [(0, 500, None), (500, 3000, None), (2000, 7000, None)]
    assert known.of("A", "unknown").pair is None
    catalogue = Known(KnownOptions(demography="HomSap/OutOfAfrica_3G09")).of("CHB", "YRI").pair
    assert catalogue.split == pytest.approx(140_000 / 25)
