"""Do the neutral simulations look like the genome's background? If not, what is to be done?"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score

from sweepflow.calling.candidates import Peaks, significance, window_numbers
from sweepflow.calling.null import Null, against_neutral
from sweepflow.calling.summary import Comparison, ModelCheck, Verdict
from sweepflow.features.names import DISTANCE_LIMITS, FREQUENCY_CLASSES
from sweepflow.models.scores import Scores

# With this many windows, the genome can serve as its own null. The background's size cannot decide
# that, since the worse the null fits, the more windows are set aside as near a likely sweep.
AMPLE_WINDOWS = 150
# The background leaves out windows this near a likely sweep, but never more than two thirds.
_SHOULDER_WINDOWS, _LIKELY_Q_VALUE, _LEAST_BACKGROUND = 15, 0.1, 1 / 3
_ROUNDS = 2
_WINDOWS_PER_INDEPENDENT = 3
# In SDs of the simulations, beyond sampling error: the most that a summary's median may be off
# in a fit, and before calls are withheld, without and with ample background to recalibrate on.
_FITTING_SHIFT, _WITHHELD_SHIFT = 0.5, {False: 1.25, True: 2.5}
_FITTING_AUC = 0.8
_MOST_COMPARED, _FOLDS = 2000, 4
_PHRASES = {
    "spectrum": "the share of SNPs in the frequency class '{}'",
    "ld_decay": "r² at distances up {}",
    "statistics": "the statistic {}",
}
_SHOWN_QUANTILES = (0.025, 0.25, 0.5, 0.75, 0.975)


class Check(NamedTuple):
    """evidence: each window's log odds against neutrality, after any recalibration."""

    evidence: np.ndarray
    summary: ModelCheck


def unchecked(scores: Scores, reason: str) -> Check:
    summary = ModelCheck(
        verdict=Verdict.UNCHECKED, explanation=f"No error rate is claimed: {reason}."
    )
    return Check(against_neutral(scores.log_probabilities), summary)


def powerless(scores: Scores, explanation: str) -> Check:
    """Any null fits a classifier that is near chance, so no check is made."""
    summary = ModelCheck(verdict=Verdict.WITHHELD, cause="classifier", explanation=explanation)
    return Check(against_neutral(scores.log_probabilities), summary)


def _summaries(scores: Scores) -> dict[tuple[str, str], np.ndarray]:
    spectrum = scores.arrays["spectrum"]
    shares = spectrum / np.maximum(spectrum.sum(axis=1, keepdims=True), 1)
    size = scores.definition.window_size or 1
    groups = {
        "spectrum": (FREQUENCY_CLASSES, shares),
        "ld_decay": (
            [f"to {limit * size:,.0f} bp" for limit in DISTANCE_LIMITS],
            scores.arrays["decay"],
        ),
        "statistics": (scores.definition.names, scores.arrays["statistics"]),
    }
    return {
        (group, name): column.astype(np.float64)
        for group, (names, values) in groups.items()
        for name, column in zip(names, values.T, strict=True)
    }


def _compare(
    group: str, name: str, observed: np.ndarray, simulated: np.ndarray
) -> Comparison | None:
    observed, simulated = observed[~np.isnan(observed)], simulated[~np.isnan(simulated)]
    if len(observed) == 0 or len(simulated) == 0:
        return None
    median = np.median(observed)
    below, not_above = np.sum(simulated < median), np.sum(simulated <= median)
    # Of the ranks that tied values span, the one nearest the middle is taken.
    rank = np.clip(len(simulated) / 2, below, not_above)
    return Comparison(
        group=group,
        name=name,
        observed=np.quantile(observed, _SHOWN_QUANTILES).tolist(),
        simulated=np.quantile(simulated, _SHOWN_QUANTILES).tolist(),
        shift=float(ndtri((rank + 0.5) / (len(simulated) + 1))),
    )


def _separability(observed: np.ndarray, simulated: np.ndarray) -> float | None:
    """The AUC of a classifier that tells them apart, tested on runs of windows it has not seen."""
    if min(len(observed), len(simulated)) < 10 * _FOLDS:
        return None
    parts = [rows[:: len(rows) // _MOST_COMPARED + 1] for rows in (observed, simulated)]
    rows = np.nan_to_num(np.concatenate(parts), nan=-1)
    real = np.repeat([True, False], [len(part) for part in parts])
    folds = np.concatenate([np.arange(len(part)) * _FOLDS // len(part) for part in parts])
    areas = []
    for fold in range(_FOLDS):
        forest = ExtraTreesClassifier(
            50, min_samples_leaf=5, class_weight="balanced", random_state=0
        )
        forest.fit(rows[folds != fold], real[folds != fold])
        areas.append(
            roc_auc_score(real[folds == fold], forest.predict_proba(rows[folds == fold])[:, 1])
        )
    return float(np.mean(areas))


def _recalibrate(evidence: np.ndarray, background: np.ndarray, null: Null) -> np.ndarray:
    """Shift and shrink the evidence until the background's is no higher than the null's.

    This is genomic control. It only ever weakens the evidence.
    """
    middle, upper = np.quantile(evidence[background], [0.5, 0.85])
    null_middle, null_upper = np.quantile(null.evidence, [0.5, 0.85])
    stretch = max((upper - middle) / (null_upper - null_middle), 1)
    return np.minimum(evidence, null_middle + (evidence - middle) / stretch)


def _background(scores: Scores, peaks: Peaks, evidence: np.ndarray, null: Null) -> np.ndarray:
    """The usable windows that are not near a likely sweep."""
    numbers = window_numbers(scores)
    likely = numbers[peaks.rows[significance(scores, peaks, evidence, null)[1] <= _LIKELY_Q_VALUE]]
    marks = np.concatenate([[-(2**40)], np.sort(likely), [2**62]])
    following = np.searchsorted(marks, numbers)
    distances = np.minimum(marks[following] - numbers, numbers - marks[following - 1])
    farthest = np.quantile(distances[scores.usable], 1 - _LEAST_BACKGROUND, method="lower")
    return scores.usable & (distances >= min(_SHOULDER_WINDOWS + 1, farthest))


@dataclass(frozen=True)
class _Agreement:
    """tolerance: two standard errors of the background's medians, in SDs."""

    comparisons: list[Comparison]
    tolerance: float
    auc: float | None

    @classmethod
    def of(cls, background: Scores, neutral: Scores) -> "_Agreement":
        observed, simulated = _summaries(background), _summaries(neutral)
        comparisons = [
            found for key in observed if (found := _compare(*key, observed[key], simulated[key]))
        ]
        tables = (np.column_stack(list(each.values())) for each in (observed, simulated))
        tolerance = 2.5 / np.sqrt(max(len(background) / _WINDOWS_PER_INDEPENDENT, 1))
        return cls(comparisons, tolerance, _separability(*tables))

    @property
    def worst(self) -> Comparison:
        return max(self.comparisons, key=lambda comparison: abs(comparison.shift))

    @property
    def excess(self) -> float:
        return abs(self.worst.shift) - self.tolerance

    @property
    def fits(self) -> bool:
        return self.excess <= _FITTING_SHIFT and (self.auc is None or self.auc <= _FITTING_AUC)


def _is_inflated(background: np.ndarray, null: Null, tolerance: float) -> bool:
    """The classifier may see what no single summary shows, such as gene flow."""
    shift = (np.median(background) - np.median(null.evidence)) / null.evidence.std()
    return bool(shift - tolerance > _FITTING_SHIFT)


def check_model(scores: Scores, peaks: Peaks, null: Null) -> Check:
    raw = against_neutral(scores.log_probabilities)
    background = _background(scores, peaks, raw, null)
    agreement = _Agreement.of(scores.take(background), null.neutral)
    ample = bool(scores.usable.sum() >= AMPLE_WINDOWS)
    evidence = _recalibrate(raw, background, null) if ample else raw
    # Under a null that does not fit, some of the peaks that were set aside belong to the
    # background, so those that recalibration leaves unconvincing rejoin it.
    for _ in range(_ROUNDS if ample and not agreement.fits else 0):
        evidence = _recalibrate(raw, background | _background(scores, peaks, evidence, null), null)

    worst = agreement.worst
    grounds = (
        f"The summary that differs most between {background.sum():,} background windows and the "
        f"neutral simulations is {_PHRASES[worst.group].format(worst.name)}, by "
        f"{worst.shift:+.1f} SD."
    )
    if agreement.excess > _WITHHELD_SHIFT[bool(background.sum() >= AMPLE_WINDOWS)]:
        verdict, evidence = Verdict.WITHHELD, _recalibrate(raw, background, null)
        meaning = (
            "The simulations do not look like these data, so no error rate is claimed and no "
            "region is called. Let sweepflow fit the scenario, give a mask, and check that the "
            "samples are one population."
        )
    elif not ample:
        verdict = Verdict.WEAK
        meaning = (
            f"With under {AMPLE_WINDOWS} windows the check is weak: a summary could "
            f"be off by {agreement.tolerance:.1f} SD unnoticed. The error rate rests on the "
            "simulated null alone, which spans the fit's uncertainty."
        )
    elif agreement.fits and not _is_inflated(raw[background], null, agreement.tolerance):
        verdict, meaning = Verdict.FITS, "The simulations look like the genome's background."
    else:
        verdict = Verdict.RECALIBRATED
        meaning = (
            "The simulations differ from the genome's background, so the evidence was "
            "recalibrated against that background."
        )
    summary = ModelCheck(
        verdict=verdict,
        explanation=f"{meaning} {grounds}",
        background_windows=int(background.sum()),
        share_above_null_95=float(np.mean(raw[background] > null.ordinary_evidence)),
        classifier_auc=agreement.auc,
        quantiles=list(_SHOWN_QUANTILES),
        comparisons=agreement.comparisons,
    )
    return Check(evidence, summary)
