"""The whole analysis on one machine: the steps in order, with simulations in a process pool."""

import functools
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sweepflow.architectures import ARRAYS, DEFAULT_ARCHITECTURE, check_choices
from sweepflow.coalescent.batches import plan_batches
from sweepflow.coalescent.replicates import Simulator
from sweepflow.errors import InputError
from sweepflow.features import Features, concatenate
from sweepflow.formats.feature_file import read_features
from sweepflow.formats.genes import read_genes
from sweepflow.formats.genotype_file import GenotypeFiles
from sweepflow.formats.model_file import read_model, write_model
from sweepflow.formats.results_folder import (
    EXPLANATIONS,
    FIGURES,
    MODEL,
    REPORT,
    SCENARIO,
    folder_name,
    new_results,
)
from sweepflow.models.balancing import LEAST_PER_CLASS, balanced
from sweepflow.models.classifier import check_match
from sweepflow.options import DEFAULT_FDR, DEFAULT_PREVALENCE, DEFAULT_REPLICATES, MOST_WINDOW_SIZES
from sweepflow.parallel import ordered_map
from sweepflow.report.prose import command_line
from sweepflow.report.terminal import closing_summary
from sweepflow.scenario.files import load_scenario, load_templates
from sweepflow.scenario.knowledge import Knowledge
from sweepflow.steps.call import write_calls
from sweepflow.steps.explain import explain
from sweepflow.steps.extract import choose_populations, extract
from sweepflow.steps.featurize import featurize, featurize_batch
from sweepflow.steps.fit import LEAST_CHROMOSOMES, fit
from sweepflow.steps.plot import plot
from sweepflow.steps.predict import scores_of
from sweepflow.steps.train import train_and_test


@dataclass(frozen=True)
class _Settings:
    model: Path | None
    one_model: bool
    architecture: str
    classes: int
    bands: str | None
    replicates: int
    seed: int
    threads: int
    fdr: float
    prevalence: float


def run(
    *,
    vcf: list[Path],
    outdir: Path,
    samples: Path | None = None,
    population: list[str] | None = None,
    window_size: list[int] | None = None,
    one_model: bool = False,
    scenario: str | None = None,
    model: Path | None = None,
    architecture: str | None = None,
    classes: int = 5,
    bands: str | None = None,
    phased: bool = False,
    mispolarisation: float | None = None,
    species: str | None = None,
    demography: str | None = None,
    mutation_rate: float | None = None,
    recombination_rate: float | None = None,
    genes: Path | None = None,
    replicates: int = DEFAULT_REPLICATES,
    fdr: float = DEFAULT_FDR,
    prevalence: float = DEFAULT_PREVALENCE,
    seed: int = 1,
    threads: int = 1,
    overwrite: bool = False,
    check: bool = False,
    **filters: Any,
) -> None:
    """The options are those of `sweepflow run`; `filters` are the rest of `extract`'s."""
    given = {name: value for name, value in locals().items() if name != "filters"} | filters
    architecture = _architecture(architecture, model)
    check_choices(architecture, classes, bands)
    if model and (bands or classes != 5):
        raise InputError(f"{model}: it is trained already. Leave out --classes and --bands.")
    if replicates < LEAST_PER_CLASS:
        raise InputError(f"--replicates {replicates} is too few. Give at least {LEAST_PER_CLASS}.")
    sizes: list[int | None] = list(dict.fromkeys(window_size)) if window_size else [None]
    if len(sizes) > MOST_WINDOW_SIZES:
        raise InputError(f"{len(sizes)} window sizes are too many. Give up to {MOST_WINDOW_SIZES}.")
    populations = choose_populations(vcf, samples, population, LEAST_CHROMOSOMES // 2)
    # Reading a VCF can take hours, so mistakes in the small inputs are found first.
    if scenario:
        load_scenario(scenario)
    annotation = read_genes(genes) if genes else None
    for name in populations:
        Knowledge.from_options(species, demography, mutation_rate, recombination_rate, name)
    names = [folder_name(name or "all") for name in populations]
    settings = _Settings(
        model, one_model, architecture, classes, bands, replicates, seed, threads, fdr, prevalence
    )

    with new_results(outdir, [REPORT, FIGURES, *names], overwrite or check) as (results, scratch):
        folders = [(scratch if check else results) / name for name in names]
        scans = {
            folder: [folder / str(size) if len(sizes) > 1 else folder for size in sizes]
            for folder in folders
        }
        for name, folder in zip(populations, folders, strict=True):
            genotypes = scratch / f"{folder.name}.genotypes"
            extract(vcf=vcf, out=genotypes, samples=samples, population=name, **filters)
            if annotation:
                annotation.on([contig.name for contig in GenotypeFiles([genotypes]).contigs])
            for size, scan in zip(sizes, scans[folder], strict=True):
                fit(
                    genotypes=[genotypes],
                    out=scan / SCENARIO,
                    seed=seed,
                    window_size=size,
                    scenario=scenario,
                    model=model,
                    any_window_size=one_model,
                    phased=phased,
                    mispolarisation=mispolarisation,
                    species=species,
                    demography=demography,
                    mutation_rate=mutation_rate,
                    recombination_rate=recombination_rate,
                )
        if check:
            print("The input is usable.")
            for folder in folders:
                for number, scan in enumerate(scans[folder]):
                    trains = not (model or (one_model and number))
                    print(f"{folder.name}: {_estimate_cost(scan, settings, trains=trains)}")
            return
        for folder in folders:
            _analyse(folder, scans[folder], scratch / f"{folder.name}.genotypes", settings)
        plot(
            results=folders,
            out=results / REPORT,
            genes=annotation,
            figures=results / FIGURES,
            command=command_line("run", given),
        )
    print(closing_summary([outdir / name for name in names], outdir / REPORT))


def _architecture(requested: str | None, model: Path | None) -> str:
    stored = read_model(model).architecture if model else None
    if requested and stored and requested != stored:
        raise InputError(
            f"{model}: it is a {stored} model, not {requested}. Leave out --architecture."
        )
    return stored or requested or DEFAULT_ARCHITECTURE


def _simulator(folder: Path) -> Simulator:
    scenario = load_scenario(folder / SCENARIO)
    return Simulator.of(scenario, load_templates(scenario, folder / SCENARIO))


def _simulated(simulator: Simulator, purpose: str, settings: _Settings) -> Features:
    batches = plan_batches(simulator, settings.replicates, settings.seed, purpose=purpose)
    work = functools.partial(featurize_batch, wanted=ARRAYS[settings.architecture])
    description = f"Simulating for {'the null' if purpose == 'null' else purpose}"
    return concatenate(list(ordered_map(work, batches, settings.threads, description)))


def _analyse(folder: Path, scans: Sequence[Path], genotypes: Path, settings: _Settings) -> None:
    """From one population's genotypes, and the scenario in each of `scans`, to its tables."""
    features = [genotypes.with_suffix(f".{number}.features") for number in range(len(scans))]
    scores, stored = [], settings.model
    for scan, path in zip(scans, features, strict=True):
        featurize(
            inputs=[genotypes],
            out=path,
            scenario=scan / SCENARIO,
            architecture=settings.architecture,
        )
        observed, simulator = read_features(path), _simulator(scan)
        if stored:
            model, source = read_model(stored), f"population {folder.name}"
            check_match(model, observed, stored, source, any_window_size=settings.one_model)
            shutil.copyfile(stored, scan / MODEL)
        else:
            examples = _simulated(simulator, "training", settings)
            examples = balanced(examples, settings.seed, folder.name)
            model = train_and_test(
                examples,
                settings.architecture,
                settings.seed,
                classes=settings.classes,
                bands=settings.bands,
            )
            write_model(scan / MODEL, model)
            stored = scan / MODEL if settings.one_model else None
        null = scores_of(model, _simulated(simulator, "null", settings))
        scores.append((scores_of(model, observed), null))
    write_calls(scores, folder, settings.fdr, settings.prevalence)
    models = [scan / MODEL for scan in scans]
    explain(features=features, model=models, calls=folder, outdir=folder / EXPLANATIONS)


def _estimate_cost(folder: Path, settings: _Settings, *, trains: bool) -> str:
    """Time a few replicates of each class, and scale up."""
    simulator, wanted = _simulator(folder), ARRAYS[settings.architecture]
    count = sum(
        len(batch.indexes)
        for purpose in (["training", "null"] if trains else ["null"])
        for batch in plan_batches(simulator, settings.replicates, settings.seed, purpose=purpose)
    )
    featurize_batch(plan_batches(simulator, 1, settings.seed)[0], wanted)
    started = time.process_time()
    trials = [
        featurize_batch(batch, wanted) for batch in plan_batches(simulator, 10, settings.seed)
    ]
    share = count / sum(len(trial) for trial in trials)
    minutes = (time.process_time() - started) * share / 60
    size = sum(trial.bytes for trial in trials) * share
    return (
        f"{count:,} simulations with windows of {simulator.scenario.window_size:,} bp will take "
        f"about {minutes:.1f} CPU-minutes, before training, and their features "
        f"{size / 1e6:,.0f} MB."
    )
