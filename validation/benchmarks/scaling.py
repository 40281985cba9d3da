"""A job's cost at its usual size and at ten times it: `python -m validation.benchmarks.scaling`.

Times are CPU time on one core, after compilation.
"""

import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from sweepflow.core.frames import CLASSES, WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import SizeHistory
from sweepflow.features.arrays import frame_arrays
from sweepflow.features.definition import Definition
from sweepflow.features.statistics.windows import window_statistics
from sweepflow.models.registry import ARCHITECTURES, DEFAULT_ARCHITECTURE
from sweepflow.scenario.files import load_scenario
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.replicates import Simulator
from validation.benchmarks.measuring import SWEEPFLOW, cpu_seconds, run_command, run_parts, show

SEED = 1
SCENARIO = "paper-constant"
FEATURES = ARCHITECTURES[DEFAULT_ARCHITECTURE].arrays

# Each measure's name, which ends with its unit, and its value.
Costs = dict[str, float]


def _show_growth(costs_at: Callable[[int], Costs], usual: int, warm_up: int) -> None:
    costs_at(warm_up)
    small, large = costs_at(usual), costs_at(10 * usual)
    show("", f"{usual:>12,}{10 * usual:>12,}      growth")
    for name in small:
        show(name, f"{small[name]:>12,.2f}{large[name]:>12,.2f}{large[name] / small[name]:>11.1f}×")


def _costs_of_sample(individuals: int) -> Costs:
    simulator = Simulator.of(load_scenario(SCENARIO).changed(sample_size=2 * individuals))
    edges = np.arange(WINDOWS_PER_FRAME + 1) * simulator.scenario.window_size
    samples: list[Genotypes] = []
    simulating = cpu_seconds(
        lambda: samples.extend(
            simulator.replicate(label, index, SEED).genotypes
            for label in CLASSES
            for index in range(20)
        )
    )
    statistics = cpu_seconds(lambda: [window_statistics(each, edges) for each in samples])
    featurizing = cpu_seconds(
        lambda: [frame_arrays(each, edges, FEATURES, Definition()) for each in samples]
    )
    calls = sum(len(each.positions) for each in samples) * individuals
    return {
        "genotypes, thousands": calls / 1e3 / len(samples),
        "simulate, ms": simulating * 1e3 / len(samples),
        "12 × 11 statistics, ms": statistics * 1e3 / len(samples),
        f"{DEFAULT_ARCHITECTURE} features, ms": featurizing * 1e3 / len(samples),
    }


def individuals() -> None:
    """One replicate of paper-constant, by the number of diploids."""
    _show_growth(_costs_of_sample, 100, warm_up=5)


def _human_like(length: int, diploids: int) -> Genotypes:
    return simulate_locus(
        sample_size=2 * diploids,
        length=length,
        history=SizeHistory.constant(10_000),
        mutation_rate=1.25e-8,
        recombination_rate=1e-8,
        seed=SEED,
    )


def _costs_of_chromosome(megabases: int) -> Costs:
    length = megabases * 1_000_000
    made: list[Genotypes] = []
    simulating = cpu_seconds(lambda: made.append(_human_like(length, 100)))
    edges = np.arange(0, length + 1, 100_000)
    return {
        "SNPs, thousands": len(made[0].positions) / 1e3,
        "simulate, s": simulating,
        f"{DEFAULT_ARCHITECTURE} features, s": cpu_seconds(
            partial(frame_arrays, made[0], edges, FEATURES, Definition())
        ),
    }


def length() -> None:
    """A human-like chromosome of 100 diploids in windows of 100 kb, by its Mb."""
    _show_growth(_costs_of_chromosome, 25, warm_up=2)


def _costs_of_window(snps: int) -> Costs:
    genotypes = _human_like(600 * snps, 30).select(slice(snps))
    if len(genotypes.positions) != snps:
        raise RuntimeError("the locus has too few SNPs")
    compute = partial(window_statistics, genotypes, np.array([0, genotypes.end]))
    seconds = min(cpu_seconds(compute) for _ in range(10))
    tracemalloc.start()
    compute()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {"12 statistics, ms": seconds * 1e3, "memory allocated, MB": peak / 1e6}


def snps() -> None:
    """One window of 30 diploids, by its SNPs."""
    _show_growth(_costs_of_window, 10_000, warm_up=1000)


def _costs_of_training_set(replicates: int) -> Costs:
    with tempfile.TemporaryDirectory() as folder:
        stored, features = Path(folder) / "simulations", Path(folder) / "features"
        options = ["--replicates", replicates // len(CLASSES), "--seed", SEED, "--threads", 1]
        simulating = run_command(
            [*SWEEPFLOW, "simulate", "--scenario", SCENARIO, *options, "--out", stored]
        )
        featurizing = run_command([*SWEEPFLOW, "featurize", stored, "--out", features])
        return {
            "simulate, s": simulating.cpu,
            "simulate, peak MB": simulating.peak_memory / 1e6,
            "stored simulations, KB each": stored.stat().st_size / 1e3 / replicates,
            "featurize, s": featurizing.cpu,
            "featurize, peak MB": featurizing.peak_memory / 1e6,
            "stored features, KB each": features.stat().st_size / 1e3 / replicates,
        }


def replicates() -> None:
    """The commands simulate and featurize on paper-constant, by the replicates of all classes."""
    _show_growth(_costs_of_training_set, 10_000, warm_up=len(CLASSES))


def refusal() -> None:
    """paper-mosquito with windows of 50 Mb, which is too large to simulate."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--scenario", "paper-mosquito", "--window-size", 50_000_000]
        out = Path(folder) / "simulations"
        usage = run_command([*SWEEPFLOW, "simulate", *options, "--out", out], status=2)
    show("refused after", f"{usage.cpu:.1f} s")
    print(f"  {usage.messages.strip()}")


PARTS = {
    "individuals": individuals,
    "length": length,
    "snps": snps,
    "replicates": replicates,
    "refusal": refusal,
}

if __name__ == "__main__":
    run_parts(__doc__, PARTS)
