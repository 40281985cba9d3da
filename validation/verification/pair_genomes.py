"""Genomes of two populations, A and B, from the discrete Wright–Fisher model and msprime."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import msprime
import numpy as np
import tskit  # type: ignore[import-untyped]

from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.formats.table import write_table
from sweepflow.formats.vcf_file import VcfFile
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.runtime.output import write_text
from validation.verification import genomes
from validation.verification.swept_genomes import RATE, Site
from validation.verification.wright_fisher import (
    SECOND,
    Outcome,
    allele_path,
    ancestry,
    chromosome_counts,
)

SIZE, INDIVIDUALS, LENGTH = 10_000, 15, 3_000_000
_NEUTRAL_LENGTH, _BOTTLENECK = 10_000_000, (800, 1200, 500)
# In generations. Before that, a standing allele is taken to be like any other neutral one.
_LONGEST_PATH = 4000
_RECENT, _OLD = Outcome(ages=(0, 400)), Outcome(ages=(2500, 4500))


@dataclass(frozen=True)
class Kind:
    """A sweep. populations: those in which the allele arises, and is favoured.

    starts: the range of its frequency when that begins. spreads: it is favoured in the other too.
    """

    outcome: Outcome
    strengths: tuple[float, float] = (0.02, 0.05)
    starts: tuple[float, float] = (0, 0)
    populations: tuple[int, ...] = (0,)
    spreads: bool = False


KINDS = {
    "weak": Kind(Outcome((0.6, 0.9)), (0.005, 0.008)),
    "soft": Kind(_RECENT, starts=(0.1, 0.2)),
    "old": Kind(_OLD),
    "only-in-B": Kind(_RECENT, populations=(1,)),
    "parallel": Kind(_RECENT, populations=(0, 1)),
    "standing-in-both": Kind(_RECENT, starts=(0.02, 0.05), spreads=True),
    "ancestral": Kind(_OLD),
}
PRIVATE = ("weak", "soft", "old")
# By the generations since the split: each kind's contigs, for each one that is asked for.
MIXES = {
    2000: {"weak": 1, "soft": 1, "only-in-B": 0.5, "standing-in-both": 0.25, "ancestral": 0.25},
    8000: {"old": 1, "only-in-B": 0.5, "parallel": 0.5},
}


@dataclass(frozen=True)
class Pair:
    """migrants: 4Nm, in each direction. bottleneck: the population that had one, if any."""

    split: int
    migrants: float
    bottleneck: int | None = None

    @property
    def migration(self) -> float:
        return self.migrants / (4 * SIZE)

    def demography(self) -> msprime.Demography:
        demography = msprime.Demography.island_model([SIZE, SIZE], self.migration)
        if self.bottleneck is not None:
            for time, size in zip(_BOTTLENECK, (_BOTTLENECK[2], SIZE), strict=False):
                demography.add_population_parameters_change(
                    time, initial_size=size, population=self.bottleneck
                )
        demography.add_mass_migration(self.split, source=1, dest=0, proportion=1)
        demography.add_migration_rate_change(self.split, rate=0)
        return demography


def _carriers(pair: Pair, kind: Kind, generator: np.random.Generator) -> np.ndarray:
    """(generations, 2). Where the allele did not arise, it comes by descent and migration."""
    copies, paths = chromosome_counts(SizeHistory.constant(SIZE)), {}
    s, start = generator.uniform(*kind.strengths), generator.uniform(*kind.starts)
    for population in kind.populations:
        paths[population], onset = allele_path(copies, s, start, kind.outcome, generator)
    paths = {at: path[:_LONGEST_PATH] if start else path for at, path in paths.items()}
    carriers = np.zeros((max(map(len, paths.values())) + 1, 2), dtype=np.int64)
    for population, path in paths.items():
        carriers[: len(path), population] = path
    carriers[pair.split :] = carriers[pair.split :].max(axis=1, keepdims=True)
    carriers[-1] = carriers[-2] * (start > 0 and len(carriers) > _LONGEST_PATH)
    for other in {0, 1} - paths.keys():
        for time in range(min(pair.split, len(carriers) - 1) - 1, -1, -1):
            own, source = carriers[time + 1, [other, 1 - other]] / (2 * SIZE)
            share, gain = own + pair.migration * (source - own), s * (kind.spreads and time < onset)
            carriers[time, other] = generator.binomial(
                2 * SIZE, share * (1 + gain) / (1 + gain * share)
            )
    return carriers


def _completed(
    pair: Pair, recombination: RateMap, generator: np.random.Generator, **start: object
) -> tskit.TreeSequence:
    return msprime.sim_ancestry(
        **start,
        demography=pair.demography(),
        recombination_rate=msprime.RateMap(position=recombination.edges, rate=recombination.rates),
        random_seed=int(generator.integers(1, 2**31)),
    ).simplify()


def contig(
    pair: Pair, name: str, row: str | None, length: int, generator: np.random.Generator
) -> tuple[Genotypes, list[Site]]:
    """Both populations have the same hotspots and uneven mutation rates."""
    mutation = genomes.uneven_mutation(length, generator)
    recombination = genomes.with_hotspots(RATE, length, generator)
    site, count = int(length / 2 + generator.uniform(-300_000, 300_000)), 2 * INDIVIDUALS
    if row is None:
        start: dict[str, object] = {"samples": {0: INDIVIDUALS, 1: INDIVIDUALS}}
    else:
        carriers = _carriers(pair, KINDS[row], generator)
        own = np.concatenate([generator.choice(2 * SIZE, count, replace=False) for _ in range(2)])
        homes, copies = np.repeat([0, 1], count), np.full(carriers.shape, 2 * SIZE)
        names = [each.name for each in pair.demography().populations]
        given = (carriers, copies, own + SECOND * homes, recombination, site, names, generator)
        start = {"initial_state": ancestry(*given, pair.split, pair.migration)}
    genealogy = _completed(pair, recombination, generator, **start)
    positions, haplotypes = genomes.mutated(genealogy, mutation, generator)
    if row is not None:
        before, after = positions < site, positions > site
        positions = np.concatenate([positions[before], [site], positions[after]])
        haplotypes = np.vstack([haplotypes[before], own < carriers[0, homes], haplotypes[after]])
    made = Genotypes.from_haplotypes(positions, haplotypes, length=length)
    made = replace(made, contig=name, phased=False, polarised=~made.polarised)
    return made, [Site(name, site, row, "soft" if KINDS[row].starts[0] else "hard")] if row else []


def _contigs(pair: Pair, count: int, seed: int) -> Iterator[tuple[Genotypes, list[Site]]]:
    """count: of each private kind; with 0, ten neutral contigs of 10 Mb."""
    key = [
        seed,
        600,
        pair.split,
        int(pair.migrants),
        (pair.bottleneck or 0) + (pair.bottleneck is not None),
    ]
    for row, share in MIXES[pair.split].items():
        for index in range(round(share * count)):
            generator = np.random.default_rng([*key, list(KINDS).index(row), index])
            yield contig(pair, f"{row}{index}", row, LENGTH, generator)
    for index in range(0 if count else 10):
        yield contig(
            pair, f"chr{index + 1}", None, _NEUTRAL_LENGTH, np.random.default_rng([*key, index])
        )


def cached(pair: Pair, count: int, seed: int) -> tuple[Path, Path, list[Site]]:
    """The VCF, its samples file and its sweeps."""
    stem = genomes.CACHE / f"pair-{pair.split}-{pair.migrants:g}-{pair.bottleneck}-{count}-{seed}"
    vcf, samples, truth = (Path(f"{stem}.{end}") for end in ("vcf.gz", "tsv", "json"))
    if not truth.exists():
        made = list(_contigs(pair, count, seed))
        write_vcf(vcf, (genotypes for genotypes, _ in made))
        names = {"sample": VcfFile(vcf).samples, "population": np.repeat(["A", "B"], INDIVIDUALS)}
        write_table(samples, names)
        write_text(truth, json.dumps([asdict(site) for _, sites in made for site in sites]))
    return vcf, samples, [Site(**fields) for fields in json.loads(truth.read_text())]
