"""Ranking the variants of a genome's candidates, by what simulations of it have taught."""

import functools
from collections.abc import Mapping, Sequence

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.variants import ALT_IS_ONE, OWN_ROWS, Variants
from sweepflow.extraction.contrast import read_together
from sweepflow.extraction.genome import Genome
from sweepflow.ranking.alleles import REACH, Alleles
from sweepflow.ranking.examples import SOUGHT, outline, possible, simulate_examples, surroundings
from sweepflow.ranking.ranker import Ranker, train_ranker
from sweepflow.ranking.store import Ranked, Ranking, Subject
from sweepflow.runtime.parallel import kept_workers, ordered_map
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.options import SimulationOptions
from sweepflow.simulation.replicates import Simulator

# The sweeps to learn from, for each replicate of a class. More than the most teach next to nothing.
_EXAMPLES_PER_REPLICATE, _MOST_EXAMPLES = 3, 6000
# A variant beside a region, and not in it, is kept if it is at least this likely.
_LEAST_BESIDE = 0.001
_CANDIDATES_PER_TASK = 50

# A candidate's start, its end, and the start of its peak's window.
Place = tuple[int, int, int]


def example_count(options: SimulationOptions) -> int:
    return min(_EXAMPLES_PER_REPLICATE * options.per_class(segments=True), _MOST_EXAMPLES)


class _Contig:
    """Every allele of its records. owners, numbers: each one's record, and its place in that."""

    def __init__(self, snps: Genotypes, variants: Variants, scenario: Scenario) -> None:
        self._snps, self._variants, self._scenario = snps, variants, scenario
        self._first_rows = np.append(0, np.cumsum(variants.rows, dtype=np.int64))
        self._first_bytes = np.append(0, np.flatnonzero(variants.labels == ord("\n")) + 1)

    def _alleles(self, start: int, end: int) -> tuple[Alleles, np.ndarray, np.ndarray]:
        """Those in [start, end), with each one's record and its number in that."""
        snps, variants = self._snps, self._variants
        first, last = np.searchsorted(variants.positions, [start, end])
        plain = first + np.flatnonzero(variants.sources[first:last] != OWN_ROWS)
        of_snps = snps.select(np.searchsorted(snps.positions, variants.positions[plain]))
        is_alt = variants.sources[plain] == ALT_IS_ONE
        owners = np.repeat(np.arange(first, last), variants.rows[first:last])
        rows = slice(*self._first_rows[[first, last]])
        carried, missing = variants.alleles[rows], variants.missing[rows]
        lacked = snps.everyone() & ~(carried | missing)
        unknown = np.full(len(owners), np.nan)
        others = Alleles(
            variants.positions[owners], carried, lacked, variants.derived[rows], unknown
        )
        return (
            Alleles.of(of_snps).with_opposites().joined(others),
            np.concatenate([plain, plain, owners]),
            np.concatenate([is_alt, ~is_alt, variants.numbers[rows]]).astype(np.uint16),
        )

    def _names(self, owners: np.ndarray) -> list[tuple[int, bytes]]:
        """Each record's position and its line of labels."""
        labels, ends = self._variants.labels, self._first_bytes[owners[:, None] + [0, 1]].tolist()
        lines = (labels[first:last].tobytes() for first, last in ends)
        return [*zip(self._variants.positions[owners].tolist(), lines, strict=True)]

    def frequencies(
        self, names: Sequence[tuple[int, bytes]], numbers: np.ndarray, start: int, end: int
    ) -> np.ndarray:
        """Of another population's alleles in [start, end). A record that this one lacks is REF."""
        alleles, owners, own = self._alleles(start, end)
        records = self._names(owners)
        known = dict(zip(zip(records, own.tolist(), strict=True), alleles.frequencies, strict=True))
        listed = set(records)
        keys = zip(names, numbers.tolist(), strict=True)
        return np.array(
            [known.get(key, key[1] == 0 and key[0] not in listed) for key in keys], float
        )

    def ranked(self, place: Place, ranker: Ranker, contrast: "_Contig | None") -> Ranked:
        scenario, size = self._scenario, self._scenario.window_size
        around_peak = [size * (place[2] // size + step) for step in (-SOUGHT, SOUGHT + 1)]
        # A region holds its position interval, which misses one site in ten.
        start, end = place[0] - SOUGHT * size, place[1] + SOUGHT * size
        alleles, owners, numbers = self._alleles(start, end)
        if contrast:
            alleles.elsewhere[:] = contrast.frequencies(self._names(owners), numbers, start, end)
        snps = self._snps.within(start - REACH * size, end + REACH * size)
        rows, chances = np.flatnonzero(possible(alleles, scenario)), np.zeros(len(owners))
        features = surroundings(snps, scenario).features(alleles.take(rows))
        chances[rows], p_fixed = ranker(features, outline(snps, *around_peak))

        # A record stands for all its alleles, and is shown by the likeliest.
        order = np.lexsort([-alleles.frequencies, -chances, owners])
        records, firsts = np.unique(owners[order], return_index=True)
        best, sums = order[firsts], np.add.reduceat(chances[order], firsts)
        positions = alleles.positions[best]
        kept = (place[0] <= positions) & (positions < place[1]) | (sums >= _LEAST_BESIDE)
        # An ancestral allele that all have has never changed.
        kept &= (alleles.frequencies[best] < 1) | (alleles.derived[best] >= 0)
        best, lines = best[kept], (line for _, line in self._names(records[kept]))
        return Ranked(
            positions[kept],
            np.frombuffer(b"".join(lines), dtype=np.uint8),
            numbers[best],
            alleles.frequencies[best].astype(np.float32),
            alleles.derived[best].astype(np.int8),
            alleles.elsewhere[best].astype(np.float32),
            sums[kept].astype(np.float32),
            p_fixed,
            max(1 - p_fixed - sums.sum(), 0),
        )


def _rank_contigs(
    task: tuple[Genome, Mapping[str, Sequence[Place]]], scenario: Scenario, ranker: Ranker
) -> list[Ranked]:
    (genome, places), found = task, []
    for (snps, variants), *others in read_together(genome, places):
        own = scenario.kinds[scenario.kind_of([snps.contig])[0]]
        contig = _Contig(snps, variants, own)
        contrast = _Contig(*others[0], own) if others else None
        found += [contig.ranked(place, ranker, contrast) for place in places[snps.contig]]
    return found


def _check(genome: Genome, scenario: Scenario, contigs: Sequence[str]) -> None:
    if bool(scenario.contrast) != bool(genome.contrasts):
        raise InputError(
            f"{genome.source}: give a contrast's genotypes if, and only if, the scan had one."
        )
    sizes = {each.name: each.chromosomes for each in genome.contigs}
    for name, kind in zip(contigs, scenario.kind_of(contigs), strict=True):
        if sizes.get(name) != scenario.kinds[kind].sample_size:
            raise InputError(
                f"{genome.source}: its genotypes have {sizes.get(name, 'no')} chromosomes on "
                f"{name}, where the scenario has {scenario.kinds[kind].sample_size}. Give the "
                "genotypes that were scanned, and the scenario that was fitted to them."
            )


def rank(
    genome: Genome,
    simulator: Simulator,
    candidates: Mapping[str, np.ndarray],
    options: SimulationOptions,
    threads: int = 1,
) -> Ranking:
    """candidates: the table of a scan at the simulator's window size."""
    scenario, places = simulator.scenario, dict[str, list[Place]]()
    columns = (candidates[name].tolist() for name in ("chrom", "start", "end", "peak_window"))
    for chrom, start, end, window in sorted(zip(*columns, strict=True)):
        places.setdefault(chrom, []).append((start, end, window))
    keys = [(chrom, place[2]) for chrom, own in places.items() for place in own]
    subject = Subject(
        population=genome.population, window_size=scenario.window_size, candidates=keys
    )
    if not places:
        return Ranking(subject, [])
    _check(genome, scenario, list(places))
    indexes = {each.name: index for index, each in enumerate(genome.contigs)}
    batches = np.cumsum([len(own) for own in places.values()]) // _CANDIDATES_PER_TASK
    groups = np.split(list(places), np.flatnonzero(np.diff(batches)) + 1)
    tasks = [
        (genome.only(map(indexes.__getitem__, names)), {name: places[name] for name in names})
        for names in map(np.ndarray.tolist, groups)
    ]
    with kept_workers():
        examples = simulate_examples(simulator, example_count(options), options.seed, threads)
        ranker = train_ranker(examples, options.seed)
        work = functools.partial(_rank_contigs, scenario=scenario, ranker=ranker)
        parts = ordered_map(work, tasks, threads, "Ranking variants")
        return Ranking(subject, [ranked for part in parts for ranked in part])
