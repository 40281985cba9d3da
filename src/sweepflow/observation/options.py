"""The options that say how far the data are to be trusted."""

from sweepflow.core.options import Options, option

DEFAULT_MISPOLARISATION = 0.02


class PhaseOptions(Options):
    title = "Phase and ancestral alleles"
    phased: bool = option(
        False,
        "compare haplotypes in place of genotypes; only for data that are phased along whole "
        "contigs. Haploids never need it",
        label="Use haplotypes",
    )
    mispolarisation: float | None = option(
        None,
        "the share of ancestral alleles that are wrong, as when the outgroup misleads; "
        f"{DEFAULT_MISPOLARISATION} by default",
        label="Share of ancestral alleles that are wrong",
        limits=(0, 0.5),
        closed=True,
    )
