"""Where in a candidate its sweep lies, as a distribution with the scan's median and interval."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from sweepflow.models.ranges import OUTSIDE


class Position(NamedTuple):
    """0-based bases; `high` is the interval's last. On each side it is a logistic distribution."""

    low: int
    median: int
    high: int

    @classmethod
    def of(cls, candidate: Mapping[str, Any]) -> "Position":
        """From a row of the candidates. Without estimates, the interval is the whole of it."""
        low = candidate.get("position_low", candidate["start"])
        return cls(low, candidate["peak"], candidate.get("position_high", candidate["end"] - 1))

    def below(self, places: np.ndarray) -> np.ndarray:
        """The chance that the sweep lies before each."""
        reach = np.where(places < self.median, self.median - self.low, self.high - self.median)
        least = (self.high - self.low) / 20 + 1
        return expit((places - self.median) / np.maximum(reach, least) * math.log(2 / OUTSIDE - 1))
