"""The `toy` command: the data of Nextflow's test profile and of the Galaxy wrappers' tests."""

from pathlib import Path

import numpy as np

from sweepflow.formats.table import write_table
from sweepflow.formats.vcf_file import VcfFile
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.simulation.coalescent.trajectory import Sweep
from sweepflow.simulation.planting import planted_contigs

PLANTED = {"chr1": Sweep(position=1_025_000, selection_coefficient=0.02, age=0), "chr2": None}
_INDIVIDUALS = 24
_POPULATIONS = ("north", "south")


def toy(outdir: Path) -> None:
    """Write toy.vcf.gz, and toy.samples.tsv, which deals its one population out under two names."""
    contigs = planted_contigs(
        PLANTED, length=2_000_000, individuals=_INDIVIDUALS, size=10_000, seed=1
    )
    vcf = outdir / "toy.vcf.gz"
    write_vcf(vcf, contigs)
    names, populations = VcfFile(vcf).samples, np.resize(_POPULATIONS, _INDIVIDUALS)
    write_table(outdir / "toy.samples.tsv", {"sample": names, "population": populations})
