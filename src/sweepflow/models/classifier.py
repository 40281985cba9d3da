"""Using a model of any architecture."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit, log_softmax, softmax

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CENTRAL_WINDOW, DECOYS
from sweepflow.features.rows import Features
from sweepflow.features.tracks import TRACK_ARRAYS
from sweepflow.models.model import Model
from sweepflow.models.ranges import estimates
from sweepflow.models.registry import Architecture
from sweepflow.models.scores import ModelCard, Scores

# Frames take 11 times the memory of their windows.
_FRAMES_AT_ONCE = 8192


def check_match(model: Model, features: Features, *, any_window_size: bool = False) -> None:
    definition = (
        replace(model.definition, window_size=None) if any_window_size else model.definition
    )
    differences = definition.differences(features.definition)
    if absent := [name for name in model.arrays if name not in features.arrays]:
        differences.append(f"it reads {', '.join(absent)}, which the features lack")
    if differences:
        raise InputError(
            f"the model {model.source} does not match the features in {features.source}: "
            f"{'; '.join(differences)}. Run featurize with --model, or train on a scenario "
            "fitted to these data."
        )


def score(model: Model, features: Features) -> dict[str, np.ndarray]:
    """The scores of all rows, NaN in those that can have no class.

    log_probabilities: (rows, classes), calibrated for equally common classes.
    estimates: see `ranges.estimates`; only from a model that learned them at this window size.
    decoys: (rows, DECOYS), the probability of each; only from a network that scans.
    shared: (rows,), that a sweep there is in the contrast too; only with one.
    """
    usable = np.flatnonzero(features.usable)
    scores: dict[str, np.ndarray] = {
        "log_probabilities": np.full((len(features), len(model.classes)), np.nan)
    }
    edges = model.weights.get("edges", np.empty(0))
    if model.definition.window_size != features.definition.window_size:
        edges = np.empty(0)
    if len(edges):
        # A network that scans has the position in its curve, and no ranges for it.
        scores["estimates"] = np.full((len(features), len(edges) + model.design.scans, 3), np.nan)
    if model.design.scans:
        scores["decoys"] = np.full((len(features), len(DECOYS)), np.nan, dtype=np.float32)
    if model.definition.contrast_chromosomes:
        scores["shared"] = np.full(len(features), np.nan, dtype=np.float32)
    step = max(len(usable), 1) if model.design.scans else _FRAMES_AT_ONCE
    for first in range(0, len(usable), step):
        rows = usable[first : first + step]
        found = model.design.module.predict(
            model.weights, inputs_of(model.design, model.arrays, features.take(rows))
        )
        logits = found["logits"].astype(np.float64) / model.temperature
        scores["log_probabilities"][rows] = log_softmax(logits, axis=1)
        if "decoys" in scores:
            scores["decoys"][rows] = found["decoys"]
        if "shared" in scores:
            scores["shared"][rows] = expit(found["shared"][:, 0])
        if len(edges):
            ranges = softmax(found["range_logits"].astype(np.float64), axis=2)
            scores["estimates"][rows, -len(edges) :] = estimates(ranges, edges)
            if "positions" in found:
                scores["estimates"][rows, 0] = found["positions"] * features.definition.window_size
    return scores


def inputs_of(
    design: Architecture, names: Sequence[str], features: Features
) -> Mapping[str, np.ndarray]:
    """What an architecture's `predict` takes."""
    return features.arrays if design.scans else {name: features.arrays[name] for name in names}


def predict(model: Model, features: Features, *, any_window_size: bool = False) -> Scores:
    """any_window_size: accept a model that was trained on another."""
    check_match(model, features, any_window_size=any_window_size)
    arrays = score(model, features)
    if "statistics" in features.arrays:
        arrays |= {name: features.arrays[name] for name in ("spectrum", "decay")}
        for name in ("statistics", "accessible"):
            arrays[name] = features.arrays[name][:, CENTRAL_WINDOW].copy()
    arrays |= {name: features.arrays[name] for name in TRACK_ARRAYS if name in features.arrays}
    card = ModelCard(
        architecture=model.architecture,
        digest=model.digest(),
        window_size=model.definition.window_size,
        seed=model.seed,
        scenario=next(iter(model.scenarios), None),
        metrics=model.metrics,
    )
    definition = features.definition
    return Scores(
        definition, arrays, features.columns, features.origins, card, source=features.source
    )
