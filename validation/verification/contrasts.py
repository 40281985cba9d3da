"""Scans against a contrast: on independent pairs of populations, beside Fst and XP-nSL."""

import argparse
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from validation.verification import pair_genomes, peer_scans
from validation.verification.pair_genomes import MIXES, PRIVATE, Pair
from validation.verification.rows import Judged, share
from validation.verification.runs import Finding, Result, default_run
from validation.verification.swept_genomes import Site
from validation.verification.variants import mean_rank

_MIGRANTS, _MOST_FALSE, _SURE, _RIGHT, _DECIDED, _MOST_COST = (0, 1), 0.07, 0.8, 0.9, 0.7, 2.5
_NEUTRAL = (Pair(2000, 1), Pair(2000, 0, bottleneck=0))


def _run(vcf: Path, samples: Path, options: argparse.Namespace, *contrast: str) -> Result:
    name = "-".join([vcf.name.removesuffix(".vcf.gz"), *contrast])
    return default_run(
        name, vcf, options.threads, samples=samples, population=["A"], contrast=contrast
    )


def _tally(sites: Sequence[Site] | set[Site]) -> Counter[str]:
    return Counter(site.row for site in sites if site.row in PRIVATE)


def check_contrasts(options: argparse.Namespace) -> Iterator[Finding]:
    """The peers' peaks at sweeps of any other kind are not held against them."""
    found: dict[str, Counter[str]] = {}
    planted, regions, false, in_b, costs, stated = Counter[str](), 0, 0, [], [], []
    for pair in itertools.starmap(Pair, itertools.product(options.split or MIXES, _MIGRANTS)):
        vcf, samples, sites = pair_genomes.cached(pair, options.sweeps // 3, options.seed)
        in_a = [site for site in sites if site.row != "only-in-B"]
        with_it, alone = _run(vcf, samples, options, "B"), _run(vcf, samples, options)
        judged, own = Judged.of(with_it, in_a), Judged.of(alone, in_a)
        hits = {"with the contrast": set(judged.found), "without it": set(own.found)}
        for name, peaks in peer_scans.contrast_peaks(vcf, pair_genomes.INDIVIDUALS).items():
            hits[name] = peer_scans.found_before(peaks, sites, judged.false)
        for name, each in hits.items():
            found[name] = found.get(name, Counter()) + _tally(each)
        planted += _tally(sites)
        regions, false = regions + len(with_it.regions), false + judged.false
        in_b += [site in Judged.of(with_it, sites).found for site in sites if site not in in_a]
        stated += [
            (float(at["p_shared"]), site.row not in PRIVATE) for site, at in judged.found.items()
        ]
        costs.append(with_it.cpu_seconds / alone.cpu_seconds)
        counts = {name: dict(_tally(each)) for name, each in hits.items()}
        yield Finding(with_it.called, f"{pair}: {with_it}; {judged.false} false; {counts}")

    missed = {name: planted.total() - each.total() for name, each in found.items()}
    for name, each in found.items():
        yield Finding(None, f"{name}: {dict(each)} of {dict(planted)}")
    ours, alone_missed = missed.pop("with the contrast"), missed.pop("without it")
    yield Finding(ours <= alone_missed / 2, f"missed: {ours}, and {alone_missed} without it")
    yield Finding(ours <= min(missed.values()) / 2, f"missed by the peers: {missed}")
    yield share("false regions", false, regions, (0, _MOST_FALSE))
    yield Finding(
        not any(in_b), f"sweeps of B alone that are called in A: {sum(in_b)} of {len(in_b)}"
    )
    sure = [
        (chance > _SURE) == shared for chance, shared in stated if abs(chance - 0.5) > _SURE - 0.5
    ]
    yield share("p_shared beyond 0.2 and 0.8", len(sure), len(stated), (_DECIDED, 1))
    yield share("  of which are right", sum(sure), len(sure), (_RIGHT, 1))
    yield Finding(bool(np.mean(costs) <= _MOST_COST), f"cost of the contrast: {np.round(costs, 2)}")


def check_neutral_pairs(options: argparse.Namespace) -> Iterator[Finding]:
    """Each has 100 Mb."""
    results = [
        _run(*pair_genomes.cached(pair, 0, options.seed)[:2], options, "B") for pair in _NEUTRAL
    ]
    for pair, result in zip(_NEUTRAL, results, strict=True):
        yield Finding(result.called, f"{pair}: {result}")
    regions = sum(len(result.regions) for result in results)
    yield Finding(regions <= 2, f"regions in 200 Mb: {regions}")


_REAL = (
    ("human_EDAR_chr2_108-111Mb_CHB_YRI_FIN_GRCh37", "CHB", ["YRI", "FIN"], 109_513_601),
    (
        "chinook_GREB1L_chr28_5Mb_lowcov_imputed",
        "Trinity_River_Hatchery_Spring",
        ["Salmon_River_Fall"],
        None,
    ),
    ("human_chr22_GEUVADIS358_common", "CEU", ["TSI"], None),
)


def check_real_contrasts(options: argparse.Namespace) -> Iterator[Finding]:
    if not (options.data / "real").is_dir():
        yield Finding(None, f"real contrasts: skipped, as {options.data} is absent")
        return
    for stem, population, contrast, variant in _REAL:
        vcf, samples = (options.data / f"real/{stem}.{end}" for end in ("vcf.gz", "pops.tsv"))
        given: dict[str, Any] = {
            "samples": samples,
            "population": [population],
            "contrast": contrast,
        }
        result = default_run(f"{population}-{contrast[0]}", vcf, options.threads, **given)
        yield Finding(result.called, f"{population} against {contrast[0]}: {result}")
        for row in result.regions or result.candidates[:1]:
            names = ("chrom", "position_low", "position_high", "q_value", "p_shared", "variant")
            yield Finding(None, f"  {' '.join(row[name] for name in names)}")
        if variant:
            rows = [row for row in result.table("variants") if row["region"] == "1"]
            scores = {int(row["position"]): float(row["probability"]) for row in rows}
            yield Finding(None, f"  the known variant's rank: {mean_rank(scores, variant):g}")
