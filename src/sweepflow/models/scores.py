"""What a model says of each frame, and its file."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sweepflow.core.records import JsonRecord
from sweepflow.features.rows import Rows
from sweepflow.features.store import load_rows, write_features
from sweepflow.models.metrics import Metrics
from sweepflow.scenario.model import StoredScenario


class ModelCard(JsonRecord):
    """What scores and results keep of their model. scenario: that of its estimates' units."""

    architecture: str
    digest: str
    window_size: int | None
    seed: int
    scenario: StoredScenario | None = None
    metrics: Metrics | None


@dataclass(frozen=True, eq=False)
class Scores(Rows):
    """arrays: those of `score`, and what the model check needs of each central window."""

    kind = "scores"

    model: ModelCard = field(repr=False)

    @property
    def log_probabilities(self) -> np.ndarray:
        return self.arrays["log_probabilities"]


def write_scores(path: Path | str, scores: Scores) -> None:
    write_features(path, scores, model=scores.model)


def read_scores(path: Path | str) -> Scores:
    return load_rows(Path(path), Scores, model=ModelCard)
