"""The `populations` command, which tells a workflow manager what to run the steps for."""

import json
from pathlib import Path

from sweepflow.extraction.populations import SampleTable
from sweepflow.formats.output import protect_inputs, write_text
from sweepflow.formats.results_folder import folder_name
from sweepflow.formats.vcf_file import VcfFile
from sweepflow.steps.fit import LEAST_CHROMOSOMES


def populations(
    *,
    vcf: list[Path],
    out: Path,
    samples: Path | None = None,
    population_column: str | None = None,
    population: list[str] | None = None,
) -> None:
    """A name is null where there is no samples file, and so no --population to give `extract`."""
    protect_inputs({"--out": out}, [*vcf, samples])
    table = SampleTable([VcfFile(path) for path in vcf], samples, population_column)
    names = table.choose(population, LEAST_CHROMOSOMES // 2)
    rows = [{"name": name if samples else None, "folder": folder_name(name)} for name in names]
    write_text(out, json.dumps(rows, indent=1) + "\n")
