"""Cumulative hazards of a lineage's events, tabulated so that event times are drawn exactly.

A lineage's label is 1 while it carries the beneficial allele and 0 otherwise. Row `label` of a
table is for coalescing with one lineage of the same label, and row `SWITCH + label` for changing
label, per Morgan of distance from the selected site. Row `PLAIN` is for coalescing without labels.
"""

from typing import NamedTuple

import numpy as np

from sweepflow.core.history import SizeHistory
from sweepflow.runtime.compiled import kernel
from sweepflow.simulation.coalescent.step_functions import overlay
from sweepflow.simulation.coalescent.trajectory import Trajectory

SWITCH, PLAIN = 2, 4
# By the time that a carrier's lineage would have left the allele so often, labels are mixed faster
# than they can matter, and lineages coalesce as neutral ones do.
_MOST_ESCAPES = 20


class Hazards(NamedTuple):
    """Step i starts at times[i] generations ago, and the last one never ends.

    rates, cumulative: (5, steps), within each step and up to its start.
    origin: when the allele arose, at the start of step `origin_step`; 0 without a sweep.
    split_step: where a second population joins the first, or else 0; see `two_populations`.
    older: the row for the time before that. It is `PLAIN` if the origin is only that of `felt_at`.
    """

    times: np.ndarray
    rates: np.ndarray
    cumulative: np.ndarray
    origin: float
    origin_step: int
    older: int
    split_step: int


def tabulate(history: SizeHistory, trajectory: Trajectory | None) -> Hazards:
    if trajectory is None:
        return of_steps(overlay(history.starts, history.sizes, np.zeros(1), np.zeros(1)), 0.0)
    times = np.concatenate([[0.0], trajectory.times])
    frequencies = np.concatenate([[1.0], trajectory.frequencies, [0.0]])
    return of_steps(overlay(history.starts, history.sizes, times, frequencies), times[-1])


@kernel()
def of_steps(steps: np.ndarray, origin: float) -> Hazards:
    """steps: (3, steps), their starts, sizes and frequencies."""
    times, sizes, frequencies = steps[0], steps[1], steps[2]
    rates, cumulative = np.zeros((5, len(times))), np.zeros((5, len(times)))
    origin_step = 0
    for step in range(len(times)):
        origin_step += times[step] < origin
        for label, share in enumerate((1 - frequencies[step], frequencies[step])):
            rates[label, step] = 0.5 / (sizes[step] * share) if share > 0 else 0
            rates[SWITCH + 1 - label, step] = share
        rates[PLAIN, step] = 0.5 / sizes[step]
        for row in range(5 if step else 0):
            duration = times[step] - times[step - 1]
            cumulative[row, step] = cumulative[row, step - 1] + rates[row, step - 1] * duration
    return Hazards(times, rates, cumulative, origin, origin_step, 0, 0)


@kernel(allocates=False)
def most_switches(hazards: Hazards, distance: float) -> int:
    """Room for a branch's changes of label: twice its moves to the rarer allele, and then some."""
    mean = 0.0
    for step in range(hazards.origin_step):
        rarer = min(hazards.rates[SWITCH, step], hazards.rates[SWITCH + 1, step])
        felt = min(distance, _MOST_ESCAPES / hazards.cumulative[SWITCH + 1, step])
        mean += felt * rarer * (hazards.times[step + 1] - hazards.times[step])
    return int(2 * (mean + 8 * mean**0.5 + 16))


@kernel(allocates=False, inline=True)
def last_not_above(values: np.ndarray, first: int, last: int, target: float) -> int:
    """The last index in [first, last] whose value is at most the target, or else `first`."""
    remaining = last - first + 1
    while remaining > 1:
        half = remaining >> 1
        first += half * (values[np.uint64(first + half)] <= target)
        remaining -= half
    return first


@kernel(allocates=False, inline=True)
def felt_at(hazards: Hazards, distance: float) -> Hazards:
    """With only as much of the allele's past as a base so far from it feels, which saves time."""
    escapes, last = hazards.cumulative[SWITCH + 1], hazards.origin_step
    if last == 0 or escapes[last - 1] * distance <= _MOST_ESCAPES:
        return hazards
    step = last_not_above(escapes, 0, last - 1, _MOST_ESCAPES / distance) + 1
    times, rates, cumulative = hazards.times, hazards.rates, hazards.cumulative
    return Hazards(times, rates, cumulative, times[step], step, PLAIN, hazards.split_step)


@kernel(allocates=False, inline=True)
def hazard_at(hazards: Hazards, row: int, step: int, time: float) -> float:
    return hazards.cumulative[row, step] + hazards.rates[row, step] * (time - hazards.times[step])


@kernel(allocates=False, inline=True)
def invert(hazards: Hazards, row: int, first: int, last: int, hazard: float) -> tuple[int, float]:
    """The step, in [first, last], and the time at which a cumulative hazard is reached."""
    step = last_not_above(hazards.cumulative[row], first, last, hazard)
    excess = hazard - hazards.cumulative[row, step]
    return step, hazards.times[step] + excess / hazards.rates[row, step]


@kernel(allocates=False, inline=True)
def next_switch(
    hazards: Hazards, label: int, step: int, time: float, budget: float
) -> tuple[int, float]:
    """The step and time at which a lineage has spent so much switching hazard, or the origin."""
    hazard = hazard_at(hazards, SWITCH + label, step, time) + budget
    if not hazard < hazards.cumulative[SWITCH + label, hazards.origin_step]:
        return hazards.origin_step, hazards.origin
    return invert(hazards, SWITCH + label, step, hazards.origin_step - 1, hazard)
