"""Ranking variants as a step of its own, which has scores and no candidates yet."""

from collections.abc import Sequence

from sweepflow.calling.call import call
from sweepflow.calling.options import CallOptions
from sweepflow.core.errors import InputError
from sweepflow.extraction.genome import Genome
from sweepflow.features.rows import by_window_size
from sweepflow.models.scores import Scores
from sweepflow.ranking.rank import rank
from sweepflow.ranking.store import Ranking
from sweepflow.simulation.options import SimulationOptions
from sweepflow.simulation.replicates import Simulator


def rank_scores(
    genome: Genome,
    simulator: Simulator,
    scores: Sequence[Scores],
    options: SimulationOptions,
    threads: int,
) -> Ranking:
    """Those at the scenario's window size. No option of calling changes which are candidates."""
    size = simulator.scenario.window_size
    if not (own := by_window_size(scores).get(size)):
        raise InputError(
            f"{scores[0].source}: its windows are not the scenario's, of {size:,} bp. Give the "
            "scenario that the scan used."
        )
    [scan] = call(own, CallOptions())
    if scan.summary.population != genome.population:
        raise InputError(
            f"{own[0].source}: these are scores of population {scan.summary.population}, but the "
            f"genotypes are of {genome.population}. Give those that were scanned."
        )
    return rank(genome, simulator, scan.candidates, options, threads)
