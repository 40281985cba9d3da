"""The scenario, in natural units: bp, generations, diploids, and rates per base and generation.

docs/scenarios.md describes every key.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PlainSerializer, model_validator

from sweepflow.core.frames import CENTRAL_WINDOW, WINDOWS_PER_FRAME
from sweepflow.core.genotypes import MOST_CHROMOSOMES
from sweepflow.core.history import Epoch, SizeHistory
from sweepflow.core.priors import NONE, ONE, PositivePrior, PositiveSharePrior, Prior, SharePrior
from sweepflow.core.records import Record
from sweepflow.observation.model import Observation, Share

LINKED_WINDOWS = tuple(index for index in range(WINDOWS_PER_FRAME) if index != CENTRAL_WINDOW)
LARGEST_WINDOW = 50_000_000
_LONGEST = 9 * WINDOWS_PER_FRAME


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


History = Annotated[list[Epoch], AfterValidator(_check_history)]


class SecondPopulation(Record):
    """populations: its name, and that of any third one, which serves only PBS.

    drift, migration: of the first population and of this one. A drift of 0 leaves the sizes as
        they are, and any other scales those since the split to give it.
    """

    populations: list[str] = Field(default=[], max_length=2)
    sample_size: int = Field(ge=2, le=MOST_CHROMOSOMES)
    history: History
    split: PositivePrior
    drift: tuple[Prior, Prior] = (NONE, NONE)
    migration: tuple[SharePrior, SharePrior] = (NONE, NONE)
    observation: Observation = Observation()


class Scenario(Record):
    format_version: Literal[1] = 1
    notes: list[str] = []
    sample_size: int = Field(ge=2, le=MOST_CHROMOSOMES)
    window_size: int = Field(ge=10, le=LARGEST_WINDOW)
    segment_windows: int = Field(default=WINDOWS_PER_FRAME, ge=WINDOWS_PER_FRAME, le=_LONGEST)
    rates_known: bool = True
    generation_time: float | None = Field(default=None, gt=0)
    mutation_rate: PositiveSharePrior
    recombination_rate: SharePrior
    mutation_factor: PositivePrior = ONE
    recombination_factor: Prior = ONE
    conversion_rate: SharePrior = NONE
    conversion_length: float = Field(default=400, ge=1)
    mutation_variation: list[Variation] = []
    recombination_variation: list[Variation] = []
    mutation_profile: Profile = []
    recombination_profile: Profile = []
    background_fraction: Share = 0
    linked_selection: SharePrior = NONE
    introgressed_snps: SharePrior = NONE
    introgressed_length: float = Field(default=50_000, ge=1)
    sweeps: Sweeps
    observation: Observation = Observation()
    size_factor: PositivePrior = ONE
    histories: list[History] = Field(min_length=1)
    contrast: SecondPopulation | None = None
    other_kinds: list["Scenario"] = []

    @property
    def kinds(self) -> list["Scenario"]:
        """This one, and those of the contigs that have a null of their own, such as X."""
        return [self, *self.other_kinds]

    @property
    def contrast_names(self) -> list[str]:
        return self.contrast.populations if self.contrast else []

    def kind_of(self, contigs: Sequence[str]) -> list[int]:
        """For each, an index of `kinds`."""
        numbered = enumerate(self.other_kinds, start=1)
        numbers = {name: number for number, kind in numbered for name in kind.observation.contigs}
        return [numbers.get(name, 0) for name in contigs]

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
        for share, name in (
            (self.conversion_rate, "conversion_length"),
            (self.introgressed_snps, "introgressed_length"),
        ):
            if share.bounds[1] and self.frame_length > 100_000 * getattr(self, name):
                raise ValueError(f"{name} cuts the frame in over 100,000")
        if any(kind.window_size != self.window_size or kind.other_kinds for kind in self.kinds[1:]):
            raise ValueError("other_kinds must have this window_size, and no kinds of their own")
        return self

    def effective_rate(self, name: Literal["mutation", "recombination"], quantile: float) -> float:
        """The rate that is simulated, at a quantile of its priors."""
        rate, factor = (getattr(self, f"{name}_{key}") for key in ("rate", "factor"))
        return float(rate.quantile(quantile) * factor.quantile(quantile))

    def per_window(self, name: Literal["mutation", "recombination"], quantile: float) -> float:
        """θ or ρ, at the effective size."""
        return 4 * self.effective_size() * self.window_size * self.effective_rate(name, quantile)

    def relative_diversities(self) -> list[float]:
        """Of each of the `kinds`, against the first."""
        thetas = [
            kind.per_window("mutation", 0.5) * kind.size_factor.quantile(0.5) for kind in self.kinds
        ]
        return [theta / thetas[0] for theta in thetas]

    def effective_size(self) -> float:
        """The constant size that would give the diversity of its first history."""
        return SizeHistory.from_epochs(self.histories[0]).effective_size()

    def scaled_values(self) -> dict[str, tuple[float, float]]:
        """The ranges of the parameters in ms and discoal's units, N0 being today's size."""
        size = self.histories[0][0].size
        scale = 4 * size * self.frame_length

        def per_frame(rate: Prior, factor: Prior) -> tuple[float, float]:
            (low, high), (least, most) = rate.bounds, factor.bounds
            return scale * low * least, scale * high * most

        return {
            "N0": (size, size),
            "theta per frame": per_frame(self.mutation_rate, self.mutation_factor),
            "rho per frame": per_frame(self.recombination_rate, self.recombination_factor),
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
