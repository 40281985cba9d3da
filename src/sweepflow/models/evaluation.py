"""How well a model does on simulations that took no part in its training."""

from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve

from sweepflow.features import Features
from sweepflow.frames import CENTRAL_WINDOW, CLASSES, SWEEP_CLASSES
from sweepflow.models.balancing import sweep_windows
from sweepflow.models.model import class_indexes
from sweepflow.models.ranges import ESTIMATED

_CALIBRATION_BINS = 10
_POWER_BINS = 4
_ROC_RATES = np.concatenate([np.arange(0, 0.1, 0.002), np.linspace(0.1, 1, 37)])


def evaluate(test: Features, scores: dict[str, np.ndarray]) -> dict[str, Any]:
    """Metrics as plain JSON values; docs/results.md lists them. Calls are the likeliest class."""
    probabilities, truth = np.exp(scores["log_probabilities"]), class_indexes(test)
    calls = probabilities.argmax(axis=1)
    swept, p_sweep = truth < len(SWEEP_CLASSES), probabilities[:, : len(SWEEP_CLASSES)].sum(axis=1)
    false_rates, true_rates, _ = roc_curve(swept, p_sweep)
    metrics = {
        "test_examples": len(test),
        "classes": list(CLASSES),
        "accuracy": float(np.mean(calls == truth)),
        "confusion": confusion_matrix(truth, calls, labels=range(len(CLASSES))).tolist(),
        "sweep_auc": float(roc_auc_score(swept, p_sweep)),
        "roc": {
            "false_positive_rate": _ROC_RATES.round(4).tolist(),
            "true_positive_rate": np.interp(_ROC_RATES, false_rates, true_rates).round(4).tolist(),
        },
        **calibration(probabilities.max(axis=1), calls == truth),
        "calls_by_distance": _calls_by_distance(test, calls),
        "power": _power(test, calls < len(SWEEP_CLASSES)),
    }
    if "estimates" in scores:
        metrics["intervals"] = _intervals(test.take(swept), scores["estimates"][swept])
    return metrics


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


def _calls_by_distance(test: Features, calls: np.ndarray) -> list[dict[str, Any]]:
    windows, rows = sweep_windows(test), []
    for kind in SWEEP_CLASSES:
        of_kind = np.char.endswith(test.columns["label"], kind) & ~np.isnan(windows)
        for window in np.unique(windows[of_kind]):
            counts = np.bincount(calls[of_kind & (windows == window)], minlength=len(CLASSES))
            distance = int(window) - CENTRAL_WINDOW
            rows.append({"sweep": kind, "distance": distance, "calls": counts.tolist()})
    return rows


def _power(test: Features, found: np.ndarray) -> list[dict[str, Any]]:
    rows = []
    for parameter in (name for name in ("selection_coefficient", "age") if name in test.columns):
        for kind in SWEEP_CLASSES:
            members = np.flatnonzero(test.columns["label"] == kind)
            values = test.columns[parameter]
            for part in np.array_split(members[np.argsort(values[members])], _POWER_BINS):
                if len(part):
                    bounds = {"low": float(values[part[0]]), "high": float(values[part[-1]])}
                    row = {"sweep": kind, "parameter": parameter} | bounds
                    rows.append(row | {"examples": len(part), "power": float(found[part].mean())})
    return rows


def _intervals(test: Features, estimates: np.ndarray) -> dict[str, dict[str, float]]:
    """For central sweeps: how often the 90% interval holds the truth, and its mean width."""
    results = {}
    for index, name in enumerate(ESTIMATED):
        truth, (low, _, high) = test.columns[name], estimates[:, index].T
        results[name] = {
            "coverage": float(np.mean((low <= truth) & (truth <= high))),
            "width": float(np.mean(high - low)),
            "prior_width": float(np.diff(np.quantile(truth, [0.05, 0.95]))[0]),
        }
    return results
