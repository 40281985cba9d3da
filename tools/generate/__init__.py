"""The files that follow from the declared options. `make generate` writes them."""

from pathlib import Path

from tools.generate import galaxy, nextflow, reference

PROJECT = Path(__file__).parents[2]


def generated_files() -> dict[Path, str]:
    return {
        PROJECT / "nextflow_schema.json": nextflow.schema(),
        PROJECT / "conf" / "parameters.config": nextflow.defaults(),
        PROJECT / "galaxy" / "options.xml": galaxy.macros(),
        PROJECT / "docs" / "options.md": reference.page(),
    }
