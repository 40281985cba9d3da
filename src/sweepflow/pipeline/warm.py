"""Compile the kernels after installing, so that no task has to."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from sweepflow.core.priors import ONE
from sweepflow.extraction.dataset import extract
from sweepflow.extraction.options import DataOptions
from sweepflow.features.featurize import Request, featurize
from sweepflow.features.statistics.row_sums import CHANNELS, FILTERS, row_sums, row_sums_gradient
from sweepflow.fitting.fit import fit
from sweepflow.fitting.options import FitOptions
from sweepflow.models.registry import ARCHITECTURES, DEFAULT_ARCHITECTURE
from sweepflow.pipeline.toy import toy
from sweepflow.ranking.examples import simulate_examples
from sweepflow.scenario.model import SecondPopulation
from sweepflow.simulation.batches import simulate
from sweepflow.simulation.options import SimulationOptions
from sweepflow.simulation.store import read_simulations, write_simulations


def warm() -> None:
    """Run the steps that have kernels, since Numba compiles for the types that a call brings."""
    with tempfile.TemporaryDirectory() as name:
        toy(folder := Path(name))
        genome = extract(DataOptions(vcf=[folder / "toy.vcf.gz"]))
        simulator = fit(genome, FitOptions())
        simulate_examples(simulator, 2, 0, 1)
        default = ARCHITECTURES[DEFAULT_ARCHITECTURE].arrays
        second = SecondPopulation(sample_size=4, history=simulator.scenario.histories[0], split=ONE)
        paired = replace(simulator, scenario=simulator.scenario.changed(contrast=second))
        featurize([simulate(paired, SimulationOptions(replicates=2))], Request(default))
        made = simulate(simulator, SimulationOptions(replicates=2))
        write_simulations(folder / "simulations", made)
        simulations = [made, read_simulations(folder / "simulations")]
        for architecture in ARCHITECTURES.values():
            for source in (genome, simulations):
                featurize(source, Request(architecture.arrays, simulator.scenario))
        featurize(simulations, Request(default, phased=True))
    dosages, parts = np.zeros((1, 1), np.float32), np.zeros(1, np.int32)
    weights = np.zeros((CHANNELS, FILTERS), np.float32)
    row_sums_gradient(dosages, parts, weights, row_sums(dosages, parts, 1, weights))


if __name__ == "__main__":
    warm()
