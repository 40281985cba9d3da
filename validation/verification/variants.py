"""The favoured variant and the date, on genomes that sweepflow did not simulate, beside iSAFE."""

import argparse
import math
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pysam
from scipy import stats

from validation.helpers import read_rows
from validation.verification import favoured_genomes
from validation.verification.favoured_genomes import CASES, Favoured
from validation.verification.rows import Judged, share
from validation.verification.runs import Finding, Result, default_run
from validation.verification.swept_genomes import RATE

_MOST_RANK, _SET_COVERAGE, _ONSET_COVERAGE, _MOST_WIDTH = 5, (0.85, 0.97), (0.85, 0.95), 0.6
# iSAFE is given so many bases to each side of the favoured variant.
_ISAFE_REACH = 1_000_000


def mean_rank(scores: Mapping[int, float], position: int) -> float:
    """Ties count at their mean rank, and what is not listed is last."""
    if position not in scores:
        return math.inf
    return float(stats.rankdata([-at for at in scores.values()])[list(scores).index(position)])


def isafe_ranks(vcf: Path, sites: Sequence[Favoured]) -> np.ndarray:
    """It is given phase and ancestral alleles, and needs bcftools."""
    pysam.tabix_index(str(vcf), preset="vcf", force=True)
    ranks = []
    with tempfile.TemporaryDirectory() as folder:
        for site in sites:
            region = f"{site.contig}:{site.position - _ISAFE_REACH}-{site.position + _ISAFE_REACH}"
            command = ["isafe", "--input", vcf, "--region", region, "--IgnoreGaps"]
            command += ["--MaxRank", "30", "--output", f"{folder}/out"]
            subprocess.run([*map(str, command)], check=True, capture_output=True)
            rows = read_rows(Path(folder) / "out.iSAFE.out")
            scores = {int(float(row["POS"])): float(row["iSAFE"]) for row in rows}
            ranks.append(mean_rank(scores, site.position + 1))
    return np.array(ranks)


def _median_rank(text: str, ranks: np.ndarray, most: float | None) -> Finding:
    low, high = stats.quantile_test(ranks).confidence_interval()
    return Finding(
        most and bool(low <= most),
        f"{text}: median rank {np.median(ranks):g} ({low:g} to {high:g}); first in "
        f"{np.sum(ranks < 2)} and among the first 20 in {np.sum(ranks <= 20)} of {len(ranks)}",
    )


def _variants(
    result: Result, sites: Sequence[Favoured], peer: np.ndarray | None, mode: str, *, judged: bool
) -> Iterator[Finding]:
    """A sweep that has no region, or no credible set, counts against sweepflow."""
    found, by_region = Judged.of(result, sites).found, dict[int, list[dict[str, str]]]()
    for row in result.table("variants"):
        by_region.setdefault(int(row["region"]) - 1, []).append(row)
    ranks, sets = [], []
    for site in sites:
        rows = by_region[result.regions.index(found[site])] if site in found else []
        scores = {int(row["position"]): float(row["probability"]) for row in rows}
        ranks.append(mean_rank(scores, site.position + 1))
        sets.append([int(row["position"]) for row in rows if row["in_credible_set"] == "true"])
    held = sum(site.position + 1 in own for site, own in zip(sites, sets, strict=True))
    sizes = [len(own) for own in sets if own]

    most = _MOST_RANK if mode == "phased" else math.inf
    if peer is not None:
        most = min(most, np.median(peer) / (2 if mode == "phased" else 1))
    yield Finding(None, f"    {len(found)} have a region, and {len(sizes)} a credible set")
    yield _median_rank("    sweepflow", np.array(ranks), most if judged else None)
    yield share("    sets that hold it", held, len(sites), _SET_COVERAGE if judged else None)
    text = f"    size of the sets: mean {np.mean(sizes):.1f}, median {np.median(sizes):g}"
    if peer is None:
        yield Finding(None, text)
    else:
        needed = np.sort(peer)[held - 1]
        passed = bool(np.mean(sizes) <= needed / 2) if judged else None
        yield Finding(passed, f"{text}; iSAFE needs its first {needed:g} to hold as many")


def _onsets(result: Result, sites: Sequence[Favoured], *, judged: bool) -> Iterator[Finding]:
    found = Judged.of(result, sites).found
    truth = np.array([site.onset for site in sites if site in found])
    low, median, high = (
        np.array([float(found[site][f"onset_generations{end}"]) for site in sites if site in found])
        for end in ("_low", "", "_high")
    )
    held = int(np.sum((low <= truth) & (truth <= high)))
    yield share(
        "    onsets in their interval", held, len(truth), _ONSET_COVERAGE if judged else None
    )
    prior = result.summary["model"]["metrics"]["intervals"]["log_onset"]["prior_width"]
    width = np.mean(np.log(high / low))
    yield Finding(
        bool(width <= _MOST_WIDTH * prior) if judged else None,
        f"    their mean width: {math.exp(width):.1f}-fold, which is {width / prior:.2f} of the "
        f"prior's in the logarithm; estimate over truth {np.median(median / truth):.2f}",
    )


def favoured_run(
    case: str, mode: str, options: argparse.Namespace
) -> tuple[Result, list[Favoured]]:
    """With the rates, so that dates are in generations."""
    count = options.sweeps * (2 if case == "hard" else 1)
    vcfs, sites = favoured_genomes.cached(case, count, options.seed)
    rates = {"mutation_rate": RATE, "recombination_rate": RATE}
    name = vcfs[mode].name.removesuffix(".vcf.gz")
    return default_run(name, vcfs[mode], options.threads, phased=mode == "phased", **rates), sites


def check_variants(options: argparse.Namespace) -> Iterator[Finding]:
    for case in options.favoured or CASES:
        count, peer = options.sweeps * (2 if case == "hard" else 1), None
        vcfs, sites = favoured_genomes.cached(case, count, options.seed)
        yield Finding(None, f"{case}:")
        yield _median_rank("  perfect LD", np.array([(at.alike + 1) / 2 for at in sites]), None)
        if shutil.which("isafe"):
            yield _median_rank("  iSAFE", peer := isafe_ranks(vcfs["phased"], sites), None)
        for mode in vcfs:
            result = favoured_run(case, mode, options)[0]
            yield Finding(result.called, f"  {mode}: {result}")
            yield from _variants(result, sites, peer, mode, judged=case == "hard")
            yield from _onsets(result, sites, judged=case == "hard")
