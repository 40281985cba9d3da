"""The finest scale of the `density` network, from which it places a sweep."""

import numpy as np
from scipy.ndimage import maximum_filter1d

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.names import CELL_CHANNELS, CELLS_PER_WINDOW, DERIVED_LIMITS
from sweepflow.features.statistics.bin_details import LEAST_ACCESSIBLE
from sweepflow.features.statistics.diversity import count_row
from sweepflow.features.statistics.runs import run_coverage
from sweepflow.runtime.compiled import kernel, popcount

_RARE_FREQUENCY = 0.15
# Keeps the deficit near 0 in a cell that has few.
_LEAST_HETEROZYGOTES = 5
_PEAK_REACH, _LEAST_PEAK = 2 * CELLS_PER_WINDOW, 0.01


@kernel()
def _count(
    alleles: np.ndarray,
    missing: np.ndarray,
    polarised: np.ndarray,
    chromosomes: int,
    bounds: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Three tables with a column for each cell between indexes of SNPs.

    They have its singletons, rare and common SNPs; its polarised SNPs by class of derived
    frequency; and its heterozygous pairs of chromosomes, seen and expected by chance.
    """
    cells, one = len(bounds) - 1, np.uint64(1)
    counts, classes = np.zeros((3, cells)), np.zeros((len(DERIVED_LIMITS) + 1, cells))
    heterozygotes, firsts = np.zeros((2, cells)), np.zeros(alleles.shape[1], dtype=np.uint64)
    for place in range(0, chromosomes - 1, 2):
        firsts[place >> 6] |= one << np.uint64(place & 63)
    for cell in range(cells):
        for snp in range(bounds[cell], bounds[cell + 1]):
            carriers, called = count_row(alleles, snp), chromosomes - count_row(missing, snp)
            minor, above, seen, pairs = min(carriers, called - carriers), 0, 0, 0
            counts[(minor > 1) * (1 + (minor > _RARE_FREQUENCY * called)), cell] += minor > 0
            for limit in DERIVED_LIMITS:
                above += carriers / called > limit
            classes[above, cell] += polarised[snp]
            for word in range(len(firsts)):
                whole = firsts[word] & ~(missing[snp, word] | missing[snp, word] >> one)
                seen += popcount((alleles[snp, word] ^ alleles[snp, word] >> one) & whole)
                pairs += popcount(whole)
            heterozygotes[0, cell] += seen
            heterozygotes[1, cell] += pairs * 2 * minor * (called - minor) / (called * (called - 1))
    return counts, classes, heterozygotes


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
    accessible = intervals.bases_between(inside.accessible, cuts) / np.diff(cuts)
    scale = 1 / np.where(accessible < LEAST_ACCESSIBLE, np.nan, accessible)
    bounds = np.searchsorted(inside.positions, cuts)
    alleles, missing, polarised = map(
        np.ascontiguousarray, (inside.alleles, inside.missing, inside.polarised)
    )
    counts, classes, (seen, expected) = _count(
        alleles, missing, polarised, inside.chromosomes, bounds
    )
    of_derived = np.full((len(DERIVED_LIMITS), count), np.nan)
    if derived:
        snps, known = np.diff(bounds), classes.sum(axis=0)
        factor = np.divide(snps, known, out=np.where(snps > 0, np.nan, 0), where=known > 0)
        of_derived = factor * classes[1:]
    morgans = np.full(count, np.nan)
    if len(inside.genetic_map):
        morgans = np.diff(np.interp(cuts, *inside.genetic_map.T))
    runs = run_coverage(inside, cuts, size, phased=phased).reshape(count, -1)
    # A sweep lies where no more carriers are lost to either side, at the very top of a broad peak.
    peaks = maximum_filter1d(np.nan_to_num(runs), 2 * _PEAK_REACH + 1, axis=0)
    below = (peaks - runs) / np.sqrt(peaks + _LEAST_PEAK)
    deficit = (expected - seen) / (expected + _LEAST_HETEROZYGOTES)
    context = (morgans, np.where(np.isnan(scale), np.nan, deficit), np.full(count, diversity))
    values = np.column_stack([accessible, *(scale * [*counts, *of_derived]), *context, runs, below])
    return values.astype(np.float32).reshape(-1, CELLS_PER_WINDOW, len(CELL_CHANNELS))
