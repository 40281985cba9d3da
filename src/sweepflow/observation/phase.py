"""Whether to use phase and ancestral alleles, and how well the data know them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.genotypes import Genotypes
from sweepflow.observation.options import DEFAULT_MISPOLARISATION, PhaseOptions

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
        return [
            "Haplotypes are used. "
            * self.phased
            + f"The ancestral allele is known at {self.polarised_fraction:.0%} of the SNPs. The "
            f"scan allows for {100 * self.mispolarised_fraction:g}% of those being wrong."
        ]


class Phasing(NamedTuple):
    """Of one contig. polarised: its SNPs that have an ancestral allele."""

    contig: str
    snps: int
    phased: bool
    polarised: int

    @classmethod
    def of(cls, contig: Genotypes) -> "Phasing":
        return cls(contig.contig, len(contig.positions), contig.phased, int(contig.polarised.sum()))


def choose_phase(
    source: object, pieces: Sequence[Phasing], options: PhaseOptions, *, ancestral: bool = True
) -> Phase:
    """ancestral: False if a model is to be used that was trained without such alleles."""
    phased, mispolarisation = options.phased, options.mispolarisation
    snps = np.array([piece.snps for piece in pieces])
    if phased and snps[[piece.phased for piece in pieces]].sum() < _LEAST_PHASED * snps.sum():
        contig = next(piece.contig for piece in pieces if not piece.phased)
        raise InputError(
            f"{source}: contig {contig} is not phased, since heterozygous calls are written with / "
            "and not |, or are phased only within blocks (FORMAT/PS). Phase whole contigs, or "
            "leave out --phased and any phased model or scenario."
        )
    share = sum(piece.polarised for piece in pieces) / max(snps.sum(), 1)
    if share < _LEAST_POLARISED or not ancestral:
        cause = "the model was trained without them"
        if share < _LEAST_POLARISED:
            cause = f"{share:.0%} of the SNPs have one, and {_LEAST_POLARISED:.0%} are needed"
        if share or mispolarisation is not None:
            unused = "" if mispolarisation is None else " and --mispolarisation"
            logger.warning("Ancestral alleles%s are not used, since %s.", unused, cause)
        return Phase(phased)
    mistaken = DEFAULT_MISPOLARISATION if mispolarisation is None else mispolarisation
    return Phase(phased, round(float(share), 3), mistaken)


def unsuited_reason(contig: Genotypes, *, phased: bool, polarised: bool) -> str | None:
    """The status of a contig's windows if it lacks what the features need."""
    if phased and not contig.phased:
        return "not_phased"
    if polarised and contig.polarised.sum() < _LEAST_POLARISED_CONTIG * len(contig.polarised):
        return "not_polarised"
    return None
