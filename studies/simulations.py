"""Variants of the built-in scenarios, and their features."""

import functools
from collections.abc import Collection

from sweepflow.coalescent.batches import plan_batches
from sweepflow.coalescent.replicates import Simulator
from sweepflow.features import Features, concatenate
from sweepflow.parallel import ordered_map
from sweepflow.scenario.files import load_scenario
from sweepflow.scenario.model import Scenario
from sweepflow.steps.featurize import featurize_batch

# No choice of model was made on replicates of this seed.
TEST_SEED = 2018
SELECTION = {"weak": 0.1, "moderate": 1, "strong": 10}


def variant(
    history: str, selection: str = "moderate", chromosomes: int = 60, *, just_fixed: bool = False
) -> Scenario:
    """history: constant or mosquito."""
    scenario = load_scenario(f"paper-{history}")
    sweeps = scenario.sweeps.changed(
        selection_coefficient=scenario.sweeps.selection_coefficient.scaled(SELECTION[selection]),
        age=0 if just_fixed else scenario.sweeps.age,
    )
    return scenario.changed(sweeps=sweeps, sample_size=chromosomes)


def simulated(
    scenario: Scenario, replicates: int, seed: int, wanted: Collection[str], threads: int
) -> Features:
    work = functools.partial(featurize_batch, wanted=wanted)
    batches = plan_batches(Simulator.of(scenario), replicates, seed)
    return concatenate(list(ordered_map(work, batches, threads, "Simulating")))
