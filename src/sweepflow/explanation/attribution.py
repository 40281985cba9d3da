"""How much each input of a frame adds to the score of a class."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.frames import SWEEP_CLASSES, WINDOWS_PER_FRAME
from sweepflow.features.rows import Features
from sweepflow.models.classifier import inputs_of
from sweepflow.models.model import Model
from sweepflow.models.registry import PERMUTATION

if TYPE_CHECKING:
    from sweepflow.explanation.curve_gradients import CurveGradients
    from sweepflow.explanation.gradients import Gradients
    from sweepflow.explanation.snp_gradients import SnpGradients


@dataclass(frozen=True, eq=False)
class Panel:
    """Values along a frame: (equal parts of the frame, names)."""

    title: str
    names: list[str]
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class SnpValues:
    """offsets, counts: (SNPs,), as in `snp_arrays`. values: (SNPs, rows), the attributions.

    dosages: (SNPs, rows) as `exchangeable` reads them. For `bandpass` None, and there is one row.
    """

    offsets: np.ndarray
    counts: np.ndarray
    dosages: np.ndarray | None
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Attribution:
    """score: the class's log odds before the softmax, less the mean of all the classes'.

    neutral_score: the same for a typical neutral frame. The panels of integrated gradients sum to
        the difference.
    snps: only from the networks that read them. windows: those that the panels span.
    """

    label: str
    method: str
    score: float
    neutral_score: float
    panels: list[Panel]
    snps: SnpValues | None = None
    windows: int = WINDOWS_PER_FRAME


def choose_method(model: Model, method: str | None) -> str:
    methods = model.design.methods
    if method not in (None, *methods):
        raise InputError(
            f"--method {method} does not suit a {model.architecture} model. Choose "
            f"{' or '.join(methods)}."
        )
    return method or methods[0]


def centred(label: str, classes: Sequence[str]) -> np.ndarray:
    """The weights that turn logits into a class's score. Softmax ignores their mean.

    To a model that tells hard from soft, that of `sweep` is the mean of those two.
    """
    if label == "sweep" and label not in classes:
        return np.mean([centred(each, classes) for each in SWEEP_CLASSES], axis=0)
    if label not in classes:
        raise InputError(f"the model has no class {label}. It has {', '.join(classes)}.")
    return (np.array(classes) == label) - 1 / len(classes)


@functools.lru_cache(maxsize=16)
def gradients_of(model: Model) -> "CurveGradients | Gradients | SnpGradients":
    # TensorFlow is slow to import, and trees do not need it.
    from sweepflow.explanation.curve_gradients import CurveGradients
    from sweepflow.explanation.gradients import Gradients
    from sweepflow.explanation.snp_gradients import SnpGradients

    if model.design.scans:
        return CurveGradients(model)
    return SnpGradients(model) if model.design.reads_snps else Gradients(model)


def attribute(
    model: Model, frames: Features, labels: list[str], method: str | None = None
) -> list[Attribution]:
    """Explain each frame's score for its label. The model must be able to read the frames."""
    method = choose_method(model, method)
    arrays = inputs_of(model.design, model.arrays, frames)
    if method == PERMUTATION:
        return [
            _permutation(model, frame, label)
            for frame, label in zip(arrays["normalised"], labels, strict=True)
        ]
    gradients = gradients_of(model)
    return [gradients.attribution(arrays, row, label, method) for row, label in enumerate(labels)]


def _permutation(model: Model, frame: np.ndarray, label: str) -> Attribution:
    """The mean fall in the score when one value is swapped for that of a neutral frame."""
    neutral = model.weights["neutral/normalised"]
    cells = np.eye(frame.size, dtype=bool).reshape(-1, 1, *frame.shape)
    swapped = np.where(cells, neutral, frame).reshape(-1, *frame.shape)
    frames = np.concatenate([[frame, np.median(neutral, axis=0)], swapped])
    found = model.design.module.predict(model.weights, {"normalised": frames})
    scores = found["logits"] @ centred(label, model.classes) / model.temperature
    falls = scores[0] - scores[2:].reshape(*frame.shape, -1).mean(axis=2)
    panel = Panel("windows", list(model.definition.names), falls.T)
    return Attribution(label, PERMUTATION, float(scores[0]), float(scores[1]), [panel])
