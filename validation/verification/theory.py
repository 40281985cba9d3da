"""Exact expectations, worked out without any of the simulator's code."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import comb

import numba
import numpy as np
from scipy.integrate import solve_ivp


def expected_spectrum(
    size_at: Callable[[float], float], changes: Sequence[float], chromosomes: int
) -> np.ndarray:
    """The mean generations of branches with 1 to n − 1 descendants (Griffiths and Tavaré 1998).

    size_at: the diploids at a number of generations ago. It is smooth between the `changes`,
        which start at 0, and constant after the last.
    """
    lineages = np.arange(2, chromosomes + 1)
    pairs = lineages * (lineages - 1) / 2

    def derivative(time: float, state: np.ndarray) -> np.ndarray:
        chances = state[: len(lineages)]
        leaving = chances * pairs / (2 * size_at(time))
        return np.concatenate([np.append(leaving[1:], 0) - leaving, chances])

    # The chance of each number of lineages, then the time spent so far with that number.
    state = np.zeros(2 * len(lineages))
    state[len(lineages) - 1] = 1
    for span in pairwise(changes):
        state = solve_ivp(derivative, span, state, rtol=1e-8, atol=1e-10).y[:, -1]
    chances, durations = np.split(state, 2)
    still_to_come = np.cumsum(chances[::-1])[::-1]
    durations = durations + still_to_come * 2 * size_at(changes[-1]) / pairs
    shares = [
        [k * comb(chromosomes - i - 1, k - 2) / comb(chromosomes - 1, k - 1) for k in lineages]
        for i in range(1, chromosomes)
    ]
    return np.array(shares) @ durations


@numba.njit
def _wright_fisher_path(
    copies: int, start: int, selection: float, stop: int, generator: np.random.Generator
) -> np.ndarray:
    """An allele's frequency in each generation, until it is lost or has `stop` copies."""
    count = start
    path = [count / copies]
    while 0 < count < stop:
        p = count / copies
        count = generator.binomial(copies, p + selection * p * (1 - p) / (1 + 2 * selection * p))
        path.append(count / copies)
    return np.array(path)


def forward_trajectory(
    size: int,
    selection: float,
    start_frequency: float,
    final_frequency: float,
    generator: np.random.Generator,
) -> np.ndarray:
    """A sweep's frequency in each generation from its origin, by trying until one succeeds.

    A neutral allele's past, given its frequency, is a path to loss played backward (Maruyama
    1974).
    """
    copies = 2 * size
    start = max(1, round(start_frequency * copies))
    stop = round(final_frequency * copies)
    while not (selected := _wright_fisher_path(copies, start, selection, stop, generator))[-1]:
        continue
    if start == 1:
        return selected
    while (standing := _wright_fisher_path(copies, start, 0.0, copies, generator))[-1]:
        continue
    return np.concatenate([[1 / copies], standing[-2:0:-1], selected])


@numba.njit
def pair_coalescence_times(trajectory: np.ndarray, size: int, morgans: np.ndarray) -> np.ndarray:
    """The mean generations until two lineages coalesce, at distances from the selected site.

    Two lineages are both carriers, one or none (Kaplan, Hudson and Langley 1989). The ODE for the
    mean time from each state is stepped a generation at a time, from the origin to the sample.
    """
    copies = 2.0 * size
    both = np.zeros(len(morgans))
    one = np.full(len(morgans), copies)
    none = np.full(len(morgans), copies)
    for p in trajectory[:-1]:
        carriers_apart, others_apart = 1 - 1 / (copies * p), 1 - 1 / (copies * (1 - p))
        for i in range(len(morgans)):
            two, mixed, zero = both[i] * carriers_apart, one[i], none[i] * others_apart
            leave, join = morgans[i] * (1 - p), morgans[i] * p
            both[i] = 1 + two + 2 * leave * (mixed - two)
            one[i] = 1 + mixed + leave * (zero - mixed) + join * (two - mixed)
            none[i] = 1 + zero + 2 * join * (mixed - zero)
    p = trajectory[-1]
    return p * p * both + 2 * p * (1 - p) * one + (1 - p) ** 2 * none
