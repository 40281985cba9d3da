"""What the user knows about the population, which replaces what is fitted or built in."""

from dataclasses import dataclass
from typing import Any

from sweepflow.scenario.demography import Demography, read_demography, species_rates


@dataclass(frozen=True)
class Knowledge:
    """Rates are per base and generation. None is unknown."""

    demography: Demography | None = None
    mutation_rate: float | None = None
    recombination_rate: float | None = None

    @classmethod
    def from_options(
        cls,
        species: str | None,
        demography: str | None,
        mutation_rate: float | None,
        recombination_rate: float | None,
        population: str | None = None,
    ) -> "Knowledge":
        """A rate that is given comes first, then a model's own, then the species' mean."""
        history = None
        if demography is not None:
            history = read_demography(demography, species=species, population=population)
            mutation_rate = mutation_rate or history.mutation_rate
        means = species_rates(species) if species else (None, None)
        return cls(history, mutation_rate or means[0], recombination_rate or means[1])

    def fields(self) -> dict[str, Any]:
        """The keys of a scenario that it replaces."""
        fields = {
            "histories": self.demography and [self.demography.epochs],
            "mutation_rate": self.mutation_rate,
            "recombination_rate": self.recombination_rate,
        }
        return {name: value for name, value in fields.items() if value is not None}

    def notes(self) -> list[str]:
        return [f"Size history: {self.demography.description}."] if self.demography else []
