"""Numbers and sentences for the report, filled in from one population's results."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from sweepflow.calling.variants import PROBABLY_ABSENT, PROBABLY_FIXED
from sweepflow.core.frames import SWEEP_CLASSES
from sweepflow.core.wording import number
from sweepflow.formats.genes import Gene
from sweepflow.report.classifier_figures import scaled_units
from sweepflow.results.population import Candidate, Population
from sweepflow.results.sharing import Locus
from sweepflow.scenario.model import Scenario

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
FLAGS = {
    "possible_deletion": "A deletion, or calls that were lost in some individuals, could give the "
    "same pattern. Look at the read depth here.",
    "possible_inversion": "An inversion could give the same pattern. In a PCA of this stretch, "
    "its carriers would form three groups.",
    "possible_repeat": "Reads from a second copy of this sequence could give the same pattern. "
    "Look for a high depth and too many heterozygotes here.",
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


def place(span: Candidate | Locus) -> str:
    return f"{span.chrom}:{span.start + 1:,}–{span.end:,}"


def site(candidate: Candidate) -> str:
    """Counted from 1, as its place is."""
    text = f"peak at {candidate.peak + 1:,}"
    if "position_low" not in candidate.values:
        return text
    return text + " (90% interval {:,}–{:,})".format(*(at + 1 for at in candidate.interval))


def label(candidate: Candidate) -> str:
    if candidate.called:
        return f"region {candidate.rank} ({candidate.kind})"
    return f"candidate {candidate.rank}, not a call"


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
    held = f"the {values['p_credible_set']:.0%} credible set has {values['credible_set']:,.0f}"
    return candidate.texts["variant"], f"probability {probability(values['p_variant'])}; {held}"


def variant_name(row: Mapping[str, Any]) -> str:
    """Of a row of variants.tsv."""
    return f"{row['chrom']}:{row['position']:,}" if row["id"] == "." else row["id"]


def onset_unit(candidate: Candidate) -> tuple[str, str] | None:
    """The most natural column that it has of when selection began, and that one's unit."""
    units = {
        "onset_years": "years",
        "onset_generations": "generations",
        "onset_4N": "4N generations",
    }
    known = (at for at in units.items() if math.isfinite(candidate.values.get(at[0], math.nan)))
    return next(known, None)


def simulated_sweeps(scenario: Scenario) -> str:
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
            f"The scan looks for sweeps with {simulated_sweeps(scenario)}. It says little "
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
