"""What the user knows about the population, which replaces what is fitted or built in."""

import logging
from dataclasses import dataclass
from typing import Any

from sweepflow.scenario.demography import Demography, HistorySource, Pair, species_constants
from sweepflow.scenario.options import KnownOptions

logger = logging.getLogger(__name__)

GIVEN_HISTORY = "Size history: "


@dataclass(frozen=True)
class Knowledge:
    """Rates are per base and generation, and the generation time is in years. None is unknown.

    recombination_is_mean: whether that rate is a catalogue's, which a genetic map comes before.
    pair: the population and its contrast, if the model has both.
    """

    demography: Demography | None = None
    mutation_rate: float | None = None
    recombination_rate: float | None = None
    generation_time: float | None = None
    recombination_is_mean: bool = False
    pair: Pair | None = None

    def fields(self) -> dict[str, Any]:
        """The keys of a scenario that it replaces."""
        fields = {
            "histories": self.demography and [self.demography.epochs],
            "mutation_rate": self.mutation_rate,
            "recombination_rate": self.recombination_rate,
            "generation_time": self.generation_time,
        }
        return {name: value for name, value in fields.items() if value is not None}

    def notes(self) -> list[str]:
        if self.pair:
            return [f"{GIVEN_HISTORY}that of the two populations in the model that was given."]
        return [f"{GIVEN_HISTORY}{self.demography.description}."] if self.demography else []


class Known:
    """What the options state, with their file read once for all populations."""

    def __init__(self, options: KnownOptions) -> None:
        self._options, species, demography = options, options.species, options.demography
        self._means = species_constants(species) if species else (None, None, None)
        self._source = HistorySource.open(demography) if demography else None
        stated = options.mutation_rate and options.recombination_rate and options.generation_time
        if species and stated and not demography:
            logger.warning(
                "--species has no effect, since its rates and generation time are given."
            )

    def of(self, population: str | None = None, contrast: str | None = None) -> Knowledge:
        """A value that is given comes first, then a model's own, then the species' mean."""
        options, history = self._options, None
        if self._source:
            history = self._source.read(
                species=options.species,
                population=population,
                generation_time=options.generation_time,
                mutation_rate=options.mutation_rate or self._means[0],
                columns=options.demography_columns,
                contrast=contrast,
            )
        own = history or Demography([], "")
        return Knowledge(
            history,
            options.mutation_rate or own.mutation_rate or self._means[0],
            options.recombination_rate or own.recombination_rate or self._means[1],
            options.generation_time or own.generation_time or self._means[2],
            recombination_is_mean=options.recombination_rate is None,
            pair=own.pair,
        )
