"""VCF files of several populations and any size, from sweepflow's own simulator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pysam

from sweepflow.core.genotypes import Genotypes, pack_bits, unpack_bits
from sweepflow.core.history import SizeHistory
from sweepflow.formats.table import write_table
from sweepflow.formats.vcf_file import VcfFile
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.trajectory import Sweep
from validation.verification.genomes import CACHE
from validation.verification.swept_genomes import RATE, ROWS, Site

MEGABASE = 1_000_000
_SIZE, _SNPS_AT_ONCE = 10_000, 20_000


@dataclass(frozen=True)
class Cohort:
    """Unrelated populations of equal size, without phase or ancestral alleles.

    megabases: of each contig. spacing: each population has a sweep in every so many, if any.
    """

    megabases: Sequence[int]
    populations: int
    individuals: int
    spacing: int | None = None
    seed: int = 1

    @property
    def names(self) -> list[str]:
        return [f"P{number + 1:02}" for number in range(self.populations)]

    def _stretches(self) -> Iterator[tuple[str, int, int]]:
        for number, megabases in enumerate(self.megabases, start=1):
            for start in range(0, megabases, step := self.spacing or megabases):
                yield f"chr{number}", start * MEGABASE, min(step, megabases - start) * MEGABASE

    def _sweep(self, population: int, stretch: int, length: int) -> tuple[str, Sweep]:
        """Of each of the `ROWS` in turn."""
        generator = np.random.default_rng([self.seed, population, stretch, 0])
        name, row = list(ROWS.items())[stretch % len(ROWS)]
        return name, Sweep(
            position=length * generator.uniform(0.3, 0.7),
            selection_coefficient=generator.uniform(*row.strengths),
            age=generator.uniform(*row.outcome.ages),
            start_frequency=generator.uniform(0.01, 0.1) * row.soft * generator.integers(2),
            final_frequency=generator.uniform(*row.outcome.frequencies),
        )

    def sites(self, population: int) -> list[Site]:
        found = []
        for stretch, (contig, start, length) in enumerate(self._stretches()):
            row, sweep = self._sweep(population, stretch, length)
            kind = "soft" if sweep.start_frequency else "hard"
            found.append(Site(contig, start + int(sweep.position), row, kind))
        return found

    def _genotypes(self) -> Iterator[Genotypes]:
        own = 2 * self.individuals
        for stretch, (contig, start, length) in enumerate(self._stretches()):
            samples = [
                simulate_locus(
                    sample_size=own,
                    length=length,
                    history=SizeHistory.constant(_SIZE),
                    mutation_rate=RATE,
                    recombination_rate=RATE,
                    sweep=self._sweep(number, stretch, length)[1] if self.spacing else None,
                    seed=np.random.default_rng([self.seed, number, stretch, 1]),
                )
                for number in range(self.populations)
            ]
            every = np.unique(np.concatenate([each.positions for each in samples]))
            for positions in np.array_split(every, len(every) // _SNPS_AT_ONCE + 1):
                matrix = np.zeros((len(positions), self.populations, own), dtype=np.uint8)
                for number, sample in enumerate(samples):
                    part = sample.within(positions[0], positions[-1] + 1)
                    rows = np.searchsorted(positions, part.positions)
                    matrix[rows, number] = unpack_bits(part.alleles, own)
                alleles = pack_bits(matrix.reshape(len(positions), -1))
                whole = Genotypes.complete(
                    start + positions, alleles, chromosomes=matrix[0].size, length=start + length
                )
                yield replace(whole, contig=contig, phased=False, polarised=~whole.polarised)

    def files(self) -> tuple[Path, Path]:
        """The indexed VCF and the table of samples, which are made if they are not there."""
        sizes = sum(self.megabases), len(self.megabases), self.populations, self.individuals
        stem = "-".join(map(str, ("cohort", *sizes, self.spacing or 0, self.seed)))
        vcf, table = CACHE / f"{stem}.vcf.gz", CACHE / f"{stem}.tsv"
        if not table.exists():
            write_vcf(vcf, self._genotypes())
            pysam.tabix_index(str(vcf), preset="vcf", force=True)
            populations = np.repeat(self.names, self.individuals)
            write_table(table, {"sample": VcfFile(vcf).samples, "population": populations})
        return vcf, table


# As long as the human chromosomes, roughly, and 3 Gb in all.
_CHROMOSOMES = (250, 250, 200, 200, 200, 175, 175, *[150] * 4, *[125] * 3, *[100] * 2, *[75] * 4)
WHOLE_GENOME = Cohort((*_CHROMOSOMES, 50, 25), 2, 50, spacing=25)
