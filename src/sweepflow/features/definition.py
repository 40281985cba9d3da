"""What features were computed from, by which models and data are matched."""

import itertools
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace

from sweepflow.features.names import POLARISED_STATISTICS, STATISTICS, statistic_names
from sweepflow.scenario.model import Scenario


@dataclass(frozen=True)
class Definition:
    """What features were computed from. None is unknown, as in an .fvec file.

    mapped: whether the local recombination rate is among them.
    derived_counts: whether the SNPs' `counts` and the `cells` use derived alleles where known.
    contrast_chromosomes: those of the population that it is set against, or 0.
    channels: the names along the last axis of arrays; see `CHANNELS`.
    """

    chromosomes: int | None = None
    window_size: int | None = None
    minimum_minor_count: int | None = None
    mapped: bool | None = None
    statistics: str = " ".join(STATISTICS)
    derived_counts: bool | None = None
    contrast_chromosomes: int = 0
    channels: dict[str, tuple[str, ...]] = field(default_factory=dict, repr=False)

    @staticmethod
    def of(scenario: Scenario) -> "Definition":
        seen = scenario.observation
        mapped = seen.mean_map_rate is not None
        plain = Definition(
            scenario.sample_size, scenario.window_size, seen.minimum_minor_count, mapped
        )
        if scenario.contrast:
            plain = replace(plain, contrast_chromosomes=scenario.contrast.sample_size)
        return plain.with_phase(phased=seen.phased, polarised=seen.polarised_fraction > 0)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.statistics.split())

    @property
    def phased(self) -> bool:
        return "HapCount" in self.names

    @property
    def polarised(self) -> bool:
        return self.names == POLARISED_STATISTICS

    def with_phase(self, *, phased: bool, polarised: bool) -> "Definition":
        names = statistic_names(phased=phased, polarised=polarised)
        return replace(self, statistics=" ".join(names), derived_counts=polarised)

    def of_arrays(self, names: Collection[str]) -> "Definition":
        """Which allele is counted matters only where there are counts."""
        derived = bool(self.derived_counts) or self.polarised
        channels = {name: each for name, each in self.channels.items() if name in names}
        counted = "counts" in names or "cells" in names
        return replace(self, derived_counts=derived if counted else None, channels=channels)

    def _kind(self) -> str:
        if self.names != statistic_names(phased=self.phased, polarised=self.polarised):
            return self.statistics
        if not self.phased:
            return "unphased"
        return f"phased {'with' if self.polarised else 'without'} ancestral alleles"

    def differences(self, other: "Definition") -> list[str]:
        """Phrases such as "chromosomes 60 against 40", for what is known to differ."""
        pairs = {name: (value, getattr(other, name)) for name, value in asdict(self).items()}
        pairs["statistics"] = (self._kind(), other._kind())
        del pairs["channels"]
        alike = bool(self.contrast_chromosomes) == bool(other.contrast_chromosomes)
        for name in sorted(self.channels.keys() & other.channels.keys()) if alike else ():
            ours, theirs = self.channels[name], other.channels[name]
            unlike = (
                pair
                for pair in itertools.zip_longest(ours, theirs, fillvalue="none")
                if pair[0] != pair[1]
            )
            pairs[f"{name} channel"] = next(unlike, (None, None))
        return [
            f"{name.replace('_', ' ')} {ours} against {theirs}"
            for name, (ours, theirs) in pairs.items()
            if ours != theirs and None not in (ours, theirs)
        ]
