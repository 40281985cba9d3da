"""One population's steps within a run. Each leaves a file, and is passed over if that is there."""

import contextlib
import functools
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sweepflow.calling.call import call
from sweepflow.explanation.explain import explain
from sweepflow.explanation.options import ExplainOptions
from sweepflow.extraction.genome import Genome
from sweepflow.features.featurize import Request
from sweepflow.features.paged import paged
from sweepflow.features.rows import concatenate
from sweepflow.features.store import feature_parts
from sweepflow.models.balancing import balance
from sweepflow.models.classifier import predict
from sweepflow.models.model import Model, distinct
from sweepflow.models.scores import read_scores, write_scores
from sweepflow.models.store import read_model, write_model
from sweepflow.models.training import train
from sweepflow.pipeline.features import featurize_into, simulate_for
from sweepflow.pipeline.settings import RunSettings
from sweepflow.ranking.rank import rank
from sweepflow.report.explanations import write_explanations
from sweepflow.results.folder import (
    EXPLANATIONS,
    KEPT_FEATURES,
    MODEL,
    OBSERVATION,
    SCENARIO,
    SENTENCES,
    calls_folder,
    new_figures,
    scan_folders,
)
from sweepflow.results.follow_up import keep_inputs, may_be_kept
from sweepflow.results.naming import Catalogue, named
from sweepflow.results.population import Population
from sweepflow.results.store import write_population
from sweepflow.runtime.archive import reporting_damage
from sweepflow.runtime.output import whole_file, whole_folder
from sweepflow.runtime.parallel import aside
from sweepflow.scenario.files import load_scenario, load_templates, save_scenario
from sweepflow.simulation.replicates import Simulator

_TRAINING, _NULL, _GENOME = "training.features", "null.features", "genome.features"
_SCORES = {_GENOME: "genome.scores", _NULL: "null.scores"}


@dataclass(frozen=True)
class Analysis:
    """folder: the population's own, within the work folder. contrasts: their genotypes."""

    folder: Path
    contrasts: Sequence[Path]
    settings: RunSettings
    request: Request

    @property
    def genotypes(self) -> Path:
        return self.folder / "genotypes"

    def genome(self) -> Genome:
        return Genome([self.genotypes]).against([Genome([path]) for path in self.contrasts])

    @property
    def results(self) -> Path:
        return self.folder / "results"

    @property
    def scans(self) -> list[Path]:
        """The folder of each window size."""
        return [self.folder / str(size) for size in self.settings.sizes or ("scan",)]

    def fit(self, fitter: Callable[..., Simulator]) -> None:
        for scan, size in zip(self.scans, self.settings.sizes or (None,), strict=True):
            if not scan.exists():
                fitted = fitter(self.genome(), window_size=size)
                with whole_folder(scan) as scratch:
                    save_scenario(scratch / SCENARIO, fitted.scenario, fitted.templates)

    @staticmethod
    def simulator(scan: Path) -> Simulator:
        scenario = load_scenario(scan / SCENARIO)
        return Simulator.of(scenario, load_templates(scenario, scan / SCENARIO, None))

    def finish(self, catalogue: Catalogue | None) -> None:
        """From the fitted scenarios to the population's folder of results."""
        for number, scan in enumerate(self.scans):
            self._scan(scan, trains=self.settings.trains(number))
        with whole_folder(self.results) as folder:
            self._report(folder, catalogue)
        self.genotypes.unlink()
        for scan in self.scans:
            shutil.rmtree(scan)

    def _scan(self, scan: Path, *, trains: bool) -> None:
        settings, simulator, threads = self.settings, self.simulator(scan), self.settings.threads
        of_genome = replace(self.request, scenario=simulator.scenario)
        featurize_into(scan / _GENOME, self.genome(), of_genome, threads)
        if not (scan / _SCORES[_NULL]).exists():
            if trains and not (scan / MODEL).exists():
                made = simulate_for(simulator, settings, settings.architecture, null=False)
                featurize_into(scan / _TRAINING, [made], self.request, threads)
            null = simulate_for(simulator, settings, settings.architecture, null=True)
            of_null = functools.partial(featurize_into, scan / _NULL, [null], self.request)
            # Training uses one core, which leaves the others for the null.
            with aside(of_null, threads) if trains else contextlib.nullcontext():
                self._provide_model(scan, trains=trains)
            of_null(threads)
        model = read_model(settings.model or scan / MODEL)
        for features, scores in _SCORES.items():
            if not (scan / scores).exists():
                self._score(model, scan / features, scan / scores)
        (scan / _NULL).unlink(missing_ok=True)

    def _provide_model(self, scan: Path, *, trains: bool) -> None:
        settings, path = self.settings, scan / MODEL
        if not trains:
            with whole_file(path) as scratch:
                shutil.copyfile(settings.model or self.scans[0] / MODEL, scratch)
        elif not path.exists():
            with tempfile.TemporaryDirectory(dir=scan) as folder:
                examples = paged(feature_parts(scan / _TRAINING), Path(folder))
                write_model(path, train(balance(examples, settings.seed), settings))
        (scan / _TRAINING).unlink(missing_ok=True)

    def _score(self, model: Model, features: Path, out: Path) -> None:
        given, any_size = self.settings.model, self.settings.one_model
        with reporting_damage(given) if given else contextlib.nullcontext():
            parts = (predict(model, at, any_window_size=any_size) for at in feature_parts(features))
            write_scores(out, concatenate(parts))

    def _report(self, folder: Path, catalogue: Catalogue | None) -> None:
        settings, scans = self.settings, self.scans
        scores = [read_scores(scan / name) for scan in scans for name in _SCORES.values()]
        called, genome = call(scores, settings), self.genome()
        simulators = {each.scenario.window_size: each for each in map(self.simulator, scans)}
        rankings = [
            rank(
                genome,
                simulators[at.summary.window_size],
                at.candidates,
                settings,
                settings.threads,
            )
            for at in called
        ]
        population = named(Population.of(called), rankings, catalogue)
        with calls_folder(folder).replaced() as staged:
            write_population(staged, population)
            keep_inputs(staged, scores, rankings, catalogue)
        for scan, place in zip(scans, scan_folders(folder, settings.sizes), strict=True):
            for name in (SCENARIO, OBSERVATION, MODEL):
                shutil.copyfile(scan / name, place / name)
            if may_be_kept(scan / _GENOME):
                shutil.copyfile(scan / _GENOME, place / KEPT_FEATURES)
        models = distinct(read_model(scan / MODEL) for scan in scans)
        features = (part for scan in scans for part in feature_parts(scan / _GENOME))
        with new_figures(folder / EXPLANATIONS, SENTENCES) as staged:
            write_explanations(
                staged, explain(features, models, population, ExplainOptions()), models
            )
