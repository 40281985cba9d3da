"""Two populations: neutral loci against msprime, and sweeps against SLiM."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import msprime
import numpy as np
import tskit  # type: ignore[import-untyped]

from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.features.names import STATISTICS
from sweepflow.features.statistics.windows import window_statistics
from sweepflow.simulation.coalescent.contrast import Contrast
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.trajectory import Sweep
from validation.verification import genomes
from validation.verification.comparison import Comparison, Means, compare_statistics

SIZE, SAMPLES, LENGTH, SITE, STRENGTH = 500, (20, 14), 1_000_000, 500_000, 0.1
MUTATION_RATE, RECOMBINATION_RATE = 1e-7, 6e-8
_EDGES = np.linspace(0, LENGTH, 6).astype(int)
_OF_EACH = ("pi", "thetaW", "diplo_H12", "diplo_ZnS")
_NAMES = [
    *(f"{name} of the {which}" for which in ("first", "second") for name in _OF_EACH),
    *("divergence", "shared SNPs", "squared differences"),
]
_CELLS = [f"{name} in window {at}" for at in range(len(_EDGES) - 1) for name in _NAMES]


@dataclass(frozen=True)
class PairCase:
    """migration: see `Contrast`. shrunk: the second's size over the older half of its own past.

    origins: the range of generations ago at which an allele arises in the first, if one does.
    least: the frequency that it must have there today.
    """

    name: str
    split: int
    migration: tuple[float, float] = (0, 0)
    shrunk: int = SIZE
    origins: tuple[int, int] | None = None
    elsewhere: float = 0
    least: float = 0.5

    def demography(self, since: float = 0) -> msprime.Demography:
        """since: the time from which on it is used."""
        model, split = msprime.Demography(), max(self.split, since)
        for name in ("p0", "p1"):
            model.add_population(name=name, initial_size=SIZE)
        model.set_migration_rate("p0", "p1", self.migration[0])
        model.set_migration_rate("p1", "p0", self.migration[1])
        model.add_population_parameters_change(split / 2, initial_size=self.shrunk, population="p1")
        model.add_mass_migration(split, source="p1", dest="p0", proportion=1)
        model.add_migration_rate_change(split, rate=0)
        return model


NEUTRAL_CASES = (
    PairCase("isolation", 200),
    PairCase("uneven migration and a bottleneck", 1500, (0.0002, 0.002), shrunk=80),
)
SWEPT_CASES = (
    PairCase("neutral in the second, with migration", 400, (0.001, 0.004), origins=(40, 90)),
    PairCase("favoured in both", 400, (0.001, 0.004), origins=(50, 100), elsewhere=1),
    PairCase("harmful in the second", 400, (0.002, 0.01), origins=(50, 100), elsewhere=-1),
    PairCase("begun in the ancestor", 25, origins=(45, 90)),
    PairCase("ended in the ancestor", 60, origins=(190, 220), least=1),
)


def _statistics(positions: np.ndarray, haplotypes: np.ndarray) -> np.ndarray:
    both = np.hsplit(haplotypes, SAMPLES[:1])
    columns = [STATISTICS.index(name) for name in _OF_EACH]
    found = [
        window_statistics(Genotypes.from_haplotypes(positions, own, length=LENGTH), _EDGES)[
            :, columns
        ]
        for own in both
    ]
    p, q = (own.mean(axis=1) for own in both)
    by_snp = p + q - 2 * p * q, (p * (1 - p) * q * (1 - q) > 0) * 1.0, (p - q) ** 2
    found += [np.histogram(positions, _EDGES, weights=each)[0] for each in by_snp]
    return np.column_stack(found).ravel()


def _ours(case: PairCase, sweeps: list[Sweep | None], seed: int) -> Means:
    history = SizeHistory([0, case.split / 2], [SIZE, case.shrunk])
    contrast = Contrast(SAMPLES[1], history, case.split, case.migration, elsewhere=case.elsewhere)
    generator, found = np.random.default_rng(seed), []
    for sweep in sweeps:
        made = simulate_locus(
            sample_size=SAMPLES[0],
            length=LENGTH,
            history=SizeHistory.constant(SIZE),
            mutation_rate=MUTATION_RATE,
            recombination_rate=RECOMBINATION_RATE,
            sweep=sweep,
            contrast=contrast,
            seed=generator,
        )
        made = made.select(made.positions != SITE)
        found.append(_statistics(made.positions, made.haplotypes()))
    return Means.of(np.array(found))


def _completed(
    demography: msprime.Demography, generator: np.random.Generator, **start: object
) -> np.ndarray:
    genealogy = msprime.sim_ancestry(
        **start,
        demography=demography,
        sequence_length=LENGTH,
        recombination_rate=RECOMBINATION_RATE,
        random_seed=int(generator.integers(1, 2**31)),
    )
    rates = RateMap.uniform(MUTATION_RATE, LENGTH)
    return _statistics(*genomes.mutated(genealogy.simplify(), rates, generator))


@functools.cache
def _msprime(case: PairCase, replicates: int, seed: int) -> Means:
    generator, samples = (
        np.random.default_rng([seed, 1]),
        {"p0": SAMPLES[0] // 2, "p1": SAMPLES[1] // 2},
    )
    found = [_completed(case.demography(), generator, samples=samples) for _ in range(replicates)]
    return Means.of(np.array(found))


def _forward(case: PairCase, generator: np.random.Generator) -> Iterator[tuple[np.ndarray, Sweep]]:
    """Each replicate's statistics, and the sweep that it turned out to have."""
    assert case.origins
    constants = {"SIZE": SIZE, "LENGTH": LENGTH, "SITE": SITE, "RATE": RECOMBINATION_RATE}
    constants |= {
        "S": STRENGTH,
        "ELSEWHERE": case.elsewhere,
        "SPLIT": case.split,
        "FINAL": case.least,
    }
    ranges = {"ORIGINS": "{}:{}".format(*case.origins), "MIGRATION": f"c{case.migration}"}
    while True:
        whole: tskit.TreeSequence = genomes.run_slim(
            "two_populations.slim", constants | ranges, generator
        )
        recorded = whole.metadata["SLiM"]["user_metadata"]
        drawn = [
            generator.choice(whole.samples(at, time=0), n, replace=False)
            for at, n in enumerate(SAMPLES)
        ]
        recent = whole.simplify(
            np.concatenate(drawn), keep_input_roots=True, filter_populations=False
        )
        older = case.demography(since=recent.max_time)
        # Migrants can undo a fixation.
        today = recorded["frequencies"][0]
        sweep = Sweep(SITE, STRENGTH, recorded["age"][0] * (today == 1), final_frequency=today)
        yield _completed(older, generator, initial_state=recent), sweep


@functools.cache
def _slim(case: PairCase, replicates: int, seed: int) -> tuple[Means, list[Sweep | None]]:
    made = [*itertools.islice(_forward(case, np.random.default_rng([seed, 2])), replicates)]
    return Means.of(np.array([found for found, _ in made])), [sweep for _, sweep in made]


def against_oracle(
    case: PairCase, *, replicates: int, seed: int, simulated: PairCase | None = None
) -> Comparison:
    """`replicates` counts the oracle's. `simulated` puts another case in our simulator.

    Our sweeps have the frequencies and ages that SLiM's ended with.
    """
    if case.origins:
        (oracle, sweeps), tolerance = _slim(case, replicates, seed), 0.15
    else:
        oracle, sweeps, tolerance = _msprime(case, replicates, seed), [None] * replicates, 0.05
    ours = _ours(simulated or case, sweeps * (5 if case.origins else 2), seed)
    return compare_statistics(ours, oracle, tolerance=tolerance, cells=_CELLS)
