"""The figures of the classifier's evaluation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sweepflow.core.frames import CENTRAL_WINDOW, SWEEP_CLASSES, sweep_columns
from sweepflow.core.wording import words
from sweepflow.models.metrics import Metrics, Power
from sweepflow.report import style
from sweepflow.report.charts import Figure, category, colours, quantity, small_chart
from sweepflow.report.style import Specification
from sweepflow.results.population import Population
from sweepflow.scenario.model import Scenario

_SUBJECTS = {"selection_coefficient": "strength", "age": "age", "final_frequency": "frequency"}


def _sweep_colours() -> Specification:
    return colours("sweep", {name: style.CLASS_COLOURS[name] for name in SWEEP_CLASSES})


def _share(field: str, title: str) -> Specification:
    return quantity(field, title, scale={"domain": [0, 1]}, axis={"format": "%", "tickCount": 5})


def _confusion(metrics: Metrics) -> Specification:
    labels = [words(name) for name in metrics.classes]
    rows = [
        {"truth": truth, "call": call, "count": count, "share": count / max(sum(counts), 1)}
        for truth, counts in zip(labels, metrics.confusion, strict=True)
        for call, count in zip(labels, counts, strict=True)
    ]
    bare = {"domain": False, "ticks": False, "labelPadding": 5}
    two_lines = {"labelAngle": 0, "labelExpr": "split(datum.label, ' ')"}
    encoding = {
        "x": category("call", "Likeliest class", axis=bare | two_lines),
        "y": category("truth", "True class", axis=bare),
        "tooltip": [quantity("count", "simulations")],
    }
    shade = quantity(
        "share", scale={"domain": [0, 1], "range": ["#f6f8fa", style.INK]}, legend=None
    )
    ink = {"condition": {"test": "datum.share > 0.5", "value": "white"}, "value": style.INK}
    layers = [
        {"mark": {"type": "rect", "stroke": "white"}, "encoding": {"color": shade}},
        {"mark": "text", "encoding": {"text": quantity("share", format=".0%"), "fill": ink}},
    ]
    return small_chart(rows, encoding=encoding, layer=layers)


def scaled_units(scenario: Scenario) -> dict[str, tuple[str, float]]:
    """For a sweep's strength and age: the unit, and the factor from the scenario's to it."""
    if scenario.rates_known:
        return {"selection_coefficient": ("s", 1), "age": ("generations", 1)}
    size = scenario.effective_size()
    return {"selection_coefficient": ("2Ns", 2 * size), "age": ("4N generations", 1 / (4 * size))}


def _power(
    power: list[Power], scenario: Scenario, parameter: str, subject: str
) -> Iterator[Figure]:
    unit, factor = scaled_units(scenario).get(parameter, ("of sweeps under way", 1))
    rows = [
        row.as_json() | {"middle": factor * (row.low + row.high) / 2}
        for row in power
        if row.parameter == parameter
    ]
    if len({row["middle"] for row in rows}) < 2:
        return
    scale = {"type": "log" if subject == "strength" else "linear", "nice": False, "padding": 12}
    axis = {"format": ",.6~g", "tickCount": 4, "grid": False}
    encoding = {
        "x": quantity("middle", f"{subject.capitalize()} ({unit})", scale=scale, axis=axis),
        "y": _share("power", "Called"),
        "color": _sweep_colours(),
        "tooltip": [quantity("power", "called", format=".0%"), quantity("examples", "of")],
    }
    chart = small_chart(rows, 175, mark={"type": "line", "point": True}, encoding=encoding)
    caption = "Simulated sweeps that would be called in this genome, at its false discovery rate."
    yield Figure(f"power_by_{subject}", f"Power by {subject}", caption, chart)


def _by_distance(metrics: Metrics) -> Specification:
    counts: dict[tuple[str, int], np.ndarray] = {}
    for row in metrics.calls_by_distance:
        key = row.sweep, abs(row.distance)
        counts[key] = counts.get(key, 0) + np.array(row.calls)
    rows = [
        {
            "sweep": sweep,
            "distance": distance,
            "share": calls[: sweep_columns(metrics.classes)].sum() / calls.sum(),
        }
        for (sweep, distance), calls in counts.items()
        if distance <= CENTRAL_WINDOW
    ]
    encoding = {
        "x": quantity("distance", "Distance from the sweep (windows)", axis={"tickMinStep": 1}),
        "y": _share("share", "Taken for the sweep"),
        "color": _sweep_colours(),
    }
    return small_chart(rows, 175, mark={"type": "line", "point": True}, encoding=encoding)


def _against_diagonal(
    rows: list[dict[str, Any]], x: str, y: str, mark: Specification
) -> Specification:
    diagonal = {
        "data": {"values": [{"x": 0, "y": 0}, {"x": 1, "y": 1}]},
        "mark": {"type": "line", "color": style.RULE, "strokeDash": [4, 4]},
    }
    layers = [diagonal, {"mark": mark | {"color": style.INK}}]
    return small_chart(rows, encoding={"x": _share("x", x), "y": _share("y", y)}, layer=layers)


def classifier_figures(population: Population) -> Iterator[Figure]:
    """How the classifier does on simulations that took no part in its training."""
    metrics = population.metrics
    if metrics is None:
        return
    caption = (
        f"Each row sums to 100%. Of {metrics.test_examples:,} simulations, "
        f"{metrics.accuracy:.0%} get their true class."
    )
    yield Figure("confusion", "Confusion matrix", caption, _confusion(metrics))
    if scenario := population.summary.scenario:
        for parameter, subject in _SUBJECTS.items():
            yield from _power(population.summary.power, scenario, parameter, subject)
    if metrics.calls_by_distance:
        caption = "How often a window's likeliest class is a sweep, at and beside a true one."
        yield Figure("by_distance", "Placing the sweep", caption, _by_distance(metrics))

    rates = zip(metrics.roc.false_positive_rate, metrics.roc.true_positive_rate, strict=True)
    rows = [{"x": false, "y": true} for false, true in rates]
    chart = _against_diagonal(rows, "False positive rate", "True positive rate", {"type": "line"})
    rest = "neutral" if len(population.classes) == 2 else "linked and neutral"
    caption = f"Against {rest} windows. The area is {metrics.sweep_auc:.3f}."
    yield Figure("roc", "Telling sweeps from the rest", caption, chart)

    rows = [
        {"x": row.confidence, "y": row.accuracy, "simulations": row.examples}
        for row in metrics.calibration
    ]
    chart = _against_diagonal(
        rows, "Probability of the likeliest class", "Correct", {"type": "circle"}
    )
    area = quantity("simulations", legend=None, scale={"range": [4, 220]})
    chart["layer"][1]["encoding"] = {"size": area}
    caption = (
        "Honest probabilities lie on the diagonal; larger points hold more simulations. The mean "
        f"error is {metrics.calibration_error:.1%}."
    )
    yield Figure("calibration", "Calibration", caption, chart)
