"""Compile the kernels after installing, so that no task has to: `python -m sweepflow.warm`."""

import itertools
import tempfile
from pathlib import Path

import numpy as np

from sweepflow.architectures import ARRAYS
from sweepflow.statistics.row_sums import CHANNELS, FILTERS, row_sums, row_sums_gradient
from sweepflow.steps.extract import extract
from sweepflow.steps.featurize import featurize
from sweepflow.steps.fit import fit
from sweepflow.steps.simulate import simulate
from sweepflow.steps.toy import toy


def warm() -> None:
    """Run the steps that have kernels, since Numba compiles for the types that a call brings."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        genotypes, scenario, simulations = (
            folder / each for each in ("genotypes", "scenario.yaml", "simulations")
        )
        toy(outdir=folder)
        extract(vcf=[folder / "toy.vcf.gz"], out=genotypes)
        fit(genotypes=[genotypes], out=scenario, seed=1)
        simulate(scenario=scenario, out=simulations, replicates=2, seed=1)
        for source, architecture in itertools.product((genotypes, simulations), ARRAYS):
            featurize(
                inputs=[source],
                out=folder / "features",
                scenario=scenario,
                architecture=architecture,
            )
        featurize(inputs=[simulations], out=folder / "features", phased=True)
    dosages, parts = np.zeros((1, 1), np.float32), np.zeros(1, np.int32)
    weights = np.zeros((CHANNELS, FILTERS), np.float32)
    row_sums_gradient(dosages, parts, weights, row_sums(dosages, parts, 1, weights))


if __name__ == "__main__":
    warm()
