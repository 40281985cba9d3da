"""A trained classifier, as plain data."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sweepflow.features import Definition, Features
from sweepflow.frames import CLASSES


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


def class_indexes(features: Features) -> np.ndarray:
    """The place of each row's label in `CLASSES`."""
    return np.array([CLASSES.index(label) for label in features.columns["label"]], dtype=np.int64)
