"""Outputs that appear whole or not at all."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sweepflow.errors import InputError


@contextlib.contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path, and rename it to `path` only if the block succeeds."""
    # Renaming onto /dev/stdout would replace the device.
    if (path.exists() and not path.is_file()) or path.absolute().parent == Path("/dev"):
        raise InputError(f"{path}: this is a folder, device or pipe. Give the name of a file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
        scratch = Path(folder) / path.name
        yield scratch
        scratch.replace(path)


def write_text(path: Path, text: str) -> None:
    with whole_file(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
