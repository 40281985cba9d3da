#!/usr/bin/env python3
"""Draw equal numbers of the five classes, and split them for training."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import inputs, output
from sweepflow.runtime.options import Seed


class Settings(Seed):
    features: Sequence[Path] = inputs("features of simulations", "FEATURES")
    out: Path = output("the training, validation and test sets")


def main(settings: Settings) -> None:
    from sweepflow.features.rows import Features, concatenate
    from sweepflow.features.store import load_parts, write_features
    from sweepflow.models.balancing import balance

    features = concatenate(
        part for path in settings.features for part in load_parts(path, Features)
    )
    write_features(settings.out, balance(features, settings.seed))


if __name__ == "__main__":
    run_script(main, Settings)
