#!/usr/bin/env python3
"""Check the model, and turn scores into ranked candidates and regions."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.calling.options import CallOptions
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import inputs, output_folder


class Settings(CallOptions):
    scores: Sequence[Path] = inputs(
        "a population's folder of results; or files from predict: one population's, and those of "
        "`simulate --null`, at one or more window sizes",
        "SCORES",
    )
    outdir: Path = output_folder()


def main(settings: Settings) -> None:
    from sweepflow.calling.call import call
    from sweepflow.models.scores import read_scores
    from sweepflow.results.folder import calls_folder
    from sweepflow.results.follow_up import keep_scores, kept_files
    from sweepflow.results.population import Population
    from sweepflow.results.store import write_population

    scores = [read_scores(path) for path in kept_files(settings.scores, "scores")]
    scans = call(scores, settings)
    with calls_folder(settings.outdir, settings.scores).replaced() as staged:
        write_population(staged, Population.of(scans))
        keep_scores(staged, scores)


if __name__ == "__main__":
    run_script(main, Settings)
