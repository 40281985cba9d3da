"""Default runs on genomes with four kinds of sweep, which sweepflow did not simulate."""

import argparse
import itertools
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import stats

from validation.verification import peer_scans, swept_genomes
from validation.verification.runs import TRUE_WITHIN, Finding, Result, default_run, neutral_vcf
from validation.verification.swept_genomes import CONDITIONS, ROWS, Site

# With even rates: the share that is found, and the median distance in bp.
_TARGETS = {
    "recent": (0.97, 8000),
    "old": (0.85, 25_000),
    "partial": (0.92, 16_000),
    "strong": (1, 45_000),
}
_MOST_FALSE, _COVERAGE, _RIGHT_CLASSES, _CLASSED, _RECURRING = 0.07, (0.85, 0.95), 0.9, 0.7, 0.95
_TRAINING_SEEDS = (1, 2, 3)


@dataclass(frozen=True)
class Judged:
    """found: the region of each sweep that has one. A second region at a sweep is false."""

    found: dict[Site, dict[str, str]]
    false: int

    @classmethod
    def of(cls, result: Result, sites: Sequence[Site], within: int = TRUE_WITHIN) -> "Judged":
        found: dict[Site, dict[str, str]] = {}
        for region, site in itertools.product(result.regions, sites):
            if region["chrom"] == site.contig and _distance(region, site) <= within:
                found.setdefault(site, region)
        return cls(found, len(result.regions) - len(found))

    def error_rate(self) -> Finding:
        regions = self.false + len(self.found)
        return share("  false regions", self.false, regions, (0, _MOST_FALSE))


def _distance(region: dict[str, str], site: Site) -> int:
    return abs(int(region["peak"]) - site.position)


def share(text: str, count: int, total: int, target: tuple[float, float] | None) -> Finding:
    """It fails if its 95% interval lies outside the target."""
    low, high = stats.binomtest(count, total).proportion_ci() if total else (0, 1)
    passed = target and bool(low <= target[1] and high >= target[0])
    return Finding(passed, f"{text}: {count} of {total} ({low:.0%} to {high:.0%})")


def _median(distances: Sequence[int], target: int | None) -> Finding:
    low, high = stats.quantile_test(distances).confidence_interval()
    text = f"    median distance: {np.median(distances):,.0f} bp ({low:,.0f} to {high:,.0f})"
    return Finding(target and bool(low <= target), text)


def _quality(found: dict[Site, dict[str, str]], indent: str, *, judged: bool) -> Iterator[Finding]:
    held = sum(
        int(at["position_low"]) <= site.position <= int(at["position_high"])
        for site, at in found.items()
    )
    yield share(
        f"{indent}intervals that hold the site", held, len(found), _COVERAGE if judged else None
    )
    stated = [at["class"] == site.kind for site, at in found.items() if at["class"] != "sweep"]
    target = (_RIGHT_CLASSES, 1) if judged else None
    yield share(f"{indent}stated classes that are right", sum(stated), len(stated), target)


def _genome(
    condition: str, rows: Sequence[str], options: argparse.Namespace
) -> tuple[Path, list[Site]]:
    contigs = (
        swept_genomes.row_contigs(condition, row, options.sweeps, options.seed) for row in rows
    )
    name = "rows" if len(rows) > 1 else rows[0]
    return swept_genomes.cached(
        f"{name}-{condition}-{options.sweeps}-{options.seed}",
        itertools.chain.from_iterable(contigs),
    )


def _run(vcf: Path, options: argparse.Namespace, **changes: object) -> Result:
    name = "-".join([vcf.name.removesuffix(".vcf.gz"), *map(str, changes.values())])
    return default_run(name, vcf, options.threads, **changes)


def check_rows(options: argparse.Namespace) -> Iterator[Finding]:
    for condition in options.condition or CONDITIONS:
        vcf, sites = _genome(condition, list(ROWS), options)
        result, even = _run(vcf, options, seed=_TRAINING_SEEDS[0]), condition == "even"
        judged = Judged.of(result, sites)
        yield Finding(result.called, f"{condition}: {result}")
        yield judged.error_rate()
        yield from _quality(judged.found, "  ", judged=even)
        for row, (least, distance) in _TARGETS.items():
            found = {site: region for site, region in judged.found.items() if site.row == row}
            yield share(f"  {row}: found", len(found), options.sweeps, (least, 1) if even else None)
            if found:
                yield _median(
                    [_distance(at, site) for site, at in found.items()], distance if even else None
                )
                yield from _quality(found, "    ", judged=False)
                classed = sum(region["class"] != "sweep" for region in found.values())
                target = (_CLASSED, 1) if even and row == "recent" else None
                yield share("    hard or soft is stated", classed, len(found), target)


def check_peers(options: argparse.Namespace) -> Iterator[Finding]:
    vcf, sites = _genome("even", list(ROWS), options)
    judged = Judged.of(_run(vcf, options, seed=_TRAINING_SEEDS[0]), sites)
    missed = {}
    for name, peaks in peer_scans.ranked_peaks(vcf).items():
        found = peer_scans.found_before(peaks, sites, judged.false)
        missed[name] = len(sites) - len(found)
        rows = ", ".join(f"{sum(site.row == row for site in found)} {row}" for row in ROWS)
        yield Finding(None, f"{name}, allowed {judged.false} false peaks, finds {rows}")
    ours, best = len(sites) - len(judged.found), min(missed.values())
    yield Finding(
        ours <= best / 2,
        f"missed sweeps: {ours}, against {best} by the best of {', '.join(missed)}",
    )


def check_seeds(options: argparse.Namespace) -> Iterator[Finding]:
    vcf, sites = _genome("even", list(ROWS), options)
    runs = [Judged.of(_run(vcf, options, seed=seed), sites).found for seed in _TRAINING_SEEDS]
    ever = set().union(*runs)
    always = sum(all(site in found for found in runs) for site in ever)
    yield share(
        "sweeps that are called with every seed, of those with any",
        always,
        len(ever),
        (_RECURRING, 1),
    )
    flips = sum(
        {"hard", "soft"} <= {found[site]["class"] for found in runs if site in found}
        for site in ever
    )
    yield Finding(not flips, f"sweeps that are hard with one seed and soft with another: {flips}")


def check_pairs(options: argparse.Namespace) -> Iterator[Finding]:
    if shutil.which("slim") is None:
        yield Finding(None, "pairs of sweeps: skipped, as slim is not on PATH")
        return
    count = options.sweeps // 2
    vcf, sites = swept_genomes.cached(
        f"pairs-{count}-{options.seed}", swept_genomes.pair_contigs(count, options.seed)
    )
    judged = Judged.of(_run(vcf, options), sites)
    contigs = [site.contig for site in judged.found]
    yield share(
        "pairs 1 Mb apart that give two regions", len(contigs) - len(set(contigs)), count, (0.9, 1)
    )
    yield judged.error_rate()


def check_other_architectures(options: argparse.Namespace) -> Iterator[Finding]:
    vcf, sites = _genome("even", ["strong"], options)
    for architecture in ("diploshic", "bandpass"):
        result = _run(
            neutral_vcf("constant", None, options.seed), options, architecture=architecture
        )
        yield Finding(
            result.called and len(result.regions) <= 1, f"{architecture}, neutral: {result}"
        )
        result = _run(vcf, options, architecture=architecture)
        yield Finding(result.called, f"{architecture}, {len(sites)} strong sweeps: {result}")
        yield Judged.of(result, sites).error_rate()
