"""Files of features. Training sets and scores are kinds of them."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from sweepflow.features import Definition, Features, concatenate
from sweepflow.formats.archive import create_archive, open_archive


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


def read_features(path: Path, kind: str = "features") -> Features:
    with open_archive(path, kind) as archive:
        arrays = archive.arrays("arrays/")
        for name, values in archive.arrays("ragged/").items():
            ends = archive.array(f"ends/{name}")
            arrays[name] = np.fromiter(np.split(values, ends[:-1]), dtype=object, count=len(ends))
        definition = Definition(**archive.metadata["definition"])
        return Features(definition, arrays, archive.arrays("columns/"), archive.metadata["origin"])


def read_all(paths: Sequence[Path], kind: str = "features") -> Features:
    return concatenate([read_features(path, kind) for path in paths], paths)
