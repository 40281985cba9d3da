"""The summaries by which simulated frames are matched to real ones: what the network reads."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sweepflow.core.frames import WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.arrays import frame_arrays
from sweepflow.features.definition import Definition
from sweepflow.features.names import CHANNELS, RUN_KINDS
from sweepflow.observation.layout import LEAST_ACCESSIBLE_WINDOW

# The first four are also matched in how they vary along the genome.
_BINS = (
    *("pi", "thetaW", "tajD", "r2_between_flanks_of_1"),
    *("r2_within", "r2_between_flanks_of_8", "genotypes", "H12", "commonest_count"),
    *("distance_skew", "distance_kurtosis", "distance_to_15%", "heterozygosity_to_3%"),
    *("load of singletons, highest", "load of to 8%, highest"),
)
_VARYING, _DIVERSITY, _LINKAGE = 4, 0, 3
_SPANS = ("heterozygosity_variation", "heterozygosity_to_15%", "distance_variation")
_CELLS = (
    "heterozygote deficit",
    *(f"{kind} runs of {length}" for kind in RUN_KINDS for length in (0.7, 6)),
)
_CHOSEN = {"bins": _BINS, "spans": _SPANS, "cells": _CELLS}
_COLUMNS = {array: [CHANNELS[array].index(at) for at in names] for array, names in _CHOSEN.items()}


def _mean(values: np.ndarray, axis: int) -> np.ndarray:
    """Of those that are known, or NaN."""
    known = np.isfinite(values)
    return np.sum(values, axis, where=known) / np.where(known.any(axis), known.sum(axis), np.nan)


def window_values(frames: Iterable[Genotypes], *, phased: bool) -> np.ndarray:
    """(frames, windows, values), with NaN for what a window lacks."""
    definition, found = Definition().with_phase(phased=phased, polarised=False), []
    for frame in frames:
        edges = np.linspace(0, frame.end, WINDOWS_PER_FRAME + 1).astype(np.int64)
        arrays = frame_arrays(frame, edges, _CHOSEN, definition, range(WINDOWS_PER_FRAME)).windows
        bins, spans, cells = (arrays[name][..., columns] for name, columns in _COLUMNS.items())
        shares = arrays["spectrum"] / np.maximum(arrays["spectrum"].sum(axis=1, keepdims=True), 1)
        values = np.column_stack(
            [_mean(bins, 1), spans[:, 0], spans[:, -1], _mean(cells, 1), shares, arrays["decay"]]
        )
        values[arrays["accessible"] < LEAST_ACCESSIBLE_WINDOW] = np.nan
        found.append(values)
    return np.array(found, dtype=np.float64)


@dataclass(frozen=True)
class Summariser:
    """Puts values on the scale of the real windows, where outliers count for little."""

    units: np.ndarray
    middles: np.ndarray
    spreads: np.ndarray

    @classmethod
    def of(cls, observed: np.ndarray, simulated: np.ndarray) -> "Summariser":
        """The simulated values give a scale to those that hardly vary in the data."""
        real, made = (each.reshape(-1, each.shape[-1]) for each in (observed, simulated))
        units = np.nan_to_num(_mean(abs(real), 0) / 3 + _mean(abs(made), 0) / 30) + 1e-6
        real, made = np.arcsinh(real / units), np.arcsinh(made / units)
        middles = np.ma.median(np.ma.masked_invalid(real), axis=0).filled(np.nan)
        own, other = (_mean(abs(each - _mean(each, 0)), 0) for each in (real, made))
        return cls(units, middles, np.maximum(own, other / 10) + 1e-6)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """(frames, summaries): mean scores, and their scatter within and between frames."""
        scores = np.arcsinh((np.arcsinh(values / self.units) - self.middles) / self.spreads)
        means, varying = _mean(scores, 1), scores[..., :_VARYING]
        steps = [_mean(abs(varying[:, lag:] - varying[:, :-lag]), 1) for lag in (1, 4)]
        centred = scores - _mean(means, 0)
        together = _mean(centred[..., _DIVERSITY] * centred[..., _LINKAGE], 1)
        between = abs(means - _mean(means, 0))[:, :_VARYING]
        return np.column_stack([means, *steps, between, together])
