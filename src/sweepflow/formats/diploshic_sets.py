"""diploSHIC's sets of files, whose names give their classes."""

import hashlib
import re
from pathlib import Path

import numpy as np

from sweepflow.errors import InputError
from sweepflow.features import OK, Definition, Features, concatenate
from sweepflow.formats.fvec import read_fvec
from sweepflow.frames import CENTRAL_WINDOW, WINDOWS_PER_FRAME

FVEC_NAMES = {
    "hard": "hard.fvec",
    "soft": "soft.fvec",
    "linked_hard": "linkedHard.fvec",
    "linked_soft": "linkedSoft.fvec",
    "neutral": "neut.fvec",
}
_MS_NAME = re.compile(r"(?:^|[._-])(?:(hard|soft)_(\d+)|neut(?:ral)?)(?:[._-]|$)")


def stream_of(path: Path) -> str:
    """A name for the replicates in someone else's file, by which copies of it are recognised."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def fvec_features(path: Path, label: str = "") -> Features:
    vectors = read_fvec(path)
    rows = len(vectors.values)
    if vectors.chrom is None or vectors.start is None or vectors.end is None:
        purpose, window_size = "training", None
        columns = {
            "label": np.full(rows, label),
            "stream": np.full(rows, stream_of(path)),
            "index": np.arange(rows),
        }
    else:
        purpose, window_size = "observed", int(np.max(vectors.end - vectors.start))
        defined = np.isfinite(vectors.values).all(axis=(1, 2))
        columns = {"chrom": vectors.chrom, "start": vectors.start, "end": vectors.end}
        columns["status"] = np.where(defined, OK, "undefined_values")
    definition = Definition(window_size=window_size, statistics=" ".join(vectors.statistics))
    values = np.nan_to_num(vectors.values, nan=1 / WINDOWS_PER_FRAME).astype(np.float32)
    return Features(definition, {"normalised": values}, columns, {"purpose": purpose})


def read_fvec_folder(folder: Path) -> Features:
    paths = {label: folder / name for label, name in FVEC_NAMES.items()}
    if absent := [path.name for path in paths.values() if not path.exists()]:
        raise InputError(
            f"{folder}: it lacks {', '.join(absent)}. A folder of feature vectors holds "
            f"{', '.join(FVEC_NAMES.values())}."
        )
    parts = [fvec_features(path, label) for label, path in paths.items()]
    return concatenate(parts, list(paths.values()))


def labelled_ms_files(folder: Path) -> list[tuple[Path, str, int | None]]:
    """The files in a folder that are named neut or hard_0 … soft_10, their classes and windows."""
    found: list[tuple[Path, str, int | None]] = []
    for path in sorted(folder.iterdir()):
        match = _MS_NAME.search(path.name)
        if not match or path.name.startswith(".") or path.suffix in (".fvec", ".log", ".tsv"):
            continue
        if match[1] is None:
            found.append((path, "neutral", None))
        elif (window := int(match[2])) < WINDOWS_PER_FRAME:
            found.append((path, ("" if window == CENTRAL_WINDOW else "linked_") + match[1], window))
        else:
            raise InputError(f"{path}: a frame has windows 0 to 10. Simulate 11 subwindows.")
    if not found:
        raise InputError(
            f"{folder}: no file is named like neut, hard_0 or soft_10. Rename them, or give each "
            "with --class."
        )
    return found
