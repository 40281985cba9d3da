"""An attribution in words: which evidence drove a call, and how far it lies from neutral."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from sweepflow.core.wording import number, words
from sweepflow.explanation.attribution import Attribution
from sweepflow.features.names import (
    DERIVED_CHANNELS,
    DERIVED_STATISTICS,
    DETAIL_CHANNELS,
    DIFFERENCE_CHANNELS,
    FREQUENCY_CLASSES,
    OF_CONTRAST,
    STATISTIC_LABELS,
)
from sweepflow.features.statistics.snps import FREQUENCY_GROUPS

# Each kind of evidence, and the statistics that can stand for it.
_WITNESSES: dict[str, tuple[str, ...]] = {
    "diversity": ("pi",),
    "allele frequencies": ("tajD",),
    "linkage disequilibrium": ("diplo_ZnS", "ZnS"),
    "shared haplotypes": ("diplo_H12", "H12"),
    "runs of homozygosity": (),
    "differences from the contrast": (),
    "the contrast's own variation": (),
    "the mask and the genetic map": (),
} | dict.fromkeys(FREQUENCY_GROUPS, ("tajD",))


def kind_of(name: str) -> str:
    """The kind of evidence that an input of any model holds."""
    if name in FREQUENCY_GROUPS:
        return name
    if name in DIFFERENCE_CHANNELS:
        return "differences from the contrast"
    if name.startswith(OF_CONTRAST):
        return "the contrast's own variation"
    name = name.removeprefix("log ").removeprefix("relative ").removeprefix("diplo_")
    if name in ("pi", "thetaW", "common"):
        return "diversity"
    if name.startswith("load of"):
        return "shared haplotypes"
    if name in (
        "tajD",
        "rare",
        *DERIVED_STATISTICS,
        *DERIVED_CHANNELS,
        *FREQUENCY_CLASSES,
        *DETAIL_CHANNELS,
    ):
        return "allele frequencies"
    if name in ("ZnS", "Omega") or name.startswith("r2_"):
        return "linkage disequilibrium"
    if name in ("accessible", "recombination", "contig's diversity"):
        return "the mask and the genetic map"
    return (
        "runs of homozygosity"
        if name.startswith(("heterozygo", "homozygous"))
        else "shared haplotypes"
    )


def by_kind(attribution: Attribution) -> dict[str, np.ndarray]:
    """The attribution to each kind of evidence in each window."""
    present = {kind_of(name) for panel in attribution.panels for name in panel.names}
    totals = {kind: np.zeros(attribution.windows) for kind in _WITNESSES if kind in present}
    for panel in attribution.panels:
        windows = panel.values.reshape(attribution.windows, -1, len(panel.names)).sum(axis=1)
        for name, values in zip(panel.names, windows.T, strict=True):
            totals[kind_of(name)] += values
    return totals


def _against_neutral(name: str, value: float, neutral: np.ndarray) -> str:
    neutral = neutral[~np.isnan(neutral)]
    median = np.median(neutral)
    factor, unit = (1000, " per kb") if name == "pi" else (1, "")
    side, beyond = ("below", neutral > value) if value < median else ("above", neutral < value)
    share = "all" if beyond.all() else f"{np.floor(100 * beyond.mean()):.0f}% of"
    return (
        f"{STATISTIC_LABELS.get(name, name)} is {number(factor * value)}{unit}, {side} {share} "
        f"{len(neutral):,} neutral simulations (median {number(factor * median)})"
    )


def describe(attribution: Attribution, compared: Mapping[str, tuple[float, np.ndarray]]) -> str:
    """`compared`: the central window's statistics, each with its values in neutral simulations.

    The attribution must be one that adds up, which plain gradients do not.
    """
    totals = by_kind(attribution)
    support = Counter({kind: values.sum() for kind, values in totals.items() if values.sum() > 0})
    target = "a sweep" if attribution.label == "sweep" else f"the class {words(attribution.label)}"
    if not support:
        return f"No kind of evidence favours {target} more than in neutral sequence."
    leading = [kind for kind, _ in support.most_common(2)]
    shares = " and ".join(f"{support[kind] / support.total():.0%} from {kind}" for kind in leading)
    along = np.maximum(sum(totals[kind] for kind in support), 0)
    central = along[len(along) // 2 - 1 : len(along) // 2 + 2].sum() / along.sum()
    text = (
        f"Of the evidence for {target}, {shares.replace('% from', '% comes from', 1)}; "
        f"{central:.0%} lies in the central three windows."
    )
    names = dict.fromkeys(name for kind in (*leading, "diversity") for name in _WITNESSES[kind])
    facts = [_against_neutral(name, *compared[name]) for name in names if name in compared]
    return f"{text} In the central one, {'; '.join(facts)}." if facts else text
