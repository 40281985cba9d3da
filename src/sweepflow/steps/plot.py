"""The `plot` step."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.errors import InputError
from sweepflow.formats.contig_names import Aliases, read_aliases
from sweepflow.formats.failures import read_failures
from sweepflow.formats.genes import Annotation, read_genes
from sweepflow.formats.output import protect_inputs, write_text
from sweepflow.formats.results_folder import MULTIQC, files_of_results, new_figures
from sweepflow.report.exports import write_exports
from sweepflow.report.page import draw_sections, render_page
from sweepflow.report.results import contigs_of, read_results
from sweepflow.report.sharing import shared_loci


def plot(
    *,
    results: Sequence[Path],
    out: Path,
    genes: Path | None = None,
    contig_aliases: Path | None = None,
    figures: Path | None = None,
    command: str | None = None,
) -> None:
    if contig_aliases and not genes:
        raise InputError("--contig-aliases needs --genes, the file whose contigs it matches.")
    inputs = [*results, *filter(None, [genes, contig_aliases]), *files_of_results(results)]
    protect_inputs({"--out": out}, inputs)
    annotation = read_genes(genes) if genes else None
    write_report(results, out, figures, annotation, read_aliases(contig_aliases), command, inputs)


def write_report(
    results: Sequence[Path],
    out: Path,
    figures: Path | None,
    annotation: Annotation | None,
    aliases: Aliases,
    command: str | None,
    inputs: Sequence[Path] = (),
) -> None:
    """`results` are the populations' folders from `call`, and any files of a run's failures."""
    files = [path for path in results if path.is_file()]
    failures = {name: cause for path in files for name, cause in read_failures(path).items()}
    populations = read_results([path for path in results if path not in files] or results)
    contigs = dict.fromkeys(contigs_of(populations), 0)
    by_contig = annotation.on(contigs, aliases) if annotation else None
    sections, loci = draw_sections(populations, by_contig), shared_loci(populations)
    page = render_page(sections, loci, by_contig, command, failures)
    if figures is None:
        write_text(out, page)
        return
    with new_figures(figures, MULTIQC, inputs) as folder:
        write_exports(folder, sections, loci, by_contig)
        write_text(out, page)
