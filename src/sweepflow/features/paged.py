"""Features that wait on disk, and are in memory only a few windows at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from sweepflow.features.frames import Frames
from sweepflow.features.names import CHANNELS
from sweepflow.features.rows import AnyRows, concatenate


@dataclass(frozen=True)
class _Paged:
    """A map that stayed open would keep in memory all that had been read through it."""

    path: Path
    window: np.dtype

    def __getitem__(self, rows: Any) -> np.ndarray:
        return np.array(np.memmap(self.path, self.window, "r")[rows])


def paged(parts: Iterable[AnyRows], folder: Path) -> AnyRows:
    """The parts of one file, joined. folder: an empty one, which must outlast them.

    Their large arrays go there, and can then only be indexed. A network makes its own copy of the
    examples, so this halves the memory of training.
    """
    large: dict[str, Any] = {}

    def without_large(part: AnyRows) -> AnyRows:
        if not isinstance(part.arrays, Frames):
            return part
        windows = dict(part.arrays.windows)
        for name in CHANNELS.keys() & windows.keys():
            values = windows.pop(name)
            large[name] = _Paged(folder / name, np.dtype((values.dtype, values.shape[1:])))
            with (folder / name).open("ab") as file:
                values.tofile(file)
        return replace(part, arrays=replace(part.arrays, windows=windows))

    rows = concatenate(map(without_large, parts))
    if isinstance(rows.arrays, Frames):
        rows.arrays.windows.update(large)
    return rows
