"""Samples from forward simulations of sweeps, which share no code or theory with ours.

SLiM runs the sweep in a Wright–Fisher population and records the genealogy. msprime supplies the
neutral past of its founders, and the neutral mutations. Samples are cached, since each takes
about half a second.
"""

import hashlib
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msprime
import numpy as np
import tskit  # type: ignore[import-untyped]

from sweepflow.core.genotypes import Genotypes
from sweepflow.runtime.output import whole_file

SCRIPT = Path(__file__).with_name("sweep.slim")
CACHE = Path(__file__).parents[1] / "cache" / "slim"

# A standing allele is picked among those within this share of the wanted frequency.
FREQUENCY_BAND = 0.05


@dataclass(frozen=True)
class ForwardCase:
    """A sweep in the middle of a locus. Times are generations ago and sizes count diploids.

    origins: the first and last generation in which the allele may arise. The sample is then taken
        at generation 0, and the allele has fixed at some age. Without it the size must be
        constant, and the sample is taken as the allele reaches its final frequency.
    """

    name: str
    seed: int
    starts: tuple[int, ...] = (0,)
    sizes: tuple[int, ...] = (2500,)
    origins: tuple[int, int] | None = None
    selection_coefficient: float = 0.04
    start_frequency: float = 0.0
    final_frequency: float = 1.0
    sample_size: int = 40
    length: int = 11_000_000
    mutation_rate: float = 3e-9
    recombination_rate: float = 2e-9

    @property
    def site(self) -> int:
        return self.length // 2

    def size_at(self, generations_ago: np.ndarray | int) -> np.ndarray:
        return np.array(self.sizes)[np.searchsorted(self.starts, generations_ago, "right") - 1]


CASES = (
    ForwardCase("hard", seed=1),
    ForwardCase("soft", seed=2, start_frequency=0.05),
    ForwardCase("incomplete", seed=3, final_frequency=0.7),
    # The population shrinks fourfold about when the allele arises, and regrows in mid-sweep.
    ForwardCase(
        "size change", seed=4, starts=(0, 180, 320), sizes=(2000, 800, 3200), origins=(280, 400)
    ),
)


@dataclass(frozen=True)
class ForwardSample:
    """The neutral SNPs of one replicate, and the generations since its sweep ended."""

    genotypes: Genotypes
    age: int


def _seed(generator: np.random.Generator) -> int:
    return int(generator.integers(1, 2**31))


def _run_slim(
    case: ForwardCase, carriers: np.ndarray, generator: np.random.Generator
) -> tskit.TreeSequence:
    """The sample's genealogy back to the founders, which are its roots."""
    first, last = case.origins or (0, 0)
    sizes = case.size_at(np.arange(last + 1))
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "sweep.trees"
        constants = {
            "S": case.selection_coefficient,
            "LENGTH": case.length,
            "SITE": case.site,
            "RATE": case.recombination_rate,
            "FINAL": case.final_frequency,
            "TIMED": "T" if case.origins else "F",
            "ORIGINS": f"{first}:{last}",
            "SIZES": f"c({','.join(map(str, sizes))})",
            "CARRIERS": f"c({','.join(map(str, carriers))})" if len(carriers) else -1,
            "OUTPUT": f"'{output}'",
        }
        command = ["slim", "-s", str(_seed(generator))]
        for name, value in constants.items():
            command += ["-d", f"{name}={value}"]
        subprocess.run([*command, str(SCRIPT)], check=True, stdout=subprocess.DEVNULL)
        population = tskit.load(output)
    individuals = population.samples().reshape(-1, 2)
    sampled = generator.choice(individuals, case.sample_size // 2, replace=False).ravel()
    return population.simplify(sampled, keep_input_roots=True, filter_populations=False)


def _mutate(
    case: ForwardCase, genealogy: tskit.TreeSequence, generator: np.random.Generator
) -> tskit.TreeSequence:
    return msprime.sim_mutations(
        genealogy,
        rate=case.mutation_rate,
        model=msprime.BinaryMutationModel(),
        discrete_genome=False,
        keep=False,
        random_seed=_seed(generator),
    )


def _new_mutation_sample(case: ForwardCase, generator: np.random.Generator) -> dict:
    recent = _run_slim(case, np.empty(0), generator)
    recorded = recent.metadata["SLiM"]["user_metadata"]
    founders_time = recorded["ticks"][0]
    past = msprime.Demography.from_tree_sequence(recent, initial_size=case.size_at(founders_time))
    for start, size in zip(case.starts, case.sizes, strict=True):
        if start > founders_time:
            past.add_population_parameters_change(start, initial_size=size, population="p1")
    whole = msprime.sim_ancestry(
        initial_state=recent,
        demography=past,
        recombination_rate=case.recombination_rate,
        random_seed=_seed(generator),
    )
    mutated = _mutate(case, whole.simplify(), generator)
    return {
        "positions": mutated.sites_position,
        "haplotypes": mutated.genotype_matrix(),
        "age": recorded["age"][0],
    }


def _standing_alleles(
    case: ForwardCase, generator: np.random.Generator
) -> Iterator[tuple[tskit.TreeSequence, int]]:
    """A whole neutral population, with each of the SNPs in it that are picked to be selected.

    Every SNP at the starting frequency must have the same chance, whichever population it is in,
    so the number picked is proportional to the number found, and is 1 on average. Waiting for a
    new allele to first reach that frequency would give alleles that are too young.
    """
    size = case.sizes[0]
    ancestry = msprime.sim_ancestry(
        size,
        population_size=size,
        sequence_length=2 * case.length,
        recombination_rate=case.recombination_rate,
        random_seed=_seed(generator),
    )
    population = _mutate(case, ancestry, generator)
    counts = population.sample_count_stat(
        [population.samples()],
        lambda count: count,
        1,
        windows="sites",
        polarised=True,
        strict=False,
        span_normalise=False,
    )[:, 0]
    wanted = 2 * size * case.start_frequency
    lowest, highest = round(wanted * (1 - FREQUENCY_BAND)), round(wanted * (1 + FREQUENCY_BAND))
    central = np.abs(population.sites_position - case.length) < case.length / 2
    found = np.flatnonzero(central & (counts >= lowest) & (counts <= highest))
    theta = 4 * size * case.mutation_rate * case.length
    expected = theta * np.sum(1 / np.arange(lowest, highest + 1))
    picked = int(len(found) / expected + generator.random())
    for site in generator.choice(found, picked, replace=False):
        yield population, int(site)


def _standing_sample(
    case: ForwardCase, population: tskit.TreeSequence, site: int, generator: np.random.Generator
) -> dict:
    selected = tskit.Variant(population)
    selected.decode(site)
    recent = _run_slim(case, np.flatnonzero(selected.genotypes), generator)

    # SLiM numbers the founders' chromosomes in order, so its founder i is msprime's sample i.
    founder_of = np.array([node.metadata["slim_id"] for node in recent.nodes()])
    inherited_from = np.empty((recent.num_trees, case.sample_size), dtype=np.int64)
    for tree in recent.trees():
        for root in tree.roots:
            inherited_from[tree.index, list(tree.samples(root))] = founder_of[root]
    founders, columns = np.unique(inherited_from, return_inverse=True)

    ancestors = population.simplify(founders, filter_sites=False)
    positions = ancestors.sites_position - ancestors.sites_position[site] + case.site
    inside = (positions >= 0) & (positions < case.length)
    trees = np.searchsorted(recent.breakpoints(as_array=True), positions[inside], "right") - 1
    inherited = np.take_along_axis(ancestors.genotype_matrix()[inside], columns[trees], axis=1)
    if not inherited[positions[inside] == case.site].all():
        raise RuntimeError("the sample does not descend from the allele's carriers")
    new = _mutate(case, recent, generator)
    return {
        "positions": np.concatenate([positions[inside], new.sites_position]),
        "haplotypes": np.concatenate([inherited, new.genotype_matrix()]),
        "age": 0,
    }


def _simulate_batch(case: ForwardCase, batch: int, path: Path) -> None:
    """Store the samples from ten founding populations, one after another."""
    generator = np.random.default_rng([case.seed, batch])
    samples = []
    for _ in range(10):
        if case.start_frequency:
            for population, site in _standing_alleles(case, generator):
                samples.append(_standing_sample(case, population, site, generator))
        else:
            samples.append(_new_mutation_sample(case, generator))
    with whole_file(path) as partial, partial.open("wb") as file:
        np.savez_compressed(
            file,
            snps=[len(sample["positions"]) for sample in samples],
            ages=[sample["age"] for sample in samples],
            positions=np.concatenate([sample["positions"] for sample in samples]),
            haplotypes=np.concatenate([sample["haplotypes"] for sample in samples]).astype(np.int8),
        )


def forward_samples(case: ForwardCase, replicates: int) -> list[ForwardSample]:
    """Replicates of a case, from the cache where it has them. Otherwise `slim` must be on PATH."""
    key = hashlib.sha256(
        SCRIPT.read_bytes() + Path(__file__).read_bytes() + repr(case).encode()
    ).hexdigest()[:16]
    (CACHE / key).mkdir(parents=True, exist_ok=True)
    samples: list[ForwardSample] = []
    batch = 0
    while len(samples) < replicates:
        path = CACHE / key / f"{batch}.npz"
        if not path.exists():
            _simulate_batch(case, batch, path)
        with np.load(path) as stored:
            splits = np.cumsum(stored["snps"])[:-1]
            for positions, haplotypes, age in zip(
                np.split(stored["positions"], splits),
                np.split(stored["haplotypes"], splits),
                stored["ages"],
                strict=True,
            ):
                bases, rows = np.unique(positions.astype(np.int64), return_index=True)
                genotypes = Genotypes.from_haplotypes(bases, haplotypes[rows], length=case.length)
                samples.append(ForwardSample(genotypes, int(age)))
        batch += 1
    return samples[:replicates]
