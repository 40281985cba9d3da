"""Leaving the user a samples file, when a sample is refused as two populations."""

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sweepflow.core.errors import InputError, SeveralPopulations
from sweepflow.formats.table import write_table


@contextlib.contextmanager
def writing_groups(folder: Path, stem: str) -> Iterator[None]:
    """To STEM.groups.tsv, or under the next free number, since the user may have edited that."""
    try:
        yield
    except SeveralPopulations as error:
        numbers = itertools.chain([""], itertools.count(2))
        paths = (folder / f"{stem}.groups{number}.tsv" for number in numbers)
        path = next(each for each in paths if not each.exists())
        samples, groups = np.array(list(error.groups.items())).T
        write_table(path, {"sample": samples, "population": groups})
        raise InputError(
            f"{error} The two groups are in {path}: run again with that as --samples."
        ) from None
