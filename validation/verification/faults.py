"""Mistakes made on purpose, which the checks must notice."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sweepflow.core.history import SizeHistory
from sweepflow.simulation.coalescent.trajectory import Sweep, Trajectory, draw_trajectory

DrawTrajectory = Callable[[Sweep, SizeHistory, np.random.Generator], Trajectory]


def doubled_alpha(sweep: Sweep, history: SizeHistory, generator: np.random.Generator) -> Trajectory:
    """What confusing msprime's s with discoal's would give."""
    stronger = replace(sweep, selection_coefficient=2 * sweep.selection_coefficient)
    return draw_trajectory(stronger, history, generator)


def no_standing_phase(
    sweep: Sweep, history: SizeHistory, generator: np.random.Generator
) -> Trajectory:
    """A soft sweep whose allele appears at its starting frequency."""
    whole = draw_trajectory(sweep, history, generator)
    below = np.flatnonzero(whole.frequencies <= sweep.start_frequency)
    steps = below[0] if len(below) else len(whole.frequencies)
    return Trajectory(whole.times[: steps + 1], whole.frequencies[:steps], whole.onset)
