"""For a paper: a short table of the regions, and a paragraph of methods."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal

from sweepflow.calling.summary import Summary, Verdict
from sweepflow.calling.variants import NAMED
from sweepflow.core.frames import WINDOWS_PER_FRAME
from sweepflow.core.wording import listing, number
from sweepflow.fitting.notes import FITTED
from sweepflow.formats.genes import Gene
from sweepflow.models.registry import ARCHITECTURES, SCANNING
from sweepflow.report import prose
from sweepflow.report.prose import counted, length, percent
from sweepflow.results.population import Candidate, Population
from sweepflow.scenario.knowledge import GIVEN_HISTORY
from sweepflow.scenario.model import Scenario

_SIDE_FILES = {
    "mask": "Only the accessible bases of {} were used.",
    "exclude": "The stretches of {} were left out.",
    "ancestral": "Ancestral alleles came from {}.",
    "genetic_map": "Local recombination rates came from {}.",
}
_LACKING = {
    "mask": "No mask was given, so gaps were inferred from the VCF's records.",
    "genetic_map": "No genetic map was given.",
}
_CHECKS = {
    Verdict.FITS: "Neutral simulations resembled the genome's background.",
    Verdict.RECALIBRATED: "Neutral simulations differed from the genome's background, "
    "so the evidence was recalibrated against that background.",
    Verdict.WEAK: "There was too little background for a strong check of the simulations.",
}


def _estimate(region: Candidate, name: str) -> str:
    middle, low, high = (number(region.values[name + end]) for end in ("", "_low", "_high"))
    return f"{middle} ({low}–{high})"


def _row(population: Population, region: Candidate, genes: Sequence[Gene] | None) -> dict[str, str]:
    values, digits = region.values, 2 + (population.summary.window_size < 30_000)
    places = (f"{(at + 1) / 1e6:.{digits}f}" for at in (region.peak, *region.interval))
    row = {"Population": population.name, "Contig": region.chrom}
    row["Site, Mb"] = "{} ({}–{})".format(*places)
    row |= {"Class": region.kind, "q-value": number(values["q_value"])}
    if "alpha" in values:
        name, title = ("s", "s") if region.natural_units else ("alpha", "2Ns")
        row[title] = _estimate(region, name)
    if onset := prose.onset_unit(region):
        row[f"Began, {onset[1]} ago"] = _estimate(region, onset[0])
    if math.isfinite(values.get("p_shared", math.nan)):
        row[f"Also in {population.contrast}"] = prose.probability(values["p_shared"])
    if region.texts.get("variant_status") == NAMED:
        row["Likeliest variant"] = f"{region.texts['variant']} ({values['p_variant']:.2f})"
    return row if genes is None else row | {"Genes": prose.gene_list(region, genes, 3)}


def region_table(
    populations: Sequence[Population], genes: Mapping[str, Sequence[Gene]] | None
) -> dict[str, list[str]]:
    """Its columns, of which there are none without a region."""
    rows = [
        _row(population, region, None if genes is None else genes.get(region.chrom, []))
        for population in populations
        for region in population.regions
    ]
    titles = sorted(dict.fromkeys(title for row in rows for title in row), key="Genes".__eq__)
    return {title: [row.get(title, "–") for row in rows] for title in titles}


def _side_files(summary: Summary) -> list[str]:
    if (given := summary.side_files) is None:
        return []
    used = [_SIDE_FILES[name].format(listing(files, 3)) for name, files in given.items()]
    return used + [text for name, text in _LACKING.items() if name not in given]


def _history(scenario: Scenario) -> str:
    # A scenario that is used again keeps its notes, and a new --demography's comes after them.
    if given := [at for at in scenario.notes if at.startswith(GIVEN_HISTORY)]:
        return prose.without_folders(given[-1]).replace(GIVEN_HISTORY, "The size history was ", 1)
    if not any(note.startswith(FITTED) for note in scenario.notes):
        return "The size history was that of the scenario that was given."
    return (
        f"A size history of {counted(len(scenario.histories[0]), 'epoch')} was fitted to the "
        "genotypes' diversity, frequency spectrum and linkage disequilibrium, and "
        f"{len(scenario.histories) - 1} further histories spanned the fit's uncertainty."
    )


def _rate(scenario: Scenario, name: Literal["mutation", "recombination"]) -> str:
    used, stated = number(scenario.effective_rate(name, 0.5)), getattr(scenario, f"{name}_rate")
    if stated.fixed is None or number(stated.fixed) == used:
        return f"{name} rate of {used}"
    return f"{name} rate of {used} (given as {number(stated.fixed)}, and adjusted to the data)"


def _rates(scenario: Scenario) -> str:
    if not scenario.rates_known:
        theta, rho = (
            number(scenario.per_window(name, 0.5) / scenario.window_size)
            for name in ("mutation", "recombination")
        )
        return f"No rate was given; per base, the simulations had θ = {theta} and ρ = {rho}."
    rates = [_rate(scenario, "mutation"), _rate(scenario, "recombination")]
    years = scenario.generation_time
    return (
        f"The simulations had a {rates[0]} and a {rates[1]} per base and generation, and an "
        f"effective size of {number(scenario.effective_size())}."
        + (f" Dates assume {years:g} years a generation." if years else "")
    )


def _other_sizes(population: Population) -> list[str]:
    sentences = [
        f"The scan was repeated with windows of {length(scan.summary.window_size)}, against "
        f"neutral simulations of their own (model check: {scan.verdict})."
        for scan in population.sizes
        if scan.summary.window_size != population.summary.window_size
    ]
    pooled = (
        "Each locus was kept at the size with the lowest p-value, and the windows of all sizes "
        "that were not withheld counted as tests."
    )
    return [*sentences, pooled] if sentences else []


def _calls(population: Population) -> list[str]:
    if population.verdict == Verdict.UNCHECKED:
        return ["The model was not checked against the data, so no region was called."]
    if population.powerless:
        return ["The classifier was near chance, so no region was called."]
    if population.verdict == Verdict.WITHHELD:
        return ["Neutral simulations did not resemble the data, so no region was called."]
    return [
        _CHECKS[population.verdict],
        *_other_sizes(population),
        "Peaks of evidence were tested against the false peaks in simulations that took no part "
        "in training, and the Benjamini–Hochberg procedure at a false discovery rate of "
        f"{percent(population.summary.fdr)} left {counted(len(population.regions), 'region')}.",
    ]


def methods(population: Population) -> str:
    summary, metrics = population.summary, population.metrics
    name = summary.model.architecture
    classifier = (
        ARCHITECTURES[name].description if name in ARCHITECTURES else f"the {name} classifier"
    )
    sample = f" in {summary.chromosomes:,} chromosomes" if summary.chromosomes else ""
    sample += f" of population {population.name}" if population.name != "all" else ""
    snps = f"{summary.records['used']:,} SNPs" if "used" in summary.records else "the SNPs"
    how_many, classes = "five", "a hard sweep, a soft sweep, linked to either, or neutral"
    if len(population.classes) == 2:
        how_many, classes = "two", "a sweep or neutral"
    frame = f"the {WINDOWS_PER_FRAME} windows centred on it"
    context = "the sequence around it" if name in SCANNING else frame
    verb = "tried to scan" if population.powerless else "scanned"
    sentences = [
        f"We {verb} {snps}{sample} for selective sweeps with "
        f"sweepflow {summary.versions['sweepflow']}, which builds on diploS/HIC (Kern and "
        "Schrider 2018).",
        *_side_files(summary),
        f"Each of {counted(int(population.scanned.sum()), 'window')} of "
        f"{length(summary.window_size)} was classified from {context} "
        f"as {classes}, by {classifier}.",
    ]
    if population.contrast:
        sentences.append(
            f"It also read population {population.contrast} and the differences between the two, "
            "which were simulated together."
        )
    if "HapCount" in population.windows:
        known = "with" if "thetaH" in population.windows else "without"
        sentences.append(f"It read phased haplotypes, {known} ancestral alleles.")
    if metrics:
        sentences.append(
            f"It was trained on {metrics.training_examples:,} coalescent simulations, and on "
            f"{metrics.test_examples:,} others its {how_many}-class accuracy was "
            f"{metrics.accuracy:.2f}."
        )
    if scenario := summary.scenario:
        swept = f"Simulated sweeps had {prose.simulated_sweeps(scenario)}."
        sentences += [_history(scenario), _rates(scenario), swept]
    sentences += _calls(population)
    if population.regions and "variant" in population.sweeps:
        sentences.append(
            "Variants were ranked by how their carriers differ from the other chromosomes, with a "
            "network that was trained on further simulated sweeps."
        )
    return " ".join(sentences)
