"""The compiled loops of extraction, and the codes that they share with their callers.

Until ploidy is settled, a row of bits has two places for every individual, 2i and 2i + 1. A haploid
call fills the first and leaves the second missing.
"""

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


@kernel(allocates=False)
def pack_calls(
    calls: np.ndarray,
    widths: np.ndarray,
    column_count: int,
    columns: np.ndarray,
    verdicts: np.ndarray,
    sets: np.ndarray,
    first_rows: np.ndarray,
    causes: np.ndarray,
    called: np.ndarray,
    bits: np.ndarray,
    tallies: np.ndarray,
    dropped: np.ndarray,
    phase_votes: np.ndarray,
    set_range: np.ndarray,
) -> tuple[int, int]:
    """Fill a row of bits for each allele of each record that is not FILTERED.

    calls: the records' int32 (column_count, width) one after another; see `Batch`.
    verdicts, sets: (records, column_count) or of no rows; see `calls`.
    first_rows: (records + 1,), where each record's alleles start in `bits`.
    called: (records,); gains the individuals with a whole call.
    bits: zeros, uint64 (alleles, words). REF's row gets the missing places, ALT's the carriers.
    tallies: (individuals, TALLIES). dropped: by CALL_CAUSES. phase_votes: UNPHASED to IN_SET.
    set_range: (individuals, 2), the lowest and highest phase set of their heterozygous calls.

    Returns the record and the individual of the first polyploid call, or else -1 twice.
    """
    offset = 0
    for record in range(len(widths)):
        width = widths[record]
        start = offset
        offset += width * column_count
        if causes[record] == FILTERED:
            continue
        if width == 0:
            for column in columns:
                called[record] += len(verdicts) == 0 or verdicts[record, column] == KEPT
            continue
        row = first_rows[record]
        allele_count = first_rows[record + 1] - row
        whole = halves = 0
        for individual in range(len(columns)):
            column = columns[individual]
            at = start + width * column
            first = (calls[at] >> 1) - 1
            second = (calls[at + 1] >> 1) - 1 if width > 1 else _PADDING
            highest = max(first, second)
            verdict = verdicts[record, column] if len(verdicts) else KEPT
            if highest < 0:
                tallies[individual, BLANK] += 1
                dropped[UNCALLED] += 1
            elif width > 2 and calls[at + 2] >= 0:
                return record, individual
            elif verdict != KEPT or highest >= allele_count:
                dropped[UNLISTED if verdict == KEPT else verdict] += 1
                first = second = -1
            elif first < 0 or second == -1:
                dropped[HALF_MISSING] += 1
                halves += 1
            elif second <= _PADDING:
                whole += 1
                tallies[individual, HAPLOID] += 1
                tallies[individual, ALTERNATE] += first > 0
            else:
                whole += 1
                tallies[individual, DIPLOID] += 1
                if highest == 0:
                    continue
                tallies[individual, ALTERNATE if first == second else HETEROZYGOUS] += 1
                if first != second:
                    phased = calls[at + 1] & 1
                    phase_votes[phased] += 1
                    if phased and len(sets) and sets[record, column] >= 0:
                        phase_votes[IN_SET] += 1
                        set_range[individual, 0] = min(
                            set_range[individual, 0], sets[record, column]
                        )
                        set_range[individual, 1] = max(
                            set_range[individual, 1], sets[record, column]
                        )
            word = individual >> 5
            bit = _ONE << np.uint64(2 * (individual & 31))
            if first != 0:
                bits[row + max(first, 0), word] |= bit
            if second != 0:
                bits[row + max(second, 0), word] |= bit << _ONE
        called[record] = whole
        dropped[KEPT] += whole
        if whole + halves:
            causes[record] = INVARIANT
    return -1, -1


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
