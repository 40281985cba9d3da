"""A folder of figures and tables. It lists its own files, so a later run removes only those."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sweepflow.errors import InputError

CONTENTS = "sweepflow_files.txt"


def listed_files(folder: Path) -> list[Path]:
    """The files in the folder that `plot` or `explain` wrote there."""
    if not (folder / CONTENTS).is_file():
        return []
    names = {CONTENTS, *(folder / CONTENTS).read_text(encoding="utf-8").splitlines()}
    return sorted(path for path in folder.iterdir() if path.name in names)


@contextlib.contextmanager
def new_figures(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files replace the earlier ones only if the block succeeds."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: it is a file. Give the name of a folder.")
    existed = folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=folder, prefix=".unfinished-") as name:
            scratch = Path(name)
            yield scratch
            names = sorted(path.name for path in scratch.iterdir())
            (scratch / CONTENTS).write_text("\n".join(names) + "\n", encoding="utf-8")
            for path in listed_files(folder):
                path.unlink()
            for each in (CONTENTS, *names):
                (scratch / each).replace(folder / each)
    finally:
        if not existed and not any(folder.iterdir()):
            folder.rmdir()
