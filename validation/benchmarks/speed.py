"""Speed beside discoal, msprime and diploSHIC: `python -m validation.benchmarks.speed`.

Times are CPU time on one core, after compilation, unless a part says otherwise.
"""

import functools
import tempfile
from pathlib import Path
from statistics import mean, median

import numpy as np

from sweepflow.core.frames import CLASSES, WINDOWS_PER_FRAME
from sweepflow.features.arrays import frame_arrays
from sweepflow.features.definition import Definition
from sweepflow.features.statistics.windows import window_statistics
from sweepflow.models import registry
from sweepflow.scenario.files import load_scenario
from sweepflow.simulation.options import SimulationOptions
from sweepflow.simulation.replicate import Replicate
from sweepflow.simulation.replicates import Simulator
from validation.benchmarks import peers
from validation.benchmarks.measuring import (
    SWEEPFLOW,
    cpu_seconds,
    run_command,
    run_parts,
    show,
    show_against,
)
from validation.benchmarks.start_up import start_up

SEED = 1
CONSTANT, MOSQUITO = "paper-constant", "paper-mosquito"
# Per class. The peers are slow, so both sides simulate these few draws of the parameters.
DRAWS = {CONSTANT: 20, MOSQUITO: 4}
REPEATS = 5
TRAINING_REPLICATES = 2000
ARCHITECTURES = ("diploshic", registry.DEFAULT_ARCHITECTURE)


@functools.cache
def _simulator(name: str) -> Simulator:
    return Simulator.of(load_scenario(name))


def _simulate(name: str, label: str) -> list[Replicate]:
    return list(_simulator(name).replicates(label, range(DRAWS[name]), SEED))


@functools.cache
def _every_class() -> list[Replicate]:
    return [replicate for label in CLASSES for replicate in _simulate(CONSTANT, label)]


def _simulation_seconds(name: str, label: str) -> float:
    return cpu_seconds(lambda: _simulate(name, label)) / DRAWS[name]


@functools.cache
def _our_seconds(name: str, label: str) -> float:
    """Per replicate. The median leaves out the run that compiles."""
    return median(_simulation_seconds(name, label) for _ in range(REPEATS))


@functools.cache
def _discoal_seconds(name: str, label: str) -> float:
    return peers.discoal_seconds(_simulator(name).scenario, _simulate(name, label))


@functools.cache
def _fvecsim_seconds() -> tuple[float, float]:
    return peers.fvecsim_seconds(_simulator(CONSTANT).scenario, _every_class())


def _feature_seconds(architecture: str | None) -> float:
    """Per replicate: an architecture's features, or with None the 12 × 11 statistics alone."""
    edges = np.arange(WINDOWS_PER_FRAME + 1) * _simulator(CONSTANT).scenario.window_size
    replicates = _every_class()

    def compute() -> None:
        for replicate in replicates:
            if architecture is None:
                window_statistics(replicate.genotypes, edges)
            else:
                frame_arrays(
                    replicate.genotypes,
                    edges,
                    registry.ARCHITECTURES[architecture].arrays,
                    Definition(),
                )

    return median(cpu_seconds(compute) for _ in range(REPEATS)) / len(replicates)


def _against_discoal(name: str, target: float) -> None:
    compares = peers.is_installed("discoal")
    for label in CLASSES:
        theirs = f", discoal {_discoal_seconds(name, label) * 1e3:.0f} ms" if compares else ""
        show(f"{label}, {DRAWS[name]} draws", f"{_our_seconds(name, label) * 1e3:.2f} ms{theirs}")
    ours = mean(_our_seconds(name, label) for label in CLASSES)
    show("mean of five classes", f"{ours * 1e3:.2f} ms")
    if compares:
        discoal = mean(_discoal_seconds(name, label) for label in CLASSES)
        show_against(f"against discoal's {discoal * 1e3:.0f} ms", discoal / ours, "×", least=target)


def constant() -> None:
    """Simulating one replicate of paper-constant."""
    _against_discoal(CONSTANT, 200)


def mosquito() -> None:
    """Simulating one replicate of paper-mosquito."""
    _against_discoal(MOSQUITO, 100)


def against_msprime() -> None:
    """One replicate of paper-constant against msprime's neutral one with its genotype matrix."""
    scenario, draws = _simulator(CONSTANT).scenario, _simulate(CONSTANT, "neutral")
    # Taking turns lets a change in the machine's load fall on both sides.
    rounds = []
    for _ in range(REPEATS):
        ours = {label: _simulation_seconds(CONSTANT, label) for label in CLASSES}
        whole = [mean(ours.values()) + _feature_seconds(each) for each in ARCHITECTURES]
        rounds.append([peers.msprime_seconds(scenario, draws), ours["neutral"], *whole])
    theirs, neutral, *featurized = np.median(rounds, axis=0)
    show("msprime", f"{theirs * 1e3:.1f} ms")
    show_against(f"neutral, {neutral * 1e3:.2f} ms", theirs / neutral, "×", least=30)
    with tempfile.TemporaryDirectory() as folder:
        count = SimulationOptions().per_class(segments=False)
        command = [*_simulate_command(count, Path(folder) / "simulations"), "--threads", 1]
        written = run_command([*command, "--class", "neutral"]).cpu / count
    work = f"`sweepflow simulate` on {count:,}, with start-up, {written * 1e3:.2f} ms"
    show_against(work, theirs / written, "×", least=35)
    for architecture, seconds in zip(ARCHITECTURES, featurized, strict=True):
        work = f"five classes with {architecture} features, {seconds * 1e3:.2f} ms"
        show_against(work, theirs / seconds, "×", least=5)


def statistics() -> None:
    """The 12 × 11 statistics of one replicate of paper-constant."""
    ours = _feature_seconds(None)
    show(f"mean of {len(_every_class())} replicates", f"{ours * 1e3:.3f} ms")
    if peers.is_installed("diploSHIC"):
        whole, parsing = _fvecsim_seconds()
        show("diploSHIC fvecSim", f"{whole * 1e3:.1f} ms, of which parsing {parsing * 1e3:.1f} ms")
        show_against("against fvecSim, parsing aside", (whole - parsing) / ours, "×", least=50)


def _simulate_command(replicates: int, out: Path) -> list[object]:
    options = ["--scenario", CONSTANT, "--seed", SEED, "--replicates", replicates, "--out", out]
    return [*SWEEPFLOW, "simulate", *options]


def training_set() -> None:
    """The commands simulate and featurize on 2,000 replicates per class, start-up included."""
    for architecture in ARCHITECTURES:
        _feature_seconds(architecture)
    with tempfile.TemporaryDirectory() as folder:
        stored, features = Path(folder) / "simulations", Path(folder) / "features"
        simulating = run_command([*_simulate_command(TRAINING_REPLICATES, stored), "--threads", 1])
        show("simulate", f"{simulating.cpu:.1f} s")
        size = stored.stat().st_size / (TRAINING_REPLICATES * len(CLASSES))
        show_against("stored, per replicate", size / 1000, " KB", most=25)
        ours = {}
        for architecture in ARCHITECTURES:
            options = ["--architecture", architecture, "--out", features]
            featurizing = run_command([*SWEEPFLOW, "featurize", stored, *options])
            show(f"featurize for {architecture}", f"{featurizing.cpu:.1f} s")
            ours[architecture] = simulating.cpu + featurizing.cpu
    if not all([peers.is_installed("discoal"), peers.is_installed("diploSHIC")]):
        return
    # The recipe makes a whole set for each linked window, and then keeps a tenth of each.
    sets = {label: WINDOWS_PER_FRAME - 1 if "linked" in label else 1 for label in CLASSES}
    theirs = TRAINING_REPLICATES * sum(
        count * (_discoal_seconds(CONSTANT, label) + _fvecsim_seconds()[0])
        for label, count in sets.items()
    )
    recipe = f"diploSHIC's recipe, {TRAINING_REPLICATES * sum(sets.values()):,} replicates"
    show(recipe, f"{theirs / 3600:.1f} h, extrapolated from {len(_every_class())}")
    for architecture, seconds in ours.items():
        show_against(f"with {architecture} features", theirs / seconds, "×", least=500)


def cores() -> None:
    """Wall time of simulating the default training set. It needs two idle cores."""
    _every_class()
    with tempfile.TemporaryDirectory() as folder:
        command = _simulate_command(
            SimulationOptions().per_class(segments=False), Path(folder) / "simulations"
        )
        one, two = (run_command([*command, "--threads", threads]) for threads in (1, 2))
    for threads, usage in (("one core", one), ("two cores", two)):
        show(threads, f"{usage.wall:.1f} s, with {usage.cpu:.1f} s of CPU time")
    show_against("two cores against one", one.wall / two.wall, "×", least=1.8)


PARTS = {
    "constant": constant,
    "msprime": against_msprime,
    "mosquito": mosquito,
    "statistics": statistics,
    "training-set": training_set,
    "cores": cores,
    "start-up": start_up,
}

if __name__ == "__main__":
    run_parts(__doc__, PARTS)
