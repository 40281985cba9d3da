"""A model check in words: how far to trust the calls, why, and what to do next."""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from sweepflow.calling.summary import Comparison, ModelCheck, Verdict
from sweepflow.features.names import STATISTIC_LABELS

# With fewer windows, the verdict is `weak`. It changes no call.
AMPLE_WINDOWS = 150
# In SDs of the simulations, beyond sampling error. So much would withhold the calls of a genome
# that has no background to be recalibrated against.
LARGE_SHIFT = 1.0
_WINDOWS_PER_INDEPENDENT = 3

# Each grade's badge, and what it means for the calls.
_GRADES = {
    "good": (
        "Good fit",
        "The simulations look like your genome, so the q-values can be taken as they stand.",
    ),
    "fair": (
        "Fair fit",
        "The simulations differ a little from your genome. The evidence was recalibrated against "
        "the genome's own background, so the q-values are approximate.",
    ),
    "weak": (
        "Too little data to check",
        f"With under {AMPLE_WINDOWS} windows, a poor fit could go unnoticed. The q-values rest "
        "mostly on the simulations.",
    ),
    "poor": (
        "Poor fit: confirm each call",
        "The simulations differ much from your genome. Recalibration makes up for only part of "
        "that, so calls may be false more often than their q-values say, and sweeps may be missed.",
    ),
    "withheld": (
        "No fit: no calls",
        "The simulations do not look like your genome, by more than can be corrected. So no error "
        "rate is claimed, and the candidates are only a ranking.",
    ),
}
# What each kind of summary points to, when it is far off.
_REMEDIES = {
    "spectrum": "The allele frequencies differ, as after an unusual filter or two ways of calling "
    "genotypes. Give the calls of one method, before any pruning.",
    "ld_decay": "The LD differs, as with a large inversion, a misassembly or SNPs pruned by LD. "
    "Give unpruned calls, and leave any inversion out with --exclude.",
    "statistics": "The diversity or the shared haplotypes differ, as with relatives, recent "
    "migrants or poorly mapped sequence. Check the individuals in a PCA, and leave out any that "
    "stand apart.",
}
_SIDE_FILES = {"mask": "a mask of the callable bases (--mask)", "genetic_map": "a --genetic-map"}


@dataclass(frozen=True)
class Trust:
    """grade: good, fair, weak, poor or withheld. advice: the most useful first."""

    grade: str
    badge: str
    meaning: str
    grounds: str = ""
    advice: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join(filter(None, [self.meaning, self.grounds, *self.advice]))


def tolerance(windows: int) -> float:
    """Two standard errors of the median of so many windows of background, in SDs."""
    return 2.5 / np.sqrt(max(windows / _WINDOWS_PER_INDEPENDENT, 1))


def _subject(row: Comparison) -> str:
    if row.group == "statistics":
        return STATISTIC_LABELS.get(row.name, row.name)
    if row.group == "ld_decay":
        return f"LD between SNPs up {row.name} apart"
    if row.name.startswith("to "):
        return f"the share of SNPs in the class of minor allele frequency up {row.name}"
    return f"the share of {row.name}"


def assess(check: ModelCheck, given: Container[str] = ()) -> Trust:
    """given: the options that had a side file, which there is then no need to ask for."""
    if not check.comparisons:
        badge = "Classifier near chance" if check.cause == "classifier" else "Not checked"
        return Trust("withheld", badge, check.explanation)
    worst = max(check.comparisons, key=lambda row: abs(row.shift))
    windows, share = check.background_windows or 0, check.share_above_null_95 or 0
    large = LARGE_SHIFT + tolerance(windows)
    differs, raised = abs(worst.shift) > large, ndtri(share) + ndtri(0.95) > large
    grade = {Verdict.FITS: "good", Verdict.WEAK: "weak"}.get(check.verdict, "fair")
    grade = "withheld" if check.withheld else "poor" if differs or raised else grade

    grounds = (
        f"The largest difference, in {windows:,} windows away from likely sweeps, is in "
        f"{_subject(worst)}: it is {abs(worst.shift):.1f} standard deviations "
        f"{'higher' if worst.shift > 0 else 'lower'} than in neutral simulations."
    )
    if raised:
        grounds += (
            f" {share:.0%} of those windows look like a sweep, where 5% would by chance: either "
            "selection reaches through them all, or the simulated history is wrong."
        )
    lacking = " and ".join(text for name, text in _SIDE_FILES.items() if name not in given)
    advice = {
        "Look for the same loci in another sample or with --contrast, before you report them.": (
            grade == "poor"
        ),
        "Follow up the lowest q-values first, and confirm those near the limit.": grade == "fair",
        _REMEDIES[worst.group]: differs or grade == "withheld",
        "If you gave a --scenario or a --model, leave it out.": grade == "withheld",
        "Give more of the genome: whole chromosomes, and not only the locus of interest.": (
            check.verdict == Verdict.WEAK or raised
        ),
        f"If you can, give {lacking}.": lacking and grade != "good",
    }
    return Trust(grade, *_GRADES[grade], grounds, tuple(at for at, due in advice.items() if due))
