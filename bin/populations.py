#!/usr/bin/env python3
"""List the populations that `run` would analyse, as JSON."""

from pathlib import Path

from sweepflow.extraction.options import SampleOptions
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import Populations, output
from sweepflow.runtime.output import write_json
from sweepflow.scenario.options import ContrastOptions


class Settings(SampleOptions, Populations, ContrastOptions):
    out: Path = output(
        "each population's name, that of its folder of results, and any contrasts' folders"
    )


def main(settings: Settings) -> None:
    from sweepflow.extraction.populations import SampleTable
    from sweepflow.extraction.reader import open_readers
    from sweepflow.results.folder import folder_name

    table = SampleTable(open_readers(settings), settings.samples, settings.population_column)
    # Without a samples file there is no --population to give `extract`, and so no name.
    rows = [
        {"name": settings.samples and name, "folder": folder_name(name)}
        | ({"contrasts": [*map(folder_name, own)]} if (own := settings.contrasts_of(name)) else {})
        for name in table.choose_against(settings.population, settings.contrast)
    ]
    write_json(settings.out, rows)


if __name__ == "__main__":
    run_script(main, Settings)
