"""Write the tutorial's files into the current folder: a simulated genome, as a caller gives one."""

import gzip
from pathlib import Path

import numpy as np

from sweepflow import api

LENGTH, INDIVIDUALS, GAP = 8_000_000, 25, (3_000_000, 3_400_000)
SWEEPS = {
    "chr1": api.Sweep(position=5_230_000, selection_coefficient=0.03, final_frequency=0.8),
    "chr2": api.Sweep(position=6_150_000, selection_coefficient=0.02, age=200),
    "chr3": None,
}
HISTORY = api.SizeHistory(starts=[0, 1500, 4000], sizes=[20_000, 6000, 15_000])
random = np.random.default_rng(2)


def hotspots():
    """2 kb in every 50 kb have most of the crossovers."""
    starts = np.arange(0, LENGTH, 50_000)
    edges = np.append(np.column_stack([starts, starts + 2000]), LENGTH)
    rates = np.column_stack([random.exponential(2e-7, len(starts)), np.full(len(starts), 2e-9)])
    return api.RateMap(edges=edges, rates=rates.ravel())


def records(contig, sweep, seed):
    """Unphased, with 3% of the calls missing, and none in a gap of the assembly."""
    snps = api.simulate_locus(
        sample_size=2 * INDIVIDUALS,
        length=LENGTH,
        history=HISTORY,
        mutation_rate=1.25e-8,
        recombination_rate=hotspots(),
        sweep=sweep,
        seed=seed,
    )
    dosages = snps.haplotypes().reshape(-1, INDIVIDUALS, 2).sum(axis=2)
    dosages[random.random(dosages.shape) < 0.03] = 3
    calls = np.array(["0/0", "0/1", "1/1", "./."])[dosages]
    for position, row in zip(snps.positions + 1, calls, strict=True):
        if not GAP[0] < position <= GAP[1]:
            fixed = (contig, position, f"snp_{contig}_{position}", "A", "G", ".", "PASS", ".", "GT")
            yield "\t".join([*map(str, fixed), *row]) + "\n"


names = [f"animal{number}" for number in range(1, INDIVIDUALS + 1)]
with gzip.open("data.vcf.gz", "wt") as vcf:
    vcf.write('##fileformat=VCFv4.2\n##FORMAT=<ID=GT,Number=1,Type=String,Description="GT">\n')
    vcf.writelines(f"##contig=<ID={contig},length={LENGTH}>\n" for contig in SWEEPS)
    vcf.write("\t".join(["#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT", *names]) + "\n")
    for seed, (contig, sweep) in enumerate(SWEEPS.items(), start=1):
        vcf.writelines(records(contig, sweep, seed))

Path("samples.tsv").write_text("".join(f"{name}\tupland\n" for name in names))
Path("callable.bed").write_text(
    "".join(f"{contig}\t0\t{GAP[0]}\n{contig}\t{GAP[1]}\t{LENGTH}\n" for contig in SWEEPS)
)
genes = [(contig, start) for contig in SWEEPS for start in range(10_000, LENGTH, 100_000)]
Path("genes.bed").write_text(
    "".join(
        f"{contig}\t{start}\t{start + 50_000}\tgene{number}\n"
        for number, (contig, start) in enumerate(genes, start=1)
    )
)
Path("pathways.gmt").write_text(
    "".join(
        f"pathway{first}\tNA\t" + "\t".join(f"gene{at}" for at in range(first, 241, 20)) + "\n"
        for first in range(1, 21)
    )
)
