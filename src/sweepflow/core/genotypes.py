"""The one in-memory type of observed and simulated genotypes."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.contrast import JointCounts

BITS_PER_WORD = 64
MOST_CHROMOSOMES = 20_000
# In bases. The longest chromosomes known have a few billion.
LONGEST_CONTIG = 10**11
# In a word of chromosomes, the first of each pair.
FIRST_PLACES = np.uint64(0x5555555555555555)
_BY_SNP = ("positions", "alleles", "missing", "polarised")


def word_count(chromosomes: int) -> int:
    """How many 64-bit words hold one bit per chromosome."""
    return -(-chromosomes // BITS_PER_WORD)


def pack_bits(matrix: np.ndarray) -> np.ndarray:
    """Pack zeros and ones, (SNPs, chromosomes), into uint64 (SNPs, words), lowest bit first."""
    snps, chromosomes = matrix.shape
    packed = np.zeros((snps, 8 * word_count(chromosomes)), dtype=np.uint8)
    packed[:, : -(-chromosomes // 8)] = np.packbits(matrix, axis=1, bitorder="little")
    return packed.view("<u8")


def unpack_bits(words: np.ndarray, chromosomes: int) -> np.ndarray:
    """The inverse of `pack_bits`, as uint8 (SNPs, chromosomes)."""
    as_bytes = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, count=chromosomes, bitorder="little")


def bit_columns(words: np.ndarray, first: int, count: int) -> np.ndarray:
    """The packed rows of so many chromosomes, from one on."""
    (start, shift), width = divmod(first, BITS_PER_WORD), word_count(count)
    padded = np.pad(words[:, start:], [(0, 0), (0, 1)])
    own = padded[:, :width] >> np.uint64(shift) | padded[:, 1 : width + 1] << np.uint64(64 - shift)
    return own & pack_bits(np.ones((1, count), dtype=bool))


class Reference(NamedTuple):
    """The population that another is set against. joint: the counts of that other, and its own."""

    snps: "Genotypes"
    joint: JointCounts


@dataclass(frozen=True, eq=False)
class Genotypes:
    """Biallelic SNPs that segregate in one sample, on one stretch of a contig.

    Coordinates are 0-based and ends are open. Diploid individuals come first, and chromosomes 2i
    and 2i + 1 are one individual. The statistics pair haploid chromosomes in the same way, which
    under random mating makes them diploids like any other; an odd last one is left out.

    start, end: the stretch that is scanned.
    positions: int64 (SNPs,), strictly increasing, all accessible.
    alleles: uint64 (SNPs, words); bit c is set where chromosome c carries allele 1.
    missing: as `alleles`; set where the call is missing, and there `alleles` is 0.
    polarised: bool (SNPs,); True where allele 1 is known to be derived. Elsewhere it is the
        minor allele, with ties settled without regard to which allele is REF.
    ploidy: uint8 (individuals,).
    accessible: the bases at which a SNP could have been seen; see `intervals`.
    accessibility_known: whether that comes from a mask or from an all-sites VCF. If not, it may
        hold gaps in the data.
    other_positions: int64, sorted; the records that passed the filters but are not among the
        SNPs, such as invariant ones. They tell a gap from a loss of diversity.
    genetic_map: float64 (points, 2), position and cumulative Morgans, linear in between and
        covering the stretch; empty where no map is known.
    contrast: it stays whole as SNPs and bases are chosen. Only its accessible ones count.
    """

    contig: str
    start: int
    end: int
    positions: np.ndarray
    alleles: np.ndarray
    missing: np.ndarray
    polarised: np.ndarray
    ploidy: np.ndarray
    phased: bool
    accessible: np.ndarray
    accessibility_known: bool
    other_positions: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    genetic_map: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))
    contrast: Reference | None = None

    @classmethod
    def complete(
        cls, positions: np.ndarray, alleles: np.ndarray, *, chromosomes: int, length: int
    ) -> Self:
        """Phased, polarised genotypes with nothing masked or missing, as simulators give them."""
        return cls(
            contig="1",
            start=0,
            end=length,
            positions=positions,
            alleles=alleles,
            missing=np.zeros(alleles.shape, dtype=np.uint64),
            polarised=np.ones(len(positions), dtype=bool),
            ploidy=np.array([2] * (chromosomes // 2) + [1] * (chromosomes % 2), dtype=np.uint8),
            phased=True,
            accessible=intervals.span(0, length),
            accessibility_known=True,
        )

    @classmethod
    def from_haplotypes(cls, positions: np.ndarray, haplotypes: np.ndarray, *, length: int) -> Self:
        """Genotypes from a matrix (SNPs, chromosomes) of 0 (ancestral), 1 and -1 (missing)."""
        whole = cls.complete(
            np.asarray(positions, dtype=np.int64),
            pack_bits(haplotypes == 1),
            chromosomes=haplotypes.shape[1],
            length=length,
        )
        return replace(whole, missing=pack_bits(haplotypes < 0)).segregating()

    @property
    def chromosomes(self) -> int:
        return int(self.ploidy.sum())

    def everyone(self) -> np.ndarray:
        """uint64 (1, words), with the bit of every chromosome."""
        return pack_bits(np.ones((1, self.chromosomes), dtype=bool))

    def haplotypes(self) -> np.ndarray:
        """int8 (SNPs, chromosomes) of 0, 1 and -1 (missing)."""
        alleles = unpack_bits(self.alleles, self.chromosomes).view(np.int8)
        return alleles - unpack_bits(self.missing, self.chromosomes).view(np.int8)

    def allele_counts(self) -> tuple[np.ndarray, np.ndarray]:
        """For each SNP, the chromosomes that carry allele 1 and those that are called."""
        carriers, missing = (
            np.einsum("ij->i", np.bitwise_count(rows), dtype=np.int64, casting="safe")
            for rows in (self.alleles, self.missing)
        )
        return carriers, self.chromosomes - missing

    def minor_counts(self) -> np.ndarray:
        carriers, called = self.allele_counts()
        return np.minimum(carriers, called - carriers)

    def select(self, snps: np.ndarray | slice) -> Self:
        """Only some SNPs, chosen by a slice, indexes or a boolean array."""
        arrays = {name: getattr(self, name) for name in _BY_SNP}
        if isinstance(snps, slice):
            return replace(self, **{name: array[snps] for name, array in arrays.items()})
        # For rows of a few words, `take` is several times faster than indexing.
        rows = np.flatnonzero(snps) if snps.dtype == bool else snps
        return replace(self, **{name: array.take(rows, axis=0) for name, array in arrays.items()})

    def with_snps(self, positions: np.ndarray, alleles: np.ndarray) -> Self:
        """With more derived alleles, called in all. Those at a taken or outside base are lost."""
        added = (positions, alleles, np.zeros_like(alleles), np.ones(len(positions), dtype=bool))
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(self, name), values])
            for name, values in zip(_BY_SNP, added, strict=True)
        }
        places, rows = np.unique(arrays["positions"], return_index=True)
        return replace(self, **arrays).select(rows[intervals.contains(self.accessible, places)])

    def heterozygosity(self) -> np.ndarray:
        """Each SNP's part of π."""
        carriers, called = self.allele_counts()
        return 2 * carriers * (called - carriers) / (called * (called - 1))

    def segregating(self) -> Self:
        """Only the SNPs at which both alleles are called."""
        return self.select(self.minor_counts() > 0)

    def common(self, minimum_minor_count: int) -> Self:
        """Only the SNPs with at least so many copies of each allele."""
        if minimum_minor_count <= 1:
            return self
        return self.select(self.minor_counts() >= minimum_minor_count)

    def within(self, start: int, end: int) -> Self:
        """The stretch [start, end). Whatever of it lies outside this one is inaccessible."""
        others = slice(*np.searchsorted(self.other_positions, [start, end]))
        return replace(
            self.select(slice(*np.searchsorted(self.positions, [start, end]))),
            start=start,
            end=end,
            accessible=intervals.clip(self.accessible, start, end),
            other_positions=self.other_positions[others],
        )

    def without(self, removed: np.ndarray) -> Self:
        """The same stretch with a set of bases made inaccessible."""
        kept = self.select(~intervals.contains(removed, self.positions))
        return replace(kept, accessible=intervals.subtract(self.accessible, removed))
