"""The container of every binary file: a zip of `.npy` arrays and one JSON header.

It holds no pickles, so opening one runs no code. `numpy.load` reads it too.
"""

import contextlib
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sweepflow import __version__
from sweepflow.errors import InputError
from sweepflow.formats.output import whole_file

FORMAT_VERSIONS = {
    "genotypes": 1,
    "observation": 1,
    "simulations": 1,
    "features": 1,
    "training": 1,
    "model": 1,
    "scores": 1,
}
_HEADER = "sweepflow.json"


class ArchiveWriter:
    """Arrays are written as they are added; `metadata` may be filled in until the end."""

    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self.metadata: dict[str, Any] = {}

    def add(self, arrays: Mapping[str, np.ndarray], prefix: str = "") -> None:
        for name, array in arrays.items():
            with self._file.open(f"{prefix}{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


class Archive:
    """An open file, whose arrays are read on demand."""

    def __init__(self, file: zipfile.ZipFile, metadata: dict[str, Any]) -> None:
        self._file = file
        self.metadata = metadata

    def array(self, name: str) -> np.ndarray:
        with self._file.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    def arrays(self, prefix: str = "") -> dict[str, np.ndarray]:
        """All the arrays whose names start with the prefix, named without it."""
        names = [name[:-4] for name in self._file.namelist() if name.endswith(".npy")]
        return {name[len(prefix) :]: self.array(name) for name in names if name.startswith(prefix)}


@contextlib.contextmanager
def create_archive(path: Path, kind: str, *, compress: bool = True) -> Iterator[ArchiveWriter]:
    """Write a file of one of the kinds in `FORMAT_VERSIONS`. Equal content gives equal bytes."""
    compression = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with (
        whole_file(path) as scratch,
        zipfile.ZipFile(scratch, "w", compression, compresslevel=1) as file,
    ):
        writer = ArchiveWriter(file)
        yield writer
        header = {
            "kind": kind,
            "format_version": FORMAT_VERSIONS[kind],
            "written_by": __version__,
            "metadata": writer.metadata,
        }
        with file.open(_HEADER, "w") as member:
            member.write(json.dumps(header).encode())


@contextlib.contextmanager
def open_archive(path: Path, kind: str) -> Iterator[Archive]:
    """Open a file that must be of the given kind. Damage found while reading is an InputError."""
    found = archive_kind(path)
    if found != kind:
        actual = f"a {found} file" if found else "another kind of file, or one that is cut short"
        raise InputError(f"{path}: expected a sweepflow {kind} file, but this is {actual}.")
    try:
        with zipfile.ZipFile(path) as file:
            header = json.loads(file.read(_HEADER))
            if header["format_version"] > FORMAT_VERSIONS[kind]:
                raise InputError(
                    f"{path}: written by sweepflow {header['written_by']} in {kind} format "
                    f"{header['format_version']}, which this release cannot read. "
                    "Upgrade sweepflow."
                )
            yield Archive(file, header["metadata"])
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise InputError(f"{path}: the file is damaged ({error}). Make it again.") from error


def archive_kind(path: Path) -> str | None:
    """The kind of a sweepflow file, judged by its content; None for any other file."""
    try:
        with zipfile.ZipFile(path) as file:
            return str(json.loads(file.read(_HEADER))["kind"])
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        return None
