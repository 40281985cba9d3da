"""Model files. They hold numbers and names only; the layers are built by sweepflow's own code."""

from dataclasses import asdict
from pathlib import Path

from pydantic import Field

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CLASSES, TWO_CLASSES
from sweepflow.core.records import JsonRecord
from sweepflow.features.store import checked_definition, name_first_channels
from sweepflow.models.metrics import Metrics
from sweepflow.models.model import Model
from sweepflow.models.registry import ARCHITECTURES
from sweepflow.runtime.archive import Archive, create_archive, open_archive
from sweepflow.simulation.batches import Simulated


class _Header(JsonRecord):
    architecture: str
    classes: list[str]
    arrays: list[str]
    temperature: float = Field(gt=0, lt=100)
    seed: int
    origins: list[Simulated]
    metrics: Metrics | None


def write_model(path: Path | str, model: Model) -> None:
    header = _Header(**{name: getattr(model, name) for name in _Header.model_fields})
    with create_archive(path, "model") as archive:
        archive.add(model.weights)
        archive.metadata |= {"definition": asdict(model.definition)} | header.as_json()


def _from_version_1(archive: Archive) -> None:
    """Its origin was the seed and the first scenario, and it had an empty key for the weights."""
    fields, origin = archive.metadata, archive.metadata.pop("origin")
    del fields["weights"]
    fields["seed"] = origin.pop("seed")
    fields["origins"] = [{"purpose": "training"} | origin]
    name_first_channels(fields["definition"], fields["arrays"])


def read_model(path: Path | str) -> Model:
    with open_archive(Path(path), "model", _from_version_1) as archive:
        definition = checked_definition(archive.metadata.pop("definition"))
        header = dict(_Header(**archive.metadata))
        model = Model(definition=definition, weights=archive.arrays(), source=str(path), **header)
        if model.architecture not in ARCHITECTURES:
            raise InputError(
                f"{path}: this release has no {model.architecture}. Upgrade sweepflow."
            )
        usual = model.arrays in (list(model.design.arrays), ["normalised"])
        if not (usual and tuple(model.classes) in (CLASSES, TWO_CLASSES)):
            raise ValueError("its classes or inputs are none that a model has")
    return model
