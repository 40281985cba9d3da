"""Files of features. Training sets and scores are kinds of them."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, PositiveInt, TypeAdapter

from sweepflow.features import Definition, Features, concatenate
from sweepflow.formats.archive import create_archive, open_archive
from sweepflow.genotypes import LONGEST_CONTIG, MOST_CHROMOSOMES
from sweepflow.scenario.model import Scenario

_NEEDED = {
    "observed": ("chrom", "start", "end", "status"),
    "training": ("label", "stream", "index"),
    "null": ("label", "stream", "index", "position", "statistics"),
}


def write_features(path: Path, features: Features, kind: str = "features") -> None:
    # Floating-point values hardly compress.
    with create_archive(path, kind, compress=False) as archive:
        archive.metadata |= {"definition": asdict(features.definition), "origin": features.origin}
        archive.add(features.columns, "columns/")
        for name, array in features.arrays.items():
            if array.dtype == object:
                archive.add({name: np.concatenate(list(array) or [np.empty(0)])}, "ragged/")
                archive.add({name: np.cumsum([len(row) for row in array], dtype=int)}, "ends/")
            else:
                archive.add({name: array}, "arrays/")


class _Data(BaseModel):
    population: str = "all"
    records: dict[str, int] = {}
    calls: dict[str, int] = {}
    notes: list[str] = []


class _Piece(BaseModel):
    shard: tuple[PositiveInt, PositiveInt] = (1, 1)
    data: _Data = _Data()


class ModelOrigin(BaseModel):
    seed: int
    scenario: Scenario | None
    metrics: dict[str, Any] = {}


class _Origin(_Piece):
    """What the steps rely on; see `Features`."""

    purpose: Literal["observed", "training", "null"]
    pieces: list[_Piece] = []
    seed: int | None = None
    scenario: Scenario | None = None
    model: ModelOrigin | None = None


def checked_origin(origin: dict[str, Any], *needed: str) -> dict[str, Any]:
    """For use while an archive is open, which reports what this raises."""
    _Origin.model_validate(origin)
    if absent := [key for key in needed if origin.get(key) is None]:
        raise KeyError(absent[0])
    return origin


def checked_definition(fields: dict[str, Any]) -> Definition:
    definition = TypeAdapter(Definition).validate_python(asdict(Definition(**fields)))
    counts = (definition.chromosomes, definition.minimum_minor_count)
    if not all(0 <= (count or 0) <= MOST_CHROMOSOMES for count in counts):
        raise ValueError(f"it is said to be of {definition.chromosomes} chromosomes")
    if definition.window_size is not None and not 0 < definition.window_size < LONGEST_CONTIG:
        raise ValueError(f"its windows are said to have {definition.window_size} bases")
    return definition


def read_features(path: Path, kind: str = "features") -> Features:
    with open_archive(path, kind) as archive:
        archive.require_keys("definition", "origin")
        arrays, columns = archive.arrays("arrays/"), archive.arrays("columns/")
        for name, values in archive.arrays("ragged/").items():
            ends = archive.array(f"ends/{name}")
            arrays[name] = np.fromiter(np.split(values, ends[:-1]), dtype=object, count=len(ends))
        origin = checked_origin(archive.metadata["origin"])
        definition = checked_definition(archive.metadata["definition"])
        features = Features(definition, arrays, columns, origin)
        _check_whole(features, kind)
        return features


def _check_whole(features: Features, kind: str) -> None:
    tables, purpose = features.arrays | features.columns, features.origin["purpose"]
    needed = {*_NEEDED[purpose], *["split"] * (kind == "training")}
    if kind == "scores":
        needed.add("log_probabilities")
        checked_origin(features.origin, "model", *["seed", "scenario"] * (purpose == "null"))
    if "statistics" in tables:
        needed |= {"spectrum", "decay", "accessible"}
        if tables["statistics"].shape[-1] != len(features.definition.names):
            raise ValueError("its statistics are not those that it names")
    if absent := needed - tables.keys():
        raise KeyError(min(absent))
    if len(set(map(len, tables.values()))) > 1:
        raise ValueError("its arrays differ in length")
    if any(piece["shard"][0] > piece["shard"][1] for piece in features.pieces):
        raise ValueError("it is said to be a shard beyond the last")


def read_all(paths: Sequence[Path], kind: str = "features") -> Features:
    return concatenate([read_features(path, kind) for path in paths], paths)
