"""Time `extract` and `featurize` against a bare cyvcf2 loop, with extract's peak memory.

    python -m validation.benchmarks.extraction        # 100 and 1,000 individuals, 25 and 250 Mb
    python -m validation.benchmarks.extraction --vcf FILE...    # files of your own

Times are CPU seconds without start-up: each case runs in a fresh process, after a tiny file has
loaded the compiled code. Generated files hold only segregating SNPs, which cost `extract` most.
"""

import argparse
import itertools
import multiprocessing
import platform
import resource
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import cyvcf2
import numpy as np
from threadpoolctl import threadpool_limits

from sweepflow.core.genotypes import Genotypes
from sweepflow.formats.vcf_writer import write_vcf
from validation.benchmarks.measuring import cpu_seconds
from validation.helpers import sweepflow

MEGABASE = 1_000_000
WINDOW_SIZE = 100_000


def unlinked_snps(individuals: int, megabases: int, per_kilobase: float) -> Iterator[Genotypes]:
    """A megabase at a time, with the neutral frequency spectrum and 2% of calls missing."""
    random = np.random.default_rng(1)
    snps, chromosomes = round(1000 * per_kilobase), 2 * individuals
    for start in range(0, megabases * MEGABASE, MEGABASE):
        frequencies = chromosomes ** -random.random((snps, 1))
        haplotypes = (random.random((snps, chromosomes), np.float32) < frequencies).astype(np.int8)
        haplotypes[np.repeat(random.random((snps, individuals), np.float32) < 0.02, 2, axis=1)] = -1
        positions = start + np.sort(random.choice(MEGABASE, snps, replace=False))
        stretch = Genotypes.from_haplotypes(positions, haplotypes, length=start + MEGABASE)
        yield replace(stretch, polarised=np.zeros(len(stretch.positions), dtype=bool))


def bare_loop(vcf: Path) -> None:
    for record in cyvcf2.VCF(str(vcf)):
        _ = record.POS, record.REF, record.ALT, record.FILTER, record.genotype.array()


def measure(vcf: Path, warm_up: Path, repeats: int) -> str:
    """A row of the table, from the fastest of the repeats."""
    genotypes, features = warm_up.with_name("genotypes"), warm_up.with_name("features")

    def times(path: Path) -> tuple[float, float, int, float]:
        bare = cpu_seconds(lambda: bare_loop(path))
        extracting = cpu_seconds(lambda: sweepflow("extract", "--vcf", path, "--out", genotypes))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        featurizing = cpu_seconds(
            lambda: sweepflow(
                "featurize", genotypes, "--window-size", WINDOW_SIZE, "--out", features
            )
        )
        return bare, extracting, peak, featurizing

    with threadpool_limits(1):
        times(warm_up)
        bare, extracting, peak, featurizing = np.min([times(vcf) for _ in range(repeats)], axis=0)
    megabytes = peak / (2**20 if platform.system() == "Darwin" else 2**10)
    return (
        f"{bare:.2f} | {extracting:.2f} | {featurizing:.2f} | {extracting / bare:.2f} | "
        f"{(extracting + featurizing) / bare:.2f} | {megabytes:.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--vcf", type=Path, nargs="+", help="use these, and generate none")
    parser.add_argument("--individuals", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--megabases", type=int, nargs="+", default=[25, 250])
    parser.add_argument("--snps-per-kb", type=float, default=1)
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    print(
        "| input | bare loop, s | extract, s | featurize, s | extract / bare | both / bare | MB |"
    )
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        warm_up, generated = Path(folder, "warm_up.vcf.gz"), Path(folder, "generated.vcf.gz")
        write_vcf(warm_up, unlinked_snps(20, 2, 2))

        def report(name: str, vcf: Path) -> None:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                row = pool.submit(measure, vcf, warm_up, options.repeats).result()
            print(f"| {name} | {row}", flush=True)

        for vcf in options.vcf or ():
            report(vcf.name, vcf)
        sizes = () if options.vcf else itertools.product(options.individuals, options.megabases)
        for individuals, megabases in sizes:
            write_vcf(generated, unlinked_snps(individuals, megabases, options.snps_per_kb))
            name = f"{individuals:,} individuals, {megabases} Mb, {options.snps_per_kb:g} SNPs/kb"
            report(name, generated)


if __name__ == "__main__":
    main()
