"""Features as diploSHIC's vectors, and its folders, in which a file's name gives its class."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.frames import OK, WINDOWS_PER_FRAME
from sweepflow.features.definition import Definition
from sweepflow.features.rows import Features, Observed, Origin, concatenate
from sweepflow.formats.fvec import FeatureVectors, read_fvec, write_fvec
from sweepflow.simulation.batches import Simulated
from sweepflow.simulation.exchange import stream_of

FVEC_NAMES = {
    "hard": "hard.fvec",
    "soft": "soft.fvec",
    "linked_hard": "linkedHard.fvec",
    "linked_soft": "linkedSoft.fvec",
    "neutral": "neut.fvec",
}


def fvec_features(path: Path, label: str = "") -> Features:
    vectors = read_fvec(path)
    rows = len(vectors.values)
    if vectors.chrom is None or vectors.start is None or vectors.end is None:
        stream = stream_of(path)
        origin: Origin = Simulated(purpose="training", stream=stream)
        window_size = None
        columns = {
            "label": np.full(rows, label),
            "stream": np.full(rows, stream),
            "index": np.arange(rows),
        }
    else:
        origin, window_size = Observed(purpose="observed"), int(np.max(vectors.end - vectors.start))
        defined = np.isfinite(vectors.values).all(axis=(1, 2))
        columns = {"chrom": vectors.chrom, "start": vectors.start, "end": vectors.end}
        columns["status"] = np.where(defined, OK, "undefined_values")
    definition = Definition(window_size=window_size, statistics=" ".join(vectors.statistics))
    values = np.nan_to_num(vectors.values, nan=1 / WINDOWS_PER_FRAME).astype(np.float32)
    return Features(definition, {"normalised": values}, columns, (origin,), source=str(path))


def read_fvec_folder(folder: Path) -> Features:
    paths = {label: folder / name for label, name in FVEC_NAMES.items()}
    if absent := [path.name for path in paths.values() if not path.exists()]:
        raise InputError(
            f"{folder}: it lacks {', '.join(absent)}. A folder of feature vectors holds "
            f"{', '.join(FVEC_NAMES.values())}."
        )
    parts = [fvec_features(path, label) for label, path in paths.items()]
    return replace(concatenate(parts), source=str(folder))


def export_fvec(path: Path, features: Features) -> None:
    """Of the rows that can be given a class."""
    features = features.take(features.usable)
    places = [features.columns.get(name) for name in ("chrom", "start", "end")]
    write_fvec(
        path, FeatureVectors(features.definition.names, features.arrays["normalised"], *places)
    )
