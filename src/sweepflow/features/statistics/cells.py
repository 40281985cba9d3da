"""The finest scale of the `density` network, from which it places a sweep."""

import numpy as np
from scipy.ndimage import maximum_filter1d

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.names import CELL_CHANNELS, CELLS_PER_WINDOW, DERIVED_LIMITS
from sweepflow.features.statistics.bin_details import LEAST_ACCESSIBLE
from sweepflow.features.statistics.runs import run_coverage

_RARE_FREQUENCY = 0.15
# Keeps the deficit near 0 in a cell that has few.
_LEAST_HETEROZYGOTES = 5
_PEAK_REACH, _LEAST_PEAK = 2 * CELLS_PER_WINDOW, 0.01


def cell_statistics(
    genotypes: Genotypes, edges: np.ndarray, *, phased: bool, derived: bool, diversity: float = 1
) -> np.ndarray:
    """float32 (windows, CELLS_PER_WINDOW, CELL_CHANNELS), for equal windows between 0-based edges.

    Counts are scaled up to a wholly accessible cell, and those of derived alleles from the SNPs
    that have an ancestral one to all. What is not known, or not to be used, is NaN.
    diversity: that of this kind of contig, relative to the main kind's.
    """
    size, count = int(edges[1] - edges[0]), CELLS_PER_WINDOW * (len(edges) - 1)
    cuts = edges[0] + np.arange(count + 1) * size // CELLS_PER_WINDOW
    inside = genotypes.within(edges[0], edges[-1])
    cell = np.searchsorted(cuts, inside.positions, side="right") - 1
    carriers, called = inside.allele_counts()
    minor, frequency = np.minimum(carriers, called - carriers), carriers / called
    accessible = intervals.bases_between(inside.accessible, cuts) / np.diff(cuts)
    scale = 1 / np.where(accessible < LEAST_ACCESSIBLE, np.nan, accessible)

    def summed(values: np.ndarray | None) -> np.ndarray:
        return np.bincount(cell, values, count)

    rare = minor <= _RARE_FREQUENCY * called
    counts = [summed(each) for each in (minor == 1, rare & (minor > 1), ~rare & (minor > 1))]
    of_derived = np.full((len(DERIVED_LIMITS), count), np.nan)
    if derived:
        snps, known = summed(None), summed(inside.polarised)
        factor = np.divide(snps, known, out=np.where(snps > 0, np.nan, 0), where=known > 0)
        classes = np.searchsorted(DERIVED_LIMITS, frequency) * inside.polarised
        for index in range(len(DERIVED_LIMITS)):
            of_derived[index] = factor * summed(classes == index + 1)
    morgans = np.full(count, np.nan)
    if len(inside.genetic_map):
        morgans = np.diff(np.interp(cuts, *inside.genetic_map.T))
    runs = run_coverage(inside, cuts, size, phased=phased).reshape(count, -1)
    # A sweep lies where no more carriers are lost to either side, at the very top of a broad peak.
    peaks = maximum_filter1d(np.nan_to_num(runs), 2 * _PEAK_REACH + 1, axis=0)
    below = (peaks - runs) / np.sqrt(peaks + _LEAST_PEAK)
    seen, expected = map(summed, inside.heterozygotes())
    deficit = (expected - seen) / (expected + _LEAST_HETEROZYGOTES)
    context = (morgans, np.where(np.isnan(scale), np.nan, deficit), np.full(count, diversity))
    values = np.column_stack([accessible, *(scale * [*counts, *of_derived]), *context, runs, below])
    return values.astype(np.float32).reshape(-1, CELLS_PER_WINDOW, len(CELL_CHANNELS))
