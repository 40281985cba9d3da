"""Sweeps as places along a stretch: the true ones of simulations, and those read off a curve."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CENTRAL_WINDOW, NEAREST_SWEEPS
from sweepflow.features.frames import Frames
from sweepflow.features.rows import Features
from sweepflow.models.ranges import OUTSIDE, RANGES, equal_ranges, estimable
from sweepflow.observation.decoys import Decoy
from sweepflow.simulation.pairs import SWEPT_FREQUENCY

# In each window.
PLACES = 20
_ABSENT = -10 * PLACES


def knows_places(examples: Features) -> bool:
    """Other programs' linked sweeps come without a position, unless one is given."""
    swept = examples.columns["label"] != "neutral"
    return (
        "position" in examples.columns and not np.isnan(examples.columns["position"][swept]).any()
    )


def _decoys(examples: Features, windows: int) -> np.ndarray:
    """A decoy is in the windows whose middle it covers, and in that of its own middle."""
    absent, middles = np.full(len(examples), np.nan), np.arange(windows) + 0.5
    kind, start, end = (examples.columns.get(f"decoy_{at}", absent) for at in Decoy._fields)
    start, end = (each[:, None] / examples.definition.window_size for each in (start, end))
    inside = abs(middles - (start + end) / 2) <= np.maximum(end - start, 1) / 2
    return np.where(inside, kind[:, None] + 1, 0).astype(np.int32)


@dataclass(frozen=True)
class Truth:
    """The sweeps within equally long simulations, of which each has up to two.

    places: (rows, 2), counted from the stretch's start, and negative where there is none.
    kinds: (rows, 2), indexes of `SWEEP_CLASSES`.
    edges, ranges: (parameters, RANGES + 1) and (rows, 2, parameters or 1); see `equal_ranges`.
    decoys: (rows, windows), 0 or else one more than an index of `DECOYS`.
    shares: (rows, 2), 1 if the contrast has swept too, -1 if it has not, and otherwise 0.
    """

    windows: int
    places: np.ndarray
    kinds: np.ndarray
    edges: np.ndarray
    ranges: np.ndarray
    decoys: np.ndarray
    shares: np.ndarray

    @classmethod
    def of(cls, examples: Features, generator: np.random.Generator) -> "Truth":
        frames, columns = Frames.of(examples.arrays), examples.columns
        lengths = np.unique(np.diff(frames.stretches))
        if len(lengths) > 1:
            raise InputError(
                f"{examples.source}: its simulations are {lengths[0]} and {lengths[-1]} windows "
                "long. Make them all with the same scenario and --architecture."
            )

        def both(name: str) -> np.ndarray:
            second = columns.get(f"second_{name}", np.full(len(examples), np.nan))
            return np.column_stack([columns[name], second])

        lead = frames.centres - frames.stretches[:, 0] - CENTRAL_WINDOW
        windows = both("position") / examples.definition.window_size + lead[:, None]
        inside = (windows >= 0) & (windows < lengths[0])
        places = np.where(inside, windows * PLACES, _ABSENT).astype(np.int32)
        soft = [
            np.char.endswith(columns["label"], "soft"),
            columns.get("second_start_frequency", lead * 0) > 0,
        ]
        names = estimable(columns)[1:]
        edges = np.empty((len(names), RANGES + 1))
        ranges = np.full((len(examples), 2, max(len(names), 1)), -1, dtype=np.int32)
        for index, name in enumerate(names):
            edges[index], ranges[inside, index] = equal_ranges(both(name)[inside], generator)
        kinds, count = np.column_stack(soft).astype(np.int32), int(lengths[0])
        shares = np.zeros(inside.shape, dtype=np.float32)
        if "contrast_frequency" in columns:
            shares[inside] = np.where(both("contrast_frequency")[inside] >= SWEPT_FREQUENCY, 1, -1)
        return cls(count, places, kinds, edges, ranges, _decoys(examples, count), shares)

    def log_odds(self) -> tuple[np.ndarray, float]:
        """Against no sweep in a stretch: of one alone in each window, and of any two."""
        counts = np.bincount(self.places[self.places >= 0] // PLACES, minlength=self.windows) + 1
        none, one, two = np.bincount(np.sum(self.places >= 0, axis=1), minlength=3) + 1
        shares = (counts + counts[::-1]) / 2 / counts.sum()
        return np.log(shares * one / none).astype(np.float32), float(np.log(two / none))

    def of_batch(
        self, plain: np.ndarray, mirrored: np.ndarray, generator: np.random.Generator
    ) -> list[np.ndarray]:
        """Places, kinds, ranges, the step to the window that estimates parameters, decoys, shares.

        That is not always the sweep's own, since a peak is often in the next one.
        """
        rows, turned = np.append(plain, mirrored), self.places[mirrored]
        turned = np.where(turned < 0, turned, self.windows * PLACES - 1 - turned)
        steps = generator.binomial(2, 0.5, (len(rows), 2)).astype(np.int32) - 1
        places = np.vstack([self.places[plain], turned])
        decoys = np.vstack([self.decoys[plain], self.decoys[mirrored, ::-1]])
        return [places, self.kinds[rows], self.ranges[rows], steps, decoys, self.shares[rows]]


def position_quantiles(curve: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """(centres, 3): the median and 90% interval of a sweep near each, as low, median and high.

    curve: (windows, PLACES), the log of its density. Positions are in windows from the start of
    the centre's frame.
    """
    near = curve[centres[:, None] + np.arange(-NEAREST_SWEEPS, NEAREST_SWEEPS + 1)]
    shares = softmax(near.reshape(len(centres), -1).astype(np.float64), axis=1)
    reached, wanted = np.cumsum(shares, axis=1), np.array([OUTSIDE / 2, 0.5, 1 - OUTSIDE / 2])
    index = np.sum(reached[:, None] < wanted[:, None], axis=2)
    excess = (np.take_along_axis(reached, index, 1) - wanted) / np.take_along_axis(shares, index, 1)
    return CENTRAL_WINDOW - NEAREST_SWEEPS + (index + 1 - excess) / PLACES
