"""Default runs on imperfect genomes of other species, beside runs given the true scenario."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

from sweepflow.core.errors import InputError
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import Epoch
from sweepflow.core.priors import Prior
from sweepflow.fitting.scales import default_sweeps
from sweepflow.scenario.files import save_scenario
from sweepflow.scenario.model import Scenario, Variation
from validation.verification import observing, species, swept_genomes
from validation.verification.rows import Judged, share
from validation.verification.runs import CACHE, TRUE_WITHIN, Finding, Result, default_run
from validation.verification.swept_genomes import Site

CASES = (
    *("clean", "depth-2", "depth-4", "thinned", "pooled-filter", "selfing", "introgression"),
    *("cattle", "fly", "x", "scaffolds", "switches", "decoys"),
)
_OWN_SPECIES = ("selfing", "introgression", "cattle", "fly", "migration")
_MOST_FALSE, _FDR, _LEAST_POWER, _RELATIVE_POWER = 0.07, 0.05, 0.6, 0.85


def _species(case: str) -> str:
    return case if case in _OWN_SPECIES else "pooled"


def _observed(case: str, seed: int) -> tuple[list[Genotypes], list[Site]]:
    generator = np.random.default_rng([seed, *case.encode()])
    whole, sites = species.contigs_of(_species(case), seed)
    if case == "pooled-filter":
        whole = [each.common(each.chromosomes // 20) for each in whole]
    contigs = [observing.sampled(each) for each in whole]
    changes = {
        "depth-2": observing.read_at(2),
        "depth-4": observing.read_at(4),
        "thinned": observing.thinned,
        "switches": observing.switched,
        "pruned": observing.pruned,
    }
    if case in changes:
        contigs = [changes[case](each, generator) for each in contigs]
    elif case == "selfing":
        contigs = list(observing.selfed(contigs, generator))
    elif case == "x":
        more, others = observing.as_x(*species.contigs_of("x", seed))
        contigs, sites = contigs + more, sites + others
    elif case == "scaffolds":
        contigs, sites = observing.in_scaffolds(contigs, sites, generator)
    elif case == "decoys":
        contigs[len(sites) :] = [
            observing.with_decoy(each, index % 4, generator)
            for index, each in enumerate(contigs[len(sites) :])
        ]
    return contigs, sites


def genome_of(case: str, seed: int) -> tuple[Path, list[Site]]:
    """Without ancestral alleles, and without phase unless it has switch errors."""

    def contigs() -> Iterator[swept_genomes.Contig]:
        made, sites = _observed(case, seed)
        for each in made:
            plain = replace(each, phased=case == "switches", polarised=each.polarised & False)
            yield plain, [site for site in sites if site.contig == each.contig]

    return swept_genomes.cached(f"imperfect-{case}-{seed}", contigs())


def _true_scenario(case: str, fitted: Scenario) -> Scenario:
    """The true history, rates and errors, with the fitted run's window, decoys and losses."""
    kind, size = species.described(_species(case)), fitted.window_size
    stretch, history = kind.length / 4e6, kind.history

    def layers(*rows: tuple[int, float]) -> list[Variation]:
        """Lognormal factors with the variance of the gamma ones."""
        return [
            Variation(block=round(block * stretch), spread=Prior(fixed=np.log1p(cv**2) ** 0.5))
            for block, cv in rows
        ]

    depth = {"depth-2": 2, "depth-4": 4}.get(case, 0)
    seen: dict[str, Any] = dict.fromkeys(["rare_allele_loss", "inbreeding", "heterozygote_loss"], 0)
    seen |= {"allele_error": 0, "switch_error": 0.02 * (case == "switches")}
    if depth:
        seen["heterozygote_loss"] = 1 - np.expm1(-depth / 2) ** 2 / -np.expm1(-depth)
        seen["allele_error"] = observing.READ_ERROR * depth / 2 / -np.expm1(-depth)
    if case == "pooled-filter":
        seen |= {"rare_allele_loss": 0.9, "rare_allele_reach": 1.8}
    mutation = kind.mutation * (0.2 if case == "thinned" else 1)
    epochs = zip(history.starts, history.sizes, strict=True)
    rows = [Epoch(generations_ago=start, size=each) for start, each in epochs]
    if kind.linked:
        rows.append(Epoch(generations_ago=500, size=rows[0].size * np.exp(-kind.linked)))
    true = fitted.changed(
        histories=[rows],
        mutation_rate=mutation,
        recombination_rate=kind.recombination,
        mutation_variation=layers((30_000, 0.3), (700_000, 0.2)),
        recombination_variation=layers((3000, 2.5), (400_000, 0.4), (4_000_000, 1.3 * kind.linked)),
        conversion_rate=kind.older.get("gene_conversion_rate", 0),
        conversion_length=400,
        linked_selection=kind.linked,
        introgressed_snps=0.15 * (case == "introgression"),
        introgressed_length=40_000,
        background_fraction=0,
        sweeps=default_sweeps(size, kind.recombination, history.effective_size()),
        observation=fitted.observation.changed(**seen, file=None, checksum=None),
        other_kinds=[],
    )
    x = species.described("x")
    others = [
        true.changed(
            sample_size=each.sample_size,
            size_factor=x.history.sizes[0] / history.sizes[0],
            recombination_rate=x.recombination,
            observation=true.observation.changed(contigs=each.observation.contigs),
        )
        for each in fitted.other_kinds
    ]
    return true.changed(other_kinds=others)


@dataclass(frozen=True)
class _Run:
    result: Result
    judged: Judged
    sweeps: int

    @classmethod
    def of(cls, case: str, options: argparse.Namespace, **inputs: Any) -> "_Run":
        vcf, sites = genome_of(case, options.seed)
        name = f"imperfect-{case}-{options.seed}{'-true' * bool(inputs)}"
        result = default_run(name, vcf, options.threads, phased=case == "switches", **inputs)
        # As near as 200 kb is on a contig of 4 Mb.
        within = TRUE_WITHIN * species.described(_species(case)).length // 4_000_000
        return cls(result, Judged.of(result, sites, within), len(sites))

    def __str__(self) -> str:
        found, false = len(self.judged.found), self.judged.false
        return f"{found} of {self.sweeps} found, {false} false; {self.result}"


def check_imperfect(options: argparse.Namespace) -> Iterator[Finding]:
    totals = np.zeros(4, dtype=int)
    for case in options.case or CASES:
        run = _Run.of(case, options)
        found, false = len(run.judged.found), run.judged.false
        inflated = false and stats.binomtest(false, found + false, _FDR, "greater").pvalue < 0.05
        yield Finding(run.result.called and not inflated, f"{case}: {run}")
        yield share("  found", found, run.sweeps, (_LEAST_POWER, 1))
        fitted = Scenario(**run.result.summary["scenario"])
        true = _true_scenario(case, fitted)
        ratio = fitted.per_window("recombination", 0.5) / true.per_window("recombination", 0.5)
        yield Finding(0.5 <= ratio <= 2, f"  ρ is {ratio:.2f} times the true one")
        save_scenario(path := CACHE / f"true-{case}-{options.seed}.yaml", true, [])
        informed = _Run.of(case, options, scenario=str(path))
        yield Finding(None, f"  with the true scenario: {informed}")
        if case != "clean":
            totals += found, false, len(informed.judged.found), run.sweeps
    found, false, informed_found, sweeps = totals.tolist()
    yield share("in all, false regions", false, found + false, (0, _MOST_FALSE))
    yield share("in all, found", found, sweeps, (_RELATIVE_POWER * informed_found / sweeps, 1))
    yield Finding(None, f"  with the true scenarios: {informed_found}")


def check_misspecified(options: argparse.Namespace) -> Iterator[Finding]:
    """Two things that no scenario can say: SNPs pruned by LD, and lasting gene flow."""
    for case in ("pruned", "migration"):
        try:
            run = _Run.of(case, options)
        except InputError as error:
            yield Finding(True, f"{case} is refused: {error}")
        else:
            yield Finding(None, f"{case}: {run}")
            yield run.judged.error_rate()
