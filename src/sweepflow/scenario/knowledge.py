"""What the user knows about the population, which replaces what is fitted or built in."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sweepflow.errors import InputError
from sweepflow.scenario.demography import Demography, HistorySource, species_rates

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Knowledge:
    """Rates are per base and generation. None is unknown.

    recombination_is_mean: whether that rate is a catalogue's, which a genetic map comes before.
    """

    demography: Demography | None = None
    mutation_rate: float | None = None
    recombination_rate: float | None = None
    recombination_is_mean: bool = False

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


class KnownOptions:
    """The options that state it, with their file read once for all populations."""

    def __init__(
        self,
        *,
        species: str | None = None,
        demography: str | None = None,
        demography_columns: str | None = None,
        generation_time: float | None = None,
        mutation_rate: float | None = None,
        recombination_rate: float | None = None,
    ) -> None:
        if demography_columns and not demography:
            raise InputError(
                "--demography-columns needs --demography, the table that it describes."
            )
        if generation_time and not demography:
            logger.warning("--generation-time has no effect, since no --demography is in years.")
        self._species, self._columns = species, demography_columns
        self._generation_time = generation_time
        self._rates = mutation_rate, recombination_rate
        self._means = species_rates(species) if species else (None, None)
        self._source = HistorySource.open(demography) if demography else None
        if species and mutation_rate and recombination_rate and not demography:
            logger.warning("--species has no effect, since both of its rates are given.")

    @property
    def path(self) -> Path | None:
        return self._source.path if self._source else None

    def of(self, population: str | None = None) -> Knowledge:
        """A rate that is given comes first, then a model's own, then the species' mean."""
        mutation_rate, recombination_rate = self._rates
        history = None
        if self._source:
            history = self._source.read(
                species=self._species,
                population=population,
                generation_time=self._generation_time,
                mutation_rate=mutation_rate or self._means[0],
                columns=self._columns,
            )
        own = (history.mutation_rate, history.recombination_rate) if history else (None, None)
        return Knowledge(
            history,
            mutation_rate or own[0] or self._means[0],
            recombination_rate or own[1] or self._means[1],
            recombination_is_mean=recombination_rate is None,
        )
