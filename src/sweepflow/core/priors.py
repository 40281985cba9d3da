"""Distributions from which a scenario's parameters are drawn."""

import math
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, model_serializer, model_validator

from sweepflow.core.records import Record


def significant(value: float) -> float:
    """Rounded to four digits, to keep a scenario readable."""
    return float(f"{value:.4g}")


class Prior(Record):
    """A bare number, or one of the other three.

    uniform, log_uniform: the lowest and the highest value.
    truncated_exponential: the mean before truncation, and the highest value.
    """

    fixed: float | None = None
    uniform: tuple[float, float] | None = None
    log_uniform: tuple[float, float] | None = None
    truncated_exponential: tuple[float, float] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_number(cls, value: Any) -> Any:
        return value if isinstance(value, dict | Prior) else {"fixed": value}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise ValueError("give a number, or one of uniform, log_uniform, truncated_exponential")
        if min(self.log_uniform or self.truncated_exponential or [1]) <= 0:
            raise ValueError("both numbers must be positive")
        if not 0 <= self.bounds[0] <= self.bounds[1]:
            raise ValueError("values must not be negative, and the lowest comes first")
        return self

    @model_serializer
    def _as_written(self) -> Any:
        given = {name: list(value) for name, value in self if isinstance(value, tuple)}
        return given or self.fixed

    @property
    def bounds(self) -> tuple[float, float]:
        if self.truncated_exponential:
            return 0.0, self.truncated_exponential[1]
        return self.uniform or self.log_uniform or (self.fixed or 0.0, self.fixed or 0.0)

    def quantile(self, share: float) -> float:
        low, high = self.bounds
        if self.log_uniform:
            return low * (high / low) ** share
        if self.truncated_exponential:
            mean = self.truncated_exponential[0]
            return -mean * math.log1p(share * math.expm1(-min(high / mean, 30)))
        return low + (high - low) * share

    def draw(self, generator: np.random.Generator) -> float:
        """A value above the lowest, so that a prior from 0 never gives 0."""
        return self.quantile(1 - generator.random())

    def scaled(self, factor: float) -> "Prior":
        return Prior(
            **{
                name: np.multiply(value, factor).tolist()
                for name, value in self
                if value is not None
            }
        )

    def rounded(self) -> "Prior":
        digits = np.vectorize(significant)
        return Prior(**{name: digits(value).tolist() for name, value in self if value is not None})

    def draw_unless_fixed(self, generator: np.random.Generator) -> float:
        """A fixed value takes no random number, so a key at its default changes no replicate."""
        return self.draw(generator) if self.fixed is None else self.fixed


def _at_most_one(prior: Prior) -> Prior:
    if prior.bounds[1] > 1:
        raise ValueError("must not be above 1")
    return prior


def _not_zero(prior: Prior) -> Prior:
    if prior.bounds[1] == 0:
        raise ValueError("must be above 0")
    return prior


SharePrior = Annotated[Prior, AfterValidator(_at_most_one)]
PositivePrior = Annotated[Prior, AfterValidator(_not_zero)]
PositiveSharePrior = Annotated[SharePrior, AfterValidator(_not_zero)]
NONE, ONE = Prior(fixed=0), Prior(fixed=1)
