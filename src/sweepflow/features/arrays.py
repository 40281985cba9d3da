"""From genotypes to features. Observed and simulated frames all pass through `frame_arrays`."""

from collections.abc import Collection

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.frames import CENTRAL_WINDOW, WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.definition import Definition
from sweepflow.features.names import (
    BINS_PER_WINDOW,
    DERIVED_STATISTICS,
    FLANK_CHANNELS,
    FLANK_REACHES,
    NEAR_REACHES,
    PHASED_STATISTICS,
    SPAN_WIDTHS,
)
from sweepflow.features.statistics.derived import derived_statistics
from sweepflow.features.statistics.multiscale import multiscale_statistics
from sweepflow.features.statistics.normalise import normalise_frames
from sweepflow.features.statistics.snps import snp_arrays
from sweepflow.features.statistics.spectrum import spectra_and_decay
from sweepflow.features.statistics.windows import window_statistics

_DISTANCE_TO_EDGE = CENTRAL_WINDOW - abs(np.arange(WINDOWS_PER_FRAME) - CENTRAL_WINDOW)
_SPAN_LEAVES_FRAME = _DISTANCE_TO_EDGE[:, None] < np.array(SPAN_WIDTHS) // 2
_BINS = np.arange(WINDOWS_PER_FRAME * BINS_PER_WINDOW).reshape(WINDOWS_PER_FRAME, -1, 1)
_FLANK_LEAVES_FRAME = np.minimum(_BINS, _BINS.size - 1 - _BINS) < (*FLANK_REACHES, *NEAR_REACHES, 0)


def frame_arrays(
    genotypes: Genotypes, edges: np.ndarray, wanted: Collection[str], definition: Definition
) -> dict[str, np.ndarray]:
    """The arrays of every frame of equal windows between the edges.

    Each window is computed once, however many frames hold it. After the axis of frames:
    statistics: (11, the definition's statistics), raw. normalised: transposed, as in the paper.
    accessible: (11,), the share of each window's bases.
    recombination: (11,), in Morgans per window; NaN without a map.
    spectrum, decay: of the central window; see `spectra_and_decay`.
    bins, spans: (11, …), only if wanted; see `multiscale_statistics`.
    Those are float32. If `counts` are wanted, so are the other arrays of `snp_arrays`.
    """
    by_window, phased = {}, definition.phased
    if "bins" in wanted:
        statistics, by_window["bins"], by_window["spans"] = multiscale_statistics(
            genotypes, edges, phased=phased
        )
    else:
        statistics = window_statistics(genotypes, edges, phased=phased)
    if definition.polarised:
        order = [(PHASED_STATISTICS + DERIVED_STATISTICS).index(name) for name in definition.names]
        statistics = np.hstack([statistics, derived_statistics(genotypes, edges)])[:, order]
    by_window["statistics"] = statistics
    by_window["accessible"] = intervals.bases_between(genotypes.accessible, edges) / np.diff(edges)
    by_window["recombination"] = np.full(len(statistics), np.nan)
    if len(genotypes.genetic_map):
        morgans = np.diff(np.interp(edges, *genotypes.genetic_map.T))
        by_window["recombination"] = np.where(by_window["accessible"] > 0, morgans, np.nan)

    frames = np.arange(len(edges) - WINDOWS_PER_FRAME)[:, None] + np.arange(WINDOWS_PER_FRAME)
    arrays = {name: values[frames] for name, values in by_window.items()}
    arrays["normalised"] = normalise_frames(arrays["statistics"].transpose(0, 2, 1))
    if "spans" in arrays:
        arrays["spans"][:, _SPAN_LEAVES_FRAME] = np.nan
        arrays["bins"][..., -len(FLANK_CHANNELS) :][:, _FLANK_LEAVES_FRAME] = np.nan
    central_edges = edges[CENTRAL_WINDOW:-CENTRAL_WINDOW]
    arrays["spectrum"], arrays["decay"] = spectra_and_decay(genotypes, central_edges)
    arrays = {name: array.astype(np.float32, copy=False) for name, array in arrays.items()}
    if "counts" in wanted:
        derived = bool(definition.of_arrays(wanted).derived_counts)
        matrix = "dosages" in wanted
        arrays |= snp_arrays(genotypes, edges, derived=derived, phased=phased, matrix=matrix)
    return arrays
