"""From the records of a stretch to its biallelic SNPs, however they were split or repeated."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import FIRST_PLACES, pack_bits
from sweepflow.extraction import kernels
from sweepflow.extraction.kernels import CARRIED, MISSING, UNKNOWN_BASE, USED, count_bits


def both_places(first_places: np.ndarray) -> np.ndarray:
    return first_places | first_places << np.uint64(1)


def first_places_of(chosen: np.ndarray) -> np.ndarray:
    """uint64 (1, words), with the first place set for each chosen individual."""
    return pack_bits(np.repeat(chosen, 2)[np.newaxis]) & FIRST_PLACES


@dataclass(frozen=True)
class Sites:
    """Positions with at most two alleles, with two places for each individual; see `kernels`.

    Both places of an individual are missing or neither is; a haploid call fills both.
    bases: uint8 (sites, 2), the codes of alleles 0 and 1.
    ancestral: uint8 (sites,), the code from INFO/AA.
    """

    positions: np.ndarray
    alleles: np.ndarray
    missing: np.ndarray
    bases: np.ndarray
    ancestral: np.ndarray

    def select(self, chosen: np.ndarray) -> Self:
        if chosen.all():
            return self
        return replace(self, **{name: array[chosen] for name, array in vars(self).items()})

    def segregates(self, individuals: int) -> np.ndarray:
        carriers = count_bits(self.alleles)
        return (carriers > 0) & (carriers + count_bits(self.missing) < 2 * individuals)

    def called(self, individuals: int) -> np.ndarray:
        return individuals - count_bits(self.missing) // 2

    def heterozygous(self) -> np.ndarray:
        """As `alleles`, with the first place set for each heterozygous call."""
        return (self.alleles ^ self.alleles >> np.uint64(1)) & FIRST_PLACES


@dataclass(frozen=True)
class Stretch:
    """records: sorted, with one USED record for each of the sites.

    other_alleles: the calls at the sites that are missing for an allele such as `*`.
    """

    records: np.ndarray
    sites: Sites
    other_alleles: int

    def _spans(self, chosen: np.ndarray | slice) -> np.ndarray:
        starts = self.records["position"][chosen]
        return intervals.merge(np.column_stack([starts, starts + self.records["length"][chosen]]))

    def recorded_bases(self) -> np.ndarray:
        return self._spans(slice(None))

    def called_bases(self, individuals: int, least: float) -> np.ndarray:
        """The bases at which a biallelic SNP was seen, or would have been, in `least` calls."""
        causes = self.records["cause"]
        plain = (causes == kernels.INVARIANT) | (causes == kernels.NOT_SNP)
        plain &= self.records["called"] >= least
        # A block may span a filtered base, and one part of a split record may be invariant where
        # the others conflict.
        unusable = self._spans(~plain)
        snps = self.sites.positions[self.sites.called(individuals) >= least, np.newaxis] + [0, 1]
        return intervals.merge(np.vstack([intervals.subtract(self._spans(plain), unusable), snps]))

    def count(self, counts: np.ndarray) -> None:
        """Add the records to `counts`, by cause."""
        counts += np.bincount(self.records["cause"][~self.records["copy"]], minlength=len(counts))


def whole_calls(bits: np.ndarray, haploid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Alleles and missing places, with haploid calls doubled and half-missing ones missing."""
    one = np.uint64(1)
    alleles, missing = bits[:, CARRIED], bits[:, MISSING]
    lacks_second = missing >> one & FIRST_PLACES
    if haploid.any():
        doubled = lacks_second & first_places_of(haploid)
        alleles = alleles | (alleles & doubled) << one
        lacks_second &= ~doubled
    missing = both_places(missing & FIRST_PLACES | lacks_second)
    return alleles & ~missing, missing


def _opens_run(positions: np.ndarray) -> np.ndarray:
    opens = np.ones(len(positions), dtype=bool)
    opens[1:] = positions[1:] != positions[:-1]
    return opens


def resolve_stretch(records: np.ndarray, alleles: np.ndarray, haploid: np.ndarray) -> Stretch:
    """Settle every position. The arguments are as `RecordStore.stretches` gives them."""
    if np.any(np.diff(records["position"]) < 0):
        records = records[np.argsort(records["position"], kind="stable")]
    alleles = alleles if alleles["changes"].all() else alleles[alleles["changes"]]
    if np.any(np.diff(alleles["position"]) <= 0):
        alleles = alleles[np.lexsort((alleles["base"], alleles["position"]))]
    firsts = np.flatnonzero(_opens_run(alleles["position"]))
    edges = np.column_stack([firsts, np.append(firsts[1:], len(alleles))[: len(firsts)]])
    edges = edges[alleles["base"][firsts] != UNKNOWN_BASE]
    firsts = edges[:, 0]

    bits = np.ascontiguousarray(alleles["bits"])
    bases, references = alleles["base"].copy(), alleles["reference"].copy()
    other_bases = references.copy()
    verdicts = np.full(len(edges), USED, dtype=np.uint8)
    kernels.settle_positions(edges, references, bases, bits, len(haploid), verdicts, other_bases)
    sites = Sites(
        alleles["position"][firsts],
        *whole_calls(bits if len(firsts) == len(bits) else bits[firsts], haploid),
        bases=np.column_stack([other_bases[firsts], bases[firsts]]),
        ancestral=alleles["ancestral"][firsts],
    )
    verdicts[(verdicts == USED) & ~sites.segregates(len(haploid))] = kernels.INVARIANT

    carrying = np.flatnonzero(records["cause"] == USED)
    opens = _opens_run(records["position"][carrying])
    causes = verdicts[np.cumsum(opens) - 1]
    causes[(causes == USED) & ~opens] = kernels.REPEATED
    records["cause"][carrying] = causes
    sites = sites.select(verdicts == USED)
    others = np.flatnonzero(bases == UNKNOWN_BASE)
    places = bits[others[np.isin(alleles["position"][others], sites.positions)], CARRIED]
    lost = count_bits((places | places >> np.uint64(1)) & FIRST_PLACES).sum()
    return Stretch(records, sites, int(lost))
