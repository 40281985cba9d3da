"""How well a model does on simulations that took no part in its training."""

from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve

from sweepflow.core.frames import CENTRAL_WINDOW, CLASSES_BY_NUMBER, SWEEP_CLASSES, sweep_columns
from sweepflow.features.rows import Features
from sweepflow.models.balancing import sweep_windows
from sweepflow.models.metrics import Metrics
from sweepflow.models.model import class_indexes, in_two_classes, two_class_rows
from sweepflow.models.ranges import ESTIMATED, estimable

_CALIBRATION_BINS = 10
_ROC_RATES = np.concatenate([np.arange(0, 0.1, 0.002), np.linspace(0.1, 1, 37)])


def evaluate(test: Features, scores: dict[str, np.ndarray]) -> Metrics:
    """Calls are the likeliest class.

    A model with two classes meets linked sweeps only in the calls by distance.
    """
    probabilities = np.exp(scores["log_probabilities"])
    classes, all_calls = CLASSES_BY_NUMBER[probabilities.shape[1]], probabilities.argmax(axis=1)
    if len(classes) == 2:
        probabilities, truth = (
            probabilities[two_class_rows(test)],
            class_indexes(in_two_classes(test)),
        )
    else:
        truth = class_indexes(test)
    calls, sweeps = probabilities.argmax(axis=1), sweep_columns(classes)
    swept, p_sweep = truth < sweeps, probabilities[:, :sweeps].sum(axis=1)
    judged = swept | (truth == classes.index("neutral"))
    against_neutral = p_sweep / (p_sweep + probabilities[:, -1])
    false_rates, true_rates, _ = roc_curve(swept, p_sweep)
    metrics: dict[str, Any] = {
        "test_examples": len(truth),
        "classes": list(classes),
        "accuracy": float(np.mean(calls == truth)),
        "confusion": confusion_matrix(truth, calls, labels=range(len(classes))).tolist(),
        "sweep_auc": float(roc_auc_score(swept, p_sweep)),
        "neutral_auc": float(roc_auc_score(swept[judged], against_neutral[judged])),
        "roc": {
            "false_positive_rate": _ROC_RATES.round(4).tolist(),
            "true_positive_rate": np.interp(_ROC_RATES, false_rates, true_rates).round(4).tolist(),
        },
        **calibration(probabilities.max(axis=1), calls == truth),
        "calls_by_distance": _calls_by_distance(test, all_calls, len(classes)),
    }
    if "estimates" in scores and estimable(test.columns):
        metrics["intervals"] = _intervals(test.take(swept), scores["estimates"][swept])
    return Metrics(**metrics)


def calibration(confidence: np.ndarray, correct: np.ndarray) -> dict[str, Any]:
    """Accuracy by the probability of the likeliest class, and the expected calibration error."""
    bins = np.minimum((confidence * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    rows = [
        {
            "confidence": float(confidence[bins == index].mean()),
            "accuracy": float(correct[bins == index].mean()),
            "examples": int(np.sum(bins == index)),
        }
        for index in np.unique(bins)
    ]
    error = sum(row["examples"] * abs(row["accuracy"] - row["confidence"]) for row in rows)
    return {"calibration": rows, "calibration_error": error / len(correct)}


def _calls_by_distance(test: Features, calls: np.ndarray, classes: int) -> list[dict[str, Any]]:
    windows, rows = sweep_windows(test), []
    for kind in SWEEP_CLASSES:
        of_kind = np.char.endswith(test.columns["label"], kind) & ~np.isnan(windows)
        for window in np.unique(windows[of_kind]):
            counts = np.bincount(calls[of_kind & (windows == window)], minlength=classes)
            distance = int(window) - CENTRAL_WINDOW
            rows.append({"sweep": kind, "distance": distance, "calls": counts.tolist()})
    return rows


def _intervals(test: Features, estimates: np.ndarray) -> dict[str, dict[str, float]]:
    """For central sweeps: how often the 90% interval holds the truth, and its mean width."""
    names = estimable(test.columns)[: estimates.shape[1]]
    results = {
        name: _coverage(test.columns[name], estimates[:, index]) for index, name in enumerate(names)
    }
    if "onset" in results:
        onsets = test.columns["onset"], estimates[:, names.index("onset")]
        results["log_onset"] = _coverage(*map(np.log, onsets))
    hard, index = test.columns["label"] == "hard", ESTIMATED.index("selection_coefficient")
    strengths = test.columns["selection_coefficient"][hard], estimates[hard, index]
    return results | {"log_strength_of_hard": _coverage(*map(np.log, strengths))}


def _coverage(truth: np.ndarray, estimates: np.ndarray) -> dict[str, float]:
    low, _, high = estimates.T
    return {
        "coverage": float(np.mean((low <= truth) & (truth <= high))),
        "width": float(np.mean(high - low)),
        "prior_width": float(np.diff(np.quantile(truth, [0.05, 0.95]))[0]),
    }
