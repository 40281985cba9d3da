#!/usr/bin/env python3
"""Fit a size history, rates and errors to the genotypes: the scenario to simulate."""

import logging
from collections.abc import Sequence
from pathlib import Path

from sweepflow.fitting.options import FitOptions
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import (
    AnyWindowSize,
    WindowSize,
    inputs,
    model_option,
    output,
    scenario_option,
)
from sweepflow.runtime.options import Threads
from sweepflow.runtime.output import protect_inputs

logger = logging.getLogger("sweepflow")


class Settings(FitOptions, WindowSize, AnyWindowSize, Threads):
    genotypes: Sequence[Path] = inputs(
        "files from extract, those of any --contrast among them", "GENOTYPES"
    )
    out: Path = output("the scenario, as YAML")
    observation: Path | None = output(
        "where to write its file of masks and missing calls; by default beside it", None
    )
    scenario: str | None = scenario_option("adapt them to the data instead of fitting")
    model: Path | None = model_option("check that it suits the data, and keep its window size")


def main(settings: Settings) -> None:
    from sweepflow.extraction.genome import Genome
    from sweepflow.fitting.fit import fit
    from sweepflow.models.store import read_model
    from sweepflow.pipeline.groups import writing_groups
    from sweepflow.scenario.files import (
        holds_templates_of,
        load_scenario,
        save_scenario,
        scenario_files,
    )

    given = load_scenario(settings.scenario) if settings.scenario else None
    templates = settings.observation or settings.out.with_suffix(".observation")
    read = settings.input_files() + scenario_files(given, settings.scenario)
    if given and settings.observation and holds_templates_of(templates, given):
        read.append(templates)
    protect_inputs({"--out": settings.out, "the new observation file": templates}, read)
    if settings.any_window_size and not settings.model:
        logger.warning("--any-window-size has no effect without --model.")

    with writing_groups(settings.out.parent, settings.out.stem):
        fitted = fit(
            Genome.among(settings.genotypes, [*dict.fromkeys(settings.contrast)]),
            settings,
            window_size=settings.window_size,
            scenario=given,
            model=read_model(settings.model) if settings.model else None,
            any_window_size=settings.any_window_size,
            threads=settings.threads,
        )
    save_scenario(settings.out, fitted.scenario, fitted.templates, templates)


if __name__ == "__main__":
    run_script(main, Settings)
