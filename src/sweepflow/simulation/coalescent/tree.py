"""The genealogy at one position, whose branches know which allele they carry at each time.

With n chromosomes, nodes 0 to n - 1 are the samples and the next n - 1 their ancestors. A branch
is named by the node at its recent end. One more row holds the lineage that is floating.
"""

from typing import NamedTuple

import numpy as np

from sweepflow.runtime.compiled import kernel

NO_NODE = -1
# Ancestors are numbered from n, so the last row is free for the floating lineage.
FLOATING = -1


class Tree(NamedTuple):
    """time: in generations ago.

    ranked, ranked_time: the ancestors and their times, oldest first. There are k lineages from
        ranked_time[k - 1] back to ranked_time[k - 2], and the last ranked_time is 0.
    descendants: the samples below each node as a bit set, which is a mutation's genotype row.
    first_label, switches, switch_count: each branch's label at its node, and the rising times
        at which the label changes. Past the allele's origin, labels mean nothing.
    first_population: with two, that of each node which is younger than their split.
    root: an array of one, so that kernels can change it.
    """

    time: np.ndarray
    parent: np.ndarray
    children: np.ndarray
    ranked: np.ndarray
    ranked_time: np.ndarray
    descendants: np.ndarray
    first_label: np.ndarray
    switches: np.ndarray
    switch_count: np.ndarray
    first_population: np.ndarray
    root: np.ndarray


@kernel()
def unjoined_samples(chromosomes: int, most_switches: int) -> Tree:
    """A tree of sample 0 alone, with room for the others."""
    rows = 2 * chromosomes
    descendants = np.zeros((rows, (chromosomes + 63) // 64), dtype=np.uint64)
    for sample in range(chromosomes):
        descendants[sample, sample // 64] = np.uint64(1) << np.uint64(sample % 64)
    return Tree(
        time=np.zeros(rows),
        parent=np.full(rows, NO_NODE),
        children=np.full((rows, 2), NO_NODE),
        ranked=np.full(chromosomes, NO_NODE),
        ranked_time=np.zeros(chromosomes),
        descendants=descendants,
        first_label=np.zeros(rows, dtype=np.int64),
        switches=np.empty((rows, most_switches)),
        switch_count=np.zeros(rows, dtype=np.int64),
        first_population=np.zeros(rows, dtype=np.int64),
        root=np.zeros(1, dtype=np.int64),
    )


@kernel()
def copy_of(tree: Tree) -> Tree:
    return Tree(
        tree.time.copy(),
        tree.parent.copy(),
        tree.children.copy(),
        tree.ranked.copy(),
        tree.ranked_time.copy(),
        tree.descendants.copy(),
        tree.first_label.copy(),
        tree.switches.copy(),
        tree.switch_count.copy(),
        tree.first_population.copy(),
        tree.root.copy(),
    )


@kernel(allocates=False, inline=True)
def total_length(tree: Tree) -> float:
    return tree.ranked_time.sum() + tree.ranked_time[0]


@kernel(allocates=False, inline=True)
def lineages_at(tree: Tree, lineages: int, time: float) -> int:
    """The number of lineages at a time, given the number at a more recent one."""
    while lineages > 1 and tree.ranked_time[np.uint64(lineages - 2)] <= time:
        lineages -= 1
    return lineages


@kernel(allocates=False, inline=True)
def point_at(tree: Tree, length: float) -> tuple[int, float]:
    """The number of lineages, and the time, so much branch length below the root.

    Most of a tree's length is near its root, so the search is short.
    """
    older = tree.ranked_time[0]
    for rank in range(1, len(tree.ranked_time)):
        younger = tree.ranked_time[rank]
        length -= (rank + 1) * (older - younger)
        if length < 0:
            time = younger - length / (rank + 1)
            return rank + 1, time if time < older else younger
        older = younger
    return len(tree.ranked_time), 0.0


@kernel(allocates=False, inline=True)
def random_branch(tree: Tree, lineages: int, time: float, generator: np.random.Generator) -> int:
    """One of the branches that cross a time, each as likely.

    They are among the children of the older ancestors, and over half of those.
    """
    while lineages > 1:
        slot = np.uint64(np.int64(generator.random() * (2 * lineages - 2)))
        node = tree.children[np.uint64(tree.ranked[slot >> np.uint64(1)]), slot & np.uint64(1)]
        if tree.time[np.uint64(node)] <= time:
            return node
    return tree.root[0]


@kernel(allocates=False, inline=True)
def switches_until(tree: Tree, branch: int, time: float) -> int:
    count = 0
    for index in range(tree.switch_count[branch]):
        count += tree.switches[branch, index] <= time
    return count


@kernel(allocates=False, inline=True)
def label_at(tree: Tree, branch: int, time: float) -> int:
    return tree.first_label[branch] ^ (switches_until(tree, branch, time) & 1)


@kernel(allocates=False, inline=True)
def add_switch(tree: Tree, branch: int, time: float) -> None:
    count = tree.switch_count[branch]
    if count == tree.switches.shape[1]:
        raise OverflowError("a branch changed label more often than there is room for")
    tree.switches[branch, count] = time
    tree.switch_count[branch] = count + 1


@kernel(allocates=False, inline=True)
def append_switches(tree: Tree, branch: int, source: int, first: int) -> None:
    """Extend a branch's switches with those of another, from its `first` on."""
    for index in range(first, tree.switch_count[source]):
        add_switch(tree, branch, tree.switches[source, index])


@kernel(allocates=False, inline=True)
def _replace_child(tree: Tree, parent: int, old: int, new: int) -> None:
    tree.parent[new] = parent
    if parent == NO_NODE:
        tree.root[0] = new
    else:
        tree.children[parent, np.int64(tree.children[parent, 1] == old)] = new


@kernel(allocates=False, inline=True)
def _toggle_descendants(tree: Tree, ancestor: int, node: int) -> None:
    """Add a node's samples to an ancestor and all above it, or take them away."""
    words = tree.descendants.shape[1]
    while ancestor != NO_NODE:
        row = np.uint64(ancestor)
        tree.descendants[row, 0] ^= tree.descendants[node, 0]
        for word in range(1, words):
            tree.descendants[row, word] ^= tree.descendants[node, word]
        ancestor = tree.parent[row]


@kernel(allocates=False, inline=True)
def detach(tree: Tree, branch: int) -> int:
    """Take a branch and its parent out of the tree. Returns the sibling, which takes its place."""
    parent = tree.parent[branch]
    sibling = tree.children[parent, 0] + tree.children[parent, 1] - branch
    append_switches(tree, sibling, parent, 0)
    _toggle_descendants(tree, tree.parent[parent], branch)
    _replace_child(tree, tree.parent[parent], parent, sibling)
    return sibling


@kernel(allocates=False, inline=True)
def attach(tree: Tree, branch: int, parent: int, target: int, time: float) -> None:
    """Join a branch to a target branch at a time, through a free node that becomes its parent."""
    below = switches_until(tree, target, time)
    tree.first_label[parent] = tree.first_label[target] ^ (below & 1)
    tree.switch_count[parent] = 0
    append_switches(tree, parent, target, below)
    tree.switch_count[target] = below

    _replace_child(tree, tree.parent[target], target, parent)
    tree.time[parent] = time
    tree.children[parent, 0], tree.children[parent, 1] = branch, target
    tree.parent[branch] = tree.parent[target] = parent
    for word in range(tree.descendants.shape[1]):
        tree.descendants[parent, word] = tree.descendants[target, word]
    _toggle_descendants(tree, parent, branch)


@kernel(allocates=False, inline=True)
def rerank(tree: Tree, node: int, rank: int) -> None:
    """Move an ancestor whose time has changed from its old rank to its new one."""
    time = tree.time[node]
    while rank > 0 and tree.ranked_time[rank - 1] < time:
        tree.ranked[rank] = tree.ranked[rank - 1]
        tree.ranked_time[rank] = tree.ranked_time[rank - 1]
        rank -= 1
    while tree.ranked_time[rank + 1] > time:
        tree.ranked[rank] = tree.ranked[rank + 1]
        tree.ranked_time[rank] = tree.ranked_time[rank + 1]
        rank += 1
    tree.ranked[rank] = node
    tree.ranked_time[rank] = time
