"""A lineage's way back to the split, in one population or the other, with or without the allele.

A move to the other population is written twice among a branch's switches, which leaves the label
that their number gives.
"""

import numpy as np

from sweepflow.runtime.compiled import kernel
from sweepflow.simulation.coalescent.contrast import Contrast, Paths
from sweepflow.simulation.coalescent.hazards import PLAIN, Hazards, hazard_at, invert, of_steps
from sweepflow.simulation.coalescent.tree import (
    NO_NODE,
    Tree,
    add_switch,
    label_at,
    lineages_at,
    random_branch,
)

# After the rows of one population, `Hazards` has these for each population and label: joining one
# like lineage; changing label, per Morgan; leaving; and 1 where that is by mutation, not migration.
_JOIN, _SWITCH, _LEAVE, _MUTATES = range(_KINDS := 4)
# The label of all lineages before the allele arose.
_UNLABELLED = 2
# Per generation, for lineages of an allele that nobody has: they join up, and then leave.
_FASTEST_JOINING, _FASTEST_LEAVING = 50.0, 1.0


@kernel(allocates=False, inline=True)
def _row(population: int, label: int, kind: int) -> int:
    return PLAIN + 1 + _KINDS * (3 * population + label) + kind


def tabulate_both(paths: Paths, contrast: Contrast) -> Hazards:
    carrying = paths.frequencies
    shares = np.stack([1 - carrying, carrying, np.ones_like(carrying)], axis=1)
    absent, floored = shares == 0, np.maximum(shares, 1e-300)
    rates = np.zeros((2, 3, _KINDS, len(paths.times)))
    rates[:, :, _JOIN] = np.minimum(0.5 / paths.sizes[:, None] / floored, _FASTEST_JOINING)
    rates[:, :2, _SWITCH] = shares[:, 1::-1]
    migrants = np.array(contrast.migration)[:, None, None] * shares[::-1]
    rates[:, :, _LEAVE] = np.where(absent, _FASTEST_LEAVING, np.minimum(migrants / floored, 1))
    rates[:, :, _MUTATES] = absent & (paths.arose[:, None, None] | absent[::-1])
    rows = rates.reshape(-1, len(paths.times))
    totals = np.cumsum(rows[:, :-1] * np.diff(paths.times), axis=1)

    one = of_steps(np.vstack([paths.times, paths.sizes[0], carrying.max(axis=0)]), paths.origin)
    return one._replace(
        rates=np.vstack([one.rates, rows]),
        cumulative=np.vstack([one.cumulative, np.pad(totals, [(0, 0), (1, 0)])]),
        split_step=int(np.searchsorted(paths.times, contrast.split)),
    )


def room_until_split(paths: Paths, contrast: Contrast, distance: float) -> int:
    """As `most_switches`, for a branch's moves and its changes of label in either population."""
    rarer = np.minimum(paths.frequencies, 1 - paths.frequencies).max(axis=0)
    durations = np.diff(np.minimum(paths.times, contrast.split))
    mean = distance * rarer[:-1] @ durations + max(contrast.migration) * contrast.split
    return int(2 * (mean + 8 * mean**0.5 + 16))


@kernel(allocates=False, inline=True)
def population_at(tree: Tree, branch: int, time: float) -> int:
    population, switches = tree.first_population[branch], tree.switches[branch]
    for index in range(1, tree.switch_count[branch]):
        population ^= switches[index - 1] == switches[index] <= time
    return population


@kernel(allocates=False, inline=True)
def frequency_in(hazards: Hazards, population: int, step: int) -> float:
    return hazards.rates[_row(population, 0, _SWITCH), step]


@kernel(allocates=False, inline=True)
def _next_event(
    hazards: Hazards, row: int, step: int, time: float, budget: float, end: int
) -> tuple[int, float]:
    """The step and time at which so much of a hazard is spent, or else the start of step `end`."""
    hazard = hazard_at(hazards, row, step, time) + budget
    if not hazard < hazards.cumulative[row, end]:
        return end, hazards.times[end]
    return invert(hazards, row, step, end - 1, hazard)


@kernel(allocates=False)
def follow_to_split(
    tree: Tree,
    hazards: Hazards,
    distance: float,
    lineages: int,
    state: tuple[int, int, int, float],
    record: int,
    generator: np.random.Generator,
) -> tuple[int, int, int, float]:
    """Follow a lineage until it joins one of so many, if any, or reaches the split.

    state: its population, label, step and time. record: the row that gets its switches.
    Returns the branch that it joined or NO_NODE, and its label, step and time.
    """
    population, label, step, time = state
    while step < hazards.split_step:
        labelled = step < hazards.origin_step
        end = min(hazards.origin_step, hazards.split_step) if labelled else hazards.split_step
        row = _row(population, label if labelled else _UNLABELLED, 0)
        budget = generator.standard_exponential()
        last, until = _next_event(hazards, row + _LEAVE, step, time, budget, end)
        switches = hazards.rates[row + _MUTATES, last] > 0
        if labelled:
            budget = generator.standard_exponential() / distance
            sooner, then = _next_event(hazards, row + _SWITCH, step, time, budget, end)
            if then < until:
                last, until, switches = sooner, then, True
        # Joins are proposed as if all lineages were like this one, and are then thinned.
        while lineages:
            budget = generator.standard_exponential() / lineages
            step, time = _next_event(hazards, row + _JOIN, step, time, budget, end)
            if time >= until:
                break
            bound, lineages = lineages, lineages_at(tree, lineages, time)
            if lineages == bound or generator.random() * bound < lineages:
                branch = random_branch(tree, lineages, time, generator)
                if population_at(tree, branch, time) == population and (
                    not labelled or label_at(tree, branch, time) == label
                ):
                    return branch, label, step, time
        step, time = last, until
        lineages = lineages_at(tree, lineages, time)
        if step < end:
            add_switch(tree, record, time)
            if switches:
                label ^= 1
            else:
                add_switch(tree, record, time)
                population ^= 1
    return NO_NODE, label, step, time
