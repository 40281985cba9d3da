"""Diversity around a sweep, against the two-lineage ODE on Wright–Fisher trajectories."""

import functools
from dataclasses import dataclass

import numpy as np

from sweepflow.core.history import SizeHistory
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.trajectory import Sweep, draw_trajectory
from validation.verification.comparison import Comparison, Means, compare_in_percent
from validation.verification.faults import DrawTrajectory
from validation.verification.theory import forward_trajectory, pair_coalescence_times

TOLERANCE_PERCENT = 3.0

SAMPLE_SIZE = 10
LENGTH = 600_000
THETA = RHO = 240
WINDOWS = ("left window", "middle window", "right window")
EDGES = np.linspace(0, LENGTH, len(WINDOWS) + 1)

# Small, so that discrete generations are close to the diffusion. N follows from α = 2Ns.
SELECTION = 0.005
# Even, so that a site in the middle of a window falls between two of the points.
POINTS_PER_WINDOW = 20


@dataclass(frozen=True)
class DiversityCase:
    """position is in locus lengths, and age in 4N generations."""

    name: str
    alpha: float
    position: float = 0.5
    age: float = 0.0
    start_frequency: float = 0.0
    final_frequency: float = 1.0

    @property
    def size(self) -> int:
        return round(self.alpha / (2 * SELECTION))


CASES = (
    DiversityCase("hard, α = 1000", 1000),
    DiversityCase("hard, α = 300", 300),
    DiversityCase("hard, α = 1000, fixed 0.02 × 4N ago", 1000, age=0.02),
    DiversityCase("hard, α = 1000, left of the locus", 1000, position=-0.25),
    DiversityCase("hard, α = 1000, right of the locus", 1000, position=1.25),
    DiversityCase("incomplete at 0.8, α = 1000", 1000, final_frequency=0.8),
    DiversityCase("soft from 0.05, α = 300", 300, start_frequency=0.05),
)


@functools.cache
def expected_diversity(case: DiversityCase, trajectories: int, seed: int) -> Means:
    """The mean pairwise differences in each window."""
    generator = np.random.default_rng([seed, 1])
    points = len(WINDOWS) * POINTS_PER_WINDOW
    morgans = np.abs((np.arange(points) + 0.5) / points - case.position) * RHO / (4 * case.size)
    apart_at_fixation = np.exp(-2 * case.age)
    values = []
    for _ in range(trajectories):
        trajectory = forward_trajectory(
            case.size, SELECTION, case.start_frequency, case.final_frequency, generator
        )
        at_fixation = pair_coalescence_times(trajectory, case.size, morgans) / (2 * case.size)
        today = 1 - apart_at_fixation + apart_at_fixation * at_fixation
        values.append(THETA / points * today.reshape(len(WINDOWS), -1).sum(axis=1))
    return Means.of(np.array(values))


def simulated_diversity(
    case: DiversityCase, replicates: int, seed: int, draw: DrawTrajectory
) -> Means:
    generator = np.random.default_rng([seed, 2])
    history = SizeHistory.constant(case.size)
    sweep = Sweep(
        position=case.position * LENGTH,
        selection_coefficient=SELECTION,
        age=case.age * 4 * case.size,
        start_frequency=case.start_frequency,
        final_frequency=case.final_frequency,
    )
    values = []
    for _ in range(replicates):
        genotypes = simulate_locus(
            sample_size=SAMPLE_SIZE,
            length=LENGTH,
            history=history,
            mutation_rate=THETA / (4 * case.size * LENGTH),
            recombination_rate=RHO / (4 * case.size * LENGTH),
            sweep=sweep,
            trajectory=draw(sweep, history, generator),
            seed=generator,
        )
        carriers, called = genotypes.allele_counts()
        differing = 2 * carriers * (called - carriers) / (called * (called - 1))
        values.append(np.histogram(genotypes.positions, EDGES, weights=differing)[0])
    return Means.of(np.array(values))


def diversity_against_ode(
    case: DiversityCase,
    *,
    replicates: int,
    trajectories: int,
    seed: int,
    beyond_sampling_error: bool,
    draw: DrawTrajectory = draw_trajectory,
) -> Comparison:
    return compare_in_percent(
        simulated_diversity(case, replicates, seed, draw),
        expected_diversity(case, trajectories, seed),
        WINDOWS,
        tolerance=TOLERANCE_PERCENT,
        beyond_sampling_error=beyond_sampling_error,
    )
