"""The `explain` step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sweepflow.errors import InputError
from sweepflow.explanation import figures
from sweepflow.explanation.attribution import (
    Attribution,
    Panel,
    attribute,
    choose_method,
    gradients_of,
)
from sweepflow.explanation.sentences import by_kind, describe
from sweepflow.features import Features, by_window_size
from sweepflow.formats.feature_file import read_features
from sweepflow.formats.model_file import read_model
from sweepflow.formats.results_folder import SENTENCES, new_figures
from sweepflow.formats.table import write_table
from sweepflow.frames import CENTRAL_WINDOW, CLASSES
from sweepflow.models.classifier import check_match, score
from sweepflow.models.model import Model
from sweepflow.report.exports import MOST_EXPORTED_REGIONS
from sweepflow.report.page import MOST_REGION_FIGURES
from sweepflow.report.results import Population, printable, read_results
from sweepflow.report.style import words

_MOST_AVERAGED = 100
_COLUMNS = ("name", "chrom", "start", "end", "class", "score", "neutral_score", "explanation")


@dataclass(frozen=True)
class _Subject:
    """name: the stem of its files. frames: one, or those that are averaged."""

    name: str
    model: Model
    frames: Features
    label: str
    drawn: bool = True

    def place(self) -> tuple[str, int, int]:
        """Of the central window. That of a simulation is within its own frame."""
        if self.frames.observed:
            chrom, start, end = (self.frames.columns[n][0].item() for n in _COLUMNS[1:4])
            return chrom, start, end
        size = self.frames.definition.window_size or 1000
        return "frame", CENTRAL_WINDOW * size, (CENTRAL_WINDOW + 1) * size

    def frame(self) -> figures.Frame:
        chrom, start, end = self.place()
        size = self.frames.definition.window_size or end - start
        return figures.Frame((start // size - CENTRAL_WINDOW) * size, size, printable(chrom))


def explain(
    *,
    features: Sequence[Path],
    model: Sequence[Path],
    outdir: Path,
    calls: Path | None = None,
    window: Sequence[str] | None = None,
    replicate: Sequence[str] | None = None,
    method: str | None = None,
) -> None:
    sizes = by_window_size({path: read_features(path) for path in features})
    models = {path: read_model(path) for path in model}
    for trained in models.values():
        choose_method(trained, method)
    subjects: list[_Subject] = []
    if calls:
        subjects += _regions(read_results([calls])[0], calls, sizes, models)
    if window or replicate or not calls:
        if len(sizes) > 1 or len(models) > 1:
            raise InputError("without --calls, give one model and features of one window size.")
        [frames], [(path, trained)] = sizes.values(), models.items()
        check_match(trained, frames, path, features[0])
        subjects += _chosen(trained, frames, window or [], replicate or [], features[0])
    with new_figures(outdir, SENTENCES, [*features, *model]) as folder:
        rows = [_write(subject, method, folder) for subject in subjects]
        table = {name: [row[index] for row in rows] for index, name in enumerate(_COLUMNS)}
        write_table(folder / SENTENCES, table)
        _write_bands([each for each in models.values() if each.architecture == "bandpass"], folder)


def _window_at(frames: Features, chrom: str, position: int) -> Features:
    """The frame whose central window holds a 0-based position."""
    rows = np.zeros(len(frames), dtype=bool)
    if frames.observed:
        columns = frames.columns
        rows = (columns["start"] <= position) & (position < columns["end"])
        rows &= columns["chrom"] == chrom
    if not (rows & frames.usable).any():
        raise InputError(
            f"the features have no window with a class at {chrom}:{position + 1:,}. Give those of "
            "the whole genome, and a place that windows.tsv has as ok."
        )
    return frames.take(np.flatnonzero(rows)[:1])


def _regions(
    population: Population,
    calls: Path,
    sizes: dict[int | None, Features],
    models: dict[Path, Model],
) -> Iterator[_Subject]:
    by_digest = {each.digest(): path for path, each in models.items()}
    for candidate in population.shown[:MOST_REGION_FIGURES]:
        scan = population.scan_of(candidate)
        size, path = scan.summary.window_size, by_digest.get(scan.summary.model["digest"])
        if path is None or size not in sizes:
            raise InputError(
                f"{calls}: its calls are from another model, or from windows of another size "
                f"({size:,} bp). Give the features and the model that they were made with."
            )
        check_match(models[path], sizes[size], path, calls, any_window_size=True)
        frame = _window_at(sizes[size], candidate.chrom, int(candidate.values["peak_window"]))
        name = f"{'region' if candidate.called else 'candidate'}_{candidate.rank}"
        drawn = candidate.rank <= (MOST_EXPORTED_REGIONS if candidate.called else 1)
        yield _Subject(name, models[path], frame, candidate.kind, drawn)


def _chosen(
    model: Model, frames: Features, windows: Sequence[str], replicates: Sequence[str], source: Path
) -> Iterator[_Subject]:
    """The windows and replicates that were named; without any, each class's average."""
    labels = frames.columns.get("label", np.full(len(frames), ""))
    for number, text in enumerate(windows, start=1):
        chrom, _, position = text.rpartition(":")
        if not position.replace(",", "").isdecimal():
            raise InputError(f"--window {text} is not a place. Write it like chr2:136,500,000.")
        frame = _window_at(frames, chrom, int(position.replace(",", "")) - 1)
        likeliest = model.classes[int(score(model, frame)["log_probabilities"].argmax())]
        yield _Subject(f"window_{number}", model, frame, likeliest)
    for text in replicates:
        label, _, index = text.rpartition("_")
        if label in CLASSES and index.isdecimal() and not frames.observed:
            rows = np.flatnonzero((labels == label) & (frames.columns["index"] == int(index)))
            if len(rows):
                yield _Subject(text, model, frames.take(rows[:1]), _class_of(label, model))
                continue
        raise InputError(f"{source}: it has no replicate {text}. They are named like hard_0.")
    if not windows and not replicates:
        if not (present := [label for label in CLASSES if label in labels]):
            raise InputError(f"{source}: say what to explain, with --calls or --window.")
        for label in present:
            rows = np.flatnonzero(labels == label)[:_MOST_AVERAGED]
            yield _Subject(f"average_{label}", model, frames.take(rows), _class_of(label, model))


def _class_of(label: str, model: Model) -> str:
    """To a model with two classes, every simulation that is not neutral is a sweep."""
    return label if label in model.classes else "sweep"


def _mean_attribution(subject: _Subject, method: str | None) -> Attribution:
    found = attribute(subject.model, subject.frames, [subject.label] * len(subject.frames), method)
    panels = [
        replace(panel, values=np.mean([each.panels[index].values for each in found], axis=0))
        for index, panel in enumerate(found[0].panels)
    ]
    score, neutral = np.mean([(each.score, each.neutral_score) for each in found], axis=0).tolist()
    snps = found[0].snps if len(found) == 1 else None
    return replace(found[0], score=score, neutral_score=neutral, panels=panels, snps=snps)


def _compared(subject: _Subject) -> dict[str, tuple[float, np.ndarray]]:
    """One frame's central statistics, if the model has neutral ones for windows of that size."""
    model, frames = subject.model, subject.frames
    neutral = model.weights.get("neutral/central_statistics")
    if neutral is None or len(frames) > 1 or model.definition.differences(frames.definition):
        return {}
    values = frames.arrays["statistics"][0, CENTRAL_WINDOW].tolist()
    return dict(zip(frames.definition.names, zip(values, neutral.T, strict=True), strict=True))


def _write(subject: _Subject, method: str | None, folder: Path) -> tuple[object, ...]:
    """Write its tables and figures, and return its row of the `_COLUMNS`."""
    found, frame, name = _mean_attribution(subject, method), subject.frame(), subject.name
    # Plain gradients are slopes, so they cannot be added up into shares.
    additive = _mean_attribution(subject, None) if found.method == "gradient" else found
    write_table(folder / f"{name}.tsv", figures.panel_table(found.panels, frame))
    title = f"{words(name)}: the score for {words(subject.label)}"
    if found.snps:
        from sweepflow.explanation.snp_figures import snp_table, snps_svg

        write_table(folder / f"{name}.snps.tsv", snp_table(found.snps, frame, by_row=subject.drawn))
        if subject.drawn:
            image = snps_svg(title, found, found.snps, frame)
            (folder / f"{name}.snps.svg").write_text(image, encoding="utf-8")
    if subject.drawn:
        panels = found.panels
        if found is additive:
            kinds = by_kind(found)
            panels = [Panel("in all", list(kinds), np.column_stack([*kinds.values()])), *panels]
        image = figures.attribution_svg(title, found.method, panels, frame)
        (folder / f"{name}.svg").write_text(image, encoding="utf-8")
    if subject.drawn and found.method != "permutation" and len(subject.frames) == 1:
        maps = gradients_of(subject.model).feature_maps(subject.frames.arrays, 0)
        write_table(folder / f"{name}.layers.tsv", figures.panel_table(maps, frame))
        image = figures.feature_maps_svg(words(name), maps, frame)
        (folder / f"{name}.layers.svg").write_text(image, encoding="utf-8")
    sentences = describe(additive, _compared(subject))
    return (name, *subject.place(), subject.label, found.score, found.neutral_score, sentences)


def _write_bands(models: Sequence[Model], folder: Path) -> None:
    for model in models:
        from sweepflow.explanation.band_figures import band_table, bands_svg

        name = "bands" if len(models) == 1 else f"bands_{model.definition.window_size}"
        write_table(folder / f"{name}.tsv", band_table(model))
        (folder / f"{name}.svg").write_text(bands_svg(model), encoding="utf-8")
