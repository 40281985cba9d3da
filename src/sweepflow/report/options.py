"""The options of the report."""

from pathlib import Path

from sweepflow.core.options import Options, option


class ReportOptions(Options):
    title = "The report"
    genes: Path | None = option(
        None,
        "genes to show in the report, as GFF3, GTF or BED",
        label="Genes",
        formats="gff3,gff3.gz,gtf,gtf.gz,bed",
    )
