"""Every statistic in every window around a sweep, against forward simulations."""

import numpy as np

from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import SizeHistory
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.trajectory import Sweep, Trajectory, draw_trajectory
from validation.verification.comparison import (
    Comparison,
    Means,
    compare_statistics,
    frame_statistics,
)
from validation.verification.faults import DrawTrajectory
from validation.verification.forward import ForwardCase, forward_samples

TOLERANCE_SD = 0.15
OURS_PER_FORWARD_SAMPLE = 10
MOST_ATTEMPTS = 100_000


def _matching_trajectory(
    case: ForwardCase,
    sweep: Sweep,
    history: SizeHistory,
    draw: DrawTrajectory,
    generator: np.random.Generator,
) -> Trajectory:
    """A trajectory that begins when those of the forward simulations were allowed to."""
    first, last = case.origins or (0, np.inf)
    for _ in range(MOST_ATTEMPTS):
        trajectory = draw(sweep, history, generator)
        if first <= round(trajectory.times[-1]) <= last:
            return trajectory
    raise RuntimeError(f"no sweep that ended {sweep.age} generations ago began in {case.origins}")


def _matching_sample(
    case: ForwardCase, age: int, draw: DrawTrajectory, generator: np.random.Generator
) -> Genotypes:
    history = SizeHistory(np.array(case.starts), np.array(case.sizes))
    sweep = Sweep(
        position=case.site,
        selection_coefficient=case.selection_coefficient,
        age=age,
        start_frequency=case.start_frequency,
        final_frequency=case.final_frequency,
    )
    return simulate_locus(
        sample_size=case.sample_size,
        length=case.length,
        history=history,
        mutation_rate=case.mutation_rate,
        recombination_rate=case.recombination_rate,
        sweep=sweep,
        trajectory=_matching_trajectory(case, sweep, history, draw, generator),
        seed=generator,
    )


def statistics_against_slim(
    case: ForwardCase, *, replicates: int, seed: int, draw: DrawTrajectory = draw_trajectory
) -> Comparison:
    """A forward sweep cannot be told when to end, so ours are given the same ages."""
    generator = np.random.default_rng(seed)
    samples = forward_samples(case, replicates)
    theirs = [frame_statistics(sample.genotypes) for sample in samples]
    ours = [
        frame_statistics(_matching_sample(case, sample.age, draw, generator))
        for sample in samples
        for _ in range(OURS_PER_FORWARD_SAMPLE)
    ]
    return compare_statistics(
        Means.of(np.array(ours)), Means.of(np.array(theirs)), tolerance=TOLERANCE_SD
    )
