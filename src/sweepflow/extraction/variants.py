"""From the alleles of a stretch to its `Variants`: all the records, whether SNPs or not."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes, pack_bits
from sweepflow.core.variants import ALT_IS_ONE, OWN_ROWS, REF_IS_ONE, Variants, label_text
from sweepflow.extraction.coding import as_chromosomes
from sweepflow.extraction.kernels import UNKNOWN_BASE, count_bits
from sweepflow.extraction.sites import Sites, whole_calls


@dataclass(frozen=True)
class Sample:
    """How the calls of a contig become chromosomes; see `whole_calls` and `as_chromosomes`.

    ancestral: the codes of the bases at sorted positions, or None if INFO/AA is to be used.
    """

    haploid: np.ndarray
    ploidy: np.ndarray
    phased: bool
    ancestral: Callable[[np.ndarray], np.ndarray | None]


def _own_rows(
    alternatives: np.ndarray, owners: np.ndarray, sample: Sample
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Each row's record, and the rows' fields: REF and then each ALT that is carried.

    alternatives: of `allele_type`, sorted by position. owners: their records, rising.
    """
    positions, firsts = alternatives["position"], np.flatnonzero(np.diff(owners, prepend=-1))
    bases = np.column_stack([alternatives["reference"], alternatives["base"]])
    known = sample.ancestral(positions)
    known = alternatives["ancestral"] if known is None else known
    calls = whole_calls(np.ascontiguousarray(alternatives["bits"]), sample.haploid)
    sites = Sites(positions, *calls, bases, known)
    alleles, missing = as_chromosomes(sites, sample.ploidy, phased=sample.phased)
    everyone = pack_bits(np.ones((1, sample.ploidy.sum()), dtype=bool))
    references = everyone & ~np.bitwise_or.reduceat(alleles | missing, firsts)

    # Only a single base is known to be ancestral or not.
    polarised = (bases[:, 1] < UNKNOWN_BASE) & np.any(bases == known[:, None], axis=1)
    derived = np.where(bases == known[:, None], -1, 1).astype(np.int8) * polarised[:, None]
    rows = {
        "numbers": np.append(np.zeros(len(firsts), np.uint16), alternatives["number"]),
        "alleles": np.vstack([references, alleles]),
        "missing": np.vstack([missing[firsts], missing]),
        "derived": np.append(derived[firsts, 0], derived[:, 1]),
    }
    carriers, called = (
        count_bits(rows["alleles"]),
        sample.ploidy.sum() - count_bits(rows["missing"]),
    )
    # A REF that all have is the usual state of things, unless it is known to be new.
    is_new = (rows["derived"] > 0) | (rows["numbers"] > 0)
    kept = np.flatnonzero((carriers > 0) & ((carriers < called) | is_new))
    owners = np.append(owners[firsts], owners)
    kept = kept[np.argsort(owners[kept], kind="stable")]
    return owners[kept], {name: values[kept] for name, values in rows.items()}


def variants_of(
    alleles: np.ndarray,
    labels: np.ndarray,
    snps: Genotypes,
    flipped: np.ndarray,
    accessible: np.ndarray,
    sample: Sample,
) -> Variants:
    """The records at accessible bases, each once.

    alleles: of `allele_type`, as they were read. labels: a line for each that opens a record.
    flipped: for each of the stretch's SNPs, whether allele 1 is not the one that was carried.
    """
    starts = alleles["position"][alleles["opens"]]
    places, counts = np.unique(alleles["position"], return_counts=True)
    numbered = np.flatnonzero(alleles["number"])
    owners = np.cumsum(alleles["opens"][numbered]) - 1
    # Nearly all are alone at their position, and are the SNP that is there.
    plain = np.isin(starts, snps.positions) & (counts[np.searchsorted(places, starts)] == 1)
    plain &= alleles["number"][alleles["opens"]] == 1
    plain &= np.bincount(owners, minlength=len(starts)) == 1
    others = np.flatnonzero(~plain & intervals.contains(accessible, starts))
    distinct = dict(
        zip(zip(starts[others].tolist(), labels[others], strict=True), others, strict=True)
    )
    others = np.array([distinct[key] for key in sorted(distinct)], dtype=np.int64)

    ranks = np.full(len(starts), -1)
    ranks[others] = np.arange(len(others))
    chosen = np.flatnonzero(ranks[owners] >= 0)
    chosen = chosen[np.argsort(ranks[owners[chosen]], kind="stable")]
    having, rows = _own_rows(alleles[numbered[chosen]], ranks[owners[chosen]], sample)
    sizes = np.zeros(len(starts), dtype=np.uint16)
    sizes[others] = np.bincount(having, minlength=len(others))

    kept = np.append(np.flatnonzero(plain), others[sizes[others] > 0])
    kept = kept[np.argsort(starts[kept], kind="stable")]
    sources = np.full(len(starts), OWN_ROWS, dtype=np.uint8)
    of_snps = flipped[np.searchsorted(snps.positions, starts[plain])]
    sources[plain] = np.where(of_snps, REF_IS_ONE, ALT_IS_ONE)
    return Variants(starts[kept], label_text(labels[kept]), sources[kept], sizes[kept], **rows)
