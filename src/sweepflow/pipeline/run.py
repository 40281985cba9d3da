"""The whole analysis on one machine: the steps in order, with simulations in a process pool."""

import contextlib
import functools
import logging
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sweepflow.core.errors import Failure, InputError, SharedInputError
from sweepflow.extraction.dataset import Dataset
from sweepflow.extraction.genome import Genome
from sweepflow.extraction.populations import SampleTable
from sweepflow.extraction.reader import Reader, open_readers
from sweepflow.extraction.records_file import Records
from sweepflow.features.featurize import Request
from sweepflow.fitting.fit import fit
from sweepflow.formats.genes import Annotation
from sweepflow.models.model import choose_architecture
from sweepflow.models.store import read_model
from sweepflow.pipeline.analysis import Analysis
from sweepflow.pipeline.cost import Meter
from sweepflow.pipeline.groups import writing_groups
from sweepflow.pipeline.reading import read_shards, records_path
from sweepflow.pipeline.settings import RunSettings
from sweepflow.pipeline.work import is_resumed, work_folder
from sweepflow.report.exports import write_report
from sweepflow.report.page import plot
from sweepflow.results.failures import write_failures
from sweepflow.results.folder import (
    FAILURES,
    FIGURES,
    MODEL,
    REPORT,
    check_run_folder,
    folder_name,
    planned_names,
    run_folder,
)
from sweepflow.results.naming import Catalogue
from sweepflow.results.population import Results
from sweepflow.results.store import read_populations, read_results
from sweepflow.runtime.output import whole_file
from sweepflow.runtime.owned_folder import claimed
from sweepflow.runtime.parallel import kept_workers
from sweepflow.scenario.files import load_scenario, scenario_files
from sweepflow.scenario.knowledge import Known
from sweepflow.simulation.replicates import Simulator

logger = logging.getLogger(__name__)


class _Populations:
    """Those of a run. One that fails is set aside with its cause, and the others go on."""

    def __init__(self, analyses: Mapping[str, Analysis]) -> None:
        self.left, self._count = dict(analyses), len(analyses)
        self.causes: dict[str, str] = {}

    def __iter__(self) -> Iterator[tuple[str, Analysis]]:
        """Those that have neither failed nor finished."""
        return iter([(name, at) for name, at in self.left.items() if not at.results.exists()])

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
            del self.left[name]
            if not self.left and not isinstance(error, InputError):
                raise
            if not self.left:
                causes = " ".join(f"Population {at}: {why}" for at, why in self.causes.items())
                raise InputError(f"no population could be analysed. {causes}") from error
            logger.warning(
                "Population %s cannot be analysed, and the others go on: %s", name, error
            )


def run(settings: RunSettings) -> Results:
    """With `check`, it prints the costs, and the results hold only the failures."""
    outdir, known, meter = settings.outdir, Known(settings), Meter()
    model = read_model(settings.model) if settings.model else None
    scenario = load_scenario(settings.scenario) if settings.scenario else None
    catalogue = Catalogue.read(settings.genes, settings.gene_sets, {})
    annotation = catalogue.annotation if catalogue else None
    design = choose_architecture(settings.architecture, model)
    for warning in settings.warnings():
        logger.warning(warning)
    given = settings.input_files() + scenario_files(scenario, settings.scenario)
    owned = run_folder(outdir, [path for path in given if path.exists()])

    with contextlib.ExitStack() as stack:
        work = scratch = stack.enter_context(claimed(outdir))
        # Reading a VCF can take hours, so mistakes in all else are found first.
        files = open_readers(settings)
        table = SampleTable(files, settings.samples, settings.population_column)
        names = table.choose_against(settings.population, settings.contrast)
        dataset = Dataset.of(settings, files, stack.enter_context(tempfile.TemporaryFile(dir=work)))
        catalogue = catalogue and replace(catalogue, aliases=dataset.aliases)
        if annotation and dataset.lengths:
            annotation.on(dataset.lengths, dataset.aliases)
        if not settings.check:
            planned = planned_names(names, settings.sizes, [at.name for at, _ in settings.given()])
            copied = {MODEL: settings.model}
            overwrite = settings.overwrite or is_resumed(settings)
            unchanged = check_run_folder(owned, planned, copied, overwrite=overwrite)
            work = stack.enter_context(work_folder(settings, given))
        request, own = Request(design.arrays), work / "populations"
        contrasts = {name: work / "contrasts" / folder_name(name) for name in settings.contrast}
        against = {name: [contrasts[at] for at in settings.contrasts_of(name)] for name in names}
        populations = _Populations(
            {at: Analysis(own / folder_name(at), against[at], settings, request) for at in names}
        )
        fitters, staged = {}, scratch / "results"
        for name, _ in populations:
            with populations.attempt(name):
                fitters[name] = functools.partial(
                    fit,
                    options=settings,
                    scenario=scenario,
                    model=model,
                    any_window_size=settings.one_model,
                    knowledge=known.of(name, *settings.contrasts_of(name)[:1]),
                    threads=settings.threads,
                )
        with kept_workers():
            _extract(populations, contrasts, files, table, dataset, work / "records", settings)
            _fit(populations, fitters, annotation, dataset)
            for name, analysis in () if settings.check else populations:
                with populations.attempt(name):
                    analysis.finish(catalogue)
        if settings.check:
            print("Some populations are usable." if populations.causes else "The input is usable.")
            print(*meter.estimate(populations.left, design, settings), sep="\n")
            return Results([], populations.causes)

        reported = [
            shutil.copytree(analysis.results, staged / folder_name(name))
            for name, analysis in populations.left.items()
        ]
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


def _extract(
    populations: _Populations,
    contrasts: Mapping[str, Path],
    files: Sequence[Reader],
    table: SampleTable,
    dataset: Dataset,
    folder: Path,
    settings: RunSettings,
) -> None:
    """The files are read once for all populations. folder: for their records.

    contrasts: where the genotypes of those go. They outlast any analysis of their own.
    """
    if not (left := {name: at for name, at in populations if not at.genotypes.exists()}):
        return
    needed = {name: path for name, path in contrasts.items() if not path.exists()}
    chosen = [table.population(name) for name in left | needed]
    shards = read_shards(folder, files, chosen, dataset, settings, settings.threads)

    def extract(name: str, out: Path) -> None:
        paths = [records_path(shard, name) for shard in shards]
        dataset.extract(Records(paths), out)
        for path in paths:
            path.unlink()

    for name, path in needed.items():
        extract(name, path)
    for name, analysis in left.items():
        with populations.attempt(name):
            if name in contrasts:
                with whole_file(analysis.genotypes) as scratch:
                    shutil.copyfile(contrasts[name], scratch)
            else:
                extract(name, analysis.genotypes)


def _fit(
    populations: _Populations,
    fitters: Mapping[str, Callable[..., Simulator]],
    annotation: Annotation | None,
    dataset: Dataset,
) -> None:
    """Every population, so that all refusals come before the simulations."""
    for name, analysis in populations:
        with populations.attempt(name), writing_groups(analysis.settings.outdir, folder_name(name)):
            if annotation and (contigs := Genome([analysis.genotypes]).contigs):
                annotation.on({each.name: 0 for each in contigs}, dataset.aliases)
            analysis.fit(fitters[name])
