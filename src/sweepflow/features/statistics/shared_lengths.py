"""nSL (Ferrer-Admetlla et al. 2014) and XP-nSL (Szpiech et al. 2021), with or without phase.

Both rest on the SNPs over which two haplotypes, or two individuals' genotypes, are identical.
Sorted by what they carry from a SNP outward (Durbin 2014), any two share the least of what the
neighbours between them do. So a SNP costs as much as the sample is large, and not its square.
"""

import numpy as np

from sweepflow.core.contrast import rows_of
from sweepflow.core.genotypes import MOST_CHROMOSOMES, Genotypes
from sweepflow.runtime.compiled import kernel

# As in selscan: the SNPs to each side that count, and the least minor frequency for nSL.
REACH, LEAST_FREQUENCY = 100, 0.05
_ONE = np.uint64(1)


@kernel()
def _add_side(
    alleles: np.ndarray,
    rows: np.ndarray,
    chosen: np.ndarray,
    width: int,
    reach: int,
    sums: np.ndarray,
) -> None:
    """Add what is shared from each SNP back towards the first.

    rows: each SNP's in `alleles`, or -1 where all are alike. width: the chromosomes in a unit.
    chosen: the units that are compared.
    sums: (SNPs, 2, 3): by their copies of allele 1, the lengths of all pairs, and the units.
    """
    units = len(chosen)
    order, shared = chosen.copy(), np.zeros(units, dtype=np.int64)
    sorted_order, sorted_shared = np.empty((3, units), np.int64), np.empty((3, units), np.int64)
    heights, places = np.empty(units + 1, np.int64), np.empty(units + 1, np.int64)
    totals, counts, least = (
        np.zeros(units + 1, np.int64),
        np.zeros(3, np.int64),
        np.zeros(3, np.int64),
    )
    for snp in range(len(rows)):
        counts[:], least[:] = 0, -1
        for index in range(units):
            place, copies = np.uint64(width * order[index]), np.int64(0)
            if rows[snp] >= 0:
                bits = alleles[rows[snp], place >> np.uint64(6)] >> (place & np.uint64(63))
                copies = np.int64(bits & _ONE) + (width - 1) * np.int64(bits >> _ONE & _ONE)
            for kind in range(3):
                least[kind] = min(least[kind], shared[index])
            sorted_order[copies, counts[copies]] = order[index]
            sorted_shared[copies, counts[copies]] = min(least[copies] + 1, reach)
            counts[copies] += 1
            least[copies] = reach
        done = 0
        for kind in range(3):
            # A stack of ever longer matches gives each unit's total with all before it.
            top, total, heights[0], places[0] = 0, 0, -1, 0
            for index in range(counts[kind]):
                length = sorted_shared[kind, index]
                order[done + index], shared[done + index] = sorted_order[kind, index], length
                while heights[top] >= length:
                    top -= 1
                own = totals[top] + length * (index - places[top])
                top, total = top + 1, total + own
                heights[top], places[top], totals[top] = length, index, own
            done += counts[kind]
            sums[snp, 0, kind] += total
            sums[snp, 1, kind] = counts[kind]


def _shared(
    snps: Genotypes, rows: np.ndarray, *, phased: bool, reach: int, most: int = MOST_CHROMOSOMES
) -> np.ndarray:
    """See `_add_side`; both sides count the SNP itself. A missing call has the commoner allele."""
    carriers, called = snps.allele_counts()
    alleles = np.where((2 * carriers > called)[:, None], snps.alleles | snps.missing, snps.alleles)
    width, sums = 1 if phased else 2, np.zeros((len(rows), 2, 3))
    units = snps.chromosomes // width
    chosen = np.arange(min(units, most)) * units // min(units, most)
    _add_side(alleles, rows, chosen, width, reach, sums)
    sums = sums[::-1].copy()
    _add_side(alleles, rows[::-1].copy(), chosen, width, reach, sums)
    return sums[::-1]


def _mean_length(sums: np.ndarray, kinds: list[int]) -> np.ndarray:
    """Over the pairs of units of these kinds. NaN without any, or if none shares anything."""
    lengths, units = sums[:, :, kinds].sum(axis=2).T
    return np.where(lengths > 0, lengths, np.nan) / np.maximum(units * (units - 1) / 2, 1)


def nsl(snps: Genotypes, *, phased: bool = False, reach: int = REACH) -> np.ndarray:
    """Unstandardised, for each SNP: above 0 where allele 1's carriers share more than the others.

    Without phase each kind of homozygote is set against the rest, and the higher one counts
    (Szpiech 2024). SNPs under `LEAST_FREQUENCY` are passed over, and are NaN.
    """
    found, called = np.full(len(snps.positions), np.nan), snps.allele_counts()[1]
    rows = np.flatnonzero(snps.minor_counts() >= LEAST_FREQUENCY * called)
    sums = _shared(snps, rows, phased=phased, reach=reach)
    if phased:
        found[rows] = np.log(_mean_length(sums, [1]) / _mean_length(sums, [0]))
    else:
        one, zero = (
            np.log(_mean_length(sums, [kind]) / _mean_length(sums, [1, 2 - kind]))
            for kind in (2, 0)
        )
        found[rows] = np.where(one > zero, one, -zero) + 0 * one
    return found


def shared_lengths(
    snps: Genotypes,
    positions: np.ndarray,
    *,
    phased: bool,
    reach: int = REACH,
    most: int = MOST_CHROMOSOMES,
) -> np.ndarray:
    """At each of the sorted positions, the mean number of them that two of the sample share.

    most: of its individuals or haplotypes, which are then taken evenly through it.
    """
    sums = _shared(snps, rows_of(positions, snps.positions), phased=phased, reach=reach, most=most)
    return _mean_length(sums, [0, 1, 2])


def xp_nsl(
    first: Genotypes,
    second: Genotypes,
    positions: np.ndarray,
    *,
    phased: bool = False,
    reach: int = REACH,
) -> np.ndarray:
    """Unstandardised, at the sorted positions that vary in both together.

    It is above 0 where the first population shares more than the second.
    """
    means = [
        shared_lengths(each, positions, phased=phased, reach=reach) for each in (first, second)
    ]
    return np.log(means[0] / means[1])
