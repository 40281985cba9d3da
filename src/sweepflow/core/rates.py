"""Mutation and recombination rates along a locus."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True, eq=False)
class RateMap:
    """The rate is rates[i] per base and generation from edges[i] to edges[i + 1], in bp."""

    edges: np.ndarray
    rates: np.ndarray

    def __post_init__(self) -> None:
        for name in ("edges", "rates"):
            object.__setattr__(
                self, name, np.ascontiguousarray(getattr(self, name), dtype=np.float64)
            )
        if len(self.edges) != len(self.rates) + 1 or not (self.edges[1:] > self.edges[:-1]).all():
            raise ValueError("edges must rise, and be one more than the rates")
        if not self.rates.min() >= 0:
            raise ValueError("rates must not be negative")

    @classmethod
    def uniform(cls, rate: float, length: float) -> Self:
        return cls(np.array([0.0, length]), np.array([rate]))

    @classmethod
    def from_cumulative(cls, points: np.ndarray, length: float) -> Self:
        """The map on [0, length) through points (position, cumulative rate)."""
        inside = points[(points[:, 0] > 0) & (points[:, 0] < length), 0]
        edges = np.unique(np.concatenate([[0, length], inside]))
        totals = np.diff(np.interp(edges, points[:, 0], points[:, 1]))
        return cls(edges, np.maximum(totals, 0) / np.diff(edges))

    @classmethod
    def chained(cls, maps: Sequence[Self]) -> Self:
        """Maps that each begin at 0, end to end."""
        starts = np.cumsum([0, *(each.edges[-1] for each in maps)])
        edges = [each.edges[:-1] + start for each, start in zip(maps, starts, strict=False)]
        rates = np.concatenate([each.rates for each in maps])
        return cls(np.concatenate([*edges, starts[-1:]]), rates)

    def within(self, start: float, end: float) -> "RateMap":
        """The part in [start, end), moved to begin at 0."""
        first, last = self.edges.searchsorted(start, "right") - 1, self.edges.searchsorted(end)
        edges = np.clip(self.edges[first : last + 1], start, end) - start
        return RateMap(edges, self.rates[first:last])

    def cumulative(self) -> np.ndarray:
        """The inverse of `from_cumulative`."""
        totals = np.concatenate([[0], np.cumsum(self.rates * np.diff(self.edges))])
        return np.column_stack([self.edges, totals])

    def mean(self) -> float:
        return float(
            self.rates @ (self.edges[1:] - self.edges[:-1]) / (self.edges[-1] - self.edges[0])
        )
