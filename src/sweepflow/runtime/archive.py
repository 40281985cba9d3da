"""The container of every binary file: a zip of `.npy` arrays and one JSON header.

It holds no pickles, so opening one runs no code. `numpy.load` reads it too.
"""

import contextlib
import io
import json
import math
import struct
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import pydantic
import zstandard

from sweepflow import __version__
from sweepflow.core.errors import FAILED_READS, InputError
from sweepflow.runtime.output import whole_file

FORMAT_VERSIONS = {
    "records": 1,
    "genotypes": 1,
    "observation": 1,
    "simulations": 2,
    "features": 2,
    "training": 2,
    "model": 2,
    "scores": 2,
    "ranking": 1,
}
_HEADER = "sweepflow.json"
# What is read at once may unpack to so many bytes, and this many times its packed size more. The
# most compressible file, the observation of 10,000 individuals, unpacks to just under the first.
MOST_UNPACKED, _MOST_UNPACKED_HEADER, _MOST_RATIO = 2**30, 2**24, 50
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, zstandard.ZstdError, struct.error, tokenize.TokenError),
    *(EOFError, LookupError, ValueError, TypeError, AttributeError, RuntimeError, ArithmeticError),
    SyntaxError,
)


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
    """An open file, whose arrays are read on demand. Sizes are checked before memory is taken."""

    def __init__(self, file: zipfile.ZipFile, metadata: dict[str, Any]) -> None:
        self._file = file
        self.metadata = metadata

    def require_keys(self, *keys: str) -> None:
        """A key of the metadata that is not known may mean something that would be lost."""
        if others := self.metadata.keys() ^ set(keys):
            raise ValueError(f"it lacks or has the unknown key {min(others)}")

    def unpacked_size(self) -> int:
        return sum(each.file_size for each in self._file.infolist())

    def array(self, name: str) -> np.ndarray:
        entry = self._file.getinfo(f"{name}.npy")
        _check_entries([entry], MOST_UNPACKED)
        with self._file.open(entry) as member:
            np.lib.format.read_magic(member)
            shape, _, dtype = np.lib.format.read_array_header_1_0(member)
            declared = math.prod(shape) * dtype.itemsize
            if (
                declared != entry.file_size - member.tell()
                or max(shape, default=0) > MOST_UNPACKED + declared
            ):
                raise ValueError(f"{name} has other than the {shape} values that it declares")
            member.seek(0)
            return np.lib.format.read_array(member, allow_pickle=False)

    def arrays(self, prefix: str = "") -> dict[str, np.ndarray]:
        """All the arrays whose names start with the prefix, named without it."""
        entries = [each for each in self._file.infolist() if each.filename.startswith(prefix)]
        _check_entries(entries, MOST_UNPACKED)
        return {name: self.array(prefix + name) for name in self.names(prefix)}

    def names(self, prefix: str = "") -> list[str]:
        found = [name for name in self._file.namelist() if name.startswith(prefix)]
        return [name[len(prefix) : -4] for name in found if name.endswith(".npy")]


Migration = Callable[[Archive], None]


def check_unpacked(size: int, packed: int, allowance: int = MOST_UNPACKED) -> None:
    """A ValueError if so few bytes are said to unpack to so many."""
    if size > allowance + _MOST_RATIO * packed:
        raise ValueError(f"{packed:,} bytes of it are said to unpack to {size:,}")


def _check_entries(entries: Sequence[zipfile.ZipInfo], allowance: int) -> None:
    if any(
        each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in entries
    ):
        raise ValueError("it is packed in a way that sweepflow does not use")
    packed = sum(each.compress_size for each in entries)
    check_unpacked(sum(each.file_size for each in entries), packed, allowance)


@contextlib.contextmanager
def open_zip(source: Path | IO[bytes], size: int) -> Iterator[zipfile.ZipFile]:
    """size: of the source, in bytes, which its entries cannot add up to more than."""
    with zipfile.ZipFile(source) as file:
        if sum(each.compress_size for each in file.infolist()) > size:
            raise ValueError("its parts are said to be larger than all of it")
        yield file


def packed(arrays: Mapping[str, Any], level: int) -> np.ndarray:
    """The bytes of an .npz file, compressed with Zstandard, to be stored as one array."""
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return np.frombuffer(zstandard.compress(buffer.getbuffer(), level), dtype=np.uint8)


def unpacked(block: np.ndarray) -> dict[str, np.ndarray]:
    check_unpacked(zstandard.frame_content_size(block.data), len(block))
    content = zstandard.decompress(block.data)
    with open_zip(io.BytesIO(content), len(content)) as file:
        return Archive(file, {}).arrays()


def _header(file: zipfile.ZipFile) -> dict[str, Any]:
    _check_entries([entry := file.getinfo(_HEADER)], _MOST_UNPACKED_HEADER)
    with file.open(entry) as member:
        return json.loads(member.read(entry.file_size))


@contextlib.contextmanager
def create_archive(
    path: Path | str, kind: str, *, compress: bool = True
) -> Iterator[ArchiveWriter]:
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
def open_archive(path: Path, kind: str, *migrations: Migration) -> Iterator[Archive]:
    """Open a file that must be of the given kind. Damage found while reading is an InputError.

    migrations: from format version 1 to 2, from 2 to 3 and so on. Each changes an open archive.
    """
    if path.is_fifo():
        raise InputError(f"{path}: a {kind} file cannot be read from a pipe. Save it first.")
    found = archive_kind(path)
    if found != kind:
        actual = f"a {found} file" if found else "another kind of file, or one that is cut short"
        raise InputError(f"{path}: expected a sweepflow {kind} file, but this is {actual}.")
    with reporting_damage(path), open_zip(path, path.stat().st_size) as file:
        header = _header(file)
        if header["format_version"] > FORMAT_VERSIONS[kind]:
            raise InputError(
                f"{path}: written by sweepflow {header['written_by']} in {kind} format "
                f"{header['format_version']}, which this release cannot read. Upgrade sweepflow."
            )
        archive = Archive(file, header["metadata"])
        for migrate in migrations[max(header["format_version"], 1) - 1 :]:
            migrate(archive)
        yield archive


@contextlib.contextmanager
def reporting_damage(path: object) -> Iterator[None]:
    """Turn what the content of a stored file can raise into an InputError."""
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        cause = " ".join(str(error).split())[:200]
        if isinstance(error, pydantic.ValidationError):
            fault = error.errors()[0]
            cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].lower()}"
        elif isinstance(error, KeyError):
            cause = f"it lacks {cause}"
        raise InputError(f"{path}: the file is damaged ({cause}). Make it again.") from error
    except MemoryError as error:
        raise InputError(
            f"{path}: it declares more data than the memory can hold. Make it again or, if it is "
            "really so large, give the job more memory."
        ) from error


def archive_kind(path: Path) -> str | None:
    """The kind of a sweepflow file, judged by its content; None for any other file."""
    try:
        zipfile.ZipFile(path).close()
    except _DAMAGE as error:
        # zipfile takes a read that failed for a file of another kind.
        if isinstance(cause := error.__context__, OSError) and cause.errno in FAILED_READS:
            raise cause from None
        if not zipfile.is_zipfile(path):
            return None
    with reporting_damage(path), open_zip(path, path.stat().st_size) as file:
        return str(_header(file)["kind"]) if _HEADER in file.namelist() else None
