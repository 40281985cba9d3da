"""A population's size through time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import Field

from sweepflow.core.records import Record

# The largest change in log size within one constant step of an exponential epoch.
_GROWTH_PER_STEP = 0.05


class Epoch(Record):
    """From `generations_ago` back to the next epoch, exponentially if there is a final size."""

    generations_ago: float = Field(ge=0)
    size: float = Field(ge=1)
    final_size: float | None = Field(default=None, ge=1)


@dataclass(frozen=True, eq=False)
class SizeHistory:
    """There are sizes[i] diploids from starts[i] generations ago back to the next start."""

    starts: np.ndarray
    sizes: np.ndarray

    def __post_init__(self) -> None:
        for name in ("starts", "sizes"):
            object.__setattr__(self, name, np.array(getattr(self, name), dtype=np.float64))
        if self.starts[0] != 0 or not (self.starts[1:] > self.starts[:-1]).all():
            raise ValueError("starts must rise from 0")
        if self.starts.shape != self.sizes.shape or not self.sizes.min() > 0:
            raise ValueError("each start needs one positive size")

    @classmethod
    def constant(cls, size: float) -> Self:
        return cls(np.zeros(1), np.array([size]))

    @classmethod
    def from_epochs(cls, epochs: Sequence[Epoch]) -> Self:
        """Exponential epochs become short steps, each with the same chance of coalescence."""
        starts, sizes = [], []
        for index, epoch in enumerate(epochs):
            if epoch.final_size is None or epoch.final_size == epoch.size:
                starts.append([epoch.generations_ago])
                sizes.append([epoch.size])
                continue
            change = np.log(epoch.final_size / epoch.size)
            steps = int(np.ceil(abs(change) / _GROWTH_PER_STEP))
            elapsed = np.arange(steps) / steps
            duration = epochs[index + 1].generations_ago - epoch.generations_ago
            harmonic_mean = (change / steps) / -np.expm1(-change / steps)
            starts.append(list(epoch.generations_ago + duration * elapsed))
            sizes.append(list(epoch.size * np.exp(change * elapsed) * harmonic_mean))
        return cls(np.concatenate(starts), np.concatenate(sizes))

    def size_at(self, generations_ago: np.ndarray | float) -> np.ndarray:
        return self.sizes[np.searchsorted(self.starts, generations_ago, side="right") - 1]

    def drift_until(self, generations_ago: float) -> float:
        """The hazard that two lineages coalesce by then."""
        durations = np.diff(np.minimum(np.append(self.starts, np.inf), generations_ago))
        return float(durations @ (0.5 / self.sizes))

    def scaled_until(self, generations_ago: float, factor: float) -> Self:
        starts = np.union1d(self.starts, [generations_ago])
        return type(self)(
            starts, self.size_at(starts) * np.where(starts < generations_ago, factor, 1)
        )

    def first_coalescence_times(self, lineages: np.ndarray) -> np.ndarray:
        """The mean generations until any two of so many lineages coalesce, for each number."""
        rates = np.outer(lineages * (lineages - 1) / 2, 1 / (2 * self.sizes))
        hazards = rates * np.diff(self.starts, append=np.inf)
        survival = np.ones_like(hazards)
        survival[:, 1:] = np.exp(-np.cumsum(hazards[:, :-1], axis=1))
        return (survival * -np.expm1(-hazards) / rates).sum(axis=1)

    def effective_size(self) -> float:
        """The constant size that would give the same diversity."""
        return float(self.first_coalescence_times(np.array([2]))[0] / 2)

    def tree_length(self, chromosomes: int) -> float:
        """The mean total length of a sample's genealogy, in generations (Tavaré 1984)."""
        lineages = np.arange(2, chromosomes + 1, 2)
        order = np.arange(lineages[-1])
        falling = np.cumprod((chromosomes - order) / (chromosomes + order))[lineages - 1]
        return float((2 * (2 * lineages - 1) * falling) @ self.first_coalescence_times(lineages))
