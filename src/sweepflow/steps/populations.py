"""The `populations` command, which tells a workflow manager what to run the steps for."""

import json
from pathlib import Path

from sweepflow.formats.output import write_text
from sweepflow.formats.results_folder import folder_name
from sweepflow.formats.samples import ONLY_POPULATION
from sweepflow.steps.extract import choose_populations
from sweepflow.steps.fit import LEAST_CHROMOSOMES


def populations(
    *, vcf: list[Path], out: Path, samples: Path | None = None, population: list[str] | None = None
) -> None:
    """A name is null where there is no samples file, and so no --population to give `extract`."""
    names = choose_populations(vcf, samples, population, LEAST_CHROMOSOMES // 2)
    rows = [{"name": name, "folder": folder_name(name or ONLY_POPULATION)} for name in names]
    write_text(out, json.dumps(rows, indent=1) + "\n")
