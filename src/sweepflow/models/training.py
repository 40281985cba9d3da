"""Training, calibrating and testing a model of any architecture."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CENTRAL_WINDOW, CLASSES, WINDOWS_PER_FRAME
from sweepflow.features.rows import Features, TrainingSet
from sweepflow.models.balancing import sweep_windows
from sweepflow.models.classifier import check_match, inputs_of, score
from sweepflow.models.curve import knows_places
from sweepflow.models.evaluation import evaluate
from sweepflow.models.model import (
    Model,
    choose_architecture,
    class_indexes,
    classes_of,
    in_two_classes,
)
from sweepflow.models.options import TrainingOptions
from sweepflow.models.registry import ARCHITECTURES, Architecture

logger = logging.getLogger(__name__)

# A small validation set without one error would otherwise make the model certain of everything.
_LOWEST_TEMPERATURE, _HIGHEST_TEMPERATURE = 0.4, 10.0
# The neutral simulations that a model keeps, for explanations: whole, and their central window.
_NEUTRAL_FRAMES, _NEUTRAL_WINDOWS = 16, 1000


def _neutral_examples(training: Features, arrays: Sequence[str]) -> dict[str, np.ndarray]:
    rows = np.flatnonzero(training.columns["label"] == "neutral")
    few, many = (
        training.take(rows[:count]).arrays for count in (_NEUTRAL_FRAMES, _NEUTRAL_WINDOWS)
    )
    kept = {f"neutral/{name}": few[name] for name in arrays if "counts" not in arrays}
    if "statistics" in many:
        kept["neutral/central_statistics"] = many["statistics"][:, CENTRAL_WINDOW]
    return kept


def _judged(architecture: Architecture, examples: Features) -> Features:
    """To a network that scans, a window's class is that of the one sweep in its frame, if any."""
    if not architecture.scans:
        return examples
    windows = sweep_windows(examples)
    seconds = sweep_windows(examples, "second_position")
    beyond = (-1, WINDOWS_PER_FRAME)
    return examples.take(~np.isin(windows, beyond) & (np.isin(seconds, beyond) | np.isnan(seconds)))


def _choose(examples: TrainingSet, requested: str | None) -> Architecture:
    """By default the first one that can learn from the examples."""
    chosen = choose_architecture(requested, None)
    if chosen.scans and not (set(chosen.arrays) <= set(examples.arrays) and knows_places(examples)):
        if requested:
            raise InputError(
                f"{examples.source}: {chosen.name} needs features that were made for it, and the "
                "place of every sweep. Run featurize without --architecture, and with "
                "--sweep-window for linked ms files; or choose another architecture."
            )
        return next(each for each in ARCHITECTURES.values() if not each.scans)
    return chosen


def fit_model(
    architecture: Architecture,
    arrays: list[str],
    training: Features,
    validation: Features,
    seed: int,
    **design: Any,
) -> Model:
    """Train, and calibrate on the validation set by temperature scaling (Guo et al. 2017).

    design: what else the architecture's `train` takes.
    """
    module, neutral = architecture.module, _neutral_examples(training, arrays)
    training, validation = (
        replace(part, arrays=inputs_of(architecture, arrays, part))
        for part in (training, validation)
    )
    weights = module.train(training, validation, seed, **design)
    validation = _judged(architecture, validation)
    logits = module.predict(weights, validation.arrays)["logits"].astype(np.float64)
    truth = (np.arange(len(validation)), class_indexes(validation))
    temperature = minimize_scalar(
        lambda divisor: -log_softmax(logits / divisor, axis=1)[truth].mean(),
        bounds=(_LOWEST_TEMPERATURE, _HIGHEST_TEMPERATURE),
    ).x
    classes, definition = list(classes_of(training)), training.definition.of_arrays(arrays)
    weights |= neutral
    return Model(
        architecture.name,
        classes,
        definition,
        arrays,
        weights,
        float(temperature),
        seed,
        training.simulated,
    )


def train(
    examples: TrainingSet, options: TrainingOptions, test: Features | None = None, **design: Any
) -> Model:
    """With a separate test set, the examples that `balance` set aside for testing train too.

    design: see `fit_model`.
    """
    chosen = _choose(examples, options.architecture)
    arrays = list(chosen.arrays)
    if not set(arrays) <= set(examples.arrays):
        # From .fvec files, a network of statistics reads the normalised ones alone.
        arrays = ["normalised"]
        if "statistics" in examples.arrays or chosen.reads_snps:
            raise InputError(
                f"{examples.source}: its features were made for another architecture than "
                f"{chosen.name}. Give the same --architecture to featurize and to train."
            )
    if test is not None:
        _check_test(test, examples, arrays)
    split, two = examples.columns["split"], options.classes == 2
    training: Features = examples.take(
        split == "training" if test is None else split != "validation"
    )
    validation: Features = examples.take(split == "validation")
    if two:
        training, validation = in_two_classes(training), in_two_classes(validation)
    design |= {"bands": options.bands} if options.bands else {}
    model = fit_model(chosen, arrays, training, validation, options.seed, **design)
    test = _judged(chosen, examples.take(split == "test") if test is None else test)
    metrics = evaluate(test, score(model, test)).changed(training_examples=len(training))
    logger.info(
        "Trained the %s classifier on %s simulations. %s-class accuracy on %s others: %.3f.",
        chosen.name,
        f"{len(training):,}",
        "Two" if two else "Five",
        f"{metrics.test_examples:,}",
        metrics.accuracy,
    )
    return replace(model, metrics=metrics)


def _check_test(test: Features, examples: TrainingSet, arrays: list[str]) -> None:
    if set(test.columns.get("label", [])) != set(CLASSES):
        raise InputError(
            f"{test.source}: a test set needs simulations of all five classes, and no others."
        )
    check_match(Model("", [], examples.definition, arrays, {}, source=examples.source), test)
    if shared := int(np.isin(test.identities(), examples.identities()).sum()):
        raise InputError(
            f"{test.source}: {shared:,} of its replicates are also in {examples.source}, which "
            "would flatter the model. Simulate the test set with another --seed."
        )
