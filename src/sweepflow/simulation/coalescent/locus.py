"""Simulating the genotypes of one locus."""

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.genotypes import Genotypes, pack_bits
from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.runtime.compiled import kernel
from sweepflow.simulation.coalescent.contrast import Contrast, Paths, draw_paths
from sweepflow.simulation.coalescent.conversion import walk_with_conversion
from sweepflow.simulation.coalescent.hazards import Hazards, most_switches, tabulate
from sweepflow.simulation.coalescent.step_functions import overlay
from sweepflow.simulation.coalescent.trajectory import Sweep, Trajectory, draw_trajectory
from sweepflow.simulation.coalescent.tree import Tree, copy_of, unjoined_samples
from sweepflow.simulation.coalescent.two_populations import room_until_split, tabulate_both
from sweepflow.simulation.coalescent.walk import thread_samples

_MUTATIONS_PER_CHUNK = 4096


def simulate_locus(
    *,
    sample_size: int,
    length: int,
    history: SizeHistory,
    mutation_rate: float | RateMap,
    recombination_rate: float | RateMap,
    conversion: tuple[float, float] = (0, 0),
    sweep: Sweep | None = None,
    trajectory: Trajectory | None = None,
    contrast: Contrast | None = None,
    paths: Paths | None = None,
    seed: int | np.random.Generator,
) -> Genotypes:
    """Simulate `sample_size` chromosomes on `length` bp, neutral or with one sweep.

    Rates are per base and generation. Between the locus and a selected site outside it, the
    recombination rate is the locus's mean. Every mutation gets a base of its own, and the favoured
    one is a SNP too unless all or none of the sample have it. `trajectory` replaces the one that
    would be drawn for the sweep. `conversion` is the rate at which tracts of gene conversion begin,
    and their mean length. The chromosomes of a `contrast` come after the first population's, and
    `paths` replace the frequencies that would be drawn for both.
    """
    if sample_size < 2:
        raise ValueError("sample_size must be at least 2")
    generator = np.random.default_rng(seed)
    mutation, recombination = _as_map(mutation_rate, length), _as_map(recombination_rate, length)
    if sweep is not None and trajectory is None and paths is None:
        trajectory = draw_trajectory(sweep, history, generator)
    sites = {each.position for each in (sweep, contrast and contrast.sweep) if each}
    if len(sites) > 1:
        raise ValueError("the sweeps of both populations must be at one position")

    site = max(sites, default=0)
    start = float(min(max(site, 0), length))
    mean_rate = recombination.mean()
    distance = abs(site - start) * mean_rate
    rates = overlay(recombination.edges, recombination.rates, mutation.edges, mutation.rates)
    tracts = (float(conversion[0]), float(conversion[1]))
    farthest = distance + length * mean_rate + 3 * tracts[0] * tracts[1]
    frequencies, room = np.full(sample_size, sweep.final_frequency if sweep else 0), 0
    if contrast is None:
        hazards = tabulate(history, trajectory)
    else:
        paths = paths or draw_paths(sweep, trajectory, history, contrast, generator)
        hazards, room = tabulate_both(paths, contrast), room_until_split(paths, contrast, farthest)
        frequencies = np.repeat(paths.frequencies[:, 0], [sample_size, contrast.sample_size])
    chromosomes = len(frequencies)
    tree = unjoined_samples(chromosomes, room + most_switches(hazards, farthest))
    tree.first_label[:chromosomes] = carriers = generator.random(chromosomes) < frequencies
    tree.first_population[sample_size:chromosomes] = 1
    positions, rows = _walk_both_ways(
        tree, hazards, rates, tracts, start, length, distance, generator
    )
    if len(positions) > length:
        raise InputError(
            f"{len(positions):,} mutations do not fit on {length:,} bp. Lower the mutation rate "
            "or the population size."
        )
    if sites and 0 <= site < length:
        before, after = np.searchsorted(positions, [int(site), int(site) + 1])
        own = int(0 < carriers.sum() < chromosomes)
        positions = np.concatenate([positions[:before], np.full(own, int(site)), positions[after:]])
        rows = np.vstack([rows[:before], pack_bits(carriers[None])[:own], rows[after:]])
    return Genotypes.complete(positions, rows, chromosomes=chromosomes, length=length)


def _as_map(rate: float | RateMap, length: int) -> RateMap:
    if not isinstance(rate, RateMap):
        return RateMap.uniform(rate, length)
    if rate.edges[0] != 0 or rate.edges[-1] != length:
        raise ValueError(f"a rate map must run from 0 to the length, {length}")
    return rate


@kernel()
def _segments(
    rates: np.ndarray, start: float, length: int, direction: int, distance: float
) -> np.ndarray:
    """One side's stretches of constant rates, as `walk` takes them, from an `overlay` of both."""
    steps = rates.shape[1]
    segments = np.empty((steps, 5))
    count = 0
    for index in range(steps):
        step = index if direction > 0 else steps - 1 - index
        left = direction * (rates[0, step] - start)
        right = direction * ((rates[0, step + 1] if step + 1 < steps else length) - start)
        first, last = max(min(left, right), 0.0), max(left, right)
        if last > first:
            for column, value in enumerate((first, last, distance, rates[1, step], rates[2, step])):
                segments[count, column] = value
            distance += (last - first) * rates[1, step]
            count += 1
    return segments[:count]


@kernel()
def _walk_both_ways(
    tree: Tree,
    hazards: Hazards,
    rates: np.ndarray,
    conversion: tuple[float, float],
    start: float,
    length: int,
    distance: float,
    generator: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """The bases and genotype rows of all mutations. Given the first tree, sides are independent."""
    thread_samples(tree, hazards, distance, generator)
    chunks = []
    left = total = 0
    for direction, side in ((-1, copy_of(tree)), (1, tree)):
        segments = _segments(rates, start, length, direction, distance)
        left, count, reached = total, _MUTATIONS_PER_CHUNK, 0.0
        while count == _MUTATIONS_PER_CHUNK:
            offsets = np.empty(_MUTATIONS_PER_CHUNK)
            rows = np.empty((_MUTATIONS_PER_CHUNK, tree.descendants.shape[1]), dtype=np.uint64)
            count = walk_with_conversion(
                side, hazards, segments, conversion, reached, offsets, rows, generator
            )
            chunks.append((direction, offsets[:count], rows))
            total, reached = total + count, offsets[-1]

    positions = np.empty(total, dtype=np.int64)
    genotypes = np.empty((total, tree.descendants.shape[1]), dtype=np.uint64)
    done = 0
    for direction, offsets, rows in chunks:
        for index in range(len(offsets)):
            place = done if direction > 0 else left - 1 - done
            positions[place] = int(start + direction * offsets[index])
            for word in range(rows.shape[1]):
                genotypes[place, word] = rows[index, word]
            done += 1
    # Mutations on one base move right, or left at the locus's end.
    for index in range(total):
        lowest = positions[index - 1] + 1 if index else 0
        positions[index] = min(max(positions[index], lowest), length - total + index)
    return positions, genotypes
