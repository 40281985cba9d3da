"""Judge the calls of default runs on whole genomes: `python -m validation.verification.calls`.

It takes about two hours on two cores. Genomes and results are kept in validation/cache. Results
are used again only while sweepflow, its dependencies and these checks are unchanged.
"""

import argparse
import json
import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from sweepflow.core.genotypes import Genotypes
from sweepflow.runtime.output import write_text
from validation.verification import (
    contrasts,
    favoured_genomes,
    gene_sets,
    genomes,
    imperfect,
    peer_calls,
    real_data,
    rows,
    variants,
    whole_genome,
)
from validation.verification.pair_genomes import MIXES
from validation.verification.runs import (
    TRUE_WITHIN,
    Finding,
    Result,
    cached_vcf,
    default_run,
    neutral_vcf,
)

_LEAST_POWER = {"constant": 0.8, "out-of-africa": 0.5}


def check_neutral(options: argparse.Namespace) -> Iterator[Finding]:
    hapmap = options.data / "formats/maps/genetic_map_GRCh37_chr2.txt.gz"
    regions, errors = 0, []
    for history in genomes.NEUTRAL_HISTORIES:
        name = f"neutral-{history}-{options.seed}"
        if history == "out-of-africa" and not hapmap.exists():
            yield Finding(None, f"{name}: skipped, as {hapmap} is absent")
            continue
        vcf = neutral_vcf(history, hapmap, options.seed)
        result = default_run(name, vcf, options.threads)
        regions += len(result.regions)
        errors.append(result.summary["model"]["metrics"]["calibration_error"])
        called = result.called or history == "admixture"
        yield Finding(called and result.neutral_share >= 0.9, f"{name}: {result}")
    yield Finding(regions <= 2, f"regions in all the neutral genomes: {regions}")
    yield Finding(max(errors) <= 0.03, f"expected calibration errors: {np.round(errors, 3)}")


def check_ragged_gaps(options: argparse.Namespace) -> Iterator[Finding]:
    name = f"ragged-gaps-{options.seed}"
    vcf = cached_vcf(name, genomes.ragged_genome(options.seed))
    result = default_run(name, vcf, options.threads)
    passed = result.called and not result.regions and result.neutral_share >= 0.9
    yield Finding(passed, f"{name}: {result}")


def _planted_vcf(name: str, history: str, seed: int) -> tuple[Path, list[genomes.Planted]]:
    truth = genomes.CACHE / f"{name}.json"

    def contigs() -> Iterator[Genotypes]:
        made = list(genomes.planted_genome(history, shutil.which("slim") is not None, seed))
        write_text(truth, json.dumps([asdict(planted) for _, planted in made]))
        yield from (genotypes for genotypes, _ in made)

    vcf = cached_vcf(name, contigs())
    return vcf, [genomes.Planted(**fields) for fields in json.loads(truth.read_text())]


def _judge_planted(
    name: str, result: Result, sweeps: list[genomes.Planted], least_power: float
) -> Iterator[Finding]:
    by_contig, found = {sweep.contig: sweep for sweep in sweeps}, {}
    for region in result.regions:
        sweep = by_contig[region["chrom"]]
        if abs(int(region["peak"]) - sweep.position) <= TRUE_WITHIN and sweep not in found:
            found[sweep] = region
    false = len(result.regions) - len(found)
    yield Finding(
        result.called and false <= 0.1 * len(result.regions), f"{name}: {result}; {false} false"
    )
    hits = Counter(sweep.kind for sweep in found)
    for kind, count in Counter(sweep.kind for sweep in sweeps).items():
        soft = sum(region["class"] == "soft" for s, region in found.items() if s.kind == kind)
        passed = hits[kind] >= least_power * count if kind.endswith("hard") else None
        yield Finding(passed, f"  {kind}: {hits[kind]} of {count} found, {soft} of them as soft")
    if found:
        widths = [int(region["end"]) - int(region["start"]) for region in found.values()]
        misses = [abs(int(region["peak"]) - sweep.position) for sweep, region in found.items()]
        yield Finding(
            None,
            f"  width: median {np.median(widths):,.0f} bp, largest {max(widths):,}; "
            f"median distance from peak to sweep {np.median(misses):,.0f} bp",
        )


def check_planted(options: argparse.Namespace) -> Iterator[Finding]:
    for history, least_power in _LEAST_POWER.items():
        name = f"planted-{history}-{options.seed}"
        vcf, sweeps = _planted_vcf(name, history, options.seed)
        yield from _judge_planted(
            name, default_run(name, vcf, options.threads), sweeps, least_power
        )


def check_background_selection(options: argparse.Namespace) -> Iterator[Finding]:
    name = f"background-selection-{options.seed}"
    if shutil.which("slim") is None:
        yield Finding(None, f"{name}: skipped, as slim is not on PATH")
        return
    vcf = cached_vcf(name, genomes.background_selection_genome(options.seed))
    result = default_run(name, vcf, options.threads)
    yield Finding(result.called and not result.regions, f"{name}: {result}")


PARTS = {
    "neutral": check_neutral,
    "ragged-gaps": check_ragged_gaps,
    "diploshic": peer_calls.check_diploshic,
    "planted": check_planted,
    "rows": rows.check_rows,
    "peers": rows.check_peers,
    "seeds": rows.check_seeds,
    "pairs": rows.check_pairs,
    "variants": variants.check_variants,
    "gene-sets": gene_sets.check_gene_sets,
    "contrasts": contrasts.check_contrasts,
    "neutral-pairs": contrasts.check_neutral_pairs,
    "architectures": rows.check_other_architectures,
    "background-selection": check_background_selection,
    "imperfect": imperfect.check_imperfect,
    "misspecified": imperfect.check_misspecified,
    "whole-genome": whole_genome.check_whole_genome,
    "resume": whole_genome.check_resume,
    "known-loci": real_data.check_known_loci,
    "known-variants": real_data.check_known_variants,
    "real-contrasts": contrasts.check_real_contrasts,
    "human": real_data.check_human,
    "other-species": real_data.check_other_species,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    # The genomes of seed 1 guided the design of the calling, so they are no test of it.
    parser.add_argument("--seed", type=int, default=2, help="of the simulated genomes")
    parser.add_argument("--sweeps", type=int, default=60, help="of each kind in `rows`")
    parser.add_argument("--condition", choices=rows.CONDITIONS, action="append", help="of `rows`")
    parser.add_argument("--case", choices=imperfect.CASES, action="append", help="of `imperfect`")
    parser.add_argument(
        "--favoured", choices=favoured_genomes.CASES, action="append", help="of `variants`"
    )
    parser.add_argument("--split", type=int, choices=MIXES, action="append", help="of `contrasts`")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument(
        "--data",
        type=Path,
        default=Path(os.environ.get("SWEEPFLOW_DATA", "data")),
        help="the folder of public data (default: $SWEEPFLOW_DATA, else data)",
    )
    options = parser.parse_args()
    failures = 0
    for part in options.only or PARTS:
        for finding in PARTS[part](options):
            failures += finding.passed is False
            print(finding, flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
