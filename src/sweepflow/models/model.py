"""A trained classifier, as plain data."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sweepflow.features import Definition, Features
from sweepflow.frames import CLASSES, SWEEP_CLASSES, TWO_CLASSES


@dataclass(frozen=True, eq=False)
class Model:
    """definition, arrays: the features that it was trained on, and those of them that it reads.

    weights: all that the architecture's `predict` needs, the scaling of its inputs included, and
        under `neutral/` some neutral simulations' features.
    temperature: the divisor of its log probabilities that calibrates them.
    origin: the `scenario` of its training set where that is known, the `streams` of replicates
        in it, and the `seed` of the training.
    metrics: see `evaluation.evaluate`.
    """

    architecture: str
    classes: list[str]
    definition: Definition
    arrays: list[str]
    weights: dict[str, np.ndarray]
    temperature: float = 1.0
    origin: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, Any] = field(default_factory=dict)

    def digest(self) -> str:
        weights = b"".join(self.weights[name].tobytes() for name in sorted(self.weights))
        return hashlib.sha256(weights).hexdigest()[:12]


def classes_of(features: Features) -> tuple[str, ...]:
    return TWO_CLASSES if "sweep" in features.columns["label"] else CLASSES


def class_indexes(features: Features) -> np.ndarray:
    """The place of each row's label in `classes_of` them."""
    classes = classes_of(features)
    return np.array([classes.index(label) for label in features.columns["label"]], dtype=np.int64)


def two_class_rows(features: Features) -> np.ndarray:
    """The neutral rows and every second central sweep, so that equal classes stay equal."""
    labels = features.columns["label"]
    swept = np.flatnonzero(np.isin(labels, SWEEP_CLASSES))
    swept = swept[np.argsort(labels[swept], kind="stable")]
    return np.append(swept[::2], np.flatnonzero(labels == "neutral"))


def in_two_classes(features: Features) -> Features:
    kept = features.take(two_class_rows(features))
    labels = np.where(kept.columns["label"] == "neutral", "neutral", "sweep")
    return replace(kept, columns=kept.columns | {"label": labels})
