#!/usr/bin/env python3
"""Read the genotypes once, and write each population's records for extract."""

from pathlib import Path

from sweepflow.extraction.options import SplitOptions
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import Populations, output_folder
from sweepflow.runtime.options import Shards
from sweepflow.scenario.options import ContrastOptions


class Settings(SplitOptions, Populations, ContrastOptions, Shards):
    outdir: Path = output_folder()


def main(settings: Settings) -> None:
    from sweepflow.pipeline.reading import split_into

    split_into(settings.outdir, settings, settings.population, settings, settings.contrast)


if __name__ == "__main__":
    run_script(main, Settings)
