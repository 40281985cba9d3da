"""Things that are no sweep but can pass for one, which a classifier is shown in training."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sweepflow.core.frames import DECOYS, NEAREST_SWEEPS
from sweepflow.core.genotypes import Genotypes, pack_bits, unpack_bits
from sweepflow.core.priors import Prior

# By `DECOYS`: how often each is drawn, and the range of its length in windows.
_SHARES = (0.55, 0.3, 0.15)
_LENGTHS = ((0.3, 6), (2, 30), (0.2, 3))
# The fixed differences between two arrangements or copies, for each SNP that was there.
_DIVERGENCE = (0.1, 1.5)


class Decoy(NamedTuple):
    """kind: an index of `DECOYS`. start, end: in bp."""

    kind: int
    start: int
    end: int


def draw_decoy(
    length: int, window_size: int, sweeps: Sequence[float], generator: np.random.Generator
) -> Decoy | None:
    """None if it would lie at one of the sweeps, whose positions are given."""
    kind = int(generator.choice(len(DECOYS), p=_SHARES))
    middle = generator.uniform(0, length)
    reach = Prior(log_uniform=_LENGTHS[kind]).draw(generator) / 2
    if any(abs(middle - site) < (reach + NEAREST_SWEEPS) * window_size for site in sweeps):
        return None
    start, end = np.clip(middle + window_size * np.array([-reach, reach]), 0, length)
    return Decoy(kind, int(start), int(end))


def _deleted(haplotypes: np.ndarray, ploidy: np.ndarray, generator: np.random.Generator) -> None:
    """Who has no reads is written as the reference: some haplotype, or the ancestral alleles.

    Either whole individuals drop out, or a deletion segregates and hides its carriers' one copy.
    """
    owners, share = np.repeat(np.arange(len(ploidy)), ploidy), generator.uniform(0.15, 0.9)
    reference = haplotypes[:, :1] * generator.integers(2, dtype=np.uint8)
    lost = (generator.random(len(ploidy)) < share)[owners]
    if generator.random() < 0.4:
        lost, partners = generator.random(len(owners)) < share, np.arange(len(owners))
        partners[ploidy[owners] == 2] ^= 1
        haplotypes[:, lost] = haplotypes[:, partners[lost]]
        lost &= lost[partners]
    haplotypes[:, lost] = reference


def _inverted(haplotypes: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """The carriers descend from a few haplotypes. Returns who they are."""
    carriers = generator.random(size=haplotypes.shape[1:]) < generator.uniform(0.1, 0.9)
    founders = np.argsort(~carriers)[: generator.integers(1, 5)]
    haplotypes[:, carriers] = haplotypes[:, generator.choice(founders, carriers.sum())]
    return carriers


def add_decoy(
    genotypes: Genotypes, decoy: Decoy, ploidy: np.ndarray, generator: np.random.Generator
) -> Genotypes:
    """To complete genotypes. ploidy: (individuals,), as the data have it."""
    inside = slice(*np.searchsorted(genotypes.positions, [decoy.start, decoy.end]))
    alleles, count = genotypes.alleles.copy(), genotypes.chromosomes
    haplotypes = unpack_bits(alleles[inside], count)
    added = int(len(haplotypes) * Prior(log_uniform=_DIVERGENCE).draw(generator))
    if DECOYS[decoy.kind] == "deletion":
        _deleted(haplotypes, ploidy, generator)
        differences = np.empty((0, count), dtype=bool)
    elif DECOYS[decoy.kind] == "inversion":
        differences = _inverted(haplotypes, generator) ^ (generator.random((added, 1)) < 0.5)
    else:
        # Where two copies differ, most individuals are called heterozygous.
        seen = generator.random((added, count)) < generator.uniform(0.5, 1)
        differences = seen & (np.arange(count) % 2 == 1)
    alleles[inside] = pack_bits(haplotypes)
    places = generator.uniform(decoy.start, decoy.end, len(differences)).astype(np.int64)
    return replace(genotypes, alleles=alleles).with_snps(places, pack_bits(differences))
