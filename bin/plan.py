#!/usr/bin/env python3
"""Check the Nextflow pipeline's parameters, and write the plan that it follows."""

import json
from pathlib import Path

from sweepflow.core.options import Options, option
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import inputs, output
from sweepflow.runtime.output import write_json


class Settings(Options):
    parameters: Path = inputs("the parameters, as JSON", "PARAMETERS")
    sheet: Path | None = option(None, "the sample sheet that they name")
    versions: Path | None = option(None, "a versions.yml that the pipeline would replace")
    out: Path = output("the data sets, their scans and each step's options, as JSON")


def main(settings: Settings) -> None:
    from sweepflow.pipeline.plan import check_versions_file, plan

    if settings.versions:
        check_versions_file(settings.versions)
    sets = plan(json.loads(settings.parameters.read_bytes()), settings.sheet)
    write_json(settings.out, [each.as_json() for each in sets])


if __name__ == "__main__":
    run_script(main, Settings)
