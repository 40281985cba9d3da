"""The paper's figures, from the experiments' results."""

from collections.abc import Mapping
from typing import Any

from sweepflow.core.frames import CENTRAL_WINDOW, CLASSES, SWEEP_CLASSES
from sweepflow.core.wording import words
from sweepflow.features.names import STATISTIC_LABELS
from sweepflow.report import style
from sweepflow.report.charts import category, colours, quantity
from sweepflow.report.style import Specification
from validation.studies.pages import panels
from validation.studies.paper.experiments import CLASSIFIERS, HISTORIES, SAMPLES, experiment_name

Results = Mapping[str, Any]
Rows = list[dict[str, Any]]

_COLOURS = dict(
    zip(CLASSIFIERS, ("#d95f02", "#fdbf6f", "#1f78b4", "#a6cee3", style.INK), strict=True)
)
_PROFILES = ("distVar", "distSkew", "distKurt", "nDiplos", "diplo_H1", "diplo_H12", "diplo_H2/H1")
_DISTANCE = "Windows from the sweep"


def _image_rows(results: Results, names: tuple[str, ...] = ()) -> Rows:
    return [
        {"class": label, "statistic": STATISTIC_LABELS[name], "value": value}
        | {"window": window - CENTRAL_WINDOW}
        for label, image in results[experiment_name("fixed")]["images"].items()
        for name in names or image
        for window, value in enumerate(image[name])
    ]


def _profiles(results: Results) -> Specification:
    rows = [row | {"panel": row["statistic"]} for row in _image_rows(results, _PROFILES)]
    shades = {name: style.CLASS_COLOURS[name] for name in SWEEP_CLASSES} | {
        "neutral": style.SIMULATED
    }
    encoding = {
        "x": quantity("window", _DISTANCE, scale={"nice": False}),
        "y": quantity("value", "Mean share of the frame"),
        "color": colours("class", shades),
    }
    return panels(rows, 4, 150, 120, mark="line", encoding=encoding)


def _images(results: Results) -> Specification:
    rows = [row | {"panel": row["class"]} for row in _image_rows(results)]
    scale = {"domain": [0, 0.25], "clamp": True, "scheme": "viridis"}
    encoding = {
        "x": category("window", _DISTANCE, axis={"labelAngle": 0}),
        "y": category("statistic"),
        "color": quantity("value", "share", scale=scale),
    }
    return panels(rows, 3, 200, 200, mark="rect", encoding=encoding)


def _accuracies(results: Results) -> Specification:
    titles = ("just fixed", "fixed up to 0.025 × 4N generations ago", "the mosquito history")
    rows = [
        {"panel": title, "sample": sample, "classifier": name, "accuracy": metrics["accuracy"]}
        for history, title in zip(HISTORIES, titles, strict=True)
        for sample in SAMPLES
        for name, metrics in results[experiment_name(history, chromosomes=sample)][
            "metrics"
        ].items()
    ]
    encoding = {
        "x": quantity("sample", "Chromosomes", scale={"zero": False}, axis={"values": SAMPLES}),
        "y": quantity(
            "accuracy", "Five-class accuracy", scale={"zero": False}, axis={"format": "%"}
        ),
        "color": colours("classifier", _COLOURS),
    }
    return panels(rows, 3, 200, 200, mark={"type": "line", "point": True}, encoding=encoding)


def _bars(tests: Mapping[str, Results]) -> Specification:
    rows = [
        {"panel": title, "classifier": name, "accuracy": metrics["accuracy"]}
        for title, classifiers in tests.items()
        for name, metrics in classifiers.items()
    ]
    encoding = {
        "x": quantity("accuracy", "Five-class accuracy", axis={"format": "%", "tickCount": 3}),
        "y": category("classifier"),
        "color": colours("classifier", _COLOURS) | {"legend": None},
    }
    return panels(rows, 3, 200, 90, mark="bar", encoding=encoding)


def _roc(tests: Mapping[str, Results], columns: int, lowest: float) -> Specification:
    """For false positive rates up to 1 - lowest, and true ones from `lowest`."""
    rows = [
        {"panel": title, "classifier": name, "false": false, "true": true}
        for title, classifiers in tests.items()
        for name, metrics in classifiers.items()
        for false, true in zip(*metrics["roc"].values(), strict=True)
        if false <= 1.1 - lowest
    ]
    axis = {"format": "%", "tickCount": 4}
    encoding = {
        "x": quantity("false", "False positive rate", scale={"domain": [0, 1 - lowest]}, axis=axis),
        "y": quantity("true", "True positive rate", scale={"domain": [lowest, 1]}, axis=axis),
        "color": colours("classifier", _COLOURS),
    }
    mark = {"type": "line", "clip": True, "strokeWidth": 1.5}
    return panels(rows, columns, 660 // columns - 20, 150, mark=mark, encoding=encoding)


def _by_distance(results: Results, name: str) -> Specification:
    rows = [
        {"panel": f"{classifier}: {row['sweep']} sweeps", "distance": row["distance"]}
        | {"call": words(label), "share": count / sum(row["calls"])}
        for classifier in ("CNN", "multiscale")
        for row in results[name]["metrics"][classifier]["calls_by_distance"]
        for label, count in zip(CLASSES, row["calls"], strict=True)
    ]
    shades = {words(label): style.CLASS_COLOURS[label] for label in CLASSES}
    encoding = {
        "x": category("distance", _DISTANCE, axis={"labelAngle": 0}),
        "y": quantity("share", "Calls", scale={"domain": [0, 1]}, axis={"format": "%"}),
        "color": colours("call", shades),
    }
    return panels(rows, 4, 165, 130, mark="bar", encoding=encoding)


def figures(results: Results) -> dict[str, Specification]:
    def metrics(*setting: Any) -> Results:
        return results[experiment_name(*setting)]["metrics"]

    by_sample = {f"{size} chromosomes": metrics("constant", "moderate", size) for size in SAMPLES}
    by_strength = {
        f"{history}, {selection}": metrics(history, selection)
        for history in ("constant", "mosquito")
        for selection in ("weak", "moderate", "strong")
    }
    growth = {
        "trained at constant size": results[experiment_name("fixed")]["under_growth"],
        "trained on the mosquito history": metrics("mosquito"),
    }
    settings = (*(("constant", each) for each in ("moderate", "strong", "weak")), ("mosquito",))
    names = [experiment_name(*setting) for setting in settings]
    return {
        "profiles": _profiles(results),
        "images": _images(results),
        "accuracy": _accuracies(results),
        "accuracy-strengths": _bars(by_strength),
        "roc-samples": _roc(by_sample, len(SAMPLES), 0.9),
        "roc-strengths": _roc(by_strength, 3, 0.7),
        "roc-growth": _roc(growth, 2, 0.0),
    } | {f"distance-{name}": _by_distance(results, name) for name in names}
