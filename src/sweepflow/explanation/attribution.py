"""How much each input of a frame adds to the score of a class."""

from dataclasses import dataclass

import numpy as np

from sweepflow.errors import InputError
from sweepflow.features import Features
from sweepflow.frames import CLASSES
from sweepflow.models.classifier import architecture_module
from sweepflow.models.model import Model

_NETWORK_METHODS = ("integrated-gradients", "gradient")


@dataclass(frozen=True, eq=False)
class Panel:
    """Values along a frame: (equal parts of the frame, names)."""

    title: str
    names: list[str]
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Attribution:
    """score: the class's log odds before the softmax, less the mean of all five classes'.

    neutral_score: the same for the median neutral frame. Integrated gradients sum to the
        difference.
    """

    label: str
    method: str
    score: float
    neutral_score: float
    panels: list[Panel]


def choose_method(model: Model, method: str | None) -> str:
    methods = ("permutation",) if model.architecture == "extra-trees" else _NETWORK_METHODS
    if method not in (None, *methods):
        raise InputError(
            f"--method {method} does not suit a {model.architecture} model. Choose "
            f"{' or '.join(methods)}."
        )
    return method or methods[0]


def centred(label: str) -> np.ndarray:
    """The weights that turn five logits into a class's score. Softmax ignores their mean."""
    return (np.array(CLASSES) == label) - 1 / len(CLASSES)


def attribute(
    model: Model, frames: Features, labels: list[str], method: str | None = None
) -> list[Attribution]:
    """Explain each frame's score for its label. The model must be able to read the frames."""
    method = choose_method(model, method)
    arrays = {name: frames.arrays[name] for name in model.arrays}
    if method == "permutation":
        return [
            _permutation(model, frame, label)
            for frame, label in zip(arrays["normalised"], labels, strict=True)
        ]
    # TensorFlow is slow to import, and trees do not need it.
    from sweepflow.explanation.gradients import Gradients

    gradients = Gradients(model, arrays)
    return [gradients.attribution(row, label, method) for row, label in enumerate(labels)]


def _permutation(model: Model, frame: np.ndarray, label: str) -> Attribution:
    """The mean fall in the score when one value is swapped for that of a neutral frame."""
    neutral = model.weights["neutral/normalised"]
    cells = np.eye(frame.size, dtype=bool).reshape(-1, 1, *frame.shape)
    swapped = np.where(cells, neutral, frame).reshape(-1, *frame.shape)
    frames = np.concatenate([[frame, np.median(neutral, axis=0)], swapped])
    found = architecture_module(model.architecture).predict(model.weights, {"normalised": frames})
    scores = found["logits"] @ centred(label) / model.temperature
    falls = scores[0] - scores[2:].reshape(*frame.shape, -1).mean(axis=2)
    panel = Panel("windows", list(model.definition.names), falls.T)
    return Attribution(label, "permutation", float(scores[0]), float(scores[1]), [panel])
