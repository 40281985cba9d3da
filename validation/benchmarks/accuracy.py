"""Accuracy on replicates that guided no choice: `python -m validation.benchmarks.accuracy`."""

import argparse
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from sweepflow.core.frames import WINDOWS_PER_SEGMENT
from sweepflow.features.diploshic_sets import read_fvec_folder
from sweepflow.features.rows import Features
from sweepflow.fitting.scales import default_sweeps
from sweepflow.models.balancing import balance
from sweepflow.models.options import TrainingOptions
from sweepflow.models.registry import ARCHITECTURES, DEFAULT_ARCHITECTURE
from sweepflow.models.training import train
from sweepflow.scenario.model import Scenario
from validation.benchmarks.peers import diploshic_training, is_installed
from validation.studies.simulations import TEST_SEED, simulated, variant

_TEST_REPLICATES, _PEER_REPLICATES = 2000, 2000


def _default_priors() -> Scenario:
    """Human rates at a constant size, with the sweeps that `fit` would choose."""
    return variant("constant").changed(
        window_size=150_000,
        segment_windows=WINDOWS_PER_SEGMENT,
        mutation_rate=1.25e-8,
        recombination_rate=1e-8,
        histories=[[{"generations_ago": 0, "size": 10_000}]],
        sweeps=default_sweeps(150_000, 1e-8, 10_000),
    )


def _phased() -> Scenario:
    return variant("constant").changed(observation={"phased": True, "polarised_fraction": 1})


CASES: dict[str, Callable[[], Scenario]] = {
    "constant": lambda: variant("constant"),
    "weak": lambda: variant("constant", "weak"),
    "mosquito": lambda: variant("mosquito"),
    "phased": _phased,
    "default-priors": _default_priors,
}


def _spread(values: list[float]) -> str:
    return f"{np.mean(values):.4g} ({min(values):.4g} to {max(values):.4g})"


def _report(title: str, runs: list[dict[str, Any]]) -> None:
    names = ("accuracy", "sweep_auc", "neutral_auc", "calibration_error", "cpu_seconds")
    print(f"{title}:", *(f"{name} {_spread([run[name] for run in runs])}" for name in names))
    for name in runs[0].get("intervals", {}):
        found = [run["intervals"][name] for run in runs]
        if not found[0]["prior_width"]:
            continue
        print(
            f"  {name}: coverage {_spread([each['coverage'] for each in found])}, width against "
            f"the prior's {_spread([each['width'] / each['prior_width'] for each in found])}"
        )


def _measure(
    case: str, training: Callable[[int], Features], test: Features, options: argparse.Namespace
) -> None:
    runs: dict[str, list[dict[str, Any]]] = {name: [] for name in options.architecture}
    for seed in options.seed:
        examples = balance(training(seed), seed)
        for architecture, found in runs.items():
            started = time.process_time()
            metrics = train(
                examples, TrainingOptions(architecture=architecture, seed=seed), test
            ).metrics
            found.append(metrics.as_json() | {"cpu_seconds": time.process_time() - started})
        if options.peer and seed == options.seed[0] and is_installed("diploSHIC"):
            given = examples.take(examples.columns["index"] < _PEER_REPLICATES)
            accuracy, seconds = diploshic_training(given, test)
            print(f"{case}, diploSHIC: accuracy {accuracy:.4f} cpu_seconds {seconds:.0f}")
    for architecture, found in runs.items():
        _report(f"{case}, {architecture}", found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", choices=CASES, nargs="*", default=list(CASES))
    parser.add_argument(
        "--architecture", choices=ARCHITECTURES, nargs="+", default=[DEFAULT_ARCHITECTURE]
    )
    parser.add_argument(
        "--replicates",
        type=int,
        help="per class",
    )
    parser.add_argument("--seed", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--peer", action="store_true", help="train diploSHIC too, once a case")
    parser.add_argument("--vectors", type=Path, help="a folder with training/ and testing/ vectors")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()
    wanted = {
        name for architecture in options.architecture for name in ARCHITECTURES[architecture].arrays
    }
    for case in options.case:
        scenario = CASES[case]()

        def training(seed: int, scenario: Scenario = scenario) -> Features:
            return simulated(scenario, options.replicates, seed, wanted, options.threads)

        test = simulated(scenario, _TEST_REPLICATES, TEST_SEED, wanted, options.threads)
        _measure(case, training, test, options)
    if options.vectors:
        given, test = (read_fvec_folder(options.vectors / each) for each in ("training", "testing"))
        _measure("vectors", lambda _: given, test, options)


if __name__ == "__main__":
    main()
