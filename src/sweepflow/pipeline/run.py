"""The whole analysis on one machine: the steps in order, with simulations in a process pool."""

import contextlib
import functools
import logging
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sweepflow.calling.call import call
from sweepflow.core.errors import Failure, InputError, SharedInputError
from sweepflow.core.frames import CLASSES
from sweepflow.explanation.explain import explain
from sweepflow.explanation.options import ExplainOptions
from sweepflow.extraction.dataset import Dataset
from sweepflow.extraction.genome import Genome
from sweepflow.features.featurize import Request, featurize
from sweepflow.features.rows import Features
from sweepflow.fitting.fit import fit
from sweepflow.formats.genes import Annotation, read_genes
from sweepflow.models.balancing import balance
from sweepflow.models.classifier import predict
from sweepflow.models.model import Model, choose_architecture
from sweepflow.models.registry import needs_only_frames
from sweepflow.models.store import read_model, write_model
from sweepflow.models.training import train
from sweepflow.pipeline.groups import writing_groups
from sweepflow.pipeline.settings import RunSettings
from sweepflow.report.explanations import write_explanations
from sweepflow.report.exports import write_report
from sweepflow.report.page import plot
from sweepflow.results.failures import write_failures
from sweepflow.results.folder import (
    EXPLANATIONS,
    FAILURES,
    FIGURES,
    MODEL,
    REPORT,
    SCENARIO,
    SENTENCES,
    calls_folder,
    check_run_folder,
    folder_name,
    new_figures,
    planned_names,
    run_folder,
    scan_folders,
)
from sweepflow.results.population import Population, Results
from sweepflow.results.store import read_populations, read_results, write_population
from sweepflow.runtime.archive import reporting_damage
from sweepflow.runtime.owned_folder import claimed
from sweepflow.scenario.files import load_scenario, save_scenario, scenario_files
from sweepflow.scenario.knowledge import Known
from sweepflow.simulation.batches import Simulations, simulate
from sweepflow.simulation.options import SimulationOptions
from sweepflow.simulation.replicates import Simulator

logger = logging.getLogger(__name__)


class _Populations:
    """Those of a run. One that fails is set aside with its cause, and the others go on."""

    def __init__(self, names: Sequence[str], results: Path) -> None:
        self.folders = {name: results / folder_name(name) for name in names}
        self.causes: dict[str, str] = {}
        self._count = len(names)

    @contextlib.contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._count == 1 or isinstance(error, SharedInputError):
                raise
            if not isinstance(error, Failure | MemoryError | OSError):
                logger.exception("Population %s met a fault in sweepflow. Please report it.", name)
            self.causes[name] = str(error) or type(error).__name__
            shutil.rmtree(self.folders.pop(name), ignore_errors=True)
            if not self.folders:
                causes = " ".join(f"Population {at}: {why}" for at, why in self.causes.items())
                raise InputError(f"no population could be analysed. {causes}") from error
            logger.warning(
                "Population %s cannot be analysed, and the others go on: %s", name, error
            )


def run(settings: RunSettings) -> Results:
    """With `check`, it prints the costs, and the results hold only the failures."""
    outdir, known = settings.outdir, Known(settings)
    model = read_model(settings.model) if settings.model else None
    scenario = load_scenario(settings.scenario) if settings.scenario else None
    annotation = read_genes(settings.genes) if settings.genes else None
    request = Request(choose_architecture(settings.architecture, model).arrays)
    for warning in settings.warnings():
        logger.warning(warning)
    given = settings.input_files() + scenario_files(scenario, settings.scenario)
    owned = run_folder(outdir, [path for path in given if path.exists()])

    with claimed(outdir) as work, tempfile.TemporaryFile(dir=work) as sequences:
        # Reading a VCF can take hours, so mistakes in all else are found first.
        dataset = Dataset(settings, sequences)
        names = dataset.table.choose(settings.population)
        if annotation and dataset.lengths:
            annotation.on(dataset.lengths, dataset.aliases)
        planned, copied = planned_names(names, settings.sizes), {MODEL: settings.model}
        if not settings.check:
            unchanged = check_run_folder(owned, planned, copied, overwrite=settings.overwrite)
        staged = work / "results"
        populations = _Populations(names, staged)
        fitter = functools.partial(
            fit,
            options=settings,
            scenario=scenario,
            model=model,
            any_window_size=settings.one_model,
        )
        fitted = _fit_all(dataset, populations, work, known, annotation, fitter, settings)
        if settings.check:
            print("Some populations are usable." if populations.causes else "The input is usable.")
            for name, (_, simulators) in fitted.items():
                for number, simulator in enumerate(simulators):
                    print(f"{name}: {_cost(simulator, request, settings, number)}")
            return Results([], populations.causes)
        for name, (genome, simulators) in fitted.items():
            with populations.attempt(name):
                _analyse(populations.folders[name], genome, simulators, model, request, settings)
        reported = list(populations.folders.values())
        if populations.causes:
            write_failures(staged / FAILURES, populations.causes)
            reported.append(staged / FAILURES)
        report = plot(
            read_populations(reported), annotation, dataset.aliases, settings.command_line()
        )
        write_report(staged / REPORT, report, staged / FIGURES)
        try:
            owned.publish(staged, unchanged=unchanged)
        except InputError as error:
            raise InputError(f"{error} The results are in {owned.set_aside(staged)}.") from None
        return read_results(outdir)


def _fit_all(
    dataset: Dataset,
    populations: _Populations,
    work: Path,
    known: Known,
    annotation: Annotation | None,
    fitter: Callable[..., Simulator],
    settings: RunSettings,
) -> dict[str, tuple[Genome, list[Simulator]]]:
    """Read and fit every population, so that all refusals come before the simulations."""
    knowledge, fitted = {}, {}
    for name in list(populations.folders):
        with populations.attempt(name):
            knowledge[name] = known.of(name)
    for name, folder in list(populations.folders.items()):
        with populations.attempt(name), writing_groups(settings.outdir, folder.name):
            genome = dataset.extract(name, work / f"{folder.name}.genotypes")
            if annotation and genome.contigs:
                annotation.on({each.name: 0 for each in genome.contigs}, dataset.aliases)
            at_size = functools.partial(fitter, genome, knowledge=knowledge[name])
            sizes: Sequence[int | None] = settings.sizes or (None,)
            fitted[name] = genome, [at_size(window_size=size) for size in sizes]
    return fitted


def _analyse(
    folder: Path,
    genome: Genome,
    simulators: Sequence[Simulator],
    model: Model | None,
    request: Request,
    settings: RunSettings,
) -> None:
    """From one population, and its simulator at each window size, to its folder."""

    def simulated(simulator: Simulator, *, null: bool) -> Features:
        return featurize(
            [_simulate(simulator, settings, settings.architecture, null=null)],
            request,
            threads=settings.threads,
        )

    features, models, scores = [], [], []
    for number, scan in enumerate(scan_folders(folder, settings.sizes)):
        simulator = simulators[number]
        save_scenario(scan / SCENARIO, simulator.scenario, simulator.templates)
        features.append(featurize(genome, replace(request, scenario=simulator.scenario)))
        if model is None or settings.trains(number):
            model = train(balance(simulated(simulator, null=False), settings.seed), settings)
        if settings.model:
            shutil.copyfile(settings.model, scan / MODEL)
        else:
            write_model(scan / MODEL, model)
        models.append(model)
        scored = functools.partial(predict, model, any_window_size=settings.one_model)
        with reporting_damage(settings.model) if settings.model else contextlib.nullcontext():
            scores.append(scored(features[-1]))
        scores.append(scored(simulated(simulator, null=True)))
    population = Population.of(call(scores, settings))
    with calls_folder(folder).replaced() as staged:
        write_population(staged, population)
    with new_figures(folder / EXPLANATIONS, SENTENCES) as staged:
        models = list(dict.fromkeys(models))
        write_explanations(staged, explain(features, models, population, ExplainOptions()), models)


def _simulate(
    simulator: Simulator, options: SimulationOptions, architecture: str | None, *, null: bool
) -> Simulations:
    return simulate(
        simulator, options, null=null, frames=needs_only_frames(architecture, null=null)
    )


def _cost(simulator: Simulator, request: Request, settings: RunSettings, scan: int) -> str:
    """Time a few replicates of each class, and scale up."""
    featurize([simulate(simulator, SimulationOptions(replicates=1), label=CLASSES[0])], request)
    few, count, seconds, size = SimulationOptions(replicates=4, seed=settings.seed), 0, 0.0, 0.0
    for null in (True, False) if settings.trains(scan) else (True,):
        whole, trial = (
            _simulate(simulator, at, settings.architecture, null=null) for at in (settings, few)
        )
        started, factor = time.process_time(), (whole.count or 0) / (trial.count or 1)
        size += factor * featurize([trial], request).bytes
        seconds, count = (
            seconds + factor * (time.process_time() - started),
            count + (whole.count or 0),
        )
    return (
        f"{count:,} simulations with windows of {simulator.scenario.window_size:,} bp will take "
        f"about {seconds / 60:.1f} CPU-minutes, before training, and their features "
        f"{size / 1e6:,.0f} MB."
    )
