"""The `plot` step."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.formats.figures_folder import new_figures
from sweepflow.formats.genes import Annotation, read_genes
from sweepflow.formats.output import write_text
from sweepflow.report.exports import write_exports
from sweepflow.report.page import draw_sections, render_page
from sweepflow.report.results import contigs_of, read_results
from sweepflow.report.sharing import shared_loci


def plot(
    *,
    results: Sequence[Path],
    out: Path,
    genes: Path | Annotation | None = None,
    figures: Path | None = None,
    command: str | None = None,
) -> None:
    """`results` are the populations' folders from `call`. `genes` may have been read already."""
    populations = read_results(results)
    annotation = read_genes(genes) if isinstance(genes, Path) else genes
    by_contig = annotation.on(contigs_of(populations)) if annotation else None
    sections, loci = draw_sections(populations, by_contig), shared_loci(populations)
    page = render_page(sections, loci, by_contig, command)
    if figures is None:
        write_text(out, page)
        return
    with new_figures(figures) as folder:
        write_exports(folder, sections, loci, by_contig)
        write_text(out, page)
