#!/usr/bin/env python3
"""Write the report."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.options import option
from sweepflow.pipeline.command import check_outputs, run_script
from sweepflow.pipeline.settings import GeneAliases, inputs, output


class Settings(GeneAliases):
    results: Sequence[Path] = inputs(
        "folders from call, and any failures.json of their run", "RESULTS"
    )
    out: Path = output("the report, as one HTML file")
    figures: Path | None = option(
        None,
        "also write each figure as SVG and PDF, bedGraph tracks and a table for MultiQC",
        "DIR",
        written=True,
    )
    command: str | None = option(None, "the command that made the results, for the methods", "TEXT")


def main(settings: Settings) -> None:
    from sweepflow.formats.contig_names import read_aliases
    from sweepflow.formats.genes import read_genes
    from sweepflow.report.exports import write_report
    from sweepflow.report.page import plot
    from sweepflow.results.folder import files_of_results
    from sweepflow.results.store import read_populations

    check_outputs(settings, *(implied := files_of_results(settings.results)))
    genes = read_genes(settings.genes) if settings.genes else None
    aliases = read_aliases(settings.contig_aliases)
    report = plot(read_populations(settings.results), genes, aliases, settings.command)
    write_report(settings.out, report, settings.figures, settings.input_files() + implied)


if __name__ == "__main__":
    run_script(main, Settings)
