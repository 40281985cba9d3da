"""A sweep's parameters as choices among equally common ranges, and estimates from such choices."""

import itertools
from collections.abc import Container

import numpy as np

from sweepflow.core.frames import WINDOWS_PER_FRAME
from sweepflow.features.rows import Features

# Position comes first, because it alone changes when a frame is mirrored.
ESTIMATED = ("position", "selection_coefficient", "age", "final_frequency", "onset")
RANGES = 32
# The chance that the truth lies outside an interval.
OUTSIDE = 0.1


def estimable(columns: Container[str]) -> tuple[str, ...]:
    """The first few of `ESTIMATED`, or none if the simulations do not say what was drawn.

    Those of format 1 lack the onset, and so do their models and scores.
    """
    names = tuple(itertools.takewhile(columns.__contains__, ESTIMATED))
    return names if len(names) > 1 else ()


def equal_ranges(
    values: np.ndarray, generator: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The edges of the ranges, (RANGES + 1,), and each value's range.

    A value that many share, such as the age 0 of incomplete sweeps, fills several of no width.
    """
    ranks = np.argsort(np.lexsort([generator.random(len(values)), values]))
    return np.quantile(values, np.linspace(0, 1, RANGES + 1)), ranks * RANGES // len(values)


def parameter_ranges(
    features: Features, generator: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The edges of the ranges, (parameters, RANGES + 1), and each row's range, plain and mirrored.

    A row without a sweep has range -1. The parameters are those that are `estimable`.
    """
    if not (names := estimable(features.columns)) or features.definition.window_size is None:
        none = np.empty((len(features), 0), dtype=np.int64)
        return np.empty((0, RANGES + 1)), none, none
    swept = features.columns["label"] != "neutral"
    edges = np.empty((len(names), RANGES + 1))
    ranges = np.full((len(features), len(names)), -1)
    for index, name in enumerate(names):
        values = features.columns[name][swept]
        if name == "position":
            length = WINDOWS_PER_FRAME * features.definition.window_size
            values = np.concatenate([values, length - values])
        edges[index], found = equal_ranges(values, generator)
        ranges[swept, index] = found[: swept.sum()]
    mirrored = ranges.copy()
    mirrored[swept, 0] = RANGES - 1 - ranges[swept, 0]
    return edges, ranges, mirrored


def estimates(probabilities: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """(rows, parameters, 3) from probabilities (rows, parameters, RANGES): low, median and high.

    An interval leaves out equal tails. One that ends at a bound which many sweeps share, such as
    the frequency 1, has no tail there, so the other is twice as large.
    """
    at_lowest, at_highest = (
        np.sum(probabilities * shared, axis=2) > OUTSIDE / 2
        for shared in (edges[:, 1:] == edges[:, :1], edges[:, :-1] == edges[:, -1:])
    )
    below, above = (np.where(ends, OUTSIDE, OUTSIDE / 2) for ends in (at_highest, at_lowest))
    cumulative = np.cumsum(probabilities, axis=2)
    parameters = np.arange(len(edges))
    results = []
    for quantile in (below, np.full_like(below, 0.5), 1 - above):
        index = np.minimum((cumulative < quantile[..., None]).sum(axis=2), RANGES - 1)
        reached, share = (
            np.take_along_axis(array, index[..., None], axis=2)[..., 0]
            for array in (cumulative, probabilities)
        )
        low, high = edges[parameters, index], edges[parameters, index + 1]
        results.append(high - (high - low) * (reached - quantile) / share)
    return np.stack(results, axis=2)
