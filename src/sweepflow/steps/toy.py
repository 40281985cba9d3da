"""The `toy` command: the data of Nextflow's test profile and of the Galaxy wrappers' tests."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sweepflow.coalescent.history import SizeHistory
from sweepflow.coalescent.locus import simulate_locus
from sweepflow.coalescent.trajectory import Sweep
from sweepflow.formats.table import write_table
from sweepflow.formats.vcf_file import VcfFile
from sweepflow.formats.vcf_writer import write_vcf

PLANTED = {"chr1": Sweep(position=1_025_000, selection_coefficient=0.02, age=0), "chr2": None}
_LENGTH, _INDIVIDUALS, _POPULATION_SIZE, _RATE = 2_000_000, 24, 10_000, 1.2e-8
_POPULATIONS = ("north", "south")


def toy(*, outdir: Path) -> None:
    """Write toy.vcf.gz, and toy.samples.tsv, which deals its one population out under two names."""
    generator = np.random.default_rng(1)
    contigs = []
    for contig, sweep in PLANTED.items():
        genotypes = simulate_locus(
            sample_size=2 * _INDIVIDUALS,
            length=_LENGTH,
            history=SizeHistory.constant(_POPULATION_SIZE),
            mutation_rate=_RATE,
            recombination_rate=_RATE,
            sweep=sweep,
            seed=generator,
        )
        contigs.append(replace(genotypes, contig=contig, phased=False))
    vcf = outdir / "toy.vcf.gz"
    write_vcf(vcf, contigs)
    names, populations = VcfFile(vcf).samples, np.resize(_POPULATIONS, _INDIVIDUALS)
    write_table(outdir / "toy.samples.tsv", {"sample": names, "population": populations})
