"""Simulated genomes as people really have them. It shares no code with sweepflow's `observe`."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import msprime
import numpy as np

from sweepflow.core.genotypes import Genotypes
from sweepflow.core.rates import RateMap
from validation.verification import genomes, species
from validation.verification.swept_genomes import RATE, Site

Contigs = list[Genotypes]
Generator = np.random.Generator
Change = Callable[[Genotypes, Generator], Genotypes]
CHROMOSOMES = 2 * genomes.INDIVIDUALS
READ_ERROR = 0.005
WINDOW = 150_000


def with_calls(contig: Genotypes, calls: np.ndarray, snps: np.ndarray | None = None) -> Genotypes:
    """calls: (SNPs, chromosomes) at the contig's positions, or at others."""
    positions = contig.positions if snps is None else snps
    made = Genotypes.from_haplotypes(positions, calls, length=contig.end)
    return replace(made, contig=contig.contig)


def sampled(contig: Genotypes) -> Genotypes:
    return with_calls(contig, contig.haplotypes()[:, :CHROMOSOMES])


def read_at(depth: float) -> Change:
    """The likeliest genotype of Poisson reads. Individuals' depths differ by a fifth."""
    means = depth * np.random.default_rng(0).gamma(25, 1 / 25, genomes.INDIVIDUALS)
    shares = np.array([READ_ERROR, 0.5, 1 - READ_ERROR])

    def change(contig: Genotypes, generator: Generator) -> Genotypes:
        dosages = contig.haplotypes().reshape(len(contig.positions), -1, 2).sum(axis=2)
        reads = generator.poisson(means, dosages.shape)[..., None]
        derived = generator.binomial(reads, shares[dosages][..., None])
        called = np.argmax(derived * np.log(shares) + (reads - derived) * np.log1p(-shares), axis=2)
        calls = np.where(reads > 0, np.stack([called > 1, called > 0], axis=2), -1)
        return with_calls(contig, calls.reshape(len(calls), -1))

    return change


def thinned(contig: Genotypes, generator: Generator) -> Genotypes:
    return contig.select(generator.random(len(contig.positions)) < 0.2)


def pruned(contig: Genotypes, _: Generator) -> Genotypes:
    """Without the SNPs that have r² over 0.8 with one of the 20 before them."""
    dosages = contig.haplotypes().reshape(len(contig.positions), -1, 2).sum(axis=2)
    scores = (dosages - dosages.mean(axis=1)[:, None]) / (dosages.std(axis=1)[:, None] + 1e-9)
    linked = np.zeros(len(scores), dtype=bool)
    for lag in range(1, 21):
        linked[lag:] |= np.mean(scores[lag:] * scores[:-lag], axis=1) ** 2 > 0.8
    return contig.select(~linked)


def switched(contig: Genotypes, generator: Generator) -> Genotypes:
    calls = contig.haplotypes().reshape(len(contig.positions), -1, 2)
    switches = (calls.sum(axis=2) == 1) & (generator.random(calls.shape[:2]) < 0.02)
    turned = np.cumsum(switches, axis=0)[..., None] % 2 == 1
    return with_calls(contig, np.where(turned, calls[..., ::-1], calls).reshape(len(calls), -1))


def selfed(contigs: Contigs, generator: Generator) -> Iterator[Genotypes]:
    """Each individual has its own number of generations of selfing, with real crossovers."""
    generations = generator.geometric(1 - species.SELFING, genomes.INDIVIDUALS) - 1
    for contig in contigs:
        calls = contig.haplotypes().reshape(len(contig.positions), -1, 2)
        for individual in np.repeat(np.arange(len(generations)), np.minimum(generations, 12)):
            gametes = []
            for _ in range(2):
                cuts = generator.uniform(0, contig.end, generator.poisson(RATE * contig.end))
                side = (
                    np.searchsorted(np.sort(cuts), contig.positions) + generator.integers(2)
                ) % 2
                gametes.append(calls[np.arange(len(calls)), individual, side])
            calls[:, individual] = np.transpose(gametes)
        yield with_calls(contig, calls.reshape(len(calls), -1))


def as_x(contigs: Contigs, sites: list[Site]) -> tuple[Contigs, list[Site]]:
    """Half are males, written as diploid."""
    made = []
    for contig in contigs:
        calls = contig.haplotypes()
        calls[:, 1 : CHROMOSOMES // 2 : 2] = calls[:, : CHROMOSOMES // 2 : 2]
        made.append(replace(with_calls(contig, calls), contig=f"X_{contig.contig}"))
    return made, [replace(site, contig=f"X_{site.contig}") for site in sites]


def in_scaffolds(
    contigs: Contigs, sites: list[Site], generator: Generator
) -> tuple[Contigs, list[Site]]:
    """Of 3 to 10 windows, as a whole genome would have them. All are kept, the shoulders too."""
    made, moved = [], []
    for contig in contigs:
        cuts = np.append(0, np.cumsum(generator.integers(3 * WINDOW, 10 * WINDOW, 10)))
        cuts = np.append(cuts[cuts <= contig.end - 3 * WINDOW], contig.end)
        for start, end in zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True):
            part, name = contig.within(start, end), f"{contig.contig}_{start}"
            whole = Genotypes.from_haplotypes(
                part.positions - start, part.haplotypes(), length=end - start
            )
            made.append(replace(whole, contig=name))
            moved += [
                replace(site, contig=name, position=site.position - start)
                for site in sites
                if site.contig == contig.contig and start <= site.position < end
            ]
    return made, moved


def _inversion(length: int, generator: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Two arrangements that have not recombined since one chromosome turned."""
    carriers, age = int(generator.integers(12, 42)), generator.uniform(10_000, 60_000)
    share = carriers / CHROMOSOMES
    demography = msprime.Demography.isolated_model([10_000 * (1 - share), 10_000 * share])
    demography.add_simple_bottleneck(age, population=1, proportion=1)
    demography.add_mass_migration(age + 1, source=1, dest=0, proportion=1)
    counts = (CHROMOSOMES - carriers, carriers)
    genealogy = msprime.sim_ancestry(
        [msprime.SampleSet(count, index, ploidy=1) for index, count in enumerate(counts)],
        demography=demography,
        sequence_length=length,
        recombination_rate=RATE / 2,
        random_seed=int(generator.integers(1, 2**31)),
    )
    rates = RateMap.uniform(RATE, length)
    positions, calls = genomes.mutated(genealogy, rates, generator)
    return positions, calls[:, generator.permutation(CHROMOSOMES)]


def with_decoy(contig: Genotypes, kind: int, generator: Generator) -> Genotypes:
    """In its middle: individuals as 0/0, a deletion, an inversion or a collapsed repeat."""
    length = int(generator.uniform(*((600_000, 1_500_000) if kind == 2 else (100_000, 300_000))))
    start, positions, calls = (contig.end - length) // 2, contig.positions, contig.haplotypes()
    inside = (positions >= start) & (positions < start + length)
    pairs = calls.reshape(len(calls), -1, 2)
    if kind == 0:
        pairs[np.ix_(inside, generator.random(pairs.shape[1]) < 0.6)] = 0
    elif kind == 1:
        deleted = generator.random(pairs.shape[1:]) < 0.6
        pairs[inside] = np.where(
            deleted, pairs[inside][..., ::-1] * ~deleted[:, ::-1], pairs[inside]
        )
    else:
        if kind == 2:
            places, added = _inversion(length, generator)
            positions, calls = positions[~inside], calls[~inside]
        else:
            places = generator.integers(length, size=length // 500)
            added = (generator.random((len(places), CHROMOSOMES)) < 0.7) * (
                np.arange(CHROMOSOMES) % 2
            )
        positions, rows = np.unique(np.append(positions, start + places), return_index=True)
        calls = np.vstack([calls, added])[rows]
    return with_calls(contig, calls, positions)
