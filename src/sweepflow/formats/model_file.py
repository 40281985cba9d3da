"""Model files. They hold numbers and names only; the layers are built by sweepflow's own code."""

from dataclasses import asdict, replace
from pathlib import Path

from sweepflow.architectures import ARRAYS
from sweepflow.errors import InputError
from sweepflow.formats.archive import create_archive, open_archive
from sweepflow.formats.feature_file import ModelOrigin, checked_definition
from sweepflow.frames import CLASSES, TWO_CLASSES
from sweepflow.models.model import Model


def write_model(path: Path, model: Model) -> None:
    with create_archive(path, "model") as archive:
        archive.add(model.weights)
        archive.metadata |= asdict(replace(model, weights={}))


def read_model(path: Path) -> Model:
    with open_archive(path, "model") as archive:
        fields = archive.metadata
        fields |= {
            "definition": checked_definition(fields["definition"]),
            "weights": archive.arrays(),
        }
        model = Model(**fields)
        if model.architecture not in ARRAYS:
            raise InputError(
                f"{path}: this release has no {model.architecture}. Upgrade sweepflow."
            )
        ModelOrigin.model_validate(model.origin | {"metrics": model.metrics})
        usual = model.arrays in (list(ARRAYS[model.architecture]), ["normalised"])
        if not (
            usual and tuple(model.classes) in (CLASSES, TWO_CLASSES) and 0 < model.temperature < 100
        ):
            raise ValueError("its classes, inputs or temperature are none that a model has")
    return model
