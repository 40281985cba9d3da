"""Gene sets on a genome whose genes come in clustered families, beside Fisher's exact test."""

import argparse
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy import stats

from validation.helpers import read_rows, sweepflow
from validation.verification.rows import share
from validation.verification.runs import Finding
from validation.verification.swept_genomes import Site
from validation.verification.variants import favoured_run

_LENGTH, _FAMILIES_PER_CONTIG, _ANNOTATIONS, _SETS = 4_000_000, 12, 10, 2000
_PLANTED, _LEVEL = 15, 0.05


def _families(sites: Sequence[Site], generator: np.random.Generator) -> list[list[str]]:
    """BED lines, anywhere. Most families are one gene, of up to 300 kb, and some are dozens."""
    families = []
    for number in range(_FAMILIES_PER_CONTIG * len(sites)):
        count = min(generator.zipf(1.8), 40)
        lengths = np.minimum(generator.lognormal(10 if count == 1 else 8.3, 1, count), 300_000)
        ends = np.cumsum(lengths + 3000)
        ends += generator.uniform(0, max(_LENGTH - ends[-1], 0))
        contig = sites[generator.integers(len(sites))].contig
        spans = enumerate(zip((ends - lengths).astype(int), ends.astype(int), strict=True))
        families.append([f"{contig}\t{start}\t{end}\tF{number}G{at}" for at, (start, end) in spans])
    return families


def _fisher(sets: dict[str, list[str]], hit: set[str], genes: int) -> dict[str, float]:
    """Of the genes in position intervals against the rest, as enrichment tools test them."""
    counts = np.array([(len(hit.intersection(own)), len(own)) for own in sets.values()])
    values = stats.hypergeom.sf(counts[:, 0] - 1, genes, counts[:, 1], len(hit))
    return dict(zip(sets, values, strict=True))


def check_gene_sets(options: argparse.Namespace) -> Iterator[Finding]:
    """Sets are whole families. The planted one also has a gene at each of a few sweeps."""
    result, sites = favoured_run("hard", "unphased", options)
    generator = np.random.default_rng([options.seed, 500])
    ours, fishers, planted, seconds = [], [], [], []
    for _ in range(_ANNOTATIONS):
        families = _families(sites, generator)
        swept = [sites[at] for at in generator.choice(len(sites), _PLANTED, replace=False)]
        own = [
            f"{at.contig}\t{at.position - 5000}\t{at.position + 5000}\tP{at.contig}" for at in swept
        ]
        sizes = np.rint(np.geomspace(5, 200, _SETS)).astype(int)
        drawn = (generator.choice(len(families), size, replace=False) for size in (*sizes, 30))
        *others, last = ([line for at in each for line in families[at]] for each in drawn)
        lines = {f"set{at}": each for at, each in enumerate(others)} | {"planted": last + own}
        sets = {name: [line.split()[3] for line in each] for name, each in lines.items()}
        genes = [line for each in (*families, own) for line in each]
        with tempfile.TemporaryDirectory() as name:
            bed, gmt, out = (Path(name) / each for each in ("genes.bed", "sets.gmt", "out"))
            bed.write_text("\n".join(genes))
            gmt.write_text("\n".join("\t".join([at, "NA", *each]) for at, each in sets.items()))
            started = time.process_time()
            sweepflow("call", result.folder, "--genes", bed, "--gene-sets", gmt, "--outdir", out)
            seconds.append(time.process_time() - started)
            rows = {row["gene_set"]: row for row in read_rows(out / "gene_sets.tsv")}
            hit = {at for row in read_rows(out / "sweeps.tsv") for at in row["genes"].split(",")}
        fisher = _fisher(sets, hit - {"."}, len(genes))
        planted.append(float(rows.pop("planted")["q_value"]))
        ours += [float(row["p_value"]) for row in rows.values()]
        fishers += [fisher[name] for name in rows]
    low = int(np.sum(np.array(ours) <= _LEVEL))
    yield share(f"sets with p at most {_LEVEL}", low, len(ours), (0, _LEVEL))
    yield share("  by Fisher's test", int(np.sum(np.array(fishers) <= _LEVEL)), len(fishers), None)
    found = sum(q_value <= _LEVEL for q_value in planted)
    yield share(f"planted sets with q at most {_LEVEL}", found, len(planted), (0.9, 1))
    yield Finding(None, f"`call` with {_SETS + 1:,} sets: {np.median(seconds):.1f} CPU-s in all")
