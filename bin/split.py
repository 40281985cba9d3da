#!/usr/bin/env python3
"""Read the genotypes once, and write each population's records for extract."""

from pathlib import Path

from sweepflow.extraction.options import SplitOptions
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import Populations, output_folder
from sweepflow.runtime.options import Shards


class Settings(SplitOptions, Populations, Shards):
    outdir: Path = output_folder()


def main(settings: Settings) -> None:
    from sweepflow.pipeline.reading import split_into

    split_into(settings.outdir, settings, settings.population, settings)


if __name__ == "__main__":
    run_script(main, Settings)
