"""The steps, from values to values. Their keywords are the commands' options, with underscores.

Those that need scikit-learn or the plotting library import it only when they are called.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sweepflow.calling.options import CallOptions, GeneSetOptions
from sweepflow.core.errors import InputError
from sweepflow.explanation import explain as explanation
from sweepflow.explanation.explain import Explanation
from sweepflow.explanation.options import ExplainOptions
from sweepflow.extraction import dataset
from sweepflow.extraction.genome import Genome
from sweepflow.extraction.options import ExtractOptions, SplitOptions
from sweepflow.features import featurize as features
from sweepflow.features.featurize import Request
from sweepflow.features.rows import Features, TrainingSet, concatenate
from sweepflow.fitting import fit as fitting
from sweepflow.fitting.options import FitOptions
from sweepflow.formats.contig_names import read_aliases
from sweepflow.formats.genes import read_genes
from sweepflow.models import balancing
from sweepflow.models.model import Model, choose_architecture
from sweepflow.models.options import TrainingOptions
from sweepflow.models.scores import Scores
from sweepflow.pipeline.features import simulate_for
from sweepflow.pipeline.reading import split_into
from sweepflow.pipeline.settings import GeneAliases, Populations, RunSettings, WindowSize
from sweepflow.ranking.store import Ranking
from sweepflow.results.population import Population, Results
from sweepflow.runtime.options import CORES, Seed, Shards
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.batches import Simulations
from sweepflow.simulation.options import SimulationOptions
from sweepflow.simulation.replicates import Simulator


def run(**options: Any) -> Results:
    """The whole analysis, as by `sweepflow run`. It returns what `read_results(outdir)` does.

    Populations that could not be analysed are among its `failures`.
    """
    from sweepflow.pipeline.run import run

    return run(RunSettings(**options))


def split(
    *,
    outdir: Path | str,
    population: Sequence[str] = (),
    shard: int = 1,
    shards: int = 1,
    **options: Any,
) -> dict[str, Path]:
    """Read the genotypes once. It returns each population's file of `records` for `extract`."""
    names = Populations(population=population).population
    return split_into(
        Path(outdir), SplitOptions(**options), names, Shards(shard=shard, shards=shards)
    )


def extract(**options: Any) -> Genome:
    """One population's genotypes, from `vcf`, `plink` or `records`, and any side files."""
    given = ExtractOptions(**options)
    return dataset.extract(given, given.population, records=given.records)


def fit(
    genome: Genome,
    *,
    window_size: int | None = None,
    scenario: Scenario | None = None,
    model: Model | None = None,
    any_window_size: bool = False,
    threads: int = CORES,
    **options: Any,
) -> Simulator:
    """A simulator of the population, whose `scenario` is the fit.

    For a contrast, this and the later steps take `genome.against([other])`.
    """
    if "contrast" in options:
        raise InputError("in place of `contrast`, give the genome as `genome.against([other])`.")
    size = WindowSize(window_size=window_size).window_size
    return fitting.fit(
        genome,
        FitOptions(**options),
        window_size=size,
        scenario=scenario,
        model=model,
        any_window_size=any_window_size,
        threads=threads,
    )


def simulate(
    simulator: Simulator, *, null: bool = False, architecture: str | None = None, **options: Any
) -> Simulations:
    """Replicates for training, or for the null. They are made as they are used."""
    chosen = TrainingOptions(architecture=architecture).architecture
    return simulate_for(simulator, SimulationOptions(**options), chosen, null=null)


def featurize(
    source: Genome | Simulations,
    *,
    scenario: Scenario | None = None,
    model: Model | None = None,
    architecture: str | None = None,
    window_size: int | None = None,
    phased: bool = False,
    threads: int = CORES,
) -> Features:
    """Those that a model or an architecture reads. A genome needs the scenario of its fit."""
    chosen = choose_architecture(TrainingOptions(architecture=architecture).architecture, model)
    size, trained = (
        WindowSize(window_size=window_size).window_size,
        model.definition if model else None,
    )
    request = Request(chosen.arrays, scenario, trained, size, phased)
    return features.featurize(
        source if isinstance(source, Genome) else [source], request, threads=threads
    )


def balance(*parts: Features, **options: Any) -> TrainingSet:
    """Equal numbers of the five classes, split for training, validation and testing."""
    return balancing.balance(concatenate(parts), Seed(**options).seed)


def train(examples: TrainingSet, *, test: Features | None = None, **options: Any) -> Model:
    """A calibrated model, whose `metrics` are those of its test."""
    from sweepflow.models.training import train

    return train(examples, TrainingOptions(**options), test)


def rank(
    genome: Genome, simulator: Simulator, *scores: Scores, threads: int = CORES, **options: Any
) -> Ranking:
    """The variants of every candidate that `call` will find in these scores."""
    from sweepflow.pipeline.variants import rank_scores

    return rank_scores(genome, simulator, scores, SimulationOptions(**options), threads)


class _Calling(CallOptions, GeneSetOptions, GeneAliases):
    pass


def call(*scores: Scores, variants: Ranking | Sequence[Ranking] = (), **options: Any) -> Population:
    """Windows, candidates and regions, from the scores of a genome and of its null.

    variants: from `rank`, for each window size.
    """
    from sweepflow.calling.call import call
    from sweepflow.results.naming import Catalogue, named

    given, rankings = _Calling(**options), [variants] if isinstance(variants, Ranking) else variants
    catalogue = Catalogue.read(given.genes, given.gene_sets, read_aliases(given.contig_aliases))
    return named(Population.of(call(scores, given)), rankings, catalogue)


def explain(
    model: Model, frames: Features, calls: Population | None = None, **options: Any
) -> list[Explanation]:
    """Why the regions of `calls`, or the windows or replicates that are named, got their class."""
    return list(explanation.explain([frames], [model], calls, ExplainOptions(**options)))


def plot(*populations: Population, genes: Path | str | None = None) -> str:
    """The report, as the text of one HTML page."""
    from sweepflow.report.page import plot

    return plot(Results(list(populations)), read_genes(Path(genes)) if genes else None).html
