"""The walk along a chromosome, away from the selected site.

It is SMC' (Marjoram and Wall 2006) in the structured coalescent of Kaplan, Hudson and Langley
(1989). Each position's genealogy is exact; correlation between distant ones is approximate.
Distances from the selected site are in Morgans.
"""

import numpy as np

from sweepflow.runtime.compiled import kernel
from sweepflow.simulation.coalescent.hazards import (
    PLAIN,
    SWITCH,
    Hazards,
    felt_at,
    hazard_at,
    invert,
    last_not_above,
    next_switch,
)
from sweepflow.simulation.coalescent.tree import (
    FLOATING,
    NO_NODE,
    Tree,
    add_switch,
    append_switches,
    attach,
    detach,
    label_at,
    lineages_at,
    point_at,
    random_branch,
    rerank,
    switches_until,
    total_length,
)
from sweepflow.simulation.coalescent.two_populations import (
    follow_to_split,
    frequency_in,
    population_at,
)


@kernel(allocates=False)
def _draw_path_above_root(
    tree: Tree, hazards: Hazards, distance: float, generator: np.random.Generator
) -> None:
    root = tree.root[0]
    label, time = tree.first_label[root], tree.time[root]
    step = last_not_above(hazards.times, 0, max(hazards.origin_step, hazards.split_step), time)
    tree.switch_count[root] = 0
    if step < hazards.split_step:
        state = tree.first_population[root], label, step, time
        _, label, step, time = follow_to_split(tree, hazards, distance, 0, state, root, generator)
    while True:
        budget = generator.standard_exponential() / distance
        step, time = next_switch(hazards, label, step, time, budget)
        if step == hazards.origin_step:
            return
        add_switch(tree, root, time)
        label ^= 1


@kernel(allocates=False)
def _carrier_at_origin(tree: Tree, lineages: int, origin: float) -> int:
    if lineages == 1:
        return tree.root[0] if label_at(tree, tree.root[0], origin) else NO_NODE
    for rank in range(lineages - 1):
        for side in range(2):
            branch = tree.children[tree.ranked[rank], side]
            if tree.time[branch] <= origin and label_at(tree, branch, origin):
                return branch
    return NO_NODE


@kernel(allocates=False, inline=True)
def _float(
    tree: Tree,
    hazards: Hazards,
    distance: float,
    lineages: int,
    state: tuple[int, int, int, float],
    generator: np.random.Generator,
) -> tuple[int, float]:
    """Follow a lineage back until it joins the tree. Returns the branch and the time.

    Joins are proposed as if every lineage had the floating one's label and none coalesced, and
    are then thinned. Its changes of label are added to the FLOATING row.
    state: its population, label, step and time.
    """
    _, label, step, time = state
    if tree.time[tree.root[0]] < max(hazards.origin, hazards.times[hazards.split_step]):
        _draw_path_above_root(tree, hazards, distance, generator)
    if step < hazards.split_step:
        branch, label, step, time = follow_to_split(
            tree, hazards, distance, lineages, state, FLOATING, generator
        )
        if branch != NO_NODE:
            return branch, time
        lineages = lineages_at(tree, lineages, time)
    budget = generator.standard_exponential()
    while True:
        labelled = step < hazards.origin_step
        row = label if labelled else hazards.older
        hazard = hazard_at(hazards, row, step, time)
        switch_step, switch_time, limit = len(hazards.times) - 1, np.inf, np.inf
        if labelled:
            switch_budget = generator.standard_exponential() / distance
            switch_step, switch_time = next_switch(hazards, label, step, time, switch_budget)
            limit = hazard_at(hazards, label, switch_step, switch_time)
        while hazard + budget / lineages < limit:
            hazard += budget / lineages
            step, proposed = invert(hazards, row, step, switch_step, hazard)
            time = max(time, proposed)
            bound, lineages = lineages, lineages_at(tree, lineages, time)
            if lineages == bound or generator.random() * bound < lineages:
                branch = random_branch(tree, lineages, time, generator)
                if not labelled or label_at(tree, branch, time) == label:
                    return branch, time
            budget = generator.standard_exponential()
        budget = max(budget - (limit - hazard) * lineages, 0.0)
        step, time = switch_step, max(time, switch_time)
        lineages = lineages_at(tree, lineages, time)
        if step < hazards.origin_step:
            add_switch(tree, FLOATING, time)
            label ^= 1
        elif label == 1 and hazards.older != PLAIN:
            # All carriers descend from one mutation.
            branch = _carrier_at_origin(tree, lineages, hazards.origin)
            if branch != NO_NODE:
                return branch, hazards.origin
            label = 0


@kernel(allocates=False)
def thread_samples(
    tree: Tree, hazards: Hazards, distance: float, generator: np.random.Generator
) -> None:
    """Build the first tree by joining the samples, whose labels are set, one by one."""
    chromosomes, hazards = len(tree.ranked), felt_at(hazards, distance)
    for sample in range(1, chromosomes):
        tree.switch_count[FLOATING] = 0
        state = tree.first_population[sample], tree.first_label[sample], 0, 0.0
        target, time = _float(tree, hazards, distance, sample, state, generator)
        if hazards.split_step:
            tree.first_population[chromosomes + sample - 1] = population_at(tree, target, time)
        append_switches(tree, sample, FLOATING, 0)
        attach(tree, sample, chromosomes + sample - 1, target, time)
        rerank(tree, chromosomes + sample - 1, sample - 1)


@kernel(allocates=False, inline=True)
def _cross_over(
    tree: Tree,
    hazards: Hazards,
    distance: float,
    branch: int,
    lineages: int,
    time: float,
    generator: np.random.Generator,
) -> float:
    """Cut a branch at a time and let it rejoin the tree. Returns the change in tree length."""
    tree.switch_count[FLOATING] = 0
    kept, label = switches_until(tree, branch, time), 0
    apart = time < hazards.times[hazards.split_step]
    population = population_at(tree, branch, time) if apart else 0
    if time < hazards.origin:
        step = last_not_above(hazards.times, 0, hazards.origin_step - 1, time)
        share = frequency_in(hazards, population, step) if apart else hazards.rates[SWITCH, step]
        label = int(generator.random() < share)
        if label != tree.first_label[branch] ^ (kept & 1):
            add_switch(tree, FLOATING, time)
    else:
        step = last_not_above(hazards.times, hazards.origin_step, len(hazards.times) - 1, time)
    state = population, label, step, time
    target, joined = _float(tree, hazards, distance, lineages, state, generator)
    if apart:
        population = population_at(tree, target, joined)

    if target == branch:
        append_switches(tree, FLOATING, branch, switches_until(tree, branch, joined))
    tree.switch_count[branch] = kept
    append_switches(tree, branch, FLOATING, 0)
    if target == branch:
        return 0.0

    parent = tree.parent[branch]
    rank = lineages - 2
    while tree.ranked[rank] != parent:
        rank -= 1
    before = tree.time[parent] + tree.ranked_time[0]
    sibling = detach(tree, branch)
    attach(tree, branch, parent, sibling if target == parent else target, joined)
    tree.first_population[parent] = population
    rerank(tree, parent, rank)
    tree.switch_count[tree.root[0]] = 0
    return joined + tree.ranked_time[0] - before


@kernel(allocates=False)
def walk(
    tree: Tree,
    hazards: Hazards,
    segments: np.ndarray,
    offset: float,
    offsets: np.ndarray,
    rows: np.ndarray,
    generator: np.random.Generator,
) -> int:
    """Walk on from an offset in bp, until the last segment ends or `offsets` is full.

    segments: (segments, 5) of first offset, last offset, distance from the selected site at the
        first, recombination rate and mutation rate.
    Mutations go into `offsets` and `rows`. Returns how many.
    """
    count = 0
    length = total_length(tree)
    for index in range(len(segments)):
        first, last = segments[index, 0], segments[index, 1]
        recombination, mutation = segments[index, 3], segments[index, 4]
        rate = recombination + mutation
        while offset < last:
            offset += generator.standard_exponential() / (length * rate)
            if not offset < last:
                offset = last
                break
            lineages, time = point_at(tree, generator.random() * length)
            branch = random_branch(tree, lineages, time, generator)
            if generator.random() * rate < recombination:
                distance = segments[index, 2] + (offset - first) * recombination
                felt = felt_at(hazards, distance)
                length += _cross_over(tree, felt, distance, branch, lineages, time, generator)
                continue
            offsets[count] = offset
            for word in range(rows.shape[1]):
                rows[count, word] = tree.descendants[branch, word]
            count += 1
            if count == len(offsets):
                return count
    return count
