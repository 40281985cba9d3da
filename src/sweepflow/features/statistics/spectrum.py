"""Each window's folded frequency spectrum and decay of LD, by which scenarios are judged."""

import numpy as np

from sweepflow.core.genotypes import Genotypes
from sweepflow.features.names import DISTANCE_LIMITS, FREQUENCY_CLASSES, FREQUENCY_LIMITS
from sweepflow.features.statistics.diversity import count_row
from sweepflow.features.statistics.linkage import standardised_dosages
from sweepflow.features.statistics.windows import Rows, rows_of
from sweepflow.runtime.compiled import kernel

# r² between rarer alleles says more about the sample size than about recombination.
_LEAST_FREQUENCY = 0.15
_MOST_SNPS_PER_WINDOW = 40


@kernel(allocates=False, inline=True)
def frequency_class(carriers: int, called: int) -> int:
    minor = min(carriers, called - carriers)
    index = 2
    for limit in FREQUENCY_LIMITS:
        index += minor > limit * called
    return max(minor - 1, 0) if minor <= 2 else index


@kernel()
def _survey(rows: Rows, first: int, last: int, spectrum: np.ndarray) -> np.ndarray:
    """Add SNPs [first, last) to a spectrum. Returns common ones, evenly spaced among them."""
    common = np.empty(last - first, dtype=np.int64)
    count = 0
    for snp in range(first, last):
        carriers = count_row(rows.alleles, snp)
        called = rows.chromosomes - count_row(rows.missing, snp)
        spectrum[frequency_class(carriers, called)] += 1
        common[count] = snp
        count += min(carriers, called - carriers) >= _LEAST_FREQUENCY * called
    taken = min(count, _MOST_SNPS_PER_WINDOW)
    for index in range(taken):
        common[index] = common[index * count // taken]
    return common[:taken]


@kernel(reorders_sums=True)
def _decay(
    rows: Rows, positions: np.ndarray, snps: np.ndarray, start: int, end: int, decay: np.ndarray
) -> None:
    """Mean r² by distance, over the pairs of SNPs of which the first is in [start, end)."""
    dosages, kept = standardised_dosages(
        rows.compared_alleles[snps], rows.compared_missing[snps], rows.individuals
    )
    totals, pairs = np.zeros((2, len(DISTANCE_LIMITS)))
    for one in range(len(kept)):
        position, distance_class = positions[snps[kept[one]]], 0
        if position >= end:
            break
        for other in range(one + 1, len(kept)):
            distance = (positions[snps[kept[other]]] - position) / (end - start)
            if distance > DISTANCE_LIMITS[-1]:
                break
            while distance > DISTANCE_LIMITS[distance_class]:
                distance_class += 1
            correlation = np.float32(0)
            for individual in range(dosages.shape[1]):
                correlation += dosages[one, individual] * dosages[other, individual]
            totals[distance_class] += correlation**2
            pairs[distance_class] += 1
    for index in range(len(totals)):
        decay[index] = totals[index] / pairs[index]


def spectra_and_decay(genotypes: Genotypes, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For equal windows: SNPs in each of the `FREQUENCY_CLASSES`, and mean r² by distance.

    r² is between a window's common SNPs and those after them, in the classes of
    `DISTANCE_LIMITS`, and is NaN where there is no such pair.
    """
    windows, size = len(edges) - 1, edges[1] - edges[0]
    genotypes = genotypes.select(
        slice(*np.searchsorted(genotypes.positions, [edges[0], edges[-1] + 2 * size]))
    )
    rows = rows_of(genotypes, phased=False)
    bounds = np.searchsorted(genotypes.positions, edges[0] + size * np.arange(windows + 3))
    spectra = np.zeros((windows + 2, len(FREQUENCY_CLASSES)))
    decay = np.empty((windows, len(DISTANCE_LIMITS)))
    common = [_survey(rows, bounds[i], bounds[i + 1], spectra[i]) for i in range(windows + 2)]
    positions = np.ascontiguousarray(genotypes.positions)
    for window in range(windows):
        snps = np.concatenate(common[window : window + 3])
        _decay(rows, positions, snps, edges[window], edges[window + 1], decay[window])
    return spectra[:windows], decay
