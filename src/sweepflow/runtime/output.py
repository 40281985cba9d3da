"""Outputs that appear whole or not at all, and never in place of an input."""

import contextlib
import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from sweepflow.core.errors import InputError


def is_same_file(one: Path, other: Path) -> bool:
    return (
        one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()
    )


def protect_inputs(outputs: Mapping[str, Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse outputs, given by their options, that would replace an input or each other."""
    read = [path for path in inputs if path and path.exists()]
    written: dict[str, Path] = {}
    for option, path in outputs.items():
        if path is None:
            continue
        if any(is_same_file(path, each) for each in read):
            raise InputError(
                f"{path}: {option} would replace one of the inputs. Give it another name."
            )
        if other := next((at for at, each in written.items() if is_same_file(path, each)), None):
            raise InputError(f"{path}: both {other} and {option} would write it. Give two names.")
        written[option] = path


def nearest_folder(folder: Path) -> Path:
    """The folder or, until it is made, the one that will hold it. Scratch files go there."""
    return next(each for each in (folder, *folder.absolute().parents) if each.is_dir())


@contextlib.contextmanager
def whole_file(path: Path | str) -> Iterator[Path]:
    """Yield a scratch path, and rename it to `path` only if the block succeeds."""
    path = Path(path)
    # Renaming onto /dev/stdout would replace the device.
    if (path.exists() and not path.is_file()) or path.absolute().parent == Path("/dev"):
        raise InputError(f"{path}: this is a folder, device or pipe. Give the name of a file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
        scratch = Path(folder) / path.name
        yield scratch
        scratch.replace(path)


@contextlib.contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """As `whole_file`, for a folder that is not there yet."""
    with whole_file(path) as scratch:
        scratch.mkdir()
        yield scratch


def write_text(path: Path, text: str) -> None:
    with whole_file(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=1, allow_nan=False) + "\n")
