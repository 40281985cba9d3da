"""Data in which no sweep could be found, each refused with its cause."""

from collections.abc import Sequence

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.extraction.populations import LEAST_SCANNED_CHROMOSOMES
from sweepflow.fitting.survey import Survey

# Between two chromosomes in all: two frames of windows with 20 each, one for a sweep and one for
# the background that it is judged against.
_LEAST_DIFFERENCES = 440
# ρ over π above which SNPs were chosen or lost, since few species recombine so much more than they
# mutate; and the spacings in bp that are then too wide, without rare alleles and with them.
_SPARSE_RATIO, _SPARSE_SPACINGS = 4, (1000, 10_000)


class TooLittleData(InputError):
    """A mask may be to blame."""


def check_sample(source: str, kind: Survey, notes: Sequence[str]) -> None:
    """notes: of the extraction, which say who was left out."""
    if kind.chromosomes < (needed := LEAST_SCANNED_CHROMOSOMES):
        causes = "".join(f" {note}" for note in notes if "left out as" in note)
        raise InputError(
            f"{source}: {kind.chromosomes} chromosomes are too few to find sweeps.{causes} Give at "
            f"least {needed}, which is {needed // 2} diploid individuals."
        )


def check_scale(source: str, kind: Survey) -> None:
    """Whether any window size could serve."""
    # A chip's spectrum is flat, whereas in sequence the rarest fifth of it is twice as full.
    rarest = np.array_split(kind.spectrum[1:], 5)[0]
    has_rare_alleles = rarest.mean() > 1.5 * kind.spectrum[1:].mean()
    spacing = kind.bases / max(kind.snps, 1)
    if (
        spacing > _SPARSE_SPACINGS[int(has_rare_alleles)]
        and kind.rho > _SPARSE_RATIO * kind.diversity
    ):
        raise InputError(
            f"{source}: the SNPs are too sparse, as from a SNP chip or RAD sequencing. There is "
            f"one per {spacing:,.0f} bp, and LD decays so fast between them that ρ is "
            f"{kind.rho / kind.diversity:.0f} times π. Give whole-genome calls; if these are, set "
            "--window-size."
        )
    if kind.differences < _LEAST_DIFFERENCES:
        needed = int(float(f"{kind.span * _LEAST_DIFFERENCES / max(kind.differences, 1):.2g}"))
        raise TooLittleData(
            f"{source}: too little sequence to scan. It spans {kind.span:,} bp, with "
            f"{kind.snps:,} SNPs. One sweep could cover it all and leave no background to fit, so "
            f"give at least {needed:,} bp, or a --scenario from a longer stretch of the same "
            "population."
        )


def check_windows(source: str, kind: Survey, windows: int, size: int, least: int) -> None:
    if windows < least:
        raise TooLittleData(
            f"{source}: too little sequence to scan. {kind.snps:,} SNPs lie on {kind.bases:,} "
            f"usable bp, and the longest contig spans {max(kind.spans.values()):,} bp. That gives "
            f"{windows} windows of {size:,} bp with usable flanks, where {least} "
            "are needed. A sweep is recognised against its flanks, so give a longer stretch of "
            "whole-genome calls; RAD loci are too sparse."
        )


def check_recombines(source: str, kind: Survey) -> None:
    if kind.decay.lasts():
        raise InputError(
            f"{source}: nothing recombines, as in a clonal population. SNPs at opposite ends of a "
            "contig are as closely linked as neighbours, so a sweep would take the whole of it, "
            "and cannot be placed. Give a sample of a population that has sex."
        )
