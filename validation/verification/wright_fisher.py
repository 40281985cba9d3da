"""Sweeps in a discrete Wright–Fisher population of any size history, at the cost of a sample's.

It shares no code with sweepflow's simulator. The allele is followed forward in time, then the
sample's ancestors backward through every generation since it arose. msprime gives the rest.
"""

from dataclasses import dataclass
from typing import Any

import msprime
import numpy as np
import tskit  # type: ignore[import-untyped]

from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap

_ATTEMPTS, _LONGEST_STANDING = 5000, 20_000
# A chromosome's number is its own in its population, plus this for the second population.
SECOND = 2**40


@dataclass(frozen=True)
class Outcome:
    """The ranges of today's frequency and, if that is 1, of the generations since fixation."""

    frequencies: tuple[float, float] = (1, 1)
    ages: tuple[float, float] = (0, 0)


@dataclass(frozen=True)
class Swept:
    """carriers: which of the sampled chromosomes have the allele. onset: in generations ago."""

    genealogy: tskit.TreeSequence
    carriers: np.ndarray
    onset: int


def _selected_path(
    copies: np.ndarray, s: float, start: float, wanted: Outcome, generator: np.random.Generator
) -> np.ndarray:
    """The carriers in each generation, from today's back to the first under selection.

    copies: the chromosomes in each generation. Paths begin at random, and most are rejected.
    """
    latest = int(wanted.ages[0])
    onsets = np.arange(latest + 1, int(wanted.ages[1] + 3 * np.log(2 * copies.max() * s) / s))
    while True:
        # New mutations are commoner in a larger population.
        weights = copies[onsets] ** (start == 0)
        born = np.bincount(generator.choice(onsets, _ATTEMPTS, p=weights / weights.sum()))
        now = names = np.empty(0, dtype=np.int64)
        record = []
        for time in range(len(born) - 1, latest - 1, -1):
            share = now / copies[time + 1]
            now = generator.binomial(copies[time], share * (1 + s) / (1 + s * share))
            names = np.append(names[now > 0], time * _ATTEMPTS + np.arange(born[time]))
            now = np.append(now[now > 0], np.full(born[time], max(int(start * copies[time]), 1)))
            record.append((names, now))
        reached = now / copies[latest]
        fitting = (reached >= wanted.frequencies[0]) & (reached <= wanted.frequencies[1])
        for name in generator.permutation(names[fitting]):
            counts = np.concatenate([count[each == name] for each, count in record[::-1]])
            path = np.append(copies[:latest], counts)
            if np.argmax(path < copies[: len(path)]) <= wanted.ages[1]:
                return path


def _standing_path(count: int, copies: np.ndarray, generator: np.random.Generator) -> list[int]:
    """Farther back, to its origin. A neutral allele's past is as its future, given its loss."""
    while True:
        path = [count]
        while 0 < path[-1] < copies[len(path) - 1] and len(path) < _LONGEST_STANDING:
            path.append(generator.binomial(copies[len(path)], path[-1] / copies[len(path) - 1]))
        if path[-1] == 0:
            return [*path[1:-1], 1]


def allele_path(
    copies: np.ndarray, s: float, start: float, wanted: Outcome, generator: np.random.Generator
) -> tuple[np.ndarray, int]:
    """The carriers in each generation back to the allele's origin, and when selection began."""
    carriers = _selected_path(copies, s, start, wanted, generator)
    onset = len(carriers) - 1
    if start:
        carriers = np.append(carriers, _standing_path(carriers[-1], copies[onset:], generator))
    return carriers, onset


def chromosome_counts(history: SizeHistory) -> np.ndarray:
    """In each generation, as far back as a path can reach."""
    return np.rint(2 * history.size_at(np.arange(2 * _LONGEST_STANDING))).astype(np.int64)


def _parents_homes(
    homes: np.ndarray,
    has: np.ndarray,
    shares: np.ndarray,
    migration: float,
    generator: np.random.Generator,
) -> np.ndarray:
    """shares: of carriers among each population's parents. A parent has its child's allele."""
    own, other = (np.where(has, shares[at], 1 - shares[at]) for at in (homes, 1 - homes))
    moved = generator.random(len(homes)) * (own + migration * (other - own)) < migration * other
    return homes ^ moved


def ancestry(
    carriers: np.ndarray,
    copies: np.ndarray,
    numbers: np.ndarray,
    recombination: RateMap,
    site: float,
    populations: list[str],
    generator: np.random.Generator,
    split: int = 0,
    migration: float = 0,
) -> tskit.TableCollection:
    """Chromosomes numbered below a generation's `carriers` have the allele. numbers: the sample's.

    carriers, copies: (generations, populations). A second one joins the first at the split.
    A meiosis has at most one crossover, which suits a contig of well under a Morgan.
    """
    places, morgans = recombination.cumulative().T
    tables = tskit.TableCollection(places[-1])
    tables.time_units = "generations"
    tables.populations.metadata_schema = tskit.MetadataSchema.permissive_json()
    for name in populations:
        tables.populations.add_row({"name": name, "description": ""})
    chromosomes = len(numbers)
    spans, times, edges = np.tile(places[[0, -1]], (chromosomes, 1)), [np.zeros(chromosomes)], []
    nodes, places_of_birth = np.arange(chromosomes), [numbers // SECOND]
    for time in range(1, len(carriers)):
        cuts = np.floor(np.interp(generator.random(len(nodes)), morgans, places))
        crossed = np.flatnonzero((spans[:, 0] < cuts) & (cuts < spans[:, 1]))
        homes, own = np.divmod(numbers, SECOND)
        has = own < carriers[time - 1, homes]
        if time >= split:
            homes = 0 * homes
        elif migration:
            homes = _parents_homes(homes, has, carriers[time] / copies[time], migration, generator)
        count, total = carriers[time, homes], copies[time, homes]
        # Where no parent has the allele, this chromosome is its mutation.
        has &= count > 0
        alike = np.column_stack([np.minimum(count, total - 1) * ~has, np.where(has, count, total)])
        # A crossover between the site and all that is ancestral frees the whole of it.
        freed = (cuts < places[-1]) & ((site < cuts) == (cuts <= spans[:, 0]))
        freed[crossed] = False
        alike[freed, 0], alike[freed, 1] = 0, total[freed]
        far, side = spans[crossed], (site < cuts[crossed]).astype(int)
        spans[crossed, side] = far[np.arange(len(far)), 1 - side] = cuts[crossed]
        parents = [generator.integers(*alike.T), generator.integers(total[crossed])]
        homes = np.append(homes, homes[crossed])
        numbers, parent = np.unique(np.concatenate(parents) + SECOND * homes, return_inverse=True)
        places_of_birth.append(numbers // SECOND)
        passed, children = np.vstack([spans, far]), np.append(nodes, nodes[crossed])
        nodes = nodes[-1] + 1 + np.arange(len(numbers))
        edges.append(np.column_stack([passed, nodes[parent], children]))
        times.append(np.full(len(nodes), float(time)))
        spans = np.tile(places[[-1, 0]], (len(nodes), 1))
        np.minimum.at(spans[:, 0], parent, passed[:, 0])
        np.maximum.at(spans[:, 1], parent, passed[:, 1])
    born, (left, right, *joined) = np.concatenate(times), np.vstack(edges).T
    homes = np.concatenate(places_of_birth).astype(np.int32)
    tables.nodes.set_columns(flags=(born == 0).astype(np.uint32), time=born, population=homes)
    tables.edges.set_columns(left, right, *(each.astype(np.int32) for each in joined))
    tables.sort()
    tables.simplify(keep_input_roots=True, filter_populations=False)
    return tables


def demography_of(history: SizeHistory) -> msprime.Demography:
    demography = msprime.Demography.isolated_model([history.sizes[0]])
    for time, size in zip(history.starts[1:], history.sizes[1:], strict=True):
        demography.add_population_parameters_change(time, initial_size=size, population=0)
    return demography


def swept_genealogy(
    history: SizeHistory,
    chromosomes: int,
    recombination: RateMap,
    site: float,
    s: float,
    start: float,
    wanted: Outcome,
    generator: np.random.Generator,
    **older: Any,
) -> Swept:
    """Fitnesses are 1, 1 + s and (1 + s)². start: the frequency when selection began, or 0.

    older: msprime's arguments for the time before the allele arose.
    """
    copies = chromosome_counts(history)
    carriers, onset = allele_path(copies, s, start, wanted, generator)
    older = {"demography": demography_of(history)} | older
    names = [population.name for population in older["demography"].populations]
    numbers = generator.choice(copies[0], chromosomes, replace=False)
    tables = ancestry(
        carriers[:, None], copies[:, None], numbers, recombination, site, names, generator
    )
    genealogy = msprime.sim_ancestry(
        initial_state=tables,
        **older,
        recombination_rate=msprime.RateMap(position=recombination.edges, rate=recombination.rates),
        random_seed=int(generator.integers(1, 2**31)),
    ).simplify()
    return Swept(genealogy, numbers < carriers[0], onset)
