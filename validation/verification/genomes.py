"""Simulated genomes of 30 diploids on which the calls are judged."""

import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msprime
import numpy as np
import stdpopsim
import tskit  # type: ignore[import-untyped]

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.scenario.demography import read_demography
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.step_functions import product
from sweepflow.simulation.coalescent.trajectory import Sweep
from validation.verification.forward import ForwardCase, forward_samples

# Genomes are slow to make, and do not depend on the calling. Remove it when their recipes change.
CACHE = Path(__file__).parents[1] / "cache" / "genomes"
INDIVIDUALS = 30
MUTATION_RATE, RECOMBINATION_RATE = 1.25e-8, 1e-8
NEUTRAL_HISTORIES = ("constant", "growth", "bottleneck", "out-of-africa", "admixture")
PLANTED_HISTORIES = ("constant", "out-of-africa")

NEUTRAL_CONTIGS, NEUTRAL_LENGTH = 5, 10_000_000
_PLANTED_LENGTH = 5_000_000
_OUT_OF_AFRICA = "OutOfAfrica_3G09"


@dataclass(frozen=True)
class Planted:
    contig: str
    position: float
    kind: str


def _seed(generator: np.random.Generator) -> int:
    return int(generator.integers(1, 2**31))


def _uneven(
    rate: float, length: int, spreads: dict[int, float], generator: np.random.Generator
) -> RateMap:
    """A rate with gamma-distributed factors in blocks, which is not the form that is fitted."""
    rates = RateMap.uniform(rate, length)
    for block, spread in spreads.items():
        edges = np.append(np.arange(0, length, block), length)
        rates = product(
            rates, RateMap(edges, generator.gamma(spread**-2, spread**2, len(edges) - 1))
        )
    return rates


def uneven_mutation(length: int, generator: np.random.Generator) -> RateMap:
    return _uneven(MUTATION_RATE, length, {30_000: 0.3, 700_000: 0.2}, generator)


def with_hotspots(rate: float, length: int, generator: np.random.Generator) -> RateMap:
    return _uneven(rate, length, {3000: 2.5, 400_000: 0.4}, generator)


def size_history(name: str) -> SizeHistory:
    if name == "cattle":
        return SizeHistory.from_epochs(read_demography("BosTau/HolsteinFriesian_1M13").epochs)
    if name == "out-of-africa":
        return SizeHistory.from_epochs(read_demography(f"HomSap/{_OUT_OF_AFRICA}:CEU").epochs)
    return SizeHistory.constant(10_000)


def run_slim(
    script: str, constants: dict[str, object], generator: np.random.Generator
) -> tskit.TreeSequence:
    with tempfile.TemporaryDirectory() as folder:
        output, command = Path(folder) / "out.trees", ["slim", "-s", str(_seed(generator))]
        for name, value in (constants | {"OUTPUT": f"'{output}'"}).items():
            command += ["-d", f"{name}={value}"]
        subprocess.run(
            [*command, Path(__file__).with_name(script)], check=True, stdout=subprocess.DEVNULL
        )
        return tskit.load(output)


def _demography(name: str) -> tuple[msprime.Demography, str]:
    """An msprime model, and the population that is sampled."""
    if name == "out-of-africa":
        return stdpopsim.get_species("HomSap").get_demographic_model(_OUT_OF_AFRICA).model, "CEU"
    demography = msprime.Demography()
    demography.add_population(name="sampled", initial_size=50_000 if name == "growth" else 10_000)
    if name == "growth":
        demography.add_population_parameters_change(0, growth_rate=np.log(10) / 2000)
        demography.add_population_parameters_change(2000, growth_rate=0)
    elif name == "bottleneck":
        demography.add_population_parameters_change(800, initial_size=500)
        demography.add_population_parameters_change(1200, initial_size=10_000)
    elif name == "admixture":
        for other in ("first", "second", "ancestors"):
            demography.add_population(name=other, initial_size=10_000)
        demography.add_admixture(
            15, derived="sampled", ancestral=["first", "second"], proportions=[0.7, 0.3]
        )
        demography.add_population_split(3000, derived=["first", "second"], ancestral="ancestors")
    return demography, "sampled"


def mutated(
    genealogy: tskit.TreeSequence, rates: RateMap, generator: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    made = msprime.sim_mutations(
        genealogy,
        rate=msprime.RateMap(position=rates.edges, rate=rates.rates),
        model=msprime.BinaryMutationModel(),
        keep=False,
        random_seed=_seed(generator),
    )
    return made.sites_position, made.genotype_matrix()


def neutral_genome(name: str, hapmap: Path | None, seed: int) -> Iterator[Genotypes]:
    """50 Mb from msprime, with uneven mutation rates, unmarked gaps and 5% missing calls.

    The out-of-Africa genome takes its recombination from the HapMap file, from 10 Mb on.
    """
    generator = np.random.default_rng([seed, NEUTRAL_HISTORIES.index(name)])
    demography, population = _demography(name)
    for index in range(NEUTRAL_CONTIGS):
        rate = RECOMBINATION_RATE
        if name == "out-of-africa":
            start = (index + 1) * NEUTRAL_LENGTH
            rate = msprime.RateMap.read_hapmap(hapmap).slice(
                start, start + NEUTRAL_LENGTH, trim=True
            )
        genealogy = msprime.sim_ancestry(
            {population: INDIVIDUALS},
            demography=demography,
            sequence_length=NEUTRAL_LENGTH,
            recombination_rate=rate,
            random_seed=_seed(generator),
        )
        mutation = uneven_mutation(NEUTRAL_LENGTH, generator)
        positions, haplotypes = mutated(genealogy, mutation, generator)
        missing = generator.random((len(positions), INDIVIDUALS)) < 0.05
        haplotypes[np.repeat(missing, 2, axis=1)] = -1
        starts = generator.integers(NEUTRAL_LENGTH, size=5)
        lengths = np.exp(generator.uniform(np.log(10_000), np.log(500_000), 5))
        gaps = intervals.merge(np.column_stack([starts, starts + lengths]))
        whole = Genotypes.from_haplotypes(positions, haplotypes, length=NEUTRAL_LENGTH)
        yield replace(whole.without(gaps), contig=str(index + 1), phased=False)


def ragged_genome(seed: int) -> Iterator[Genotypes]:
    """The neutral genome of constant size, with an unmarked gap in every 1.25 Mb besides.

    Beside each, whole kilobases are lost with a chance that decays from 0.8 over 30 to 150 kb,
    which is not the form that is simulated for training.
    """
    generator = np.random.default_rng([seed, 300])
    kilobases = np.arange(0, NEUTRAL_LENGTH, 1000)
    for whole in neutral_genome("constant", None, seed):
        lost = np.zeros(len(kilobases), dtype=bool)
        for middle in range(625_000, NEUTRAL_LENGTH, 1_250_000):
            start = middle - generator.uniform(20_000, 200_000)
            end = middle + generator.uniform(20_000, 200_000)
            distances = np.maximum(start - kilobases, kilobases - end)
            chances = 0.8 * np.exp(-abs(distances) / generator.uniform(30_000, 150_000))
            lost |= (distances < 0) | (generator.random(len(kilobases)) < chances)
        yield whole.without(intervals.merge(kilobases[lost, None] + np.array([0, 1000])))


def _draw_sweep(kind: str, generator: np.random.Generator) -> Sweep:
    return Sweep(
        position=_PLANTED_LENGTH / 2 + generator.uniform(-100_000, 100_000),
        selection_coefficient=generator.uniform(
            *((0.005, 0.02) if kind == "weak" else (0.02, 0.05))
        ),
        age=0 if kind == "incomplete" else generator.uniform(0, 400),
        start_frequency=generator.uniform(0.01, 0.1) if kind == "soft" else 0,
        final_frequency=generator.uniform(0.6, 0.9) if kind == "incomplete" else 1,
    )


def planted_genome(name: str, with_slim: bool, seed: int) -> Iterator[tuple[Genotypes, Planted]]:
    """100 contigs of 5 Mb with a sweep in each, hotspots and uneven rates; and 10 from SLiM."""
    generator = np.random.default_rng([seed, 100 + PLANTED_HISTORIES.index(name)])
    history = size_history(name)
    for index, kind in enumerate(["hard", "hard", "soft", "weak", "incomplete"] * 20):
        sweep = _draw_sweep(kind, generator)
        genotypes = simulate_locus(
            sample_size=2 * INDIVIDUALS,
            length=_PLANTED_LENGTH,
            history=history,
            mutation_rate=uneven_mutation(_PLANTED_LENGTH, generator),
            recombination_rate=with_hotspots(RECOMBINATION_RATE, _PLANTED_LENGTH, generator),
            sweep=sweep,
            seed=generator,
        )
        contig = f"own{index}"
        yield replace(genotypes, contig=contig, phased=False), Planted(contig, sweep.position, kind)
    if with_slim and name == "constant":
        case = ForwardCase(
            "planted",
            seed=seed,
            sizes=(10_000,),
            sample_size=2 * INDIVIDUALS,
            length=_PLANTED_LENGTH,
            mutation_rate=MUTATION_RATE,
            recombination_rate=RECOMBINATION_RATE,
        )
        for index, sample in enumerate(forward_samples(case, 10)):
            contig = f"slim{index}"
            yield replace(sample.genotypes, contig=contig), Planted(contig, case.site, "SLiM hard")


def background_selection_genome(seed: int) -> Iterator[Genotypes]:
    """20 Mb without sweeps, in which SLiM removes harmful mutations from clustered genes."""
    generator = np.random.default_rng([seed, 200])
    length, scale = 5_000_000, 20
    for index in range(4):
        population = run_slim("background.slim", {"LENGTH": length, "SCALE": scale}, generator)
        individuals = population.samples().reshape(-1, 2)
        sampled = generator.choice(individuals, INDIVIDUALS, replace=False).ravel()
        rates = RateMap.uniform(MUTATION_RATE * scale, length)
        positions, haplotypes = mutated(population.simplify(sampled), rates, generator)
        genotypes = Genotypes.from_haplotypes(positions, haplotypes, length=length)
        yield replace(genotypes, contig=str(index + 1), phased=False)
