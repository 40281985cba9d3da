#!/usr/bin/env python3
"""Show which inputs made a model give regions, windows or simulations their class."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.core.options import option
from sweepflow.explanation.options import ExplainOptions
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import inputs, model_option, output_folder


class Settings(ExplainOptions):
    features: Sequence[Path] = inputs(
        "a population's folder of results, or files from featurize; with only simulations, each "
        "class's average is explained",
        "FEATURES",
    )
    model: Sequence[Path] = model_option(
        "repeat it for calls at several window sizes. A folder of results has its own", ()
    )
    calls: Path | None = option(None, "a folder from call: explain its regions", "DIR")
    outdir: Path = output_folder()


def main(settings: Settings) -> None:
    from sweepflow.explanation.explain import explain
    from sweepflow.features.store import feature_parts
    from sweepflow.models.model import distinct
    from sweepflow.models.store import read_model
    from sweepflow.report.explanations import write_explanations
    from sweepflow.results.folder import SENTENCES, new_figures
    from sweepflow.results.follow_up import is_population, kept_files
    from sweepflow.results.store import read_populations

    files = kept_files(settings.features, "features")
    folders = [path for path in settings.features if is_population(path)]
    if not (trained := [*settings.model] or kept_files(folders, "model")):
        raise InputError("--model is missing. Give the model that is to be explained.")
    models = distinct(map(read_model, trained))
    called = settings.calls or (folders[0] if folders and not settings.window else None)
    calls = read_populations([called]).populations[0] if called else None
    features = (part for path in files for part in feature_parts(path))
    explanations = explain(features, models, calls, settings)
    with new_figures(settings.outdir, SENTENCES, [*files, *trained]) as staged:
        write_explanations(staged, explanations, models)


if __name__ == "__main__":
    run_script(main, Settings)
