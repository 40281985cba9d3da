"""What the checks, the benchmarks, the studies and the tests share."""

import csv
import hashlib
from pathlib import Path

import sweepflow_scripts

from sweepflow.runtime.versions import code_digest, installation

_CACHE = Path(__file__).with_name("cache")


def sweepflow(*arguments: object) -> None:
    """Run a command in this process."""
    sweepflow_scripts.main([str(argument) for argument in arguments])


def read_rows(path: Path) -> list[dict[str, str]]:
    """A table as text, read without sweepflow's own reader."""
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def cache_folder(*sources: Path) -> Path:
    """Where to keep what this code makes, which no other code will find.

    sources: the folders, beside the library and its scripts, on whose files that depends.
    """
    key = installation(Path(sweepflow_scripts.__path__[0])), code_digest(*sources)
    return _CACHE / hashlib.sha256(repr(key).encode()).hexdigest()[:16]
