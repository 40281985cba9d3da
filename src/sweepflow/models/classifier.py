"""Training and using a model of any architecture.

An architecture is a module with `train(training, validation, seed)`, which returns its weights,
and `predict(weights, arrays)`, which returns `logits` and perhaps `range_logits`. A network also
has `network_inputs`, `trained_network` and `input_names`, by which it is explained; for those
that read SNPs, see `snp_network`.
"""

import importlib
from collections.abc import Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from sweepflow.architectures import ARRAYS
from sweepflow.errors import InputError
from sweepflow.features import Features
from sweepflow.frames import CENTRAL_WINDOW
from sweepflow.models.model import Model, class_indexes, classes_of, in_two_classes
from sweepflow.models.ranges import estimates

# A small validation set without one error would otherwise make the model certain of everything.
_LOWEST_TEMPERATURE, _HIGHEST_TEMPERATURE = 0.4, 10.0
# The neutral simulations that a model keeps, for explanations: whole, and their central window.
_NEUTRAL_FRAMES, _NEUTRAL_WINDOWS = 16, 1000


def architecture_module(architecture: str) -> ModuleType:
    return importlib.import_module(f"sweepflow.models.{architecture.replace('-', '_')}")


def _neutral_examples(training: Features, arrays: Sequence[str]) -> dict[str, np.ndarray]:
    rows = np.flatnonzero(training.columns["label"] == "neutral")
    kept = {
        f"neutral/{name}": training.arrays[name][rows[:_NEUTRAL_FRAMES]]
        for name in arrays
        if "counts" not in arrays
    }
    if "statistics" in training.arrays:
        central = training.arrays["statistics"][rows[:_NEUTRAL_WINDOWS], CENTRAL_WINDOW]
        kept["neutral/central_statistics"] = central
    return kept


def fit_model(
    architecture: str,
    training: Features,
    validation: Features,
    seed: int,
    classes: int = 5,
    **design: Any,
) -> Model:
    """Train, and calibrate on the validation set by temperature scaling (Guo et al. 2017).

    design: what else the architecture's `train` takes.
    """
    module = architecture_module(architecture)
    if classes == 2:
        training, validation = in_two_classes(training), in_two_classes(validation)
    arrays = ARRAYS[architecture]
    if not set(arrays) <= set(training.arrays):
        arrays = ("normalised",)
    neutral = _neutral_examples(training, arrays)
    training, validation = (
        replace(part, arrays={name: part.arrays[name] for name in arrays})
        for part in (training, validation)
    )
    weights = module.train(training, validation, seed, **design)
    logits = module.predict(weights, validation.arrays)["logits"].astype(np.float64)
    truth = (np.arange(len(validation)), class_indexes(validation))
    temperature = minimize_scalar(
        lambda divisor: -log_softmax(logits / divisor, axis=1)[truth].mean(),
        bounds=(_LOWEST_TEMPERATURE, _HIGHEST_TEMPERATURE),
    ).x
    origin = {"seed": seed, "scenario": training.origin.get("scenario")}
    return Model(
        architecture,
        list(classes_of(training)),
        training.definition.of_arrays(arrays),
        list(arrays),
        weights | neutral,
        float(temperature),
        origin,
    )


def check_match(
    model: Model,
    features: Features,
    model_source: object,
    source: object,
    *,
    any_window_size: bool = False,
) -> None:
    definition = (
        replace(model.definition, window_size=None) if any_window_size else model.definition
    )
    differences = definition.differences(features.definition)
    if absent := [name for name in model.arrays if name not in features.arrays]:
        differences.append(f"it reads {', '.join(absent)}, which the features lack")
    if differences:
        raise InputError(
            f"the model {model_source} does not match the features in {source}: "
            f"{'; '.join(differences)}. Run featurize with --model, or train on a scenario "
            "fitted to these data."
        )


def score(model: Model, features: Features) -> dict[str, np.ndarray]:
    """The scores of all rows, NaN in those that can have no class.

    log_probabilities: (rows, classes), calibrated for equally common classes.
    estimates: see `ranges.estimates`; only from a model that learned them at this window size.
    """
    usable = features.usable
    scores = {"log_probabilities": np.full((len(features), len(model.classes)), np.nan)}
    edges = model.weights.get("edges", np.empty(0))
    if model.definition.window_size != features.definition.window_size:
        edges = np.empty(0)
    if len(edges):
        scores["estimates"] = np.full((len(features), len(edges), 3), np.nan)
    if usable.any():
        arrays = {name: features.arrays[name][usable] for name in model.arrays}
        found = architecture_module(model.architecture).predict(model.weights, arrays)
        logits = found["logits"].astype(np.float64) / model.temperature
        scores["log_probabilities"][usable] = log_softmax(logits, axis=1)
        if len(edges):
            ranges = softmax(found["range_logits"].astype(np.float64), axis=2)
            scores["estimates"][usable] = estimates(ranges, edges)
    return scores
