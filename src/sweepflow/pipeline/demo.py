"""The demonstration: a small genome with two planted sweeps, analysed from its VCF alone."""

import logging
import math
import tempfile
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.formats.table import write_table
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.pipeline.run import run
from sweepflow.pipeline.settings import RunSettings
from sweepflow.report.terminal import closing_summary
from sweepflow.runtime.output import whole_file
from sweepflow.simulation.coalescent.trajectory import Sweep
from sweepflow.simulation.planting import planted_contigs

logger = logging.getLogger(__name__)

PLANTED = {
    "chr1": Sweep(position=2_230_000, selection_coefficient=0.03, age=100),
    "chr2": Sweep(position=3_540_000, selection_coefficient=0.04, start_frequency=0.03),
    "chr3": None,
}
_REPLICATES = 600
_VCF, _TRUTH = "demo.vcf.gz", "truth.tsv"


def demo(outdir: Path, seed: int, threads: int, *, overwrite: bool) -> None:
    for path in (outdir / _VCF, outdir / _TRUTH):
        if path.exists() and not overwrite:
            raise InputError(f"{path}: it is there already. Give --overwrite, or another --outdir.")
    logger.info("Simulating a genome with one hard and one soft sweep.")
    with tempfile.TemporaryDirectory() as folder:
        vcf = Path(folder) / _VCF
        write_vcf(
            vcf, planted_contigs(PLANTED, length=6_000_000, individuals=25, size=15_000, seed=seed)
        )
        results = run(
            RunSettings(
                vcf=[vcf],
                outdir=outdir,
                replicates=_REPLICATES,
                seed=seed,
                threads=threads,
                overwrite=overwrite,
            )
        )
        with whole_file(outdir / vcf.name) as scratch:
            scratch.write_bytes(vcf.read_bytes())
    planted = {contig: sweep for contig, sweep in PLANTED.items() if sweep}
    kinds = ["soft" if sweep.start_frequency else "hard" for sweep in planted.values()]
    positions = [int(sweep.position) for sweep in planted.values()]
    write_table(outdir / _TRUTH, {"chrom": list(planted), "position": positions, "class": kinds})

    truths = {
        contig: f"{kind} at {contig}:{position + 1:,}"
        for contig, kind, position in zip(planted, kinds, positions, strict=True)
    }
    print(closing_summary(results, outdir))
    print(f"\n{'rank':<6}{'candidate':<26}{'q-value':<10}planted on that contig")
    for rank, row in enumerate(results.candidates.rows()[:3], start=1):
        found = f"{row['class']} at {row['chrom']}:{row['peak'] + 1:,}"
        q_value = "NA" if math.isnan(row["q_value"]) else f"{row['q_value']:.2g}"
        print(f"{rank:<6}{found:<26}{q_value:<10}{truths.get(row['chrom'], 'nothing')}")
