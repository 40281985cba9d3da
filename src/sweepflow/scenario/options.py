"""The options that state what is known of the population, in place of what is fitted or given."""

from pathlib import Path

from sweepflow.core.options import Options, option

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}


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
        "headings for a table that does not say, such as years,size; _ skips a column",
        "NAME,…",
        label="Headings for that table's columns",
        needs="demography",
    )
    generation_time: float | None = option(
        None,
        "gives dates in years, and converts a table in years; by default that of the species",
        "YEARS",
        label="Generation time, in years",
        limits=(0, 1000),
    )
    mutation_rate: float | None = option(
        None, "per base and generation", label="Mutation rate", limits=(0, 1)
    )
    recombination_rate: float | None = option(
        None, "per base and generation", label="Recombination rate", limits=(0, 1)
    )

    def input_files(self) -> list[Path]:
        names = [self.demography, self.demography.rpartition(":")[0]] if self.demography else []
        return super().input_files() + [Path(name) for name in names if name]
