"""The `train` step."""

import json
import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sweepflow.architectures import ARRAYS, DEFAULT_ARCHITECTURE, SNP_NETWORKS, check_choices
from sweepflow.errors import InputError
from sweepflow.features import Features
from sweepflow.formats.archive import archive_kind
from sweepflow.formats.diploshic_sets import FVEC_NAMES, read_fvec_folder
from sweepflow.formats.feature_file import read_features
from sweepflow.formats.model_file import write_model
from sweepflow.formats.output import protect_inputs, write_text
from sweepflow.frames import CLASSES
from sweepflow.models.balancing import balanced
from sweepflow.models.classifier import check_match, fit_model, score
from sweepflow.models.evaluation import evaluate
from sweepflow.models.model import Model, two_class_rows

logger = logging.getLogger(__name__)


def train(
    *,
    training: Path,
    out: Path,
    seed: int,
    architecture: str | None = None,
    classes: int = 5,
    bands: str | None = None,
    test: Path | None = None,
    metrics: Path | None = None,
) -> None:
    architecture = architecture or DEFAULT_ARCHITECTURE
    check_choices(architecture, classes, bands)
    given = [path for path in (training, test) if path]
    inputs = [*given, *(path / name for path in given for name in FVEC_NAMES.values())]
    protect_inputs({"--out": out, "--metrics": metrics}, inputs)
    if training.is_dir():
        examples = balanced(read_fvec_folder(training), seed, training)
    else:
        examples = read_features(training, "training")
    needs_its_own = "statistics" in examples.arrays or architecture in SNP_NETWORKS
    if needs_its_own and not set(ARRAYS[architecture]) <= set(examples.arrays):
        raise InputError(
            f"{training}: its features were made for another architecture than {architecture}. "
            "Give the same --architecture to featurize and to train."
        )
    held_out = _read_test(test, examples, training, architecture) if test else None
    model = train_and_test(examples, architecture, seed, held_out, classes, bands=bands)
    write_model(out, model)
    if metrics:
        write_text(metrics, json.dumps(model.metrics, indent=1) + "\n")


def train_and_test(
    examples: Features,
    architecture: str,
    seed: int,
    test: Features | None = None,
    classes: int = 5,
    **design: Any,
) -> Model:
    """With a separate test set, the examples that `balanced` set aside for testing train too.

    design: see `fit_model`; None stands for the architecture's default.
    """
    split = examples.columns["split"]
    training = examples.take(split == "training" if test is None else split != "validation")
    validation = examples.take(split == "validation")
    design = {name: value for name, value in design.items() if value is not None}
    model = fit_model(architecture, training, validation, seed, classes, **design)
    test = examples.take(split == "test") if test is None else test
    used = len(two_class_rows(training) if classes == 2 else training)
    metrics = {"training_examples": used} | evaluate(test, score(model, test))
    logger.info(
        "Trained %s on %s examples. %s-class accuracy on %s others: %.3f.",
        architecture,
        f"{used:,}",
        "Two" if classes == 2 else "Five",
        f"{metrics['test_examples']:,}",
        metrics["accuracy"],
    )
    return replace(model, metrics=metrics)


def _read_test(path: Path, examples: Features, source: Path, architecture: str) -> Features:
    if path.is_dir():
        test = read_fvec_folder(path)
    else:
        test = read_features(path, "training" if archive_kind(path) == "training" else "features")
    if set(test.columns.get("label", [])) != set(CLASSES):
        raise InputError(
            f"{path}: a test set needs simulations of all five classes, and no others."
        )
    arrays = [name for name in ARRAYS[architecture] if name in examples.arrays] or ["normalised"]
    check_match(Model(architecture, [], examples.definition, arrays, {}), test, source, path)
    if shared := int(np.isin(test.identities(), examples.identities()).sum()):
        raise InputError(
            f"{path}: {shared:,} of its replicates are also in {source}, which would flatter the "
            "model. Simulate the test set with another --seed."
        )
    return test
