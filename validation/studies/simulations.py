"""Variants of the built-in scenarios, and their features."""

from collections.abc import Collection

from sweepflow.features.featurize import Request, featurize
from sweepflow.features.rows import Features
from sweepflow.scenario.files import load_scenario
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.batches import simulate
from sweepflow.simulation.options import SimulationOptions
from sweepflow.simulation.replicates import Simulator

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
    scenario: Scenario, replicates: int | None, seed: int, wanted: Collection[str], threads: int
) -> Features:
    options = SimulationOptions(replicates=replicates, seed=seed)
    return featurize([simulate(Simulator.of(scenario), options)], Request(wanted), threads=threads)
