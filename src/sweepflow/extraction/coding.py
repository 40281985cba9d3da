"""From two places per individual to chromosomes, in a coding that does not depend on REF."""

from dataclasses import dataclass

import numpy as np

from sweepflow.core.genotypes import FIRST_PLACES, unpack_bits
from sweepflow.extraction import kernels
from sweepflow.extraction.kernels import count_bits
from sweepflow.extraction.sites import Sites, both_places, first_places_of

_ONE = np.uint64(1)


@dataclass(frozen=True)
class CodedSnps:
    """Fields of `Genotypes`, for every site whether or not it still segregates.

    flipped: whether allele 1 is the site's allele 0.
    """

    alleles: np.ndarray
    missing: np.ndarray
    polarised: np.ndarray
    segregates: np.ndarray
    flipped: np.ndarray


def _coin_flips(positions: np.ndarray, words: int) -> np.ndarray:
    """Bits that look random but depend only on the position: SplitMix64's output function."""
    state = positions.astype(np.uint64)[:, np.newaxis] * np.uint64(words) + np.arange(
        words, dtype=np.uint64
    )
    state = (state + _ONE) * np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ state >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state ^ state >> np.uint64(31)


def _one_allele_each(sites: Sites, haploid: np.ndarray, *, phased: bool) -> np.ndarray:
    """`sites.alleles`, with the chosen individuals made homozygous for one of their alleles."""
    mixed = sites.heterozygous() & first_places_of(haploid)
    if phased:
        chosen = sites.alleles
    else:
        # A fair draw leaves allele frequencies unbiased. It is between bases, not REF and ALT.
        chosen = _coin_flips(sites.positions, mixed.shape[1])
        chosen[sites.bases[:, 0] > sites.bases[:, 1]] ^= FIRST_PLACES
    return sites.alleles & ~both_places(mixed) | both_places(mixed & chosen)


def _leads_with_allele_one(
    alleles: np.ndarray, missing: np.ndarray, ploidy: np.ndarray
) -> np.ndarray:
    """Whether allele 1 is in the first call that has only one allele, or else in the first call."""
    chromosomes = int(ploidy.sum())
    carried, called = unpack_bits(alleles, chromosomes), 1 - unpack_bits(missing, chromosomes)
    partners = np.arange(chromosomes)
    partners[: 2 * np.sum(ploidy == 2)] ^= 1
    first = np.argmax(called * (1 + (carried == carried[:, partners])), axis=1)
    return carried[np.arange(len(carried)), first] == 1


def as_chromosomes(
    sites: Sites, ploidy: np.ndarray, *, phased: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Alleles and missing calls, with 0, 1 or 2 chromosomes of each individual, diploids first."""
    alleles, missing = sites.alleles, sites.missing
    diploids, haploids = np.flatnonzero(ploidy == 2), np.flatnonzero(ploidy == 1)
    if len(haploids):
        alleles = _one_allele_each(sites, ploidy == 1, phased=phased)
    if len(diploids) < len(ploidy):
        places = np.concatenate([(2 * diploids[:, np.newaxis] + [0, 1]).ravel(), 2 * haploids])
        alleles, missing = (kernels.gather_bits(each, places) for each in (alleles, missing))
    return alleles, missing


def code_snps(
    sites: Sites, ancestral: np.ndarray, ploidy: np.ndarray, *, phased: bool
) -> CodedSnps:
    """Keep the chromosomes that `as_chromosomes` does, and choose allele 1.

    ancestral: uint8 (sites,), the code of the ancestral base. ploidy: (individuals,).
    """
    alleles, missing = as_chromosomes(sites, ploidy, phased=phased)
    kept = np.sort(ploidy[ploidy > 0])[::-1]
    chromosomes = int(kept.sum())

    carriers, called = count_bits(alleles), chromosomes - count_bits(missing)
    polarised = (ancestral == sites.bases[:, 0]) | (ancestral == sites.bases[:, 1])
    flipped = np.where(polarised, ancestral == sites.bases[:, 1], 2 * carriers > called)
    ties = np.flatnonzero(~polarised & (2 * carriers == called))
    if len(ties):
        flipped[ties] = _leads_with_allele_one(alleles[ties], missing[ties], kept)
    alleles = alleles.copy()
    alleles[flipped] = ~(alleles[flipped] | missing[flipped]) & _lowest_bits(chromosomes, alleles)
    if not phased:
        # The order in which an unphased call was written means nothing, so all become 0/1.
        reversed_calls = alleles & ~(alleles >> _ONE) & FIRST_PLACES
        alleles ^= both_places(reversed_calls & _lowest_bits(2 * int(np.sum(kept == 2)), alleles))
    return CodedSnps(alleles, missing, polarised, (carriers > 0) & (carriers < called), flipped)


def _lowest_bits(count: int, like: np.ndarray) -> np.ndarray:
    return np.frombuffer((2**count - 1).to_bytes(8 * like.shape[1], "little"), dtype="<u8")
