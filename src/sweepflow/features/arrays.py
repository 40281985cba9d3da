"""From genotypes to features. Genomes and simulations all pass through `frame_arrays`."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.frames import CENTRAL_WINDOW
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.definition import Definition
from sweepflow.features.frames import Frames
from sweepflow.features.names import (
    BESIDE_A_CONTRAST,
    BINS_PER_WINDOW,
    CELLS_PER_WINDOW,
    CHANNELS,
    CONTRASTS_OWN,
    DERIVED_STATISTICS,
    DISTANCE_LIMITS,
    FREQUENCY_CLASSES,
    PHASED_STATISTICS,
)
from sweepflow.features.statistics.cells import cell_statistics
from sweepflow.features.statistics.derived import derived_statistics
from sweepflow.features.statistics.differentiation import difference_statistics
from sweepflow.features.statistics.multiscale import multiscale_statistics
from sweepflow.features.statistics.snps import snp_arrays
from sweepflow.features.statistics.spectrum import spectra_and_decay
from sweepflow.features.statistics.windows import window_statistics


def _with_contrast(
    own: Mapping[str, np.ndarray],
    genotypes: Genotypes,
    edges: np.ndarray,
    diversity: float,
    *,
    phased: bool,
    derived: bool,
) -> dict[str, np.ndarray]:
    """The arrays of `CONTRAST_CHANNELS`, from the population's own."""
    assert genotypes.contrast
    (other, joint), bases = genotypes.contrast, genotypes.accessible
    other = other.select(intervals.contains(bases, other.positions))
    other = replace(other, accessible=bases, genetic_map=genotypes.genetic_map)
    cells = cell_statistics(other, edges, phased=phased, derived=derived, diversity=diversity)
    bins = multiscale_statistics(other, edges, phased=phased)[1]
    apart = difference_statistics(
        genotypes, other, joint, edges, (BINS_PER_WINDOW, CELLS_PER_WINDOW), phased=phased
    )
    found = {}
    for name, differences, others in zip(("bins", "cells"), apart, (bins, cells), strict=True):
        theirs, ours = (
            [*map(CHANNELS[name].index, at[name])] for at in (CONTRASTS_OWN, BESIDE_A_CONTRAST)
        )
        found[name] = np.dstack([differences, others[..., theirs], own[name][..., ours]])
    return found


def frame_arrays(
    genotypes: Genotypes,
    edges: np.ndarray,
    wanted: Collection[str],
    definition: Definition,
    centres: range | None = None,
    diversity: float = 1,
) -> Frames:
    """The arrays of equal windows between the edges, as frames around some of them.

    centres: by default every window with a whole frame. diversity: see `cell_statistics`.
    After the axis of windows:
    statistics: (the definition's statistics,), raw.
    accessible: the share of its bases. recombination: in Morgans; NaN without a map.
    spectrum, decay: NaN but in the centres; see `spectra_and_decay`.
    bins, spans, cells: only if wanted; see `multiscale_statistics` and `cell_statistics`.
    Those are float32. If `counts` are wanted, so are the other arrays of `snp_arrays`.
    """
    count, phased = len(edges) - 1, definition.phased
    centres = centres or range(CENTRAL_WINDOW, count - CENTRAL_WINDOW)
    derived = bool(definition.of_arrays(wanted).derived_counts)
    arrays = {}
    if "bins" in wanted:
        statistics, arrays["bins"], arrays["spans"] = multiscale_statistics(
            genotypes, edges, phased=phased
        )
    else:
        statistics = window_statistics(genotypes, edges, phased=phased)
    if definition.polarised:
        order = [(PHASED_STATISTICS + DERIVED_STATISTICS).index(name) for name in definition.names]
        statistics = np.hstack([statistics, derived_statistics(genotypes, edges)])[:, order]
    arrays["statistics"] = statistics
    arrays["accessible"] = intervals.bases_between(genotypes.accessible, edges) / np.diff(edges)
    arrays["recombination"] = np.full(count, np.nan)
    if len(genotypes.genetic_map):
        morgans = np.diff(np.interp(edges, *genotypes.genetic_map.T))
        arrays["recombination"] = np.where(arrays["accessible"] > 0, morgans, np.nan)
    if "cells" in wanted:
        arrays["cells"] = cell_statistics(
            genotypes, edges, phased=phased, derived=derived, diversity=diversity
        )
    if definition.contrast_chromosomes and "cells" in wanted:
        arrays |= _with_contrast(
            arrays, genotypes, edges, diversity, phased=phased, derived=derived
        )

    arrays["spectrum"] = np.full((count, len(FREQUENCY_CLASSES)), np.nan)
    arrays["decay"] = np.full((count, len(DISTANCE_LIMITS)), np.nan)
    arrays["spectrum"][centres], arrays["decay"][centres] = spectra_and_decay(
        genotypes, edges[centres.start : centres.stop + 1]
    )
    arrays = {name: array.astype(np.float32, copy=False) for name, array in arrays.items()}
    if "counts" in wanted:
        matrix = "dosages" in wanted
        arrays |= snp_arrays(
            genotypes,
            edges,
            derived=derived,
            phased=phased,
            matrix=matrix,
            chromosomes=definition.chromosomes,
        )
    return Frames(arrays, np.array(centres), np.tile([0, count], (len(centres), 1)))
