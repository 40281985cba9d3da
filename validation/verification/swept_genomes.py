"""Genomes with a sweep on each contig, which sweepflow did not simulate."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import msprime
import numpy as np
import tskit  # type: ignore[import-untyped]

from sweepflow.core.genotypes import Genotypes
from sweepflow.core.rates import RateMap
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.runtime.output import write_text
from validation.verification import genomes
from validation.verification.wright_fisher import Outcome, swept_genealogy

RATE = 1.25e-8
CONDITIONS = ("even", "uneven", "out-of-africa")
_PAIR_LENGTH, _PAIR_SITES, _RESCALING = 5_000_000, (2_000_000, 3_000_000), 4


@dataclass(frozen=True)
class Row:
    """A kind of sweep. soft: whether every second one is, from a frequency of 0.01 to 0.1."""

    outcome: Outcome
    strengths: tuple[float, float] = (0.02, 0.05)
    length: int = 4_000_000
    soft: bool = False


ROWS = {
    "recent": Row(Outcome(ages=(0, 400)), soft=True),
    "old": Row(Outcome(ages=(2500, 4500))),
    "partial": Row(Outcome((0.35, 0.5))),
    "strong": Row(Outcome((0.7, 0.95)), (0.1, 0.2), 10_000_000),
}


@dataclass(frozen=True)
class Site:
    contig: str
    position: int
    row: str
    kind: str


Contig = tuple[Genotypes, list[Site]]


def _contig(
    genealogy: tskit.TreeSequence, rates: RateMap, sites: list[Site], generator: np.random.Generator
) -> Contig:
    """Without phase or ancestral alleles, as most users' data are."""
    positions, haplotypes = genomes.mutated(genealogy, rates, generator)
    made = Genotypes.from_haplotypes(positions, haplotypes, length=int(rates.edges[-1]))
    unknown = np.zeros_like(made.polarised)
    return replace(made, contig=sites[0].contig, phased=False, polarised=unknown), sites


def row_contigs(condition: str, row: str, count: int, seed: int) -> Iterator[Contig]:
    """Unless the condition is even, there are hotspots and uneven mutation rates."""
    history, kind = genomes.size_history(condition), ROWS[row]
    for index in range(count):
        generator = np.random.default_rng(
            [seed, CONDITIONS.index(condition), list(ROWS).index(row), index]
        )
        mutation = recombination = RateMap.uniform(RATE, kind.length)
        if condition != "even":
            mutation = genomes.uneven_mutation(kind.length, generator)
            recombination = genomes.with_hotspots(RATE, kind.length, generator)
        position = int(kind.length / 2 + generator.uniform(-300_000, 300_000))
        start = generator.uniform(0.01, 0.1) if kind.soft and index % 2 else 0
        s, chromosomes = generator.uniform(*kind.strengths), 2 * genomes.INDIVIDUALS
        genealogy = swept_genealogy(
            history, chromosomes, recombination, position, s, start, kind.outcome, generator
        ).genealogy
        site = Site(f"{row}{index}", position, row, "soft" if start else "hard")
        yield _contig(genealogy, mutation, [site], generator)


def pair_contigs(count: int, seed: int) -> Iterator[Contig]:
    """Two hard sweeps 1 Mb apart that have just ended, from SLiM with a quarter of the size."""
    size, rate = 10_000 // _RESCALING, RATE * _RESCALING
    for index in range(count):
        generator = np.random.default_rng([seed, len(CONDITIONS), index])
        strengths = generator.uniform(*ROWS["recent"].strengths, 2) * _RESCALING
        constants = {"SIZE": size, "LENGTH": _PAIR_LENGTH, "RATE": rate, "SITES": f"c{_PAIR_SITES}"}
        constants["STRENGTHS"] = f"c{tuple(strengths.tolist())}"
        population = genomes.run_slim("pair.slim", constants, generator)
        sampled = generator.choice(population.samples(), 2 * genomes.INDIVIDUALS, replace=False)
        genealogy = msprime.sim_ancestry(
            initial_state=population.simplify(
                sampled, keep_input_roots=True, filter_populations=False
            ),
            demography=msprime.Demography.from_tree_sequence(population, initial_size=size),
            recombination_rate=rate,
            random_seed=int(generator.integers(1, 2**31)),
        )
        sites = [Site(f"pair{index}", position, "pair", "hard") for position in _PAIR_SITES]
        yield _contig(genealogy, RateMap.uniform(rate, _PAIR_LENGTH), sites, generator)


def cached(name: str, contigs: Iterable[Contig]) -> tuple[Path, list[Site]]:
    """The VCF and its sweeps. The contigs are made only if it is not there."""
    vcf, truth = (genomes.CACHE / f"{name}.{end}" for end in ("vcf.gz", "json"))
    if not truth.exists():
        made = list(contigs)
        write_vcf(vcf, (genotypes for genotypes, _ in made))
        write_text(truth, json.dumps([asdict(site) for _, sites in made for site in sites]))
    return vcf, [Site(**fields) for fields in json.loads(truth.read_text())]
