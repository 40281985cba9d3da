"""The compiled loops of extraction, and the codes that they share with their callers.

Until ploidy is settled, a row of bits has two places for every individual, 2i and 2i + 1. A haploid
call fills the first and leaves the second missing.
"""

from typing import NamedTuple

import numpy as np

from sweepflow.core.genotypes import FIRST_PLACES
from sweepflow.runtime.compiled import kernel, popcount

# What an allele puts at the first base of its record. The bases A, C, G and T are 0 to 3.
UNKNOWN_BASE = 4
REFERENCE_BASE = 5

# What becomes of a record.
CAUSES = (
    "used",
    "filtered",
    "no_genotypes",
    "invariant",
    "not_snp",
    "multiallelic",
    "repeated_position",
    "masked",
    "excess_heterozygosity",
    "few_calls",
)
USED, FILTERED, NO_GENOTYPES, INVARIANT, NOT_SNP, MULTIALLELIC, REPEATED, MASKED = range(8)
PARALOG, FEW_CALLS = 8, 9

# What becomes of a call, in a record that passes its filters.
CALL_CAUSES = (
    "kept",
    "missing",
    "failed_filter",
    "no_reads",
    "low_depth",
    "low_quality",
    "half_missing",
    "unlisted_allele",
    "other_allele",
    "haploid_call",
)
KEPT, UNCALLED, FAILED_FILTER, NO_READS, LOW_DEPTH, LOW_QUALITY, HALF_MISSING, UNLISTED = range(8)
OTHER_ALLELE, HAPLOID_CALL = 8, 9

# What is counted for each individual: its whole calls by ploidy, those of them that are
# heterozygous or have only other alleles than REF, and those that were written as missing.
HAPLOID, DIPLOID, HETEROZYGOUS, ALTERNATE, BLANK = range(TALLIES := 5)
# Heterozygous calls. Those in a named phase set are among the phased ones.
UNPHASED, PHASED, IN_SET = range(3)

# The two rows of bits that an allele has.
CARRIED, MISSING = 0, 1

_ONE = np.uint64(1)
# A missing allele is -1, and the place of one that a call does not have is this or less.
_PADDING = -2


class Packing(NamedTuple):
    """What `pack_calls` reads and fills for a batch. Individuals are in order of population.

    columns: (individuals,). bounds, words: (populations + 1,), where each population starts among
        the individuals, and in a row of bits.
    ploidies: (records,). verdicts, sets: (records, columns) or of no rows; see `calls`.
    first_rows: (records + 1,), where each record's alleles start in `bits`.
    causes, called: (populations, records). They gain INVARIANT where there is any call, and the
        individuals with a whole one.
    bits: zeros, uint64 (alleles, words). REF's row gets the missing places, ALT's the carriers.
    tallies: (individuals, TALLIES). Its DIPLOID starts at the records with calls, and falls.
    dropped: (populations, CALL_CAUSES). phase_votes: (populations, UNPHASED to IN_SET).
    set_range: (individuals, 2), the lowest and highest phase set of their heterozygous calls.
    polyploid: (individuals,), the first record in which each has more than two alleles.
    """

    column_count: int
    columns: np.ndarray
    bounds: np.ndarray
    words: np.ndarray
    ploidies: np.ndarray
    verdicts: np.ndarray
    sets: np.ndarray
    first_rows: np.ndarray
    causes: np.ndarray
    called: np.ndarray
    bits: np.ndarray
    tallies: np.ndarray
    dropped: np.ndarray
    phase_votes: np.ndarray
    set_range: np.ndarray
    polyploid: np.ndarray


@kernel(allocates=False, inline=True)
def _pack_call(
    into: Packing, calls: np.ndarray, record: int, population: int, individual: int
) -> tuple[int, int]:
    """calls: those of the record. Returns how many whole and half calls this is."""
    width, column, row = into.ploidies[record], into.columns[individual], into.first_rows[record]
    at, tallies, dropped = width * column, into.tallies[individual], into.dropped[population]
    first = (calls[at] >> 1) - 1
    second = (calls[at + 1] >> 1) - 1 if width > 1 else _PADDING
    highest, whole, halves = max(first, second), 0, 0
    verdict = into.verdicts[record, column] if len(into.verdicts) else KEPT
    tallies[DIPLOID] -= 1
    if highest < 0:
        tallies[BLANK] += 1
        dropped[UNCALLED] += 1
    elif width > 2 and calls[at + 2] >= 0:
        into.polyploid[individual] = min(into.polyploid[individual], record)
        return 0, 0
    elif verdict != KEPT or highest >= into.first_rows[record + 1] - row:
        dropped[UNLISTED if verdict == KEPT else verdict] += 1
        first = second = -1
    elif first < 0 or second == -1:
        dropped[HALF_MISSING] += 1
        halves = 1
    elif second <= _PADDING:
        whole = 1
        tallies[HAPLOID] += 1
        tallies[ALTERNATE] += first > 0
    else:
        whole, mixed, phased = 1, first != second, calls[at + 1] & 1
        tallies[DIPLOID] += 1
        tallies[HETEROZYGOUS if mixed else ALTERNATE] += highest > 0
        into.phase_votes[population, phased] += mixed
        number = into.sets[record, column] if len(into.sets) else -1
        if number >= 0 and mixed and phased:
            into.phase_votes[population, IN_SET] += 1
            into.set_range[individual, 0] = min(into.set_range[individual, 0], number)
            into.set_range[individual, 1] = max(into.set_range[individual, 1], number)
    place = individual - into.bounds[population]
    word, shift = into.words[population] + (place >> 5), np.uint64(2 * (place & 31))
    into.bits[row + max(first, 0), word] |= np.uint64(first != 0) << shift
    into.bits[row + max(second, 0), word] |= np.uint64(second != 0) << shift + _ONE
    return whole, halves


@kernel(allocates=False)
def pack_calls(into: Packing, calls: np.ndarray, first: int, count: int) -> None:
    """Pack so many records of a batch, but for the FILTERED. calls: theirs; see `Batch`."""
    offset, columns = 0, into.columns
    for record in range(first, first + count):
        width = into.ploidies[record]
        own, offset = calls[offset:], offset + width * into.column_count
        if into.causes[0, record] == FILTERED:
            continue
        doubtful = len(into.verdicts) > 0
        for population in range(len(into.causes)):
            start, end = into.bounds[population], into.bounds[population + 1]
            whole, halves = end - start, 0
            for individual in range(start, end):
                column = np.uint64(columns[np.uint64(individual)])
                kept = not doubtful or into.verdicts[record, column] == KEPT
                # Most calls are 0/0, and need no more than this.
                at = column + column
                if width == 2 and kept and (own[at] ^ 2 | own[at + _ONE] ^ 2) >> 1 == 0:
                    continue
                if width == 0:
                    whole -= not kept
                    continue
                found = _pack_call(into, own, record, population, individual)
                whole, halves = whole + found[0] - 1, halves + found[1]
            into.called[population, record] = whole
            if width and whole + halves:
                into.dropped[population, KEPT] += whole
                into.causes[population, record] = INVARIANT


@kernel(allocates=False, inline=True)
def _count(words: np.ndarray) -> int:
    total = 0
    for word in words:
        total += popcount(word)
    return total


@kernel(allocates=False, inline=True)
def _same(left: np.ndarray, right: np.ndarray) -> bool:
    difference = np.uint64(0)
    for word in range(left.shape[1]):
        difference |= left[CARRIED, word] ^ right[CARRIED, word]
        difference |= left[MISSING, word] ^ right[MISSING, word]
    return bool(difference == 0)


@kernel(allocates=False)
def settle_positions(
    edges: np.ndarray,
    references: np.ndarray,
    bases: np.ndarray,
    bits: np.ndarray,
    individuals: int,
    verdicts: np.ndarray,
    other_bases: np.ndarray,
) -> None:
    """Decide the positions at which several alleles are carried, in one record or in several.

    edges: (positions, 2), the rows of each position, sorted by base.
    bits: uint64 (rows, 2, words). The first row of a position is made into its SNP.
    verdicts: (positions,), set where the position is not a biallelic SNP.
    other_bases: (rows,); the first row's is set where the other allele is not the reference.
    """
    for position in range(len(edges)):
        first, end = edges[position, 0], edges[position, 1]
        second = -1
        for row in range(first + 1, end):
            if bases[row] == UNKNOWN_BASE:
                break
            if references[row] != references[first]:
                verdicts[position] = REPEATED
            elif bases[row] == bases[row - 1]:
                if not _same(bits[row], bits[row - 1]):
                    verdicts[position] = REPEATED
            elif second < 0:
                second = row
            elif verdicts[position] == USED:
                verdicts[position] = MULTIALLELIC
        if verdicts[position] != USED:
            continue
        for word in range(bits.shape[2]):
            carried = bits[first, CARRIED, word]
            missing = bits[first, MISSING, word]
            if second >= 0:
                # Splitting a record may write the other allele's carriers as missing.
                carried |= bits[second, CARRIED, word]
                missing = (missing | bits[second, MISSING, word]) & ~carried
            for row in range(first + 1, end):
                if bases[row] == UNKNOWN_BASE:
                    missing |= bits[row, CARRIED, word]
            bits[first, MISSING, word] = missing
        if second >= 0:
            carriers = _count(bits[first, CARRIED]) + _count(bits[second, CARRIED])
            if carriers + _count(bits[first, MISSING]) == 2 * individuals:
                other_bases[first] = bases[second]
            else:
                verdicts[position] = MULTIALLELIC


@kernel()
def count_bits(words: np.ndarray) -> np.ndarray:
    """The set bits in each row of uint64 (rows, words)."""
    counts = np.empty(len(words), dtype=np.int64)
    for row in range(len(words)):
        counts[row] = _count(words[row])
    return counts


@kernel()
def gather_bits(words: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """uint64 (rows, words) whose bit i is bit sources[i] of each row."""
    gathered = np.zeros((len(words), (len(sources) + 63) // 64), dtype=np.uint64)
    targets = np.full(64 * words.shape[1], -1)
    targets[sources] = np.arange(len(sources))
    for row in range(len(words)):
        for word in range(words.shape[1]):
            rest = words[row, word]
            while rest:
                target = targets[64 * word + popcount(~rest & (rest - _ONE))]
                if target >= 0:
                    gathered[row, target >> 6] |= _ONE << np.uint64(target & 63)
                rest &= rest - _ONE
    return gathered


@kernel()
def sum_by_individual(words: np.ndarray, weights: np.ndarray, individuals: int) -> np.ndarray:
    """For each individual, the weights of the rows in which either of its places is set."""
    totals = np.zeros(individuals)
    for row in range(len(words)):
        for word in range(words.shape[1]):
            rest = (words[row, word] | words[row, word] >> _ONE) & FIRST_PLACES
            while rest:
                totals[32 * word + (popcount(~rest & (rest - _ONE)) >> 1)] += weights[row]
                rest &= rest - _ONE
    return totals


@kernel()
def pair_distances(
    heterozygous: np.ndarray, homozygous: np.ndarray, carrying: np.ndarray, variances: np.ndarray
) -> np.ndarray:
    """Squared differences in dosage, as a share of what two unrelated individuals would show.

    The first three are uint64 (individuals, words), with a bit per SNP. Unrelated diploids differ
    by the sum of their heterozygosities (Manichaikul et al. 2010). Haploids count as homozygotes,
    and have their expected share per SNP in `variances`, which is 0 for diploids.
    Returns float32 (individuals, individuals); NaN on the diagonal and where too little is shared.
    """
    individuals = len(heterozygous)
    distances = np.full((individuals, individuals), np.nan, dtype=np.float32)
    for i in range(individuals):
        for j in range(i):
            one = both = opposite = shared = 0
            for word in range(heterozygous.shape[1]):
                neither = homozygous[i, word] & homozygous[j, word]
                one += popcount(
                    heterozygous[i, word] & homozygous[j, word]
                    | homozygous[i, word] & heterozygous[j, word]
                )
                both += popcount(heterozygous[i, word] & heterozygous[j, word])
                opposite += popcount(neither & (carrying[i, word] ^ carrying[j, word]))
                shared += popcount(neither)
            expected = one + 2 * both + (shared + one + both) * (variances[i] + variances[j])
            if expected >= 100:
                distances[i, j] = distances[j, i] = (one + 4 * opposite) / expected
    return distances
