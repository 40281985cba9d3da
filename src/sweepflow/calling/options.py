"""The options of error control, and of genes."""

from pathlib import Path

from sweepflow.core.options import Options, option

NO_GENES_FOR_SETS = "--gene-sets needs --genes, which says where their genes lie."


class CallOptions(Options):
    title = "Error control"
    fdr: float = option(
        0.05,
        "the false discovery rate: the share of reported regions that may be false",
        label="False discovery rate",
        limits=(0, 1),
    )
    prevalence: float = option(
        0.01,
        "the share of windows expected to hold a sweep; it changes a window's class, but no "
        "probability or q-value",
        label="Prevalence of sweeps",
        limits=(0, 1),
    )


class GeneOptions(Options):
    title = "Genes"
    genes: Path | None = option(
        None,
        "the genes, as GFF3, GTF or BED, to name those in each region",
        label="Genes",
        formats="gff3,gff3.gz,gtf,gtf.gz,bed",
    )


class GeneSetOptions(GeneOptions):
    gene_sets: Path | None = option(
        None,
        "sets of genes such as pathways, in the GMT format, to test whether sweeps favour them",
        label="Gene sets",
        formats="tabular,txt",
    )
