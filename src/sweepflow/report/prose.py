"""Numbers and sentences for the report, filled in from one population's results."""

import math
import re
from collections.abc import Sequence

from sweepflow.calling.summary import Verdict
from sweepflow.calling.variants import PROBABLY_ABSENT, PROBABLY_FIXED
from sweepflow.core.frames import SWEEP_CLASSES, WINDOWS_PER_FRAME
from sweepflow.core.wording import number
from sweepflow.formats.genes import Gene
from sweepflow.models.registry import ARCHITECTURES, SCANNING
from sweepflow.report.classifier_figures import scaled_units
from sweepflow.results.population import Candidate, Population
from sweepflow.scenario.model import Scenario

VERDICTS = {
    Verdict.FITS: "The model fits",
    Verdict.RECALIBRATED: "Recalibrated",
    Verdict.WEAK: "Weak check",
    Verdict.WITHHELD: "The model does not fit",
    Verdict.UNCHECKED: "Not checked",
}
STATUSES = {
    "ok": "given a class",
    "short_contig": "the contig is too short to give a window its flanks",
    "contig_end": "little of the window lies within the data",
    "masked": "most of the window is masked",
    "possible_gap": "a stretch without SNPs, which may be a gap in the data",
    "missing_calls": "too many genotypes are missing",
    "incomplete_frame": "too little of the flanks is usable",
    "no_snps_in_frame": "neither the window nor its flanks have SNPs",
    "other_sample_size": "the contig has another number of chromosomes",
    "other_diversity": "the contig's diversity is unlike the rest",
    "not_in_genetic_map": "the genetic map lacks the contig",
    "not_in_contrast": "the contrast has no records on the contig",
    "not_phased": "the contig is not phased",
    "not_polarised": "few of the contig's ancestral alleles are known",
}
_FOLDERS = re.compile(r"""(?<![^\s'"(=])~?/(?:[^\s/]+/)+""")


def probability(value: float) -> str:
    """Never rounded to certainty."""
    return "> 0.99" if value > 0.99 else "< 0.01" if value < 0.01 else f"{value:.2f}"


def percent(share: float) -> str:
    return f"{100 * share:g}%"


def length(bases: float) -> str:
    rounded = float(f"{bases:.3g}")
    for unit, size in (("Gb", 1e9), ("Mb", 1e6), ("kb", 1e3)):
        if rounded >= size:
            return f"{rounded / size:g} {unit}"
    return f"{bases:.0f} bp"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def without_folders(text: str) -> str:
    """With absolute paths cut down to their files' names, since reports are passed around."""
    return _FOLDERS.sub("", text)


def verdict(population: Population) -> str:
    return "The classifier is near chance" if population.powerless else VERDICTS[population.verdict]


def headline(population: Population) -> str:
    if population.withheld:
        return "Calls are withheld"
    count = len(population.regions)
    found = counted(count, "region") if count else "No region"
    return f"{found} at a false discovery rate of {percent(population.summary.fdr)}"


def scanned_bases(population: Population) -> int:
    return int((population.windows["end"] - population.windows["start"])[population.scanned].sum())


def gene_list(candidate: Candidate, genes: Sequence[Gene], most: int) -> str:
    """The genes in a candidate, the likeliest first, or else the nearest outside it."""
    names = list(dict.fromkeys(gene.name for gene in candidate.genes_in(genes)))
    if names:
        return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
    if not genes:
        return "–"
    nearest = min(genes, key=candidate.distance_to)
    return f"none; {nearest.name} is {length(candidate.distance_to(nearest))} from the peak"


def variant(candidate: Candidate) -> tuple[str, str]:
    """The likeliest favoured variant or why there is none, and a remark on that."""
    values, status = candidate.values, candidate.texts["variant_status"]
    if status == PROBABLY_FIXED:
        return "probably fixed", "only its interval is known"
    if status == PROBABLY_ABSENT:
        return "probably not in the VCF", "only its interval is known"
    held = f"{values['credible_set']:,.0f} in its {values['p_credible_set']:.0%} credible set"
    return candidate.texts["variant"], f"probability {probability(values['p_variant'])}; {held}"


def onset_unit(candidate: Candidate) -> tuple[str, str] | None:
    """The most natural column that it has of when selection began, and that one's unit."""
    units = {
        "onset_years": "years",
        "onset_generations": "generations",
        "onset_4N": "4N generations",
    }
    known = (at for at in units.items() if math.isfinite(candidate.values.get(at[0], math.nan)))
    return next(known, None)


def _simulated_sweeps(scenario: Scenario) -> str:
    sweeps, units = scenario.sweeps, scaled_units(scenario)
    (strength, factor), (time, scale) = units["selection_coefficient"], units["age"]
    weakest, strongest = sweeps.selection_coefficient.bounds
    oldest = sweeps.age.bounds[1]
    time = time if scenario.rates_known else f"× {time}"
    ages = f"up to {number(oldest * scale)} {time} ago" if oldest else "just before sampling"
    text = f"{strength} from {number(weakest * factor)} to {number(strongest * factor)}, "
    text += f"which ended {ages}"
    if sweeps.incomplete_fraction:
        lowest = sweeps.final_frequency.bounds[0]
        text += f" or are still under way at a frequency of {percent(lowest)} or more"
    return text


def _tests(population: Population) -> int:
    """The windows with a class, at all the sizes that count toward the error rate."""
    scans = [scan for scan in population.scans if scan.withheld == population.withheld]
    return sum(int(scan.scanned.sum()) for scan in scans)


def what_could_be_found(population: Population) -> list[str]:
    """The reach of this scan, from simulated chromosomes that were called as the genome was."""
    sentences, windows = [], _tests(population)
    if not windows:
        return ["Nothing could have been found, since no window could be given a class."]
    if population.powerless:
        return ["Next to nothing, since the classifier hardly tells a sweep from neutral sequence."]
    if scenario := population.summary.scenario:
        sentences.append(
            f"The scan looks for sweeps with {_simulated_sweeps(scenario)}. It says little "
            "about weaker or older ones."
        )
    shares = []
    for kind in SWEEP_CLASSES:
        rows = [
            at
            for at in population.summary.power
            if (at.sweep, at.parameter) == (kind, "selection_coefficient")
        ]
        if examples := sum(row.examples for row in rows):
            overall = sum(row.examples * row.power for row in rows) / examples
            shares.append(
                f"{overall:.0%} of such {kind} sweeps "
                f"({rows[-1].power:.0%} of the strongest quarter)"
            )
    if shares:
        sentences.append(
            f"Among {counted(windows, 'window')}, and at this false discovery rate, it would call "
            f"{' and '.join(shares)}."
        )
    if not population.regions:
        sentences.append("An empty list is therefore no proof that there was no selection.")
    return sentences


def _other_sizes(population: Population) -> list[str]:
    sentences = [
        f"The scan was repeated with windows of {length(scan.summary.window_size)}, against a "
        f"null of their own (model check: {scan.verdict})."
        for scan in population.sizes
        if scan.summary.window_size != population.summary.window_size
    ]
    pooled = (
        "Each locus was kept at the size with the lowest p-value, and the windows of all sizes "
        "that were not withheld counted as tests."
    )
    return [*sentences, pooled] if sentences else []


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
        f"Schrider 2018). Each of {counted(int(population.scanned.sum()), 'window')} of "
        f"{length(summary.window_size)} was classified from {context} "
        f"as {classes}, by {classifier}."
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
        sentences.append(f"It was trained on {metrics.training_examples:,} simulations.")
        sentences.append(
            f"On {metrics.test_examples:,} held-out simulations its {how_many}-class accuracy "
            f"was {metrics.accuracy:.2f}."
        )
    if scenario := summary.scenario:
        count = len(scenario.histories)
        history = "one size history" if count == 1 else f"{count} size histories"
        sentences.append(
            f"Coalescent simulations used {history}, and sweeps with {_simulated_sweeps(scenario)}."
        )
    if population.verdict == Verdict.UNCHECKED:
        sentences.append("The model was not checked against the data, so no region was called.")
    elif population.powerless:
        sentences.append("The classifier was near chance, so no region was called.")
    elif population.verdict == Verdict.WITHHELD:
        sentences.append("Neutral simulations did not resemble the data, so no region was called.")
    else:
        check = {
            Verdict.FITS: "Neutral simulations resembled the genome's background.",
            Verdict.RECALIBRATED: "Neutral simulations differed from the genome's background, "
            "so the evidence was recalibrated against that background.",
            Verdict.WEAK: "There was too little background for a strong check of the simulations.",
        }
        sentences += [check[population.verdict], *_other_sizes(population)]
        sentences.append(
            "Peaks of evidence were tested against the false peaks in simulations that "
            "took no part in training, and the Benjamini–Hochberg procedure at a false discovery "
            f"rate of {percent(summary.fdr)} left {counted(len(population.regions), 'region')}."
        )
    if population.regions and "variant" in population.sweeps:
        sentences.append(
            "Variants were ranked by how their carriers differ from the other chromosomes, with a "
            "network that was trained on further simulated sweeps."
        )
    return " ".join(sentences)
