#!/usr/bin/env python3
"""Train a classifier, calibrate it and test it."""

import tempfile
from pathlib import Path

from sweepflow.core.options import option
from sweepflow.models.options import TrainingOptions
from sweepflow.pipeline.command import check_outputs, run_script
from sweepflow.pipeline.settings import inputs, output
from sweepflow.runtime.output import nearest_folder, write_json


class Settings(TrainingOptions):
    training: Path = inputs(
        "a file from balance, or a folder of diploSHIC's five .fvec files", "TRAINING"
    )
    out: Path = output("the model")
    test: Path | None = option(
        None,
        "features, or such a folder, to test on instead of a part of the training set",
        label="Other simulations to test on",
        formats="zip",
    )
    metrics: Path | None = output("write the test's results as JSON", None)


def main(settings: Settings) -> None:
    from sweepflow.features.diploshic_sets import FVEC_NAMES
    from sweepflow.features.paged import paged
    from sweepflow.features.rows import TrainingSet
    from sweepflow.features.store import load_parts, read_features
    from sweepflow.models.balancing import balance
    from sweepflow.models.store import write_model
    from sweepflow.models.training import train

    check_outputs(
        settings, *(at / name for at in settings.input_files() for name in FVEC_NAMES.values())
    )
    with tempfile.TemporaryDirectory(dir=nearest_folder(settings.out.parent), prefix=".") as folder:
        if settings.training.is_dir():
            examples = balance(read_features(settings.training), settings.seed)
        else:
            examples = paged(load_parts(settings.training, TrainingSet), Path(folder))
        model = train(examples, settings, read_features(settings.test) if settings.test else None)
    write_model(settings.out, model)
    if settings.metrics and model.metrics:
        write_json(settings.metrics, model.metrics.as_json())


if __name__ == "__main__":
    run_script(main, Settings)
