"""The `predict` step."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sweepflow.calling.windows import probability_columns
from sweepflow.features import Features, concatenate
from sweepflow.formats.archive import archive_kind, reporting_damage
from sweepflow.formats.diploshic_sets import fvec_features
from sweepflow.formats.feature_file import read_features, write_features
from sweepflow.formats.fvec import is_fvec
from sweepflow.formats.model_file import read_model
from sweepflow.formats.output import protect_inputs
from sweepflow.formats.table import write_table
from sweepflow.formats.text import rereadable
from sweepflow.frames import CENTRAL_WINDOW
from sweepflow.models.classifier import check_match, score
from sweepflow.models.model import Model


def predict(
    *,
    features: Sequence[Path],
    model: Path,
    out: Path,
    out_format: str | None = None,
    any_window_size: bool = False,
) -> None:
    protect_inputs({"--out": out}, [*features, model])
    trained = read_model(model)
    parts = []
    with rereadable(features) as paths:
        for path in paths:
            kind = archive_kind(path)
            if kind is None and is_fvec(path):
                given = fvec_features(path)
            else:
                given = read_features(path, "training" if kind == "training" else "features")
            check_match(trained, given, model, path, any_window_size=any_window_size)
            with reporting_damage(f"{model} or {path}"):
                parts.append(scores_of(trained, given))
    scores = concatenate(parts, features)
    if (out_format or out.suffix.removeprefix(".")) == "tsv":
        write_table(out, _table(scores))
    else:
        write_features(out, scores, "scores")


def scores_of(model: Model, features: Features) -> Features:
    """The rows' scores, with what `call` needs of their central windows and of the model."""
    arrays = score(model, features)
    if "statistics" in features.arrays:
        arrays |= {name: features.arrays[name] for name in ("spectrum", "decay")}
        arrays["statistics"] = features.arrays["statistics"][:, CENTRAL_WINDOW]
        arrays["accessible"] = features.arrays["accessible"][:, CENTRAL_WINDOW]
    about = {
        "architecture": model.architecture,
        "digest": model.digest(),
        "window_size": model.definition.window_size,
        "seed": model.origin["seed"],
        "scenario": model.origin["scenario"],
        "metrics": model.metrics,
    }
    return replace(features, arrays=arrays, origin=features.origin | {"model": about})


def _table(scores: Features) -> dict[str, np.ndarray]:
    probabilities = probability_columns(scores.arrays["log_probabilities"])
    if scores.observed:
        return scores.columns | probabilities
    columns = {name: column for name, column in scores.columns.items() if name != "stream"}
    identity = {"replicate": columns.pop("index"), "true_class": columns.pop("label")}
    return identity | probabilities | columns
