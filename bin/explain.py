#!/usr/bin/env python3
"""Show which inputs made a model give regions, windows or simulations their class."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.options import REQUIRED, option
from sweepflow.explanation.options import ExplainOptions
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import inputs, model_option, output_folder


class Settings(ExplainOptions):
    features: Sequence[Path] = inputs(
        "files from featurize; with only simulations, each class's average is explained", "FEATURES"
    )
    model: Sequence[Path] = model_option("repeat it for calls at several window sizes", REQUIRED)
    calls: Path | None = option(None, "a folder from call: explain its regions", "DIR")
    outdir: Path = output_folder()


def main(settings: Settings) -> None:
    from sweepflow.explanation.explain import explain
    from sweepflow.features.store import read_features
    from sweepflow.models.store import read_model
    from sweepflow.report.explanations import write_explanations
    from sweepflow.results.folder import SENTENCES, new_figures
    from sweepflow.results.store import read_populations

    features = [read_features(path) for path in settings.features]
    models = [read_model(path) for path in dict.fromkeys(settings.model)]
    calls = read_populations([settings.calls]).populations[0] if settings.calls else None
    explanations = explain(features, models, calls, settings)
    with new_figures(settings.outdir, SENTENCES, settings.input_files()) as staged:
        write_explanations(staged, explanations, models)


if __name__ == "__main__":
    run_script(main, Settings)
