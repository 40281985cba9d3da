"""Simulating the genotypes of one locus."""

import numpy as np

from sweepflow.coalescent.hazards import SWITCH, Hazards, tabulate
from sweepflow.coalescent.history import SizeHistory
from sweepflow.coalescent.rates import RateMap
from sweepflow.coalescent.trajectory import Sweep, Trajectory, draw_trajectory
from sweepflow.coalescent.tree import Tree, unjoined_samples
from sweepflow.coalescent.walk import thread_samples, walk
from sweepflow.errors import InputError
from sweepflow.genotypes import Genotypes

_MUTATIONS_PER_CALL = 4096


def simulate_locus(
    *,
    sample_size: int,
    length: int,
    history: SizeHistory,
    mutation_rate: float | RateMap,
    recombination_rate: float | RateMap,
    sweep: Sweep | None = None,
    trajectory: Trajectory | None = None,
    seed: int | np.random.Generator,
) -> Genotypes:
    """Simulate `sample_size` chromosomes on `length` bp, neutral or with one sweep.

    Rates are per base and generation. Between the locus and a selected site outside it, the
    recombination rate is the locus's mean. Every mutation gets a base of its own. `trajectory`
    replaces the one that would be drawn for the sweep.
    """
    if sample_size < 2:
        raise ValueError("sample_size must be at least 2")
    generator = np.random.default_rng(seed)
    mutation, recombination = _as_map(mutation_rate, length), _as_map(recombination_rate, length)
    if sweep is not None and trajectory is None:
        trajectory = draw_trajectory(sweep, history, generator)
    hazards = tabulate(history, trajectory)

    site = 0.0 if sweep is None else sweep.position
    start = float(min(max(site, 0), length))
    nearest = abs(site - start) * recombination.mean()
    farthest = nearest + length * recombination.mean()
    tree = unjoined_samples(sample_size, _most_switches(hazards, farthest))
    if sweep is not None:
        tree.first_label[:sample_size] = generator.random(sample_size) < sweep.final_frequency
    thread_samples(tree, hazards, nearest, generator)

    edges = np.unique(np.concatenate([mutation.edges, recombination.edges, [start]]))
    rates = np.column_stack([recombination.at(edges[:-1]), mutation.at(edges[:-1])])
    split = int(np.searchsorted(edges, start))
    # Given the first tree, the two sides are independent.
    twin = Tree(*(array.copy() for array in tree))
    left = _walk_side(
        twin, hazards, start - edges[split::-1], rates[:split][::-1], nearest, generator
    )
    right = _walk_side(tree, hazards, edges[split:] - start, rates[split:], nearest, generator)
    return Genotypes.complete(
        _distinct_bases(np.concatenate([start - left[0][::-1], start + right[0]]), length),
        np.concatenate([left[1][::-1], right[1]]),
        chromosomes=sample_size,
        length=length,
    )


def _as_map(rate: float | RateMap, length: int) -> RateMap:
    if not isinstance(rate, RateMap):
        return RateMap.uniform(rate, length)
    if rate.edges[0] != 0 or rate.edges[-1] != length:
        raise ValueError(f"a rate map must run from 0 to the length, {length}")
    return rate


def _most_switches(hazards: Hazards, distance: float) -> int:
    """Room for a branch's changes of label: twice its moves to the rarer allele, and then some."""
    mean = distance * hazards.rates[SWITCH:, :-1].min(axis=0) @ np.diff(hazards.times)
    return int(2 * (mean + 8 * np.sqrt(mean) + 16))


def _walk_side(
    tree: Tree,
    hazards: Hazards,
    edges: np.ndarray,
    rates: np.ndarray,
    distance: float,
    generator: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """The offsets in bp and the genotype rows of the mutations on one side of the first tree."""
    morgans = rates[:, 0] * np.diff(edges)
    distances = distance + np.cumsum(morgans) - morgans
    segments = np.ascontiguousarray(np.column_stack([edges[:-1], edges[1:], distances, rates]))
    all_offsets, all_rows, reached = [], [], 0.0
    while True:
        offsets = np.empty(_MUTATIONS_PER_CALL)
        rows = np.empty((_MUTATIONS_PER_CALL, tree.descendants.shape[1]), dtype=np.uint64)
        count = walk(tree, hazards, segments, reached, offsets, rows, generator)
        all_offsets.append(offsets[:count])
        all_rows.append(rows[:count])
        if count < _MUTATIONS_PER_CALL:
            return np.concatenate(all_offsets), np.concatenate(all_rows)
        reached = offsets[-1]


def _distinct_bases(positions: np.ndarray, length: int) -> np.ndarray:
    """Round sorted positions down to bases, moving ties right, or left at the locus's end."""
    if len(positions) > length:
        raise InputError(
            f"{len(positions):,} mutations do not fit on {length:,} bp. Lower the mutation rate "
            "or the population size."
        )
    index = np.arange(len(positions))
    slack = np.maximum.accumulate(positions.astype(np.int64) - index)
    return np.minimum(slack, length - len(positions)) + index
