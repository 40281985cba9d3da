"""Long runs of sequence that chromosomes share, which peak sharply at a sweep under way.

A run lies between two SNPs that break it. Singletons break none, since they are errors or
mutations younger than what is shared.
"""

from typing import NamedTuple

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.names import RUN_KINDS, RUN_LENGTHS
from sweepflow.features.statistics.pairs import transpose
from sweepflow.features.statistics.windows import Rows, rows_of
from sweepflow.runtime.compiled import highest_bit, kernel, popcount

_MOST_COMPARED = 64
_HOMOZYGOUS, _IDENTICAL, _CARRIER = range(3)
# In windows. Shorter runs are common by chance, and slow to find.
_SHORTEST = 0.5


class _Marks(NamedTuple):
    """The stretch's start, each SNP and the stretch's end: in windows of length, and in cells.

    lows, highs: the lengths at the first and the last of each word of 64 SNPs. The stretch's start
        is the last of the lows.
    """

    lengths: np.ndarray
    cells: np.ndarray
    lows: np.ndarray
    highs: np.ndarray

    @classmethod
    def of(cls, lengths: np.ndarray, cells: np.ndarray) -> "_Marks":
        firsts = np.arange(1, len(lengths) - 1, 64)
        lasts = np.minimum(firsts + 63, len(lengths) - 2)
        return cls(lengths, cells, lengths[np.append(firsts, 0)], lengths[lasts])


@kernel()
def _bit_columns(rows: Rows, individuals: int) -> np.ndarray:
    """(3, individuals, words of 64 SNPs): called; with some copy of allele 1; with two."""
    alleles, missing = rows.compared_alleles, rows.compared_missing
    columns = np.empty((3, individuals, (len(alleles) + 63) // 64), dtype=np.uint64)
    carries = np.empty(64 * alleles.shape[1], dtype=np.uint64)
    absent = np.empty_like(carries)
    for word in range(columns.shape[2]):
        first, last = 64 * word, min(64 * word + 64, len(alleles))
        transpose(alleles, first, last, carries)
        transpose(missing, first, last, absent)
        for one in range(individuals):
            columns[0, one, word] = ~(absent[2 * one] | absent[2 * one + 1])
            columns[1, one, word] = carries[2 * one] | carries[2 * one + 1]
            columns[2, one, word] = carries[2 * one] & carries[2 * one + 1]
    return columns


@kernel(allocates=False, inline=True)
def _add_run(marks: _Marks, first: int, last: int, steps: np.ndarray) -> None:
    """Between two marks. steps: (RUN_LENGTHS, cells + 2), whose sums along cells are coverage."""
    length = marks.lengths[last] - marks.lengths[first]
    if length < _SHORTEST:
        return
    for row, half in enumerate(RUN_LENGTHS):
        weight = length**2 / (length**2 + half**2)
        for mark, change in ((first, weight), (last, -weight)):
            cell = int(marks.cells[mark])
            beyond = marks.cells[mark] - cell
            steps[row, cell] += change * (1 - beyond)
            steps[row, cell + 1] += change * beyond


@kernel(allocates=False, inline=True)
def _last_mark(breaks: np.ndarray, word: int) -> int:
    """Of a word that has a break; one beyond the last stands for the stretch's start."""
    return 64 * word + highest_bit(breaks[word]) + 1 if word < len(breaks) else 0


@kernel(allocates=False)
def _add_runs(breaks: np.ndarray, marks: _Marks, steps: np.ndarray, ends: np.ndarray) -> None:
    """ends: (words + 1, 2), for the words in which a long run may end and those where it began."""
    count, before = np.uint64(0), np.uint64(len(breaks))
    # Most words end no long run. This loop sifts them out without a branch to guess wrong.
    for word in range(np.uint64(len(breaks))):
        broken = breaks[word] != 0
        ends[count, 0], ends[count, 1] = word, before
        count += np.uint64(broken & (marks.highs[word] - marks.lows[before] >= _SHORTEST))
        before = np.uint64(word) if broken else before
    for index in range(np.int64(count)):
        word = ends[index, 0]
        previous, bits = _last_mark(breaks, ends[index, 1]), breaks[word]
        while bits:
            rest = bits & (bits - np.uint64(1))
            mark = 64 * word + popcount((bits ^ rest) - np.uint64(1)) + 1
            _add_run(marks, previous, mark, steps)
            if marks.highs[word] - marks.lengths[mark] < _SHORTEST:
                break
            previous, bits = mark, rest
    _add_run(marks, _last_mark(breaks, int(before)), len(marks.cells) - 1, steps)


@kernel()
def _coverage(
    rows: Rows, by_bases: _Marks, by_snps: _Marks, cells: int, haplotypes: bool
) -> np.ndarray:
    """(3 kinds, RUN_LENGTHS, cells). Of haplotypes, only identity is computed."""
    count = min(rows.individuals, _MOST_COMPARED)
    columns = _bit_columns(rows, count)
    called, some, both = columns[0], columns[1], columns[2]
    heterozygous, words = (some ^ both) & called, columns.shape[2]
    breaks, steps = (
        np.empty((3, words), dtype=np.uint64),
        np.zeros((3, len(RUN_LENGTHS), cells + 2)),
    )
    ends = np.empty((words + 1, 2), dtype=np.int64)
    for one in range(count):
        _add_runs(heterozygous[one], by_bases, steps[_HOMOZYGOUS], ends)
        for other in range(one):
            for word in range(words):
                compared = called[one, word] & called[other, word]
                low, high = some[one, word] ^ some[other, word], both[one, word] ^ both[other, word]
                breaks[0, word] = (low | high) & compared
                breaks[1, word] = low & high & compared | heterozygous[one, word]
                breaks[2, word] = low & high & compared | heterozygous[other, word]
            _add_runs(breaks[0], by_snps if haplotypes else by_bases, steps[_IDENTICAL], ends)
            for index in range(1, 1 if haplotypes else 3):
                _add_runs(breaks[index], by_snps, steps[_CARRIER], ends)
    pairs = count * (count - 1) // 2
    for kind, total in enumerate((count, pairs, 2 * pairs)):
        for row in steps[kind]:
            row[:] = np.cumsum(row) / total
    return steps[:, :, :cells]


def _snps_per_window(genotypes: Genotypes, size: int) -> float:
    """The median, if it were wholly accessible."""
    edges = np.arange(genotypes.start, genotypes.end + 1, size)
    bases = intervals.bases_between(genotypes.accessible, edges)
    snps = np.diff(np.searchsorted(genotypes.positions, edges))[bases > 0]
    return max(float(np.median(snps * size / bases[bases > 0])), 1) if len(snps) else 1


def run_coverage(
    genotypes: Genotypes, edges: np.ndarray, window_size: int, *, phased: bool
) -> np.ndarray:
    """(cells, RUN_KINDS, RUN_LENGTHS) for the cells between rising 0-based edges.

    Each value is the mean weight of the runs there, over individuals or pairs. A run of length l
    weighs l² / (l² + h²), for each h of the lengths. In a run:
    homozygous: an individual has one haplotype twice.
    identical: two have the same genotypes.
    carrier: one is homozygous, and another can have that haplotype too. It stands in for phase.
    haplotype: two chromosomes are the same. Without phase it is NaN.
    The first two are measured in accessible bases. The others are measured in SNPs, as nSL is, of
    which a window has the stretch's median, so that a lack of SNPs makes no long run.
    """
    whole = genotypes.within(edges[0], edges[-1])
    shared = np.flatnonzero(whole.minor_counts() > 1)
    inside = whole.select(shared)
    places = np.concatenate([edges[:1], inside.positions + 0.5, edges[-1:]])
    in_cells = np.interp(places, edges, np.arange(len(edges)))
    corners = np.union1d(inside.accessible, edges[[0, -1]])
    bases = np.interp(places, corners, intervals.bases_before(inside.accessible, corners))
    by_bases = _Marks.of(bases / window_size, in_cells)
    snps = np.concatenate([[0], shared + 1, [len(whole.positions)]]) / _snps_per_window(
        whole, window_size
    )
    marks = by_bases, _Marks.of(snps, in_cells)
    cells = len(edges) - 1
    found = np.full((len(RUN_KINDS), len(RUN_LENGTHS), cells), np.nan)
    found[:-1] = _coverage(rows_of(inside, phased=False), *marks, cells, False)
    if phased:
        found[-1] = _coverage(rows_of(inside, phased=True), *marks, cells, True)[_IDENTICAL]
    # Adding and taking away the weights leaves errors of rounding.
    return abs(found.round(10)).transpose(2, 0, 1)
