"""The scenario, in natural units: bp, generations, diploids, and rates per base and generation.

docs/scenarios.md describes every key.
"""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PlainSerializer, model_validator

from sweepflow.core.frames import CENTRAL_WINDOW, WINDOWS_PER_FRAME
from sweepflow.core.genotypes import MOST_CHROMOSOMES
from sweepflow.core.history import Epoch, SizeHistory
from sweepflow.core.records import Record
from sweepflow.observation.model import Observation, Share
from sweepflow.scenario.priors import Prior

LINKED_WINDOWS = tuple(index for index in range(WINDOWS_PER_FRAME) if index != CENTRAL_WINDOW)
LARGEST_WINDOW = 50_000_000
_LONGEST = 9 * WINDOWS_PER_FRAME


def _at_most_one(prior: Prior) -> Prior:
    if prior.bounds[1] > 1:
        raise ValueError("must not be above 1")
    return prior


def _not_zero(prior: Prior) -> Prior:
    if prior.bounds[1] == 0:
        raise ValueError("must be above 0")
    return prior


SharePrior = Annotated[Prior, AfterValidator(_at_most_one)]
PositiveSharePrior = Annotated[SharePrior, AfterValidator(_not_zero)]


def _check_history(epochs: list[Epoch]) -> list[Epoch]:
    if not epochs or epochs[0].generations_ago != 0:
        raise ValueError("the first epoch must have generations_ago 0")
    if any(older.generations_ago <= newer.generations_ago for newer, older in pairwise(epochs)):
        raise ValueError("generations_ago must rise from one epoch to the next")
    if epochs[-1].final_size not in (None, epochs[-1].size):
        raise ValueError("the oldest epoch never ends, so it cannot have a final_size")
    return epochs


def _check_profile(steps: list[tuple[int, float]]) -> list[tuple[int, float]]:
    if steps and (steps[0][0] != 0 or any(b[0] <= a[0] for a, b in pairwise(steps))):
        raise ValueError("the starts must rise from 0")
    if any(factor < 0 for _, factor in steps):
        raise ValueError("the factors must not be negative")
    return steps


Profile = Annotated[list[tuple[int, float]], AfterValidator(_check_profile)]


class Variation(Record):
    """Every `block` bp, a rate gets a new lognormal factor with mean 1 and log SD `spread`."""

    block: int = Field(ge=1)
    spread: Prior


class Sweeps(Record):
    selection_coefficient: PositiveSharePrior
    age: Prior = Prior(fixed=0)
    start_frequency: PositiveSharePrior = Prior(uniform=(0, 0.2))
    incomplete_fraction: Share = 0
    final_frequency: PositiveSharePrior = Prior(uniform=(0.5, 1))
    offset: SharePrior = Prior(fixed=0.5)
    linked_windows: list[int] = Field(default=list(LINKED_WINDOWS), min_length=1)
    distant_fraction: Share = 0
    distance: Prior = Prior(fixed=0)
    second_fraction: Share = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not set(self.linked_windows) <= set(LINKED_WINDOWS):
            raise ValueError(f"linked_windows must be among {list(LINKED_WINDOWS)}")
        lowest_final = self.final_frequency.bounds[0] if self.incomplete_fraction else 1
        if self.start_frequency.bounds[1] >= lowest_final:
            raise ValueError("start_frequency must stay below the final frequency")
        return self


class Scenario(Record):
    format_version: Literal[1] = 1
    notes: list[str] = []
    sample_size: int = Field(ge=2, le=MOST_CHROMOSOMES)
    window_size: int = Field(ge=10, le=LARGEST_WINDOW)
    segment_windows: int = Field(default=WINDOWS_PER_FRAME, ge=WINDOWS_PER_FRAME, le=_LONGEST)
    rates_known: bool = True
    mutation_rate: PositiveSharePrior
    recombination_rate: SharePrior
    mutation_variation: list[Variation] = []
    recombination_variation: list[Variation] = []
    mutation_profile: Profile = []
    recombination_profile: Profile = []
    background_fraction: Share = 0
    sweeps: Sweeps
    observation: Observation = Observation()
    size_factor: Annotated[Prior, AfterValidator(_not_zero)] = Prior(fixed=1)
    histories: list[Annotated[list[Epoch], AfterValidator(_check_history)]] = Field(min_length=1)

    @property
    def frame_length(self) -> int:
        return WINDOWS_PER_FRAME * self.window_size

    @property
    def segment_length(self) -> int:
        return self.segment_windows * self.window_size

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name in ("mutation_profile", "recombination_profile"):
            if any(start >= self.frame_length for start, _ in getattr(self, name)):
                raise ValueError(f"{name} runs past the frame of {self.frame_length} bp")
        for layer in self.mutation_variation + self.recombination_variation:
            if self.frame_length > 100_000 * layer.block:
                raise ValueError(f"a block of {layer.block} bp cuts the frame in over 100,000")
        return self

    def effective_size(self) -> float:
        """The constant size that would give the diversity of its first history."""
        return SizeHistory.from_epochs(self.histories[0]).effective_size()

    def scaled_values(self) -> dict[str, tuple[float, float]]:
        """The ranges of the parameters in ms and discoal's units, N0 being today's size."""
        size = self.histories[0][0].size
        return {
            "N0": (size, size),
            "theta per frame": self.mutation_rate.scaled(4 * size * self.frame_length).bounds,
            "rho per frame": self.recombination_rate.scaled(4 * size * self.frame_length).bounds,
            "alpha": self.sweeps.selection_coefficient.scaled(2 * size).bounds,
            "age in 4 N0 generations": self.sweeps.age.scaled(1 / (4 * size)).bounds,
        }

    def describe_scaled(self) -> str:
        ranges = {
            name: " to ".join(f"{value:.6g}" for value in sorted(set(bounds)))
            for name, bounds in self.scaled_values().items()
        }
        return "; ".join(f"{name} {text}" for name, text in ranges.items())


# A scenario within another record, which is written out as its own file is.
StoredScenario = Annotated[
    Scenario, PlainSerializer(lambda scenario: scenario.model_dump(mode="json", exclude_none=True))
]
