"""The CPU time that discoal, msprime and diploSHIC need for the same work."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import msprime

from sweepflow.features.diploshic_sets import FVEC_NAMES
from sweepflow.features.rows import Features
from sweepflow.formats.fvec import FeatureVectors, write_fvec
from sweepflow.formats.ms import write_ms
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.replicate import Replicate
from validation.benchmarks.measuring import cpu_seconds, run_command, show

_TIME_PARSING = """
import sys, time
from diploshic import msTools
file, chromosomes, replicates = msTools.openMsOutFileForSequentialReading(sys.argv[1])
start = time.process_time()
for _ in range(replicates):
    msTools.readNextMsRepToHaplotypeArrayIn(file, chromosomes, int(sys.argv[2]))
print((time.process_time() - start) / replicates)
"""


def is_installed(program: str) -> bool:
    """Says so when it is not."""
    found = shutil.which(program) is not None
    if not found:
        show(program, "not on PATH, so there is no comparison with it")
    return found


def discoal_command(scenario: Scenario, replicate: Replicate) -> list[object]:
    """One replicate with the parameters that were drawn for one of ours."""
    present, *earlier = scenario.histories[0]
    drawn, length, unit = replicate.parameters, scenario.frame_length, 4 * present.size
    command: list[object] = ["discoal", scenario.sample_size, 1, length]
    command += ["-t", unit * length * drawn["mutation_rate"]]
    command += ["-r", unit * length * drawn["recombination_rate"]]
    command += ["-d", 1, 1 + replicate.index]
    for epoch in earlier:
        command += ["-en", epoch.generations_ago / unit, 0, epoch.size / present.size]
    if replicate.label != "neutral":
        command += ["-ws", drawn["age"] / unit, "-x", drawn["position"] / length]
        command += ["-a", unit / 2 * drawn["selection_coefficient"]]
    if "soft" in replicate.label:
        command += ["-f", drawn["start_frequency"]]
    return command


def discoal_seconds(scenario: Scenario, replicates: Sequence[Replicate]) -> float:
    """Per replicate, without the start of its process."""
    start_up = run_command(["discoal", 2, 1, scenario.frame_length, "-t", 1, "-d", 1, 1]).cpu
    total = sum(run_command(discoal_command(scenario, each)).cpu for each in replicates)
    return total / len(replicates) - start_up


def msprime_seconds(scenario: Scenario, replicates: Sequence[Replicate]) -> float:
    """Per neutral replicate of a constant population, with its genotype matrix."""

    def simulate() -> None:
        for replicate in replicates:
            ancestry = msprime.sim_ancestry(
                scenario.sample_size // 2,
                population_size=scenario.histories[0][0].size,
                sequence_length=scenario.frame_length,
                recombination_rate=replicate.parameters["recombination_rate"],
                random_seed=1 + replicate.index,
            )
            msprime.sim_mutations(
                ancestry,
                rate=replicate.parameters["mutation_rate"],
                model=msprime.BinaryMutationModel(),
                random_seed=1 + replicate.index,
            ).genotype_matrix()

    return cpu_seconds(simulate) / len(replicates)


def fvecsim_seconds(scenario: Scenario, replicates: Sequence[Replicate]) -> tuple[float, float]:
    """Per replicate, without start-up: all of `diploSHIC fvecSim`, and its parsing alone."""
    # diploSHIC looks for its other scripts beside the path that it was called by.
    program = Path(str(shutil.which("diploSHIC"))).resolve()
    length, seconds = scenario.frame_length, []
    samples = [each.genotypes for each in replicates]
    with tempfile.TemporaryDirectory() as folder:
        simulations, vectors = Path(folder) / "replicates.ms", Path(folder) / "vectors.fvec"
        # The first run only warms the caches.
        for count in (1, 1, len(replicates)):
            write_ms(
                simulations,
                samples[:count],
                count=count,
                chromosomes=scenario.sample_size,
                comment="1",
            )
            arguments = ["fvecSim", "diploid", simulations, vectors, "--totalPhysLen", length]
            usage = run_command([program, *arguments])
            # It exits with 0 even when it has failed.
            if not vectors.exists() or len(vectors.read_text().splitlines()) != 1 + count:
                raise RuntimeError(f"diploSHIC fvecSim failed:\n{usage.messages[-1000:]}")
            seconds.append(usage.cpu)
        parsing = subprocess.check_output(
            [program.with_name("python"), "-c", _TIME_PARSING, simulations, str(length)]
        )
    return (seconds[2] - seconds[1]) / (len(replicates) - 1), float(parsing)


def diploshic_training(training: Features, test: Features) -> tuple[float, float]:
    """The accuracy and the CPU seconds of `diploSHIC train`.

    It stops early on one half of the test set, and gives its accuracy on the other.
    """
    program = Path(str(shutil.which("diploSHIC"))).resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part, features in (("training", training), ("test", test)):
            for label, file in FVEC_NAMES.items():
                values = features.arrays["normalised"][features.columns["label"] == label]
                write_fvec(folder / part / file, FeatureVectors(features.definition.names, values))
        sets = (f"{folder}/training/", f"{folder}/test/")
        usage = run_command([program, "train", *sets, folder / "model"])
    return float(re.findall(r"diploSHIC accuracy: (\S+)", usage.messages)[0]), usage.cpu
