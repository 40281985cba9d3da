"""Each bin's SNPs in finer classes of place and frequency, and who carries them.

A soft sweep from a rare allele differs from a hard one only in a few SNPs next to its site. Beside
a hard sweep, rare alleles gather in the few individuals whose haplotype escaped it.
"""

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import FIRST_PLACES, Genotypes
from sweepflow.features.names import (
    COARSE_CLASSES,
    CORE_SHARES,
    DETAIL_CHANNELS,
    FINE_FREQUENCIES,
    FREQUENCY_LIMITS,
    LOAD_SUMMARIES,
)
from sweepflow.features.statistics.diversity import count_row
from sweepflow.features.statistics.lanes import LANES, load, look_up, store, subtract
from sweepflow.features.statistics.windows import Rows
from sweepflow.runtime.compiled import kernel

# A stretch with less of its length accessible says too little to be scaled up.
LEAST_ACCESSIBLE = 0.05
_CLASSES, _CORES, _SUMMARIES = len(COARSE_CLASSES), len(CORE_SHARES), len(LOAD_SUMMARIES)
_FINE, _COUNTS = DETAIL_CHANNELS.index("tripletons"), DETAIL_CHANNELS.index("highest_frequency")
_CHANNELS = len(DETAIL_CHANNELS)
_LOADS = _CHANNELS - _CLASSES * _SUMMARIES


@kernel(allocates=False, inline=True)
def _add_load(rows: Rows, snp: int, excess: int, loads: np.ndarray) -> None:
    """Each individual's copies of the minor allele. `excess` is allele 1's lead over the other."""
    one, lost = np.uint64(1), np.sign(excess) + 1
    for first in range(0, len(loads), LANES):
        alleles, missing = (
            rows.compared_alleles[snp, first >> 5],
            rows.compared_missing[snp, first >> 5],
        )
        absent = (missing | missing >> one) & FIRST_PLACES
        codes = (alleles & FIRST_PLACES) + (alleles >> one & FIRST_PLACES) | absent | absent << one
        taken = look_up(codes >> np.uint64(2 * (first & 31)), -lost, -1, lost - 2)
        store(loads, first, subtract(load(loads, first), taken))


@kernel(allocates=False)
def _summarise_loads(loads: np.ndarray, accessible: float, values: np.ndarray) -> None:
    first = second = third = fourth = carriers = total = squares = 0
    for index in range(len(loads)):
        own = int(loads[index])
        fourth, third = max(fourth, min(third, own)), max(third, min(second, own))
        second, first = max(second, min(first, own)), max(first, own)
        carriers, total, squares = carriers + (own > 0), total + own, squares + own**2
    values[0], values[1], values[2] = first / accessible, second / accessible, fourth / accessible
    values[3], values[4] = squares / (total + 1) / accessible, carriers / len(loads)


@kernel()
def _fill(rows: Rows, individuals: int, bounds: np.ndarray, accessible: np.ndarray) -> np.ndarray:
    """bounds: (1 + cores, 2, bins), the SNPs of each bin and core. accessible: their shares."""
    found = np.zeros((bounds.shape[2], _CHANNELS), dtype=np.float32)
    loads = np.zeros((_CLASSES, -(-individuals // LANES) * LANES), dtype=np.float32)
    repeats = np.zeros(rows.chromosomes // 2 + 1, dtype=np.int64)
    for index, values in enumerate(found):
        loads[:], repeats[:] = 0, 0
        for snp in range(bounds[0, 0, index], bounds[0, 1, index]):
            carriers = count_row(rows.alleles, snp)
            called = rows.chromosomes - count_row(rows.missing, snp)
            minor = min(carriers, called - carriers)
            frequency = minor / called
            kind = (minor > 1) + ((minor > 2) & (frequency > FREQUENCY_LIMITS[0]))
            for core in range(_CORES):
                inside = (bounds[1 + core, 0, index] <= snp) & (snp < bounds[1 + core, 1, index])
                values[core * _CLASSES + kind] += inside
            values[_FINE] += minor == 3
            for place, (low, high) in enumerate(FINE_FREQUENCIES):
                values[_FINE + 1 + place] += (low < frequency) & (frequency <= high)
            values[_COUNTS] = max(values[_COUNTS], frequency)
            repeats[minor] += minor > 1
            _add_load(rows, snp, 2 * carriers - called, loads[kind])
        for channel in range(_COUNTS):
            values[channel] /= accessible[1 + channel // _CLASSES if channel < _FINE else 0, index]
        values[_COUNTS + 1] = repeats.max() / max(repeats.sum(), 1)
        values[_COUNTS + 2] = np.count_nonzero(repeats)
        for kind in range(_CLASSES):
            _summarise_loads(
                loads[kind, :individuals],
                accessible[0, index],
                values[_LOADS + kind * _SUMMARIES :],
            )
    return found


def bin_details(
    genotypes: Genotypes, rows: Rows, individuals: int, edges: np.ndarray
) -> np.ndarray:
    """(bins, DETAIL_CHANNELS) between rising 0-based edges. Loads are of so many individuals."""
    cuts = np.rint(np.diff(edges) * (1 - np.array([1, *CORE_SHARES]))[:, None] / 2).astype(np.int64)
    stretches = np.stack([edges[:-1] + cuts, edges[1:] - cuts], axis=1)
    bases = np.diff(intervals.bases_before(genotypes.accessible, stretches), axis=1)
    accessible = (bases / np.maximum(np.diff(stretches, axis=1), 1))[:, 0]
    accessible[accessible < LEAST_ACCESSIBLE] = np.nan
    found = _fill(rows, individuals, np.searchsorted(genotypes.positions, stretches), accessible)
    found[np.isnan(accessible[0])] = np.nan
    return found
