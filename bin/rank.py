#!/usr/bin/env python3
"""Give each variant of every candidate its probability of being the favoured one."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.options import REQUIRED, option
from sweepflow.pipeline.command import check_outputs, run_script
from sweepflow.pipeline.settings import ObservationFile, inputs, output, scenario_option
from sweepflow.runtime.options import Threads
from sweepflow.simulation.options import SimulationOptions


class Settings(ObservationFile, SimulationOptions, Threads):
    scores: Sequence[Path] = inputs(
        "files from predict, or a population's folder of results", "SCORES"
    )
    genotypes: Sequence[Path] = option(
        REQUIRED,
        "the files from extract that were scanned, and those of any contrast",
        label="Genotypes from sweepflow extract",
        formats="zip",
    )
    scenario: str = scenario_option("those that were fitted to the genotypes", REQUIRED)
    out: Path = output("the ranking, for `call --variants`")


def main(settings: Settings) -> None:
    from sweepflow.extraction.genome import Genome
    from sweepflow.models.scores import read_scores
    from sweepflow.pipeline.variants import rank_scores
    from sweepflow.ranking.store import write_ranking
    from sweepflow.results.follow_up import kept_files
    from sweepflow.scenario.files import scenario_files
    from sweepflow.simulation.store import load_simulator

    files = kept_files(settings.scores, "scores")
    simulator = load_simulator(settings.scenario, settings.observation)
    check_outputs(settings, *files, *scenario_files(simulator.scenario, settings.scenario))
    genome = Genome.among(settings.genotypes, simulator.scenario.contrast_names)
    scores = [*map(read_scores, files)]
    write_ranking(settings.out, rank_scores(genome, simulator, scores, settings, settings.threads))


if __name__ == "__main__":
    run_script(main, Settings)
