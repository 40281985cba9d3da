"""Whether to use phase and ancestral alleles, and how well the data know them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sweepflow.errors import InputError
from sweepflow.features import Definition
from sweepflow.genotypes import Genotypes
from sweepflow.options import DEFAULT_MISPOLARISATION

logger = logging.getLogger(__name__)

# Shares of the SNPs: on phased contigs; with an ancestral allele; and the same on one contig.
_LEAST_PHASED, _LEAST_POLARISED, _LEAST_POLARISED_CONTIG = 0.9, 0.6, 0.3


@dataclass(frozen=True)
class Phase:
    """These are keys of a scenario's `observation`."""

    phased: bool = False
    polarised_fraction: float = 0
    mispolarised_fraction: float = 0

    def notes(self) -> list[str]:
        if not self.polarised_fraction:
            return ["Haplotypes are used, without ancestral alleles."] * self.phased
        use = "Haplotypes are used, with" if self.phased else "Only bandpass and exchangeable use"
        return [
            f"{use} the ancestral alleles of {self.polarised_fraction:.0%} of the SNPs. "
            f"Simulations get {100 * self.mispolarised_fraction:g}% of them wrong."
        ]


def choose_phase(
    source: object,
    pieces: Sequence[Genotypes],
    trained: Definition | None,
    mispolarisation: float | None,
    *,
    asked: bool,
) -> Phase:
    """A trained model decides; else haploids use phase, and diploids when it is asked for."""
    haploid = not any((piece.ploidy == 2).any() for piece in pieces)
    phased = asked or (trained.phased if trained else haploid)
    snps = np.array([len(piece.positions) for piece in pieces])
    if phased and snps[[piece.phased for piece in pieces]].sum() < _LEAST_PHASED * snps.sum():
        contig = next(piece.contig for piece in pieces if not piece.phased)
        raise InputError(
            f"{source}: contig {contig} is not phased, since heterozygous calls are written with / "
            "and not |, or are phased only within blocks (FORMAT/PS). Phase whole contigs, or "
            "leave out --phased and any phased model or scenario."
        )
    share = sum(int(piece.polarised.sum()) for piece in pieces) / snps.sum()
    if share < _LEAST_POLARISED or (trained and not (trained.polarised or trained.derived_counts)):
        cause = "the model was trained without them"
        if share < _LEAST_POLARISED:
            cause = f"{share:.0%} of the SNPs have one, and {_LEAST_POLARISED:.0%} are needed"
        if share or mispolarisation is not None:
            unused = (
                "are not used" if mispolarisation is None else "and --mispolarisation are not used"
            )
            logger.warning("Ancestral alleles %s, since %s.", unused, cause)
        return Phase(phased)
    mistaken = DEFAULT_MISPOLARISATION if mispolarisation is None else mispolarisation
    return Phase(phased, round(float(share), 3), mistaken)


def unsuited_reason(contig: Genotypes, definition: Definition) -> str | None:
    """The status of a contig's windows if it lacks what the statistics need."""
    if definition.phased and not contig.phased:
        return "not_phased"
    known = contig.polarised
    needed = definition.polarised or definition.derived_counts
    if needed and known.sum() < _LEAST_POLARISED_CONTIG * len(known):
        return "not_polarised"
    return None
