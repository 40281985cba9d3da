"""Features that are kept once for each window, and made into frames only as they are read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sweepflow.core.frames import CENTRAL_WINDOW, WINDOWS_PER_FRAME
from sweepflow.features.names import (
    BINS_PER_WINDOW,
    FLANK_CHANNELS,
    FLANK_REACHES,
    NEAR_REACHES,
    SPAN_WIDTHS,
)
from sweepflow.features.statistics.normalise import normalise_frames

_STEPS = np.arange(WINDOWS_PER_FRAME) - CENTRAL_WINDOW
_SPAN_LEAVES_FRAME = CENTRAL_WINDOW - abs(_STEPS)[:, None] < np.array(SPAN_WIDTHS) // 2
_BINS = np.arange(WINDOWS_PER_FRAME * BINS_PER_WINDOW).reshape(WINDOWS_PER_FRAME, -1, 1)
_FLANK_LEAVES_FRAME = np.minimum(_BINS, _BINS.size - 1 - _BINS) < (*FLANK_REACHES, *NEAR_REACHES, 0)


@dataclass(frozen=True, eq=False, repr=False)
class Frames(Mapping[str, np.ndarray]):
    """`frames[name]` is (rows, 11 windows, …), with nothing in it from beyond the frame. But:

    normalised: (rows, statistics, 11), as in the paper.
    spectrum, decay: of the central window alone. cells: their runs may reach beyond the frame.
    Those of `snp_arrays` are joined along the frame, with offsets from its start.

    windows: the arrays of all stretches, such as contigs, end to end; see `frame_arrays`.
    centres: (rows,), each one's central window. stretches: (rows, 2), the first window of its
        stretch and the one after the last.
    """

    windows: dict[str, np.ndarray]
    centres: np.ndarray
    stretches: np.ndarray

    @classmethod
    def of(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        if not isinstance(arrays, cls):
            raise TypeError("these features are single frames, and not stretches of windows")
        return arrays

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """With the arrays that all of them have."""
        names = [name for name in parts[0].windows if all(name in part for part in parts)]
        starts = np.cumsum([0] + [len(part.windows["statistics"]) for part in parts[:-1]])
        placed = list(zip(parts, starts, strict=True))
        return cls(
            {name: np.concatenate([part.windows[name] for part in parts]) for name in names},
            np.concatenate([part.centres + start for part, start in placed]),
            np.concatenate([part.stretches + start for part, start in placed]),
        )

    def take(self, rows: np.ndarray) -> Self:
        """The windows are shared, not copied."""
        return replace(self, centres=self.centres[rows], stretches=self.stretches[rows])

    def __iter__(self) -> Iterator[str]:
        return iter([*self.windows, "normalised"])

    def __len__(self) -> int:
        return len(self.windows) + 1

    def __contains__(self, name: object) -> bool:
        return name in self.windows or name == "normalised"

    def __getitem__(self, name: str) -> np.ndarray:
        if name == "normalised":
            statistics = self["statistics"].transpose(0, 2, 1).astype(np.float64)
            return normalise_frames(statistics).astype(np.float32)
        if name in ("spectrum", "decay"):
            return self.windows[name][self.centres]
        values = self.windows[name][self.centres[:, None] + _STEPS]
        if name == "spans":
            values[:, _SPAN_LEAVES_FRAME] = np.nan
        elif name == "bins":
            values[..., -len(FLANK_CHANNELS) :][:, _FLANK_LEAVES_FRAME] = np.nan
        elif name == "coverage":
            return values.reshape(len(values), WINDOWS_PER_FRAME * values.shape[2])
        elif name == "length":
            return values.sum(axis=1)
        elif name == "offsets":
            values += (_STEPS + CENTRAL_WINDOW) * self.windows["length"][self.centres, None]
        if values.dtype == object:
            return np.fromiter(map(np.concatenate, values), dtype=object, count=len(values))
        return values
