#!/usr/bin/env python3
"""Simulate stretches of genome with and without sweeps."""

from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CLASSES
from sweepflow.core.options import REQUIRED, option
from sweepflow.models.registry import ARCHITECTURES, needs_only_frames
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import ObservationFile, WindowSize, output, scenario_option
from sweepflow.runtime.options import Shards, Threads
from sweepflow.runtime.output import protect_inputs
from sweepflow.scenario.options import KnownOptions
from sweepflow.simulation.options import SimulationOptions


class Settings(SimulationOptions, KnownOptions, ObservationFile, WindowSize, Shards, Threads):
    scenario: str = scenario_option("such as the file from fit", REQUIRED)
    out: Path = output("the replicates")
    class_: str | None = option(
        None, "the one class to simulate; by default all five", choices=CLASSES
    )
    null: bool = option(
        False,
        "make the simulations from which `call` counts false peaks, instead of those for training",
        label="Simulate for the null",
    )
    format: str = option(
        "simulations",
        "ms and vcf hold 11 windows each, with the drawn parameters in FILE.parameters.tsv",
        choices=("simulations", "ms", "vcf"),
    )
    architecture: str | None = option(
        None,
        "the classifier that is to be trained. Any but the default needs shorter simulations",
        label="Classifier",
        choices=tuple(ARCHITECTURES),
    )
    sample_size: int | None = option(None, "in chromosomes", limits=(2, 2**32 - 1))


def main(settings: Settings) -> None:
    from sweepflow.scenario.files import scenario_files
    from sweepflow.simulation.batches import simulate
    from sweepflow.simulation.exchange import export_simulations, for_ms_format, parameters_path
    from sweepflow.simulation.store import load_simulator, write_simulations

    sizes = {"sample_size": settings.sample_size, "window_size": settings.window_size}
    simulator = load_simulator(settings.scenario, settings.observation, settings, **sizes)
    if simulator.scenario.contrast and settings.format != "simulations":
        raise InputError(
            f"--format {settings.format} holds one population. Delete the scenario's contrast."
        )
    simulator = for_ms_format(simulator) if settings.format == "ms" else simulator
    table = None if settings.format == "simulations" else parameters_path(settings.out)
    read = settings.input_files() + scenario_files(simulator.scenario, settings.scenario)
    protect_inputs({"--out": settings.out, "the table of parameters": table}, read)

    frames = bool(table) or needs_only_frames(settings.architecture, null=settings.null)
    made = simulate(
        simulator, settings, null=settings.null, frames=frames, label=settings.class_, part=settings
    )
    if settings.format == "simulations":
        write_simulations(settings.out, made, settings.threads)
    else:
        export_simulations(settings.out, made, settings.threads, vcf=settings.format == "vcf")


if __name__ == "__main__":
    run_script(main, Settings)
