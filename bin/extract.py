#!/usr/bin/env python3
"""Read one population from VCF or BCF files into packed genotypes."""

from pathlib import Path

from sweepflow.core.options import option
from sweepflow.extraction.options import DataOptions
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import output


class Settings(DataOptions):
    population: str | None = option(
        None, "which to read, if --samples lists several", "NAME", label="Population to read"
    )
    out: Path = output("the genotypes")


def main(settings: Settings) -> None:
    from sweepflow.extraction.dataset import extract

    extract(settings, settings.population, settings.out)


if __name__ == "__main__":
    run_script(main, Settings)
