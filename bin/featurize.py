#!/usr/bin/env python3
"""Compute the statistics that the classifier reads, of genotypes, simulations or ms files."""

import logging
from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.frames import CLASSES, WINDOWS_PER_FRAME
from sweepflow.core.options import option
from sweepflow.models.options import architecture_option
from sweepflow.pipeline.command import check_outputs, run_script
from sweepflow.pipeline.settings import (
    ObservationFile,
    WindowSize,
    inputs,
    model_option,
    output,
    scenario_option,
)
from sweepflow.runtime.options import Shards

logger = logging.getLogger("sweepflow")


class Settings(ObservationFile, WindowSize, Shards):
    sources: Sequence[Path] = inputs(
        "files from extract or simulate, ms files, or a folder of ms files that are named "
        "as for diploSHIC: neut, hard_0 … soft_10",
        "INPUT",
    )
    out: Path = output("the features")
    scenario: str | None = scenario_option("take the window size and filters from them")
    model: Path | None = model_option("make the features that it reads")
    architecture: str | None = architecture_option()
    phased: bool = option(False, "make the statistics of haplotypes, even if the scenario does not")
    format: str = option("features", "fvec is diploSHIC's table", choices=("features", "fvec"))
    class_: str | None = option(None, "the class of ms files", choices=CLASSES)
    sweep_window: int | None = option(
        None,
        "the window, 0 to 10, that holds the sweep in ms files of a linked class",
        "I",
        limits=(0, WINDOWS_PER_FRAME - 1),
    )


def main(settings: Settings) -> None:
    from sweepflow.features.diploshic_sets import export_fvec
    from sweepflow.features.featurize import Request, featurize, featurize_in_parts
    from sweepflow.features.store import write_features
    from sweepflow.models.model import choose_architecture
    from sweepflow.models.store import read_model
    from sweepflow.pipeline.sources import files_in_folders, open_sources
    from sweepflow.scenario.files import load_scenario, scenario_files

    scenario = load_scenario(settings.scenario) if settings.scenario else None
    model = read_model(settings.model) if settings.model else None
    implied = files_in_folders(settings.sources) + scenario_files(scenario, settings.scenario)
    check_outputs(settings, *implied)
    arrays = choose_architecture(settings.architecture, model).arrays
    if (is_fvec := settings.format == "fvec") and settings.architecture:
        logger.warning("--architecture has no effect, since an .fvec file has a fixed layout.")
    wanted, trained = () if is_fvec else arrays, model.definition if model else None
    request = Request(wanted, scenario, trained, settings.window_size, settings.phased)

    details = (settings.scenario, settings.observation, settings.class_, settings.sweep_window)
    with open_sources(settings.sources, request, *details) as source:
        if is_fvec:
            export_fvec(settings.out, featurize(source, request, settings))
        else:
            write_features(settings.out, featurize_in_parts(source, request, settings))


if __name__ == "__main__":
    run_script(main, Settings)
