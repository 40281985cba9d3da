"""Do the neutral simulations look like the genome's background? If not, it is recalibrated."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score

from sweepflow.calling.null import Null
from sweepflow.calling.peaks import Peaks, against_neutral, window_numbers
from sweepflow.calling.summary import Comparison, ModelCheck, Verdict
from sweepflow.calling.trust import AMPLE_WINDOWS, LARGE_SHIFT, assess, tolerance
from sweepflow.features.names import DISTANCE_LIMITS, FREQUENCY_CLASSES
from sweepflow.models.scores import Scores

# With this many windows of background, it and the simulations have equal say. The stretch between
# two of its quantiles is then known to about 25%, which is as much as real genomes differ by.
_HALF_SAY_WINDOWS = 100
_LIKELY_Q_VALUE, _LEAST_BACKGROUND = 0.1, 1 / 3
# A sweep's effect decays exponentially, and is taken to be gone at this many times the distance
# at which its evidence ends, but not within so many windows.
_FADING, _LEAST_REACH = 3, 15
# In SDs of the simulations, beyond sampling error: the most that a summary's median may be off
# in a fit, and before calls are withheld, as the background's say rises from none to all.
_FITTING_SHIFT, _WITHHELD_SHIFTS = 0.5, (LARGE_SHIFT, 3.0)
_FITTING_AUC = 0.8
_MOST_COMPARED, _FOLDS = 2000, 4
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


def _say(windows: int, shoulders: int = 0, shift: float = 0) -> float:
    """The weight of so many windows of background against the simulations, from 0 to 1.

    Its errors add as variances: that of sampling, and that from the sweeps missed in it, which are
    taken to be as many as those whose shoulders cover so many windows. Both count for less beside
    a shift of its median, in SDs, that is plainly no fit.
    """
    misfit = 1 + max(shift / _FITTING_SHIFT - 1, 0) ** 2
    return windows**2 / max(windows**2 + (_HALF_SAY_WINDOWS * windows + shoulders**2) / misfit, 1)


def _shift(evidence: np.ndarray, null: Null) -> float:
    """Of the median, in SDs of the null."""
    return float((np.median(evidence) - np.median(null.evidence)) / null.evidence.std())


def _recalibrate(evidence: np.ndarray, background: np.ndarray, null: Null) -> np.ndarray:
    """Shift and shrink the evidence, as far as the background has a say, to make it the null's.

    This is genomic control. It only ever weakens the evidence.
    """
    if not (own := evidence[background]).size:
        return evidence
    say = _say(len(own), int(np.sum(~np.isnan(evidence))) - len(own), _shift(own, null))
    simulated, observed = (np.quantile(each, [0.5, 0.85]) for each in (null.evidence, own))
    middle, upper = simulated + say * (observed - simulated)
    stretch = max((upper - middle) / (simulated[1] - simulated[0]), 1)
    return np.minimum(evidence, simulated[0] + (evidence - middle) / stretch)


def _remoteness(scores: Scores, peaks: Peaks, evidence: np.ndarray, null: Null) -> np.ndarray:
    """Each window's distance from the likely sweeps, over the reach of their shoulders."""
    numbers, remoteness = window_numbers(scores), np.full(len(scores), np.inf)
    _, q_values = null.significance(peaks, evidence, int(scores.usable.sum()))
    lows = np.concatenate([[-(2**40)], numbers[evidence <= 0], [2**62]])
    contigs = numbers >> 40
    for row in peaks.rows[q_values <= _LIKELY_Q_VALUE]:
        contig = slice(*np.searchsorted(contigs, [contigs[row], contigs[row] + 1]))
        after = np.searchsorted(lows, numbers[row])
        left, right = np.clip(lows[after - 1 : after + 1], numbers[contig][0], numbers[contig][-1])
        reach = max(_FADING * (right - left) / 2, _LEAST_REACH)
        distances = abs(numbers[contig] - numbers[row]) / reach
        remoteness[contig] = np.minimum(remoteness[contig], distances)
    return np.where(scores.usable, remoteness, 0)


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
        return cls(comparisons, tolerance(len(background)), _separability(*tables))

    @property
    def worst(self) -> Comparison:
        return max(self.comparisons, key=lambda comparison: abs(comparison.shift))

    @property
    def excess(self) -> float:
        return abs(self.worst.shift) - self.tolerance

    @property
    def fits(self) -> bool:
        return self.excess <= _FITTING_SHIFT and (self.auc is None or self.auc <= _FITTING_AUC)


def check_model(scores: Scores, peaks: Peaks, null: Null) -> Check:
    raw = against_neutral(scores.log_probabilities)
    remoteness = _remoteness(scores, peaks, raw, null)
    farthest = np.quantile(remoteness[scores.usable], 1 - _LEAST_BACKGROUND, method="lower")
    background = scores.usable & ((remoteness > 1) | (remoteness >= farthest))
    agreement = _Agreement.of(scores.take(background), null.neutral)
    # Under a null that does not fit, some likely sweeps are only a raised background. But a short
    # genome may be all shoulder, so a large shift earns more say only for windows without evidence.
    windows, shift = int(background.sum()), _shift(raw[background], null)
    say = max(_say(windows), _say(int(np.sum(raw[background] <= 0)), shift=shift))
    raised = say * max(shift, 0) * null.evidence.std()
    evidence = _recalibrate(raw, _remoteness(scores, peaks, raw - raised, null) > 1, null)

    if agreement.excess > np.interp(_say(windows), [0, 1], _WITHHELD_SHIFTS):
        verdict = Verdict.WITHHELD
    elif scores.usable.sum() < AMPLE_WINDOWS:
        verdict = Verdict.WEAK
    # The classifier may see what no single summary shows, such as gene flow.
    elif agreement.fits and shift - agreement.tolerance <= _FITTING_SHIFT:
        verdict = Verdict.FITS
    else:
        verdict = Verdict.RECALIBRATED
    summary = ModelCheck(
        verdict=verdict,
        explanation="",
        background_windows=windows,
        share_above_null_95=float(np.mean(raw[background] > np.quantile(null.evidence, 0.95))),
        classifier_auc=agreement.auc,
        quantiles=list(_SHOWN_QUANTILES),
        comparisons=agreement.comparisons,
    )
    if verdict == Verdict.WITHHELD:
        summary = summary.changed(cause=agreement.worst.group)
    given = scores.observed[0].data.side_files or ()
    return Check(evidence, summary.changed(explanation=str(assess(summary, given))))
