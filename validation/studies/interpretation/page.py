"""The tables and figures of docs/interpretation.md."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sweepflow.core.frames import SWEEP_CLASSES, WINDOWS_PER_FRAME
from sweepflow.explanation.attribution import Attribution, attribute
from sweepflow.features.rows import Features
from sweepflow.models.balancing import sweep_windows
from sweepflow.models.model import Model
from sweepflow.report import style
from sweepflow.report.band_figures import band_charts
from sweepflow.report.charts import colours, quantity
from sweepflow.report.style import Specification
from validation.studies.interpretation import measures
from validation.studies.interpretation.training import (
    BAND_SEEDS,
    NETWORKS,
    seeded_name,
    training_seconds,
)
from validation.studies.pages import fill_page, panels, table

_METHODS = ("integrated-gradients", "gradient")
_COLOURS = dict(zip((*_METHODS, "random"), ("#542788", "#e08214", style.SIMULATED), strict=True))

Maps = Mapping[tuple[str, str], list[Attribution]]


def _maps(models: Mapping[str, Model], frames: Features) -> Maps:
    labels = frames.columns["label"].tolist()
    return {
        (name, method): attribute(models[name], frames, labels, method)
        for name in NETWORKS
        for method in _METHODS
    }


def _profiles(maps: Maps, frames: Features) -> dict[tuple[str, str], np.ndarray]:
    size = frames.definition.window_size or 0
    return {key: np.array([measures.profile(each, size) for each in maps[key]]) for key in maps}


def _accuracy(models: Mapping[str, Model]) -> str:
    rows = (
        (
            name,
            f"{model.metrics.accuracy:.3f}",
            f"{model.metrics.neutral_auc:.4f}",
            round(training_seconds(model)),
        )
        for name, model in models.items()
    )
    return table(("model", "accuracy", "AUC, sweep against neutral", "CPU seconds"), rows)


def _peaks(sets: list[tuple[Features, Maps]]) -> tuple[str, Specification]:
    cells: dict[tuple[str, str], list[str]] = {}
    for frames, maps in sets:
        profiles = _profiles(maps, frames) | {
            ("the lowest π", ""): -frames.arrays["statistics"][..., 0]
        }
        found = {key: measures.distances(each, frames) for key, each in profiles.items()}
        found["chance", ""] = abs(sweep_windows(frames)[:, None] - np.arange(WINDOWS_PER_FRAME))
        for key, each in found.items():
            cells.setdefault(key, []).append(f"{each.mean():.2f} ({np.mean(each == 0):.0%})")
    frames, maps = sets[-1]
    offsets = np.arange(WINDOWS_PER_FRAME) - sweep_windows(frames)[:, None]
    rows = [
        {"panel": name, "method": method, "x": offset}
        | {"y": float((each / each.sum(axis=1, keepdims=True))[offsets == offset].mean())}
        for (name, method), each in _profiles(maps, frames).items()
        for offset in range(-5, 6)
    ]
    encoding = {
        "x": quantity("x", "Windows from the sweep", scale={"nice": False}),
        "y": quantity("y", "Share of the attribution", axis={"format": "%"}),
        "color": colours("method", {method: _COLOURS[method] for method in _METHODS}),
    }
    header = ("network", "method", "central sweeps", "linked sweeps")
    return (
        table(header, ((*key, *each) for key, each in cells.items())),
        panels(rows, len(NETWORKS), 150, 130, mark="line", encoding=encoding),
    )


def _removal(
    models: Mapping[str, Model], frames: Features, maps: Maps
) -> tuple[str, Specification]:
    generator, rows, cells = np.random.default_rng(1), [], []
    for name in NETWORKS:
        orders = {each: [*map(measures.removal_order, maps[name, each])] for each in _METHODS}
        orders["random"] = [generator.permutation(order) for order in orders["gradient"]]
        falls = {each: measures.falls(models[name], frames, orders[each]) for each in orders}
        cells.append((name, *(f"{each[1:].mean():.1f}" for each in falls.values())))
        rows += [
            {"panel": name, "method": method, "x": share, "y": fall}
            for method, found in falls.items()
            for share, fall in zip(measures.REMOVED_SHARES, found.tolist(), strict=True)
        ]
    encoding = {
        "x": quantity("x", "Inputs removed", axis={"format": "%"}),
        "y": quantity("y", "Fall of the score (log odds)"),
        "color": colours("method", _COLOURS),
    }
    figure = panels(rows, len(NETWORKS), 150, 130, mark="line", encoding=encoding)
    return table(("network", *_COLOURS), cells), figure


def _randomisation(
    models: Mapping[str, Model], test: Features, frames: Features, maps: Maps
) -> str:
    shuffled = _maps({name: measures.randomised(models[name], test) for name in NETWORKS}, frames)
    rows = (
        (*key, *(f"{value:.2f}" for value in measures.likeness(maps[key], shuffled[key])))
        for key in maps
    )
    return table(("network", "method", "values", "sizes"), rows)


def _feature_maps(models: Mapping[str, Model], frames: Features, maps: Maps) -> str:
    profiles, rows = _profiles(maps, frames), []
    for name in NETWORKS:
        layer, right, correlation = measures.best_filter(
            models[name], frames, profiles[name, _METHODS[0]]
        )
        hits = (measures.distances(profiles[name, each], frames)[1::2] == 0 for each in _METHODS)
        shares = (f"{share:.0%}" for share in (right, *map(np.mean, hits)))
        rows.append((name, f"`{layer}`", *shares, f"{correlation:.2f}"))
    return table(("network", "its layer", "best filter", *_METHODS, "correlation"), rows)


def _bands(models: Mapping[str, Model]) -> str:
    rows: list[tuple[Any, ...]] = []
    for allele in ("minor", "derived"):
        seeded = [models[seeded_name(seed, derived=allele == "derived")] for seed in BAND_SEEDS]
        stages = [[each.weights[name] for each in seeded] for name in ("initial_bands", "bands")]
        for seed, *sets in zip(BAND_SEEDS, *stages, strict=True):
            texts = (
                ", ".join("–".join(map(str, np.unique(band))) for band in each) for each in sets
            )
            rows.append((allele, seed, *texts))
        rows.append((allele, "agreement", *(f"{measures.band_agreement(s):.2f}" for s in stages)))
    return table(("allele", "seed", "counts before training", "after"), rows)


def write_page(models: Mapping[str, Model], test: Features, docs: Path) -> None:
    labels = test.columns["label"]
    central = test.take(np.isin(labels, SWEEP_CLASSES))
    # The linked windows come in turn, so their own order would put half of them in the even rows.
    linked = test.take(
        np.random.default_rng(1).permutation(np.flatnonzero(np.char.startswith(labels, "linked")))
    )
    central_maps, linked_maps = _maps(models, central), _maps(models, linked)
    tables = {
        "accuracy": _accuracy(models),
        "randomised": _randomisation(models, test, central, central_maps),
        "feature maps": _feature_maps(models, linked, linked_maps),
        "bands": _bands(models),
    }
    charts = band_charts(models[seeded_name(1, derived=True)])
    figures = {"bands": {"vconcat": charts, "resolve": {"scale": {"color": "independent"}}}}
    tables["peaks"], figures["peaks"] = _peaks([(central, central_maps), (linked, linked_maps)])
    tables["removal"], figures["removal"] = _removal(models, central, central_maps)
    fill_page(docs / "interpretation.md", tables, figures)
