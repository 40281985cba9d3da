"""Statistics at scales below and above the window, for the `multiscale` network.

Bins are fifths of a window. Spans are 1, 3 and 5 windows around each one; they measure long
stretches of shared haplotypes, the mark of recent and incomplete sweeps, without needing phase.
Every value stays the same when the chromosome is read backward.
"""

import math

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.names import (
    BIN_CHANNELS,
    BINS_PER_WINDOW,
    DETAIL_CHANNELS,
    FLANK_CHANNELS,
    SPAN_CHANNELS,
    SPAN_WIDTHS,
    STATISTICS,
)
from sweepflow.features.statistics.bin_details import LEAST_ACCESSIBLE, bin_details
from sweepflow.features.statistics.diversity import count_row, diversity, harmonic_numbers
from sweepflow.features.statistics.flanks import flank_linkage
from sweepflow.features.statistics.linkage import inner_product
from sweepflow.features.statistics.pairs import (
    COMPARED,
    DIFFERENT,
    OPPOSITE,
    compare_pairs,
    genotype_classes,
    moments,
    pair_index,
    pair_values,
)
from sweepflow.features.statistics.spectrum import frequency_class
from sweepflow.features.statistics.windows import Rows, fill_statistics, rows_of
from sweepflow.runtime.compiled import kernel

# There are many bins and spans, so they compare fewer individuals than windows do.
_MOST_INDIVIDUALS = 64
_FIRST_SPECTRUM_CHANNEL = BIN_CHANNELS.index("singletons")
_FIRST_PAIR_CHANNEL = BIN_CHANNELS.index("genotypes")
_FIRST_DETAIL, _FIRST_FLANK = map(BIN_CHANNELS.index, (DETAIL_CHANNELS[0], FLANK_CHANNELS[0]))


@kernel()
def _heterozygosities(counts: np.ndarray, individuals: int, snps: int) -> np.ndarray:
    values = np.empty(individuals)
    kept = 0
    for one in range(individuals):
        own = pair_index(one, one)
        if counts[COMPARED, own] > 0:
            values[kept] = counts[DIFFERENT, own] * snps / counts[COMPARED, own]
            kept += 1
    return values[:kept]


@kernel(allocates=False, reorders_sums=True)
def _lower_tail(values: np.ndarray, tail: np.ndarray) -> None:
    """The coefficient of variation, and the shares at or below 3%, 15% and 50% of the mean."""
    total = squares = 0.0
    for index in range(len(values)):
        total += values[index]
        squares += values[index] ** 2
    if total == 0:
        tail[0], tail[1], tail[2], tail[3] = 0, 1, 1, 1
        return
    mean = total / len(values)
    lowest = low = half = 0
    for index in range(len(values)):
        lowest += values[index] <= 0.03 * mean
        low += values[index] <= 0.15 * mean
        half += values[index] <= 0.5 * mean
    tail[0] = math.sqrt(max(squares / len(values) / mean**2 - 1, 0.0))
    tail[1], tail[2], tail[3] = lowest / len(values), low / len(values), half / len(values)


@kernel()
def _fill_bin(
    rows: Rows, first: int, last: int, accessible: float, counts: np.ndarray, values: np.ndarray
) -> None:
    values[:] = np.nan if accessible < LEAST_ACCESSIBLE else 0
    values[0] = accessible
    if accessible < LEAST_ACCESSIBLE:
        return
    alleles, missing = rows.alleles[first:last], rows.missing[first:last]
    pi, watterson, values[3] = diversity(alleles, missing, harmonic_numbers(rows.chromosomes))
    values[1], values[2] = pi / accessible, watterson / accessible
    weight = 1 / accessible
    for snp in range(last - first):
        called = rows.chromosomes - count_row(missing, snp)
        values[_FIRST_SPECTRUM_CHANNEL + frequency_class(count_row(alleles, snp), called)] += weight

    individuals, pairs = min(rows.individuals, _MOST_INDIVIDUALS), values[_FIRST_PAIR_CHANNEL:]
    classes, _, pairs[1], pairs[2] = genotype_classes(counts, individuals)
    pairs[0] = classes / individuals
    distances = pair_values(counts, DIFFERENT, individuals, last - first)
    _, pairs[3], pairs[4] = moments(distances)
    _lower_tail(distances, pairs[5:9])
    _lower_tail(_heterozygosities(counts, individuals, last - first), pairs[9:13])


@kernel()
def _fill_span(counts: np.ndarray, individuals: int, snps: int, values: np.ndarray) -> None:
    _lower_tail(_heterozygosities(counts, individuals, snps), values[0:4])
    _lower_tail(pair_values(counts, DIFFERENT, individuals, snps), values[4:8])
    _lower_tail(pair_values(counts, OPPOSITE, individuals, snps), values[8:12])


@kernel(allocates=False)
def _accumulate(total: np.ndarray, counts: np.ndarray) -> None:
    for row in range(len(total)):
        for pair in range(total.shape[1]):
            total[row, pair] += counts[row, pair]


@kernel()
def _fill(
    rows: Rows,
    bounds: np.ndarray,
    bases: np.ndarray,
    accessible: np.ndarray,
    statistics: np.ndarray,
    bins: np.ndarray,
    spans: np.ndarray,
) -> None:
    individuals = min(rows.individuals, _MOST_INDIVIDUALS)
    # The last few windows' pair counts and LD matrices, latest first.
    recent = [(np.empty((0, 0), dtype=np.int32), np.empty((0, 0), dtype=np.float32))][:0]
    for window in range(len(statistics)):
        counts = np.zeros((3, pair_index(rows.individuals, 0)), dtype=np.int32)
        first_bin, last_bin = BINS_PER_WINDOW * window, BINS_PER_WINDOW * (window + 1)
        for index in range(first_bin, last_bin):
            first, last = bounds[index], bounds[index + 1]
            in_bin = compare_pairs(
                rows.compared_alleles[first:last],
                rows.compared_missing[first:last],
                rows.individuals,
            )
            _fill_bin(rows, first, last, accessible[index], in_bin, bins[index])
            _accumulate(counts, in_bin)
        first, last = bounds[first_bin], bounds[last_bin]
        products = fill_statistics(rows, first, last, bases[window], counts, statistics[window])
        recent = [(counts, products)] + recent[: SPAN_WIDTHS[-1] - 1]  # noqa: RUF005

        spanned, added = np.zeros((3, pair_index(individuals, 0)), dtype=np.int32), 0
        for scale, width in enumerate(SPAN_WIDTHS):
            if width > len(recent):
                break
            for back in range(added, width):
                _accumulate(spanned, recent[back][0])
            added = width
            snps = last - bounds[last_bin - BINS_PER_WINDOW * width]
            values = spans[window - width // 2, scale]
            _fill_span(spanned, individuals, snps, values)
            middle, far = recent[width // 2][1], recent[width - 1][1]
            values[12] = inner_product(products, far)
            values[13] = (inner_product(middle, products) + inner_product(middle, far)) / 2


def multiscale_statistics(
    genotypes: Genotypes, edges: np.ndarray, *, phased: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For equal windows between 0-based edges: their statistics, their bins and their spans.

    The first is what `window_statistics` gives. Bins are float32 (windows, BINS_PER_WINDOW,
    BIN_CHANNELS), with counts scaled up to a wholly accessible bin. Spans are float32 (windows,
    SPAN_WIDTHS, SPAN_CHANNELS), and NaN where a span would reach past the edges.
    """
    windows = len(edges) - 1
    steps = np.arange(BINS_PER_WINDOW * windows + 1)
    bin_edges = edges[0] + steps * (edges[1] - edges[0]) // BINS_PER_WINDOW
    bases = intervals.bases_between(genotypes.accessible, bin_edges)
    statistics = np.empty((windows, len(STATISTICS)))
    bins = np.empty((len(bases), len(BIN_CHANNELS)), dtype=np.float32)
    spans = np.full((windows, len(SPAN_WIDTHS), len(SPAN_CHANNELS)), np.nan, dtype=np.float32)
    rows, bounds = (
        rows_of(genotypes, phased=phased),
        np.searchsorted(genotypes.positions, bin_edges),
    )
    _fill(
        rows,
        bounds,
        bases.reshape(windows, -1).sum(axis=1),
        bases / np.diff(bin_edges),
        statistics,
        bins,
        spans,
    )
    individuals = min(rows.individuals, _MOST_INDIVIDUALS)
    bins[:, _FIRST_DETAIL:_FIRST_FLANK] = bin_details(genotypes, rows, individuals, bin_edges)
    bins[:, _FIRST_FLANK:] = flank_linkage(rows, individuals, bounds)
    return statistics, bins.reshape(windows, BINS_PER_WINDOW, -1), spans
