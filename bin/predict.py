#!/usr/bin/env python3
"""Give each window its class probabilities."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.options import REQUIRED, option
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import AnyWindowSize, inputs, model_option, output


class Settings(AnyWindowSize):
    features: Sequence[Path] = inputs("features, or .fvec files", "FEATURES")
    model: Path = model_option("from train", REQUIRED)
    out: Path = output("the scores")
    format: str | None = option(
        None,
        "`call` reads scores, which is the default unless --out ends in .tsv",
        choices=("scores", "tsv"),
    )


def main(settings: Settings) -> None:
    from sweepflow.calling.windows import score_table
    from sweepflow.features.rows import concatenate
    from sweepflow.features.store import feature_parts
    from sweepflow.formats.table import write_table
    from sweepflow.models.classifier import predict
    from sweepflow.models.scores import write_scores
    from sweepflow.models.store import read_model
    from sweepflow.runtime.archive import reporting_damage

    model, parts = read_model(settings.model), []
    for path in settings.features:
        with reporting_damage(f"{settings.model} or {path}"):
            for part in feature_parts(path):
                parts.append(predict(model, part, any_window_size=settings.any_window_size))
    if (settings.format or settings.out.suffix.removeprefix(".")) == "tsv":
        write_table(settings.out, score_table(concatenate(parts)))
    else:
        write_scores(settings.out, concatenate(parts))


if __name__ == "__main__":
    run_script(main, Settings)
