"""What the checks of the sample need from the genotypes, gathered in one pass."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from sweepflow.core.genotypes import unpack_bits
from sweepflow.extraction import kernels
from sweepflow.extraction.kernels import count_bits
from sweepflow.extraction.sites import Sites

_COMMON_FREQUENCY = 0.05
_MOST_THINNED_SNPS = 12_000
_EXCESS_PROBABILITY = 1e-6


@dataclass
class Heterozygosity:
    """Sums over one contig or several.

    observed, expected: (individuals,), heterozygous calls, and their number under random mating.
    bases: from the first SNP to the last. common_snps: with a minor allele of 5% or more.
    """

    observed: np.ndarray
    expected: np.ndarray
    bases: int = 0
    common_snps: int = 0

    def add(self, other: "Heterozygosity") -> None:
        self.observed += other.observed
        self.expected += other.expected
        self.bases += other.bases
        self.common_snps += other.common_snps


@functools.cache
def _fewest_excessive(called: int) -> int:
    """The fewest heterozygotes that random mating, which gives half at most, can hardly explain."""
    limit = 2**called // round(1 / _EXCESS_PROBABILITY)
    tail, ways = 0, 1
    for heterozygotes in range(called, -1, -1):
        tail += ways
        if tail > limit:
            break
        ways = ways * heterozygotes // (called - heterozygotes + 1)
    return heterozygotes + 1


@dataclass
class Evidence:
    """total: over all contigs. Evenly spaced common SNPs are kept for `dosages`."""

    individuals: int
    total: Heterozygosity = field(init=False)
    excessive_snps: int = 0
    _stride: int = 1
    _thinned: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = field(default_factory=list)
    _contigs: int = 0
    _common_seen: int = 0

    def __post_init__(self) -> None:
        self.total = Heterozygosity(np.zeros(self.individuals), np.zeros(self.individuals))

    def add_contig(
        self, stretches: Iterable[Sites], haploid: np.ndarray
    ) -> tuple[Heterozygosity, np.ndarray]:
        """Returns the contig's sums, and the positions of its SNPs with too many heterozygotes."""
        sums = Heterozygosity(np.zeros(self.individuals), np.zeros(self.individuals))
        excessive, ends = [np.empty(0, dtype=np.int64)], []
        for sites in stretches:
            if len(sites.positions):
                ends += [sites.positions[0], sites.positions[-1]]
                excessive.append(sites.positions[self._add_sites(sites, sums)])
        sums.expected[haploid] = sums.observed[haploid] = 0
        sums.bases = int(ends[-1] + 1 - ends[0]) if ends else 0
        self.total.add(sums)
        self._contigs += 1
        return sums, np.concatenate(excessive)

    def _add_sites(self, sites: Sites, sums: Heterozygosity) -> np.ndarray:
        heterozygous = sites.heterozygous()
        called = 2 * self.individuals - count_bits(sites.missing)
        carriers = count_bits(sites.alleles)
        minor = np.minimum(carriers, called - carriers)
        heterozygotes = count_bits(heterozygous)
        excessive = 4 * heterozygotes > called
        limits = [_fewest_excessive(each // 2) for each in called[excessive].tolist()]
        excessive[excessive] = heterozygotes[excessive] >= limits
        self.excessive_snps += int(excessive.sum())

        weights = 1.0 - excessive
        expected = weights * 2 * minor * (called - minor) / (called * (called - 1))
        sums.observed += kernels.sum_by_individual(heterozygous, weights, self.individuals)
        sums.expected += expected.sum()
        sums.expected -= kernels.sum_by_individual(sites.missing, expected, self.individuals)
        common = np.flatnonzero((minor >= _COMMON_FREQUENCY * called) & ~excessive)
        sums.common_snps += len(common)
        self._thin(sites, common)
        return excessive

    def _thin(self, sites: Sites, common: np.ndarray) -> None:
        kept = common[-self._common_seen % self._stride :: self._stride]
        self._common_seen += len(common)
        if len(kept):
            contigs = np.full(len(kept), self._contigs)
            self._thinned.append((sites.alleles[kept], sites.missing[kept], contigs))
        while math.ceil(self._common_seen / self._stride) > _MOST_THINNED_SNPS:
            alleles, missing, contigs = map(np.concatenate, zip(*self._thinned, strict=True))
            self._thinned = [(alleles[::2], missing[::2], contigs[::2])]
            self._stride *= 2

    def dosages(self) -> tuple[np.ndarray, np.ndarray]:
        """int8 (SNPs, individuals) of 0, 1, 2 and -1 (missing), and each SNP's contig by number."""
        alleles, missing, contigs = map(np.concatenate, zip(*self._thinned, strict=True))
        places = unpack_bits(alleles, 2 * self.individuals)
        dosages = (places[:, 0::2] + places[:, 1::2]).view(np.int8)
        dosages -= unpack_bits(missing, 2 * self.individuals)[:, 0::2].view(np.int8)
        return dosages, contigs
