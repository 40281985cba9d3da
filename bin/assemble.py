#!/usr/bin/env python3
"""Check the Nextflow pipeline's folder of results, and gather the files that go there."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.core.options import REQUIRED, Options, option
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import inputs, output
from sweepflow.runtime.output import write_json


class Settings(Options):
    assembly: Path = inputs("the data set and the places of its files, as JSON", "ASSEMBLY")
    file: Sequence[Path] = option((), "a file or folder for each of those places")
    earlier: Path = option(REQUIRED, "the folder of results as it is, which is only read", "DIR")
    outdir: Path = option(REQUIRED, "where to gather what is to be published", "DIR", written=True)
    out: Path = output("the earlier files that have to go, as JSON")


def main(settings: Settings) -> None:
    from sweepflow.pipeline.assembly import Assembly, assemble, summary_of

    assembly = Assembly.model_validate_json(settings.assembly.read_bytes())
    if settings.outdir.exists():
        raise InputError(f"{settings.outdir}: it is there already. Give a new folder.")
    write_json(settings.out, assemble(assembly, settings.file, settings.earlier, settings.outdir))
    if settings.file:
        print(summary_of(assembly, settings.outdir))


if __name__ == "__main__":
    run_script(main, Settings)
