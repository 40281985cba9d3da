"""report.html: one file that holds its data, its scripts and the plotting library."""

import base64
import functools
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files

import jinja2
import vl_convert

from sweepflow import __version__
from sweepflow.calling.trust import assess
from sweepflow.core.wording import listing, number, words
from sweepflow.formats.contig_names import Aliases
from sweepflow.formats.genes import Annotation, Gene
from sweepflow.formats.table import cell
from sweepflow.report import prose, style
from sweepflow.report.charts import Figure
from sweepflow.report.classifier_figures import classifier_figures
from sweepflow.report.fit_figures import fit_figures
from sweepflow.report.locus_figure import locus_figure
from sweepflow.report.lookup import packed_lookup
from sweepflow.report.paper import methods, region_table
from sweepflow.report.style import Specification
from sweepflow.report.track_data import genome_data, lay_contigs, region_data
from sweepflow.report.tracks import track_figure
from sweepflow.results.population import (
    MOST_REGION_FIGURES,
    Candidate,
    Population,
    Results,
    contigs_of,
    genes_of,
)
from sweepflow.results.sharing import JOINING_WINDOWS, Locus, shared_loci

Genes = Mapping[str, Sequence[Gene]]

# The populations share the figures of regions. All regions are in the tables.
_LEAST_REGION_FIGURES = 20
_SCRIPTS = ("figures", "pointing", "tables", "saving", "search", "page")


@dataclass(frozen=True)
class Checks:
    """The figures that judge a population's scan at one window size."""

    scan: Population
    fit: list[Figure]
    classifier: list[Figure]


@dataclass(frozen=True)
class Section:
    """One population's figures. `regions` are those of its best `shown` candidates, in order."""

    population: Population
    genome: Specification
    regions: list[Specification]
    checks: list[Checks]


@dataclass(frozen=True, repr=False)
class Report:
    """html: the page. The rest is what `write_exports` needs.

    locus_figures: the best first, by the locus's place in `loci`, from 1.
    """

    html: str
    sections: list[Section]
    loci: list[Locus]
    locus_figures: dict[int, Specification]
    genes: Genes | None


def plot(
    results: Results,
    annotation: Annotation | None = None,
    aliases: Aliases | None = None,
    command: str | None = None,
) -> Report:
    """aliases: for the annotation's contigs. command: that made the results, for the methods."""
    populations = results.populations
    contigs = dict.fromkeys(contigs_of(populations), 0)
    genes = annotation.renamed(contigs, aliases or {}) if annotation else None
    genes = genes or next((genes_of(each.genes) for each in populations if each.genes), None)
    loci = shared_loci(populations)
    report = Report(
        "", draw_sections(populations, genes), loci, _draw_loci(loci, populations, genes), genes
    )
    return replace(report, html=_render_page(report, command, results.failures))


def _genes_on(genes: Genes | None, contig: str) -> Sequence[Gene] | None:
    return None if genes is None else genes.get(contig, [])


def _draw_loci(
    loci: Sequence[Locus], populations: Sequence[Population], genes: Genes | None
) -> dict[int, Specification]:
    if len(populations) < 2:
        return {}
    best = sorted(enumerate(loci, start=1), key=lambda each: each[1].best.values["q_value"])
    return {
        number: locus_figure(locus, populations, _genes_on(genes, locus.chrom))
        for number, locus in best[: _most_figures(populations)]
    }


def _most_figures(populations: Sequence[Population]) -> int:
    return max(MOST_REGION_FIGURES // len(populations), _LEAST_REGION_FIGURES)


def draw_sections(populations: Sequence[Population], genes: Genes | None) -> list[Section]:
    contigs, most = lay_contigs(populations), _most_figures(populations)

    def region(population: Population, candidate: Candidate) -> Specification:
        near = _genes_on(genes, candidate.chrom)
        return track_figure(region_data(population, candidate, near), whole_genome=False)

    def checks(population: Population, scan: Population) -> Checks:
        fit, classifier = (
            [figure.of(population.title) for figure in figures(scan)]
            for figures in (fit_figures, classifier_figures)
        )
        return Checks(scan, fit, classifier)

    return [
        Section(
            population,
            track_figure(genome_data(population, contigs), whole_genome=True),
            [region(population, candidate) for candidate in population.shown[:most]],
            [checks(population, scan) for scan in population.scans],
        )
        for population in populations
    ]


def _script_data(value: object) -> str:
    """JSON without <, so that no name can end the script element that holds it."""
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    return text.replace("<", "\\u003c")


class _Definitions:
    """Figures share most of their marks, scales and signals, so the page holds each only once."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def _number(self, definition: object) -> int:
        return self._numbers.setdefault(_script_data(definition), len(self._numbers))

    def figure(self, specification: Specification) -> str:
        """Its JSON, with numbers in place of the items of its top-level lists."""
        return _script_data(
            {
                key: [self._number(item) for item in part] if isinstance(part, list) else part
                for key, part in specification.items()
            }
        )

    def numbered(self) -> str:
        """The JSON list in which those numbers are looked up."""
        return f"[{','.join(self._numbers)}]"


@functools.cache
def _plotting_library() -> str:
    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")


def _source_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _render_page(report: Report, command: str | None, failures: Mapping[str, str]) -> str:
    folder, sections, genes = files("sweepflow.report"), report.sections, report.genes
    populations = [section.population for section in sections]
    scripts = [
        _plotting_library(),
        *((folder / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS),
    ]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sweepflow.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "grouped": "{:,.0f}".format,
        "words": words,
        "listing": listing,
        "number": number,
        "probability": prose.probability,
        "bases": prose.length,
        "counted": prose.counted,
        "without_folders": prose.without_folders,
        "tsv": lambda values: "\t".join(map(cell, values)),
    }
    environment.globals |= {
        "prose": prose,
        "definitions": _Definitions(),
        "assess": assess,
        "first": slice,
        "genes": genes,
        "locus_figures": report.locus_figures,
        "several": len(sections) > 1 or bool(failures),
        "joining_windows": JOINING_WINDOWS,
    }
    return environment.get_template("page.html").render(
        sections=sections,
        loci=report.loci,
        region_table=region_table(populations, genes),
        methods=map(methods, populations),
        lookup=packed_lookup(populations, genes or {}),
        command=command,
        failures=failures,
        version=__version__,
        colours=style.CLASS_COLOURS,
        scripts=scripts,
        script_hashes=" ".join(map(_source_hash, scripts)),
    )
