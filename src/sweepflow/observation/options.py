"""The options that say how far the data are to be trusted."""

from sweepflow.core.options import Options, option

DEFAULT_MISPOLARISATION = 0.02


class PhaseOptions(Options):
    title = "Phase and ancestral alleles"
    phased: bool = option(
        False,
        "use haplotypes, and ancestral alleles if they are known; for data that are phased along "
        "whole contigs, and always so for haploids",
        label="Use haplotypes",
    )
    mispolarisation: float | None = option(
        None,
        "the share of ancestral alleles that are wrong, which training mimics; "
        f"{DEFAULT_MISPOLARISATION} by default",
        label="Share of ancestral alleles that are wrong",
        limits=(0, 0.5),
        closed=True,
    )
