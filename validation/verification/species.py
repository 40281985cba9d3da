"""Populations unlike ours, from msprime and the Wright–Fisher sweeps. Half their contigs are swept.

Their maps are those of a human contig of 4 Mb, with its hotspots, stretched to their own length.
"""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import msprime
import numpy as np

from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.runtime.blocks import pack_block, unpack_block
from sweepflow.runtime.output import write_text
from validation.verification import genomes
from validation.verification.swept_genomes import RATE, Site
from validation.verification.wright_fisher import Outcome, demography_of, swept_genealogy

SELFING = 0.95
INBREEDING = SELFING / (2 - SELFING)
_HUMAN_LENGTH, _SIZE = 4_000_000, 10_000


@dataclass(frozen=True)
class Species:
    """older: see `swept_genealogy`. linked: the loss of log size at the mean recombination rate."""

    history: SizeHistory
    length: int = _HUMAN_LENGTH
    mutation: float = RATE
    recombination: float = RATE
    strengths: tuple[float, float] = (0.02, 0.05)
    chromosomes: int = 2 * genomes.INDIVIDUALS
    sweeps: int = 16
    linked: float = 0
    older: dict[str, Any] = field(default_factory=dict)


def _with_neighbour(*, pulse: float = 0, migration: float = 0, split: int) -> dict[str, Any]:
    demography = msprime.Demography.isolated_model([_SIZE, _SIZE])
    demography.set_symmetric_migration_rate([0, 1], migration)
    demography.add_mass_migration(2000, source=0, dest=1, proportion=pulse)
    demography.add_mass_migration(split, source=1, dest=0, proportion=1)
    demography.add_migration_rate_change(split, rate=0)
    return {"demography": demography}


def described(name: str) -> Species:
    usual = Species(SizeHistory.constant(_SIZE))
    changes: dict[str, dict[str, Any]] = {
        # The first 30 individuals are the sample, and all 120 the pool that was filtered.
        "pooled": {"chromosomes": 4 * usual.chromosomes},
        "x": {"history": SizeHistory.constant(7500), "recombination": 2 / 3 * RATE, "sweeps": 4},
        # Selfing rescales size and recombination (Nordborg 2000). Sweeps span as many windows.
        "selfing": {
            "history": SizeHistory.constant(_SIZE / (1 + INBREEDING)),
            "recombination": RATE * (1 - INBREEDING),
            "length": 24_000_000,
        },
        "introgression": {"older": _with_neighbour(pulse=0.05, split=25_000)},
        "cattle": {"history": genomes.size_history("cattle"), "length": 3_000_000},
        # A hundredth of a fly's size, with a hundred times its rates.
        "fly": {
            "length": 250_000,
            "mutation": 1.5e-7,
            "recombination": 3e-7,
            "linked": 0.3,
            "older": {"gene_conversion_rate": 6e-7, "gene_conversion_tract_length": 400},
        },
        "migration": {"older": _with_neighbour(migration=2.5e-5, split=60_000), "sweeps": 8},
    }
    return replace(usual, **changes[name])


def _stretched(rates: RateMap, length: int, factor: float) -> RateMap:
    return RateMap(np.rint(rates.edges * length / _HUMAN_LENGTH), rates.rates * factor)


def _contig(
    kind: Species, name: str, index: int, generator: np.random.Generator
) -> tuple[Genotypes, Site | None]:
    history, level, site = kind.history, 1.0, None
    if kind.linked:
        # Background selection, as Nicolaisen and Desai (2013) give it, differs between contigs.
        level = generator.uniform(0.3, 1.7)
        history = SizeHistory([0, 500], _SIZE * np.exp([0, -kind.linked / level]))
    mutation = genomes.uneven_mutation(_HUMAN_LENGTH, generator)
    mutation = _stretched(mutation, kind.length, kind.mutation / RATE)
    recombination = genomes.with_hotspots(kind.recombination, _HUMAN_LENGTH, generator)
    recombination = _stretched(recombination, kind.length, level)
    if index < kind.sweeps:
        position = int(kind.length * generator.uniform(0.425, 0.575))
        start = generator.uniform(0.01, 0.1) if index % 2 else 0
        site = Site(f"{name}{index}", position, "recent", "soft" if start else "hard")
        genealogy = swept_genealogy(
            *(history, kind.chromosomes, recombination, position),
            *(generator.uniform(*kind.strengths), start, Outcome(ages=(0, 400)), generator),
            **kind.older,
        ).genealogy
    else:
        genealogy = msprime.sim_ancestry(
            {0: kind.chromosomes // 2},
            recombination_rate=msprime.RateMap(
                position=recombination.edges, rate=recombination.rates
            ),
            random_seed=int(generator.integers(1, 2**31)),
            **{"demography": demography_of(history)} | kind.older,
        )
    positions, haplotypes = genomes.mutated(genealogy, mutation, generator)
    made = Genotypes.from_haplotypes(positions, haplotypes, length=kind.length)
    return replace(made, contig=f"{name}{index}"), site


def contigs_of(name: str, seed: int) -> tuple[list[Genotypes], list[Site]]:
    """Phased and without error. They are made once, and kept."""
    arrays, truth = (genomes.CACHE / f"species-{name}-{seed}.{end}" for end in ("npz", "json"))
    if not truth.exists():
        kind = described(name)
        made = [
            _contig(kind, name, index, np.random.default_rng([seed, *name.encode(), index]))
            for index in range(2 * kind.sweeps)
        ]
        arrays.parent.mkdir(parents=True, exist_ok=True)
        np.savez(arrays, allow_pickle=False, **pack_block([contig for contig, _ in made]))
        write_text(truth, json.dumps([asdict(site) for _, site in made if site]))
    with np.load(arrays) as block:
        return unpack_block(block), [Site(**fields) for fields in json.loads(truth.read_text())]
