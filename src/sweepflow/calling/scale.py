"""Putting a model's strengths and ages on the scale of the scenario that was fitted to the data."""

from dataclasses import replace
from typing import Any

import numpy as np

from sweepflow.features import Features
from sweepflow.models.ranges import ESTIMATED
from sweepflow.scenario.model import Scenario


def on_scale_of(scores: Features, scenario: dict[str, Any] | None) -> Features:
    """Genotypes show only N·s and age over N, so a stored model may have had any N."""
    model = scores.origin["model"]
    if not (scenario and model["scenario"]):
        return scores
    ours, its = (Scenario.model_validate(each) for each in (scenario, model["scenario"]))
    ratio = ours.effective_size() / its.effective_size()
    factors = {"selection_coefficient": 1 / ratio, "age": ratio}

    def scaled(row: dict[str, Any], parameter: str, *keys: str) -> dict[str, Any]:
        return row | {key: row[key] * factors.get(parameter, 1) for key in keys}

    metrics, arrays = dict(model["metrics"]), dict(scores.arrays)
    if "power" in metrics:
        metrics["power"] = [
            scaled(row, row["parameter"], "low", "high") for row in metrics["power"]
        ]
    if "intervals" in metrics:
        metrics["intervals"] = {
            name: scaled(row, name, "width", "prior_width")
            for name, row in metrics["intervals"].items()
        }
    if "estimates" in arrays:
        by_quantity = np.array([[factors.get(name, 1)] for name in ESTIMATED])
        arrays["estimates"] = arrays["estimates"] * by_quantity
    return replace(
        scores, arrays=arrays, origin=scores.origin | {"model": model | {"metrics": metrics}}
    )
