#!/usr/bin/env python3
"""Check the model, and turn scores into ranked candidates, regions, variants and genes."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.calling.options import CallOptions, GeneSetOptions
from sweepflow.core.options import option
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import GeneAliases, inputs, output_folder


class Settings(CallOptions, GeneSetOptions, GeneAliases):
    scores: Sequence[Path] = inputs(
        "a population's folder of results; or files from predict: one population's, and those of "
        "`simulate --null`, at one or more window sizes",
        "SCORES",
    )
    variants: Sequence[Path] = option(
        (),
        "a file from rank, for each window size. A folder of results has its own, and its genes",
        label="Ranked variants, from sweepflow rank",
        formats="zip",
    )
    outdir: Path = output_folder()


def main(settings: Settings) -> None:
    from sweepflow.calling.call import call
    from sweepflow.formats.contig_names import read_aliases
    from sweepflow.models.scores import read_scores
    from sweepflow.ranking.store import read_ranking
    from sweepflow.results.folder import calls_folder
    from sweepflow.results.follow_up import keep_inputs, kept_beside_scores, kept_files
    from sweepflow.results.naming import Catalogue, named
    from sweepflow.results.population import Population
    from sweepflow.results.store import write_population

    scores = [read_scores(path) for path in kept_files(settings.scores, "scores")]
    ranked, genes, sets = kept_beside_scores(settings.scores)
    rankings = [read_ranking(path) for path in settings.variants or ranked]
    aliases = read_aliases(settings.contig_aliases)
    catalogue = Catalogue.read(settings.genes or genes, settings.gene_sets or sets, aliases)
    population = named(Population.of(call(scores, settings)), rankings, catalogue)
    with calls_folder(settings.outdir, settings.input_files()).replaced() as staged:
        write_population(staged, population)
        keep_inputs(staged, scores, rankings, catalogue)


if __name__ == "__main__":
    run_script(main, Settings)
