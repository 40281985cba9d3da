"""Features that are kept once for each window, and made into frames only as they are read."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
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
from sweepflow.features.tracks import TRACK_ARRAYS

_STEPS = np.arange(WINDOWS_PER_FRAME) - CENTRAL_WINDOW
_SPAN_LEAVES_FRAME = CENTRAL_WINDOW - abs(_STEPS)[:, None] < np.array(SPAN_WIDTHS) // 2
_BINS = np.arange(WINDOWS_PER_FRAME * BINS_PER_WINDOW).reshape(WINDOWS_PER_FRAME, -1, 1)
_FLANK_LEAVES_FRAME = np.minimum(_BINS, _BINS.size - 1 - _BINS) < (*FLANK_REACHES, *NEAR_REACHES, 0)


@dataclass(frozen=True, eq=False, repr=False)
class Frames(Mapping[str, np.ndarray]):
    """`frames[name]` is (rows, 11 windows, …), with nothing in it from beyond the frame. But:

    normalised: (rows, statistics, 11), as in the paper.
    spectrum, decay and the `TRACK_ARRAYS`: of the central window alone.
    cells: their runs may reach beyond the frame.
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

    def around(self, reach: int) -> Self:
        """A copy in which each row has a stretch of its own, of so many windows to each side."""
        first, end = np.clip(np.add.outer([-reach, reach + 1], self.centres), *self.stretches.T)
        ends = np.cumsum(end - first)
        kept = np.arange(np.sum(end - first)) + np.repeat(end - ends, end - first)
        windows = {name: values[kept] for name, values in self.windows.items()}
        stretches = np.column_stack([ends - (end - first), ends])
        return type(self)(windows, self.centres + ends - end, stretches)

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
        if name in ("spectrum", "decay", *TRACK_ARRAYS):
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


class Stack:
    """Tables of arrays end to end, with the names that all of them have.

    Numbers are copied as they come, so that the parts and the whole are never in memory together.
    """

    def __init__(self) -> None:
        self._parts: dict[str, list[np.ndarray]] | None = None
        self._content: dict[str, bytearray] = {}

    def add(self, table: Mapping[str, np.ndarray]) -> None:
        known = {name: [] for name in table} if self._parts is None else self._parts
        self._parts = {name: parts for name, parts in known.items() if name in table}
        for name, parts in self._parts.items():
            values = table[name]
            if values.dtype == np.float32 and not parts:
                self._content[name] = bytearray()
                parts.append(values[:0].copy())
            if name in self._content:
                self._content[name] += np.ascontiguousarray(values, np.float32).ravel().data
            else:
                parts.append(values)

    def joined(self) -> dict[str, np.ndarray]:
        return {
            name: np.frombuffer(self._content[name], np.float32).reshape(-1, *parts[0].shape[1:])
            if name in self._content
            else np.concatenate(parts)
            for name, parts in (self._parts or {}).items()
        }


def join(parts: Iterable[Mapping[str, np.ndarray]]) -> Mapping[str, np.ndarray]:
    """The arrays of rows that follow each other. They are `Frames` only if all the parts' are."""
    arrays, places, windows, rest = Stack(), Stack(), 0, iter(parts)
    for part in rest:
        if not isinstance(part, Frames):
            before = [Frames(arrays.joined(), **places.joined())] if windows else []
            single = Stack()
            for each in itertools.chain(before, [part], rest):
                single.add(each)
            return single.joined()
        places.add({"centres": part.centres + windows, "stretches": part.stretches + windows})
        arrays.add(part.windows)
        windows += len(part.windows["statistics"])
    return Frames(arrays.joined(), **places.joined())
