"""The whole analysis on one machine: the steps in order, with simulations in a process pool."""

import contextlib
import functools
import logging
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sweepflow.architectures import ARRAYS, check_choices, choose_architecture
from sweepflow.coalescent.batches import plan_batches
from sweepflow.coalescent.replicates import Simulator
from sweepflow.errors import Failure, InputError, PartialFailure, SharedInputError
from sweepflow.extraction.dataset import Dataset
from sweepflow.extraction.options import DataOptions
from sweepflow.features import Features, concatenate
from sweepflow.formats.archive import reporting_damage
from sweepflow.formats.failures import write_failures
from sweepflow.formats.feature_file import read_features
from sweepflow.formats.genes import Annotation, read_genes
from sweepflow.formats.genotype_file import GenotypeFiles
from sweepflow.formats.model_file import read_model, write_model
from sweepflow.formats.output import is_same_file
from sweepflow.formats.owned_folder import OwnedFolder, claimed
from sweepflow.formats.results_folder import (
    CALLS,
    EXPLANATIONS,
    FAILURES,
    FIGURES,
    MODEL,
    MULTIQC,
    REPORT,
    SCENARIO,
    SENTENCES,
    TRAINED,
    calls_folder,
    folder_name,
    run_folder,
)
from sweepflow.formats.text import listing
from sweepflow.models.balancing import balanced
from sweepflow.models.classifier import check_match, score
from sweepflow.options import (
    DEFAULT_FDR,
    DEFAULT_PREVALENCE,
    DEFAULT_REPLICATES,
    LEAST_SCAN_REPLICATES,
    MOST_WINDOW_SIZES,
)
from sweepflow.parallel import ordered_map
from sweepflow.report.prose import command_line
from sweepflow.report.terminal import closing_summary, failure_lines
from sweepflow.scenario.files import load_scenario, load_templates, save_scenario, scenario_files
from sweepflow.scenario.knowledge import KnownOptions
from sweepflow.steps.call import write_calls
from sweepflow.steps.explain import explain
from sweepflow.steps.featurize import featurize, featurize_batch
from sweepflow.steps.fit import LEAST_CHROMOSOMES, Given, fit_population
from sweepflow.steps.plot import write_report
from sweepflow.steps.predict import scores_of
from sweepflow.steps.train import train_and_test

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Settings:
    given: Given
    known: KnownOptions
    annotation: Annotation | None
    sizes: list[int | None]
    architecture: str
    classes: int
    bands: str | None
    replicates: int
    threads: int
    fdr: float
    prevalence: float

    @property
    def seed(self) -> int:
        return self.given.seed

    def scans(self, folder: Path) -> list[Path]:
        """Where a population has the files of each window size."""
        return [folder / str(size) if len(self.sizes) > 1 else folder for size in self.sizes]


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

    def raise_failures(self, where: str) -> None:
        if self.causes:
            raise PartialFailure(
                f"{len(self.causes)} of {self._count} populations could not be analysed: "
                f"{listing(self.causes, 30)}. The causes are {where}."
            )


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
    demography_columns: str | None = None,
    generation_time: float | None = None,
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
    """The options are those of `sweepflow run`; `filters` are the rest of `DataOptions`."""
    typed = {name: value for name, value in locals().items() if name != "filters"} | filters
    data = DataOptions(vcf, samples=samples, **filters)
    trained = read_model(model) if model else None
    start = load_scenario(scenario) if scenario else None
    settings = _Settings(
        Given(seed, start, trained, model, one_model, phased, mispolarisation),
        KnownOptions(
            species=species,
            demography=demography,
            demography_columns=demography_columns,
            generation_time=generation_time,
            mutation_rate=mutation_rate,
            recombination_rate=recombination_rate,
        ),
        read_genes(genes) if genes else None,
        list(dict.fromkeys(window_size)) if window_size else [None],
        choose_architecture(architecture, trained.architecture if trained else None, model),
        *(classes, bands, replicates, threads, fdr, prevalence),
    )
    _check_settings(settings)
    if data.contig_aliases and not (data.side_files or genes):
        logger.warning("--contig-aliases has no effect, since no side file names contigs.")
    others = [model, genes, settings.known.path, *scenario_files(start, scenario)]
    owned = run_folder(outdir, [path for path in (*data.paths, *others) if path and path.exists()])

    with claimed(outdir) as work, tempfile.TemporaryFile(dir=work) as sequences:
        # Reading a VCF can take hours, so mistakes in all else are found first.
        dataset = Dataset(data, sequences)
        names = dataset.table.choose(population, LEAST_CHROMOSOMES // 2)
        if settings.annotation and dataset.lengths:
            settings.annotation.on(dataset.lengths, dataset.aliases)
        unchanged = [] if check else _check_folder(owned, names, settings, overwrite=overwrite)
        results = work / "results"
        populations = _Populations(names, results)
        _prepare(dataset, populations, work, settings)
        if check:
            _print_costs(populations, settings)
            return
        for name, folder in list(populations.folders.items()):
            with populations.attempt(name):
                _analyse(folder, work / f"{folder.name}.genotypes", settings)
        if populations.causes:
            write_failures(results / FAILURES, populations.causes)
        reported = [*populations.folders.values(), *[results / FAILURES] * bool(populations.causes)]
        command = command_line("run", typed)
        write_report(
            reported,
            results / REPORT,
            results / FIGURES,
            settings.annotation,
            dataset.aliases,
            command,
        )
        try:
            owned.publish(results, unchanged=unchanged)
        except InputError as error:
            raise InputError(f"{error} The results are in {owned.set_aside(results)}.") from None
    folders = [outdir / folder.name for folder in populations.folders.values()]
    print(closing_summary(folders, populations.causes, outdir / REPORT))
    populations.raise_failures(f"in the summary, and in {outdir / FAILURES}")


def _check_settings(settings: _Settings) -> None:
    check_choices(settings.architecture, settings.classes, settings.bands)
    if (model := settings.given.model_path) and (settings.bands or settings.classes != 5):
        raise InputError(f"{model}: it is trained already. Leave out --classes and --bands.")
    if settings.replicates < LEAST_SCAN_REPLICATES:
        raise InputError(
            f"--replicates {settings.replicates} is too few to give any error rate. Give at least "
            f"{LEAST_SCAN_REPLICATES}, and thousands for a real analysis."
        )
    if (sizes := len(settings.sizes)) > MOST_WINDOW_SIZES:
        raise InputError(f"{sizes} window sizes are too many. Give up to {MOST_WINDOW_SIZES}.")
    if settings.given.any_window_size and sizes == 1 and not model:
        logger.warning("--one-model has no effect with one window size and no --model.")


def _check_folder(
    owned: OwnedFolder, names: Sequence[str], settings: _Settings, *, overwrite: bool
) -> list[str]:
    """Refuse a folder in which the results cannot be put. Returns the places of --model in it."""
    planned = [REPORT, f"{FIGURES}/{MULTIQC}", *[FAILURES] * (len(names) > 1)]
    for folder in (Path(folder_name(name)) for name in names):
        planned += [str(folder / name) for name in (*CALLS, f"{EXPLANATIONS}/{SENTENCES}")]
        planned += [str(scan / name) for scan in settings.scans(folder) for name in CALLS + TRAINED]
    if not overwrite and (earlier := sorted(owned.earlier() - {owned.record})):
        raise InputError(
            f"{owned.path}: it already holds {earlier[0].partition('/')[0]}, which these results "
            "would replace or mix with. Choose another --outdir, or give --overwrite."
        )
    model = settings.given.model_path
    unchanged = [name for name in planned if model and is_same_file(owned.path / name, model)]
    unchanged = [name for name in unchanged if Path(name).name == MODEL]
    owned.check(planned, unchanged=unchanged)
    return unchanged


def _prepare(dataset: Dataset, populations: _Populations, work: Path, settings: _Settings) -> None:
    """Read and fit every population, so that all refusals come before the simulations."""
    knowledge = {}
    for name in list(populations.folders):
        with populations.attempt(name):
            knowledge[name] = settings.known.of(name)
    for name, folder in list(populations.folders.items()):
        with populations.attempt(name):
            dataset.extract(name, genotypes := work / f"{folder.name}.genotypes")
            files = GenotypeFiles([genotypes])
            if settings.annotation and files.contigs:
                settings.annotation.on({each.name: 0 for each in files.contigs}, dataset.aliases)
            for size, scan in zip(settings.sizes, settings.scans(folder), strict=True):
                fitted = fit_population(files, size, settings.given, knowledge[name])
                save_scenario(scan / SCENARIO, *fitted)


def _print_costs(populations: _Populations, settings: _Settings) -> None:
    print("Some populations are usable." if populations.causes else "The input is usable.")
    for folder in populations.folders.values():
        for number, scan in enumerate(settings.scans(folder)):
            trains = not (settings.given.model or (settings.given.any_window_size and number))
            print(f"{folder.name}: {_estimate_cost(scan, settings, trains=trains)}")
    for line in failure_lines(populations.causes):
        print(line)
    populations.raise_failures("above")


def _simulator(folder: Path) -> Simulator:
    scenario = load_scenario(folder / SCENARIO)
    return Simulator.of(scenario, load_templates(scenario, folder / SCENARIO))


def _simulated(simulator: Simulator, purpose: str, settings: _Settings) -> Features:
    batches = plan_batches(simulator, settings.replicates, settings.seed, purpose=purpose)
    work = functools.partial(featurize_batch, wanted=ARRAYS[settings.architecture])
    description = f"Simulating for {'the null' if purpose == 'null' else purpose}"
    return concatenate(list(ordered_map(work, batches, settings.threads, description)))


def _analyse(folder: Path, genotypes: Path, settings: _Settings) -> None:
    """From one population's genotypes, and the scenario in each scan's folder, to its tables."""
    scans, one_model = settings.scans(folder), settings.given.any_window_size
    features = [genotypes.with_suffix(f".{number}.features") for number in range(len(scans))]
    scores, stored = [], settings.given.model_path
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
            check_match(model, observed, stored, source, any_window_size=one_model)
            with reporting_damage(stored):
                score(model, observed.take(observed.usable.nonzero()[0][:1]))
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
            stored = scan / MODEL if one_model else None
        null = scores_of(model, _simulated(simulator, "null", settings))
        scores.append((scores_of(model, observed), null))
    with calls_folder(folder).replaced() as staged:
        write_calls(scores, staged, settings.fdr, settings.prevalence)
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
