"""Comparing the means of our replicates with an oracle's, against a numeric tolerance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.stats import norm

from sweepflow.core.frames import WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.names import STATISTICS
from sweepflow.features.statistics.windows import window_statistics

# The chance that sampling error alone carries any cell of a comparison past its allowance.
FALSE_ALARM = 0.01
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Means:
    """The mean and standard deviation over replicates of each cell, and the mean's error."""

    mean: np.ndarray
    deviation: np.ndarray
    error: np.ndarray

    @classmethod
    def of(cls, replicates: np.ndarray) -> Self:
        """From values (replicates, cells), of which the undefined are NaN."""
        deviation = np.nanstd(replicates, axis=0, ddof=1)
        defined = np.isfinite(replicates).sum(axis=0)
        return cls(np.nanmean(replicates, axis=0), deviation, deviation / np.sqrt(defined))

    @classmethod
    def exact(cls, values: np.ndarray) -> Self:
        return cls(values, np.zeros_like(values), np.zeros_like(values))


@dataclass(frozen=True)
class Comparison:
    """Ours less the oracle's in each cell, and how far that may be from zero, in `unit`."""

    cells: Sequence[str]
    differences: np.ndarray
    allowed: np.ndarray
    unit: str

    @property
    def agrees(self) -> bool:
        return bool((np.abs(self.differences) <= self.allowed).all())

    def __str__(self) -> str:
        sizes = np.abs(self.differences)
        worst = int(np.argmax(sizes / self.allowed))
        outside = np.count_nonzero(~(sizes <= self.allowed))
        return (
            f"{outside} of {len(sizes)} outside; mean {sizes.mean():.3f}, "
            f"largest {sizes.max():.3f} {self.unit}; nearest its limit: {self.cells[worst]}, "
            f"{self.differences[worst]:+.3f} of ±{self.allowed[worst]:.3f}"
        )


def _sampling_allowance(ours: Means, oracle: Means) -> np.ndarray:
    """The sampling error of each difference, with Bonferroni's correction for their number."""
    return norm.isf(FALSE_ALARM / 2 / ours.mean.size) * np.hypot(ours.error, oracle.error)


def compare_in_percent(
    ours: Means,
    oracle: Means,
    cells: Sequence[str],
    *,
    tolerance: float,
    beyond_sampling_error: bool = True,
) -> Comparison:
    scale = oracle.mean / 100
    allowed = tolerance + beyond_sampling_error * _sampling_allowance(ours, oracle) / scale
    return Comparison(cells, (ours.mean - oracle.mean) / scale, allowed, "%")


_FRAME_CELLS = tuple(
    f"{name} in window {at}" for at in range(WINDOWS_PER_FRAME) for name in STATISTICS
)


def compare_statistics(
    ours: Means, oracle: Means, *, tolerance: float, cells: Sequence[str] = _FRAME_CELLS
) -> Comparison:
    """Means, as of `frame_statistics`, within `tolerance` of the oracle's SD beyond their error."""
    # Where the oracle never varies, as when all individuals always differ, our SD is the scale.
    floor = _ROUNDING * np.abs(oracle.mean) + np.finfo(float).tiny
    scale = np.where(oracle.deviation > floor, oracle.deviation, np.maximum(ours.deviation, floor))
    allowed = tolerance + _sampling_allowance(ours, oracle) / scale
    return Comparison(cells, (ours.mean - oracle.mean) / scale, allowed, "SD")


def frame_edges(length: int) -> np.ndarray:
    return np.arange(WINDOWS_PER_FRAME + 1) * length // WINDOWS_PER_FRAME


def frame_statistics(genotypes: Genotypes) -> np.ndarray:
    """The raw statistics of a replicate's windows, flattened from (windows, statistics)."""
    return window_statistics(genotypes, frame_edges(genotypes.end)).ravel()
