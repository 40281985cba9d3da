"""Choosing what to explain, and the numbers and sentences for each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CENTRAL_WINDOW, CLASSES, WINDOWS_PER_FRAME, WINDOWS_PER_SEGMENT
from sweepflow.core.wording import printable
from sweepflow.explanation.attribution import (
    Attribution,
    Panel,
    attribute,
    choose_method,
    gradients_of,
)
from sweepflow.explanation.options import ExplainOptions
from sweepflow.explanation.sentences import by_kind, describe
from sweepflow.features.frames import Frames
from sweepflow.features.rows import Features, by_window_size, concatenate
from sweepflow.models.classifier import check_match, score
from sweepflow.models.model import Model, true_classes
from sweepflow.models.registry import PERMUTATION
from sweepflow.results.population import MOST_EXPORTED_REGIONS, MOST_REGION_FIGURES, Population

_MOST_AVERAGED = 100


@dataclass(frozen=True)
class Frame:
    """Where the windows that are explained lie. Their start is negative at a contig's start."""

    start: int
    window_size: int
    contig: str
    windows: int = WINDOWS_PER_FRAME

    def edges(self, parts: int) -> np.ndarray:
        return self.start + np.arange(parts + 1) * self.windows * self.window_size // parts


@dataclass(frozen=True, eq=False)
class Explanation:
    """place: the contig, start and end of the central window; a simulation's is within its frame.

    drawn: whether it is among the few that get figures, and so has `layers` if its model does.
    by_kind: the attribution summed by kind of evidence, unless it does not add up.
    """

    name: str
    place: tuple[str, int, int]
    sentences: str
    frame: Frame = field(repr=False)
    attribution: Attribution = field(repr=False)
    drawn: bool = field(repr=False)
    by_kind: list[Panel] = field(repr=False)
    layers: list[Panel] = field(repr=False)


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
            chrom, start, end = (
                self.frames.columns[n][0].item() for n in ("chrom", "start", "end")
            )
            return chrom, start, end
        size = self.frames.definition.window_size or 1000
        return "frame", CENTRAL_WINDOW * size, (CENTRAL_WINDOW + 1) * size

    def frame(self, windows: int) -> Frame:
        chrom, start, end = self.place()
        size = self.frames.definition.window_size or end - start
        return Frame((start // size - windows // 2) * size, size, printable(chrom), windows)


def explain(
    features: Iterable[Features],
    models: Sequence[Model],
    population: Population | None,
    options: ExplainOptions,
) -> Iterator[Explanation]:
    """Of a population's regions, and of what the options name. They are made as they are taken."""
    shown = population.shown[:MOST_REGION_FIGURES] if population else []
    places = [(each.chrom, int(each.values["peak_window"])) for each in shown]
    places += map(_place, options.window)
    needed = by_window_size(_narrowed(part, places) for part in features)
    sizes = {size: concatenate(parts) for size, parts in needed.items()}
    for model in models:
        choose_method(model, options.method)
    subjects = list(_regions(population, sizes, models)) if population else []
    if options.window or options.replicate or not population:
        if len(sizes) > 1 or len(models) > 1:
            raise InputError("without --calls, give one model and features of one window size.")
        [frames] = sizes.values()
        check_match(models[0], frames)
        subjects += _chosen(models[0], frames, options.window, options.replicate)
    return (_explained(subject, options.method) for subject in subjects)


def _place(text: str) -> tuple[str, int]:
    """A contig and a 0-based position."""
    chrom, _, position = text.rpartition(":")
    if not position.replace(",", "").isdecimal():
        raise InputError(f"--window {text} is not a place. Write it like chr2:136,500,000.")
    return chrom, int(position.replace(",", "")) - 1


def _holding(frames: Features, places: Sequence[tuple[str, int]]) -> np.ndarray:
    """Whether each frame's central window holds one of the places."""
    rows, columns = np.zeros(len(frames), dtype=bool), frames.columns
    for chrom, position in places if frames.observed else ():
        near = np.flatnonzero((columns["start"] <= position) & (position < columns["end"]))
        rows[near[columns["chrom"][near] == chrom]] = True
    return rows


def _narrowed(part: Features, places: Sequence[tuple[str, int]]) -> Features:
    """Only what is needed of a genome, so that all of it need never be in memory."""
    if not (part.observed and isinstance(part.arrays, Frames)):
        return part
    kept = part.take(np.flatnonzero(_holding(part, places)))
    return replace(kept, arrays=Frames.of(kept.arrays).around(WINDOWS_PER_SEGMENT))


def _window_at(frames: Features, chrom: str, position: int) -> Features:
    rows = _holding(frames, [(chrom, position)])
    if not (rows & frames.usable).any():
        raise InputError(
            f"the features have no window with a class at {chrom}:{position + 1:,}. Give those of "
            "the whole genome, and a place that windows.tsv has as ok."
        )
    return frames.take(np.flatnonzero(rows)[:1])


def _regions(
    population: Population, sizes: dict[int | None, Features], models: Sequence[Model]
) -> Iterator[_Subject]:
    by_digest = {model.digest(): model for model in models}
    for candidate in population.shown[:MOST_REGION_FIGURES]:
        summary = population.scan_of(candidate).summary
        size, model = summary.window_size, by_digest.get(summary.model.digest)
        if model is None or size not in sizes:
            raise InputError(
                f"population {population.name}: its calls are from another model, or from windows "
                f"of another size ({size:,} bp). Give the features and the model that they were "
                "made with."
            )
        check_match(model, sizes[size], any_window_size=True)
        frame = _window_at(sizes[size], candidate.chrom, int(candidate.values["peak_window"]))
        name = f"{'region' if candidate.called else 'candidate'}_{candidate.rank}"
        drawn = candidate.rank <= (MOST_EXPORTED_REGIONS if candidate.called else 1)
        yield _Subject(name, model, frame, candidate.kind, drawn)


def _chosen(
    model: Model, frames: Features, windows: Sequence[str], replicates: Sequence[str]
) -> Iterator[_Subject]:
    """The windows and replicates that were named; without any, each class's average."""
    labels = true_classes(frames) if frames.simulated else np.full(len(frames), "")
    for number, text in enumerate(windows, start=1):
        frame = _window_at(frames, *_place(text))
        likeliest = model.classes[int(score(model, frame)["log_probabilities"].argmax())]
        yield _Subject(f"window_{number}", model, frame, likeliest)
    for text in replicates:
        label, _, index = text.rpartition("_")
        if label in CLASSES and index.isdecimal() and not frames.observed:
            rows = np.flatnonzero((labels == label) & (frames.columns["index"] == int(index)))
            if len(rows):
                yield _Subject(text, model, frames.take(rows[:1]), _class_of(label, model))
                continue
        raise InputError(
            f"{frames.source}: it has no replicate {text}. They are named like hard_0."
        )
    if not windows and not replicates:
        if not (present := [label for label in CLASSES if label in labels]):
            raise InputError(f"{frames.source}: say what to explain, with --calls or --window.")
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


def _explained(subject: _Subject, method: str | None) -> Explanation:
    found, totals, layers = _mean_attribution(subject, method), [], []
    # Plain gradients are slopes, so they cannot be added up into shares.
    additive = _mean_attribution(subject, None) if found.method == "gradient" else found
    if found is additive:
        kinds = by_kind(found)
        totals = [Panel("in all", list(kinds), np.column_stack([*kinds.values()]))]
    if subject.drawn and found.method != PERMUTATION and len(subject.frames) == 1:
        layers = gradients_of(subject.model).feature_maps(subject.frames.arrays, 0)
    sentences = describe(additive, _compared(subject))
    place, frame = subject.place(), subject.frame(found.windows)
    return Explanation(subject.name, place, sentences, frame, found, subject.drawn, totals, layers)
