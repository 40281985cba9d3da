"""The options that state what is known of the population, in place of what is fitted or given."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.core.options import Options, option

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}
NEEDS_DENSITY = "only the default network reads a contrast. Leave out --architecture or --contrast."
MOST_CONTRASTS = 2


class ContrastOptions(Options):
    title = "Two populations"
    contrast: Sequence[str] = option(
        (),
        "a related population to scan against, which finds more and says whether it swept too. A "
        "second one gives the population branch statistic",
        "NAME",
        label="Populations to contrast with",
        separator=",",
    )

    def contrasts_of(self, population: str) -> list[str]:
        return [name for name in dict.fromkeys(self.contrast) if name != population]

    def validate(self) -> None:
        if len(set(self.contrast)) > MOST_CONTRASTS:
            raise InputError(
                f"--contrast takes up to {MOST_CONTRASTS} populations. Give the nearest first."
            )
        super().validate()


class KnownOptions(Options):
    title = "What you know about the population"
    species: str | None = option(
        None, "take the mean rates of a species in stdpopsim, such as HomSap", "ID", label="Species"
    )
    demography: str | None = option(
        None,
        "a Demes file, a stdpopsim model, or a table of times and sizes, such as those of SMC++, "
        "MSMC2, Stairway Plot and Relate; add :NAME to choose one of its populations",
        "FILE|ID",
        label="Size history",
    )
    demography_columns: str | None = option(
        None,
        "names for the columns of a --demography table, such as years,size; _ skips a column",
        "NAME,…",
        label="Headings for that table's columns",
        needs="demography",
    )
    generation_time: float | None = option(
        None,
        "years in a generation, for dates and for a history in years; by default that of --species",
        "YEARS",
        label="Generation time, in years",
        limits=(0, 1000),
    )
    mutation_rate: float | None = option(
        None,
        "mutations per base and generation, such as 1.25e-8; gives s and times in generations",
        label="Mutation rate",
        limits=(0, 1),
    )
    recombination_rate: float | None = option(
        None,
        "crossovers per base and generation, where 1 cM/Mb is 1e-8",
        label="Recombination rate",
        limits=(0, 1),
    )

    def input_files(self) -> list[Path]:
        names = [self.demography, self.demography.rpartition(":")[0]] if self.demography else []
        return super().input_files() + [Path(name) for name in names if name]
