#!/usr/bin/env python3
"""Read one population from VCF, BCF or PLINK files, or from split, into packed genotypes."""

from pathlib import Path

from sweepflow.extraction.options import ExtractOptions
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import output


class Settings(ExtractOptions):
    out: Path = output("the genotypes")


def main(settings: Settings) -> None:
    from sweepflow.extraction.dataset import extract

    extract(settings, settings.population, settings.out, settings.records)


if __name__ == "__main__":
    run_script(main, Settings)
