"""The `balance` step."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.formats.feature_file import read_all, write_features
from sweepflow.formats.output import protect_inputs
from sweepflow.models.balancing import balanced


def balance(*, features: Sequence[Path], out: Path, seed: int) -> None:
    protect_inputs({"--out": out}, features)
    write_features(out, balanced(read_all(features), seed, features[0]), "training")
