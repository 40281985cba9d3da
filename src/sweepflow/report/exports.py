"""The files beside the report: figures to publish, tracks for a genome browser, and tables."""

import hashlib
import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
import vl_convert

from sweepflow.formats.table import write_table
from sweepflow.report import prose
from sweepflow.report.page import Genes, Report, Section
from sweepflow.report.paper import region_table
from sweepflow.report.style import TRACKS
from sweepflow.results.folder import MULTIQC, folder_name, new_figures
from sweepflow.results.population import MOST_EXPORTED_REGIONS, Population
from sweepflow.results.sharing import Locus
from sweepflow.runtime.output import write_json, write_text

_KINDS = ("p_hard", "p_soft")
_BEDGRAPH_COLUMNS = ("p_sweep", *_KINDS, "evidence", *TRACKS)
_SHARING_COLUMNS = (
    *("chrom", "start", "end", "sharing", "population", "state"),
    *("class", "p_sweep", "q_value", "genes", "p_swept"),
)
_LONGEST_STEM = 120


def _stem(population: Population) -> str:
    """A name that is safe in a path, in a track line and in MultiQC's HTML."""
    name = folder_name(population.name)
    if len(name) <= _LONGEST_STEM:
        return name
    return f"{name[:_LONGEST_STEM]}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def _size_prefix(population: Population, scan: Population) -> str:
    return f"{scan.summary.window_size}." if population.sizes else ""


def _images(section: Section) -> Iterator[tuple[str, str]]:
    """Each figure's name and SVG."""
    yield "genome", vl_convert.vega_to_svg(section.genome)
    best = section.regions[:MOST_EXPORTED_REGIONS]
    for candidate, specification in zip(section.population.shown, best, strict=False):
        kind = "region" if candidate.called else "candidate"
        yield f"{kind}_{candidate.rank}", vl_convert.vega_to_svg(specification)
    for checks in section.checks:
        for figure in checks.fit + checks.classifier:
            yield (
                _size_prefix(section.population, checks.scan) + figure.name,
                vl_convert.vegalite_to_svg(figure.specification),
            )


def _bedgraph(population: Population, column: str, name: str) -> str:
    """Windows without a class are left out, so that a browser shows a gap and not a zero."""
    windows = population.windows
    known = population.scanned & np.isfinite(windows[column])
    columns = (windows[name][known].tolist() for name in ("chrom", "start", "end", column))
    limits = " viewLimits=0:1 autoScale=off" if column.startswith("p_") else ""
    lines = [f'track type=bedGraph name="{name}"{limits}']
    lines += ["{}\t{}\t{}\t{:.6g}".format(*row) for row in zip(*columns, strict=True)]
    return "\n".join(lines) + "\n"


def _sharing_table(
    populations: Sequence[Population], loci: Sequence[Locus], genes: Genes | None
) -> dict[str, list[object]]:
    """One row for each locus and population."""
    rows = []
    for locus in loci:
        inside = locus.best.genes_in((genes or {}).get(locus.chrom, []))
        names = ",".join(dict.fromkeys(gene.name for gene in inside)) or "."
        for population, finding in zip(populations, locus.findings, strict=True):
            state, region, p_sweep, p_swept = finding
            kind, q_value = (region.kind, region.values["q_value"]) if region else ("NA", math.nan)
            place = (locus.chrom, locus.start, locus.end, locus.sharing)
            rows.append((*place, population.name, state, kind, p_sweep, q_value, names, p_swept))
    return {name: [row[index] for row in rows] for index, name in enumerate(_SHARING_COLUMNS)}


def _multiqc(populations: Sequence[Population]) -> dict[str, object]:
    """MultiQC's custom content: a table with a row for each population."""
    whole, share = {"format": "{:,.0f}"}, {"format": "{:.2f}", "min": 0, "max": 1}
    headers = {
        "regions": {"title": "Regions", "description": "Empty where calls are withheld"} | whole,
        "hard": {"title": "Hard"} | whole,
        "soft": {"title": "Soft"} | whole,
        "fdr": {"title": "FDR", "format": "{:g}", "scale": False},
        "model_check": {"title": "Model check"},
        "scanned": {"title": "Scanned", "suffix": " Mb"},
        "snps": {"title": "SNPs"} | whole,
        "accuracy": {"title": "Accuracy", "description": "On simulations"} | share,
    }
    data = {}
    for population in populations:
        kinds = [region.kind for region in population.regions]
        calls = {"regions": len(kinds), "hard": kinds.count("hard"), "soft": kinds.count("soft")}
        row = {
            **({} if population.withheld else calls | {"fdr": population.summary.fdr}),
            "model_check": population.verdict,
            "scanned": prose.scanned_bases(population) / 1e6,
            "snps": population.summary.records.get("used"),
            "accuracy": population.metrics and population.metrics.accuracy,
        }
        data[_stem(population)] = {name: value for name, value in row.items() if value is not None}
    return {
        "id": "sweepflow",
        "section_name": "sweepflow",
        "description": "Hard and soft selective sweeps in each population.",
        "plot_type": "table",
        "pconfig": {"id": "sweepflow_table", "title": "sweepflow", "col1_header": "Population"},
        "headers": headers,
        "data": data,
    }


def _write_image(folder: Path, name: str, svg: str) -> None:
    (folder / f"{name}.svg").write_text(svg, encoding="utf-8")
    (folder / f"{name}.pdf").write_bytes(vl_convert.svg_to_pdf(svg))


def write_exports(folder: Path, report: Report) -> None:
    """Fill an empty folder; docs/report.md lists the files."""
    populations = [section.population for section in report.sections]
    for section in report.sections:
        stem = _stem(section.population)
        for name, image in _images(section):
            _write_image(folder, f"{stem}.{name}", image)
        for scan, column in itertools.product(section.population.scans, _BEDGRAPH_COLUMNS):
            if column in scan.windows and not (column in _KINDS and len(scan.classes) == 2):
                name = _size_prefix(section.population, scan) + column
                track = _bedgraph(scan, column, f"{stem} {name}")
                (folder / f"{stem}.{name}.bedgraph").write_text(track, encoding="utf-8")
    for number, figure in itertools.islice(report.locus_figures.items(), MOST_EXPORTED_REGIONS):
        _write_image(folder, f"locus_{number}", vl_convert.vega_to_svg(figure))
    if regions := region_table(populations, report.genes):
        write_table(folder / "regions.tsv", regions)
    if len(populations) > 1:
        table = _sharing_table(populations, report.loci, report.genes)
        write_table(folder / "shared_sweeps.tsv", table)
    write_json(folder / MULTIQC, _multiqc(populations))


def write_report(
    out: Path, report: Report, figures: Path | None = None, inputs: Collection[Path] = ()
) -> None:
    """figures: a folder for the exports, in which the files `inputs` are never replaced."""
    if figures is None:
        write_text(out, report.html)
        return
    with new_figures(figures, MULTIQC, inputs) as folder:
        write_exports(folder, report)
        write_text(out, report.html)
