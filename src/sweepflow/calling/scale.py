"""Putting a model's strengths and ages on the scale of the scenario that was fitted to the data."""

from dataclasses import replace

import numpy as np

from sweepflow.core.records import JsonRecord
from sweepflow.models.ranges import ESTIMATED
from sweepflow.models.scores import Scores
from sweepflow.scenario.model import Scenario


def on_scale_of(scores: Scores, scenario: Scenario | None) -> Scores:
    """Genotypes show only N·s and age over N, so a stored model may have had any N."""
    model, arrays = scores.model, dict(scores.arrays)
    if not (scenario and model.scenario):
        return scores
    ratio = scenario.effective_size() / model.scenario.effective_size()
    factors = {"selection_coefficient": 1 / ratio, "age": ratio, "onset": ratio}

    def scaled(row: JsonRecord, parameter: str, *keys: str) -> JsonRecord:
        return row.changed(**{key: getattr(row, key) * factors.get(parameter, 1) for key in keys})

    if metrics := model.metrics:
        widths = {
            at: scaled(row, at, "width", "prior_width") for at, row in metrics.intervals.items()
        }
        metrics = metrics.changed(intervals=widths) if widths else metrics
    if "estimates" in arrays:
        by_quantity = np.array([[factors.get(name, 1)] for name in ESTIMATED])
        arrays["estimates"] = arrays["estimates"] * by_quantity[: arrays["estimates"].shape[1]]
    return replace(scores, arrays=arrays, model=model.changed(metrics=metrics))
