"""A trained classifier, as plain data."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CLASSES, SWEEP_CLASSES, TWO_CLASSES
from sweepflow.features.definition import Definition
from sweepflow.features.rows import Features, Rows
from sweepflow.models.metrics import Metrics
from sweepflow.models.registry import ARCHITECTURES, DEFAULT_ARCHITECTURE, Architecture
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.batches import Simulated


@dataclass(frozen=True, eq=False)
class Model:
    """definition, arrays: the features that it was trained on, and those of them that it reads.

    weights: all that the architecture's `predict` needs, the scaling of its inputs included, and
        under `neutral/` some neutral simulations' features.
    temperature: the divisor of its log probabilities that calibrates them.
    seed: of its training. origins: of the simulations that it was trained on.
    source: its name in messages.
    """

    architecture: str
    classes: list[str]
    definition: Definition
    arrays: list[str]
    weights: dict[str, np.ndarray] = field(repr=False)
    temperature: float = 1.0
    seed: int = 0
    origins: Sequence[Simulated] = field(default=(), repr=False)
    metrics: Metrics | None = field(default=None, repr=False)
    source: str = "that was given"

    @property
    def design(self) -> Architecture:
        return ARCHITECTURES[self.architecture]

    @property
    def scenarios(self) -> list[Scenario]:
        return [origin.scenario for origin in self.origins if origin.scenario]

    def digest(self) -> str:
        weights = b"".join(self.weights[name].tobytes() for name in sorted(self.weights))
        return hashlib.sha256(weights).hexdigest()[:12]


def distinct(models: Iterable[Model]) -> list[Model]:
    """Several window sizes may each have a copy of one model."""
    return list({model.digest(): model for model in models}.values())


def choose_architecture(requested: str | None, model: Model | None) -> Architecture:
    if requested and model and requested != model.architecture:
        raise InputError(
            f"{model.source}: it is a {model.architecture} model, not {requested}. Leave out "
            "--architecture."
        )
    return model.design if model else ARCHITECTURES[requested or DEFAULT_ARCHITECTURE]


def true_classes(rows: Rows) -> np.ndarray:
    """Of simulated rows. On a null's chromosome, every window but the sweep's is linked to it."""
    labels, columns = rows.columns["label"], rows.columns
    if rows.purpose != "null":
        return labels
    holds = (columns["start"] <= columns["position"]) & (columns["position"] < columns["end"])
    return np.where(np.isin(labels, SWEEP_CLASSES) & ~holds, np.char.add("linked_", labels), labels)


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
