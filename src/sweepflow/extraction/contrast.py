"""Joining the genotypes of populations that were extracted apart, by the alleles of their VCF."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.contrast import Counts, JointCounts, rows_of, union
from sweepflow.core.errors import InputError
from sweepflow.core.genotypes import Genotypes, Reference
from sweepflow.core.variants import OWN_ROWS, REF_IS_ONE, Variants, label_lines
from sweepflow.extraction.genome import Genome
from sweepflow.extraction.kernels import count_bits

Contig = tuple[Genotypes, Variants]


def _alt_counts(snps: Genotypes, variants: Variants) -> tuple[Counts, np.ndarray]:
    """Of ALT at each SNP of two alleles, fixed ones too; and the places of any other record."""
    plain, (carriers, called) = variants.sources != OWN_ROWS, snps.allele_counts()
    rows = np.searchsorted(snps.positions, variants.positions[plain])
    alts = np.where(
        variants.sources[plain] == REF_IS_ONE, (called - carriers)[rows], carriers[rows]
    )

    own, lines = np.flatnonzero(~plain), label_lines(variants.labels)
    simple = np.zeros(len(plain), dtype=bool)
    simple[own] = [[*map(len, line.split(b"\t")[1:])] == [1, 1] for line in lines[own]]
    simple &= np.diff(variants.positions, prepend=-1) * np.diff(variants.positions, append=-1) != 0
    owners = np.repeat(np.arange(len(plain)), variants.rows)
    chosen = simple[owners] & (variants.numbers == 1)
    positions = np.append(variants.positions[plain], variants.positions[owners[chosen]])
    alts = np.append(alts, count_bits(variants.alleles[chosen]))
    called = np.append(called[rows], snps.chromosomes - count_bits(variants.missing[chosen]))
    order = np.argsort(positions)
    return Counts(positions[order], alts[order], called[order]), variants.positions[
        ~plain & ~simple
    ]


def joint_counts(first: Contig, second: Contig) -> JointCounts:
    """A population that has no ALT at the other's SNP has REF there, if it was called."""
    both, snps = [_alt_counts(*each) for each in (first, second)], (first[0], second[0])
    positions = union(*(counts.positions for counts, _ in both))
    kept = ~np.isin(positions, np.concatenate([unclear for _, unclear in both]))
    for own, (counts, _) in zip(snps, both, strict=True):
        absent = kept & (rows_of(positions, counts.positions) < 0)
        listed = rows_of(positions, own.other_positions) >= 0
        kept &= intervals.contains(own.accessible, positions)
        # An all-sites VCF, or one that was called alone, lists few of its invariant records.
        if 2 * np.sum(absent & listed) > absent.sum():
            kept &= listed | ~absent
    pairs = zip(snps, both, strict=True)
    return JointCounts.of([at[0].at(positions[kept], False, own.chromosomes) for own, at in pairs])


def with_contrast(first: Contig, second: Contig) -> Genotypes:
    """The first, without the bases that the second lacks."""
    snps, other = first[0], second[0]
    unseen = intervals.complement(other.accessible, snps.start, snps.end)
    # With a mask, a contig's span is that of the population's own SNPs.
    unseen = intervals.clip(unseen, other.start, other.end)
    return replace(snps.without(unseen), contrast=Reference(other, joint_counts(first, second)))


def read_together(genome: Genome, names: Iterable[str] | None = None) -> Iterator[list[Contig]]:
    """Each contig of a genome, and then of its contrasts. One that they lack has no bases."""
    chosen = [each.name for each in genome.contigs] if names is None else list(names)
    others = []
    for contrast in genome.contrasts:
        has = {each.name for each in contrast.contigs}
        others.append((has, _named(contrast, [name for name in chosen if name in has])))
    for name, own in zip(chosen, _named(genome, chosen, needed=bool(others)), strict=True):
        yield [own, *(next(rest) if name in has else _empty(own[0]) for has, rest in others)]


def _named(genome: Genome, names: list[str], *, needed: bool = True) -> Iterator[Contig]:
    for snps, variants in genome.read_with_variants(names):
        if variants.are_unnamed and needed:
            raise InputError(
                f"{genome.source}: the genotypes of {genome.population} were stored without their "
                "alleles, which a contrast needs. Run `sweepflow extract` again."
            )
        yield snps, variants


def _empty(like: Genotypes) -> Contig:
    snps = like.within(0, 0)
    return snps, Variants.unnamed(snps)
