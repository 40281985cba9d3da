"""report.html: one file that holds its data, its scripts and the plotting library."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

import jinja2
import vl_convert

from sweepflow import __version__
from sweepflow.core.wording import listing, number, words
from sweepflow.formats.contig_names import Aliases
from sweepflow.formats.genes import Annotation, Gene
from sweepflow.report import prose, style
from sweepflow.report.charts import Figure
from sweepflow.report.classifier_figures import classifier_figures
from sweepflow.report.fit_figures import fit_figures
from sweepflow.report.style import Specification
from sweepflow.report.track_data import genome_data, lay_contigs, region_data
from sweepflow.report.tracks import track_figure
from sweepflow.results.population import (
    MOST_REGION_FIGURES,
    Candidate,
    Population,
    Results,
    contigs_of,
)
from sweepflow.results.sharing import JOINING_WINDOWS, Locus, shared_loci

Genes = Mapping[str, Sequence[Gene]]

# The populations share the figures of regions. All regions are in the tables.
_LEAST_REGION_FIGURES = 20
_LIBRARY_NAMES = "window.vegaEmbed = vegaEmbed; window.vega = vega;"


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
    """html: the page. The rest is what `write_exports` needs."""

    html: str
    sections: list[Section]
    loci: list[Locus]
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
    genes = annotation.on(contigs, aliases or {}) if annotation else None
    sections, loci = draw_sections(populations, genes), shared_loci(populations)
    return Report(
        render_page(sections, loci, genes, command, results.failures), sections, loci, genes
    )


def draw_sections(populations: Sequence[Population], genes: Genes | None) -> list[Section]:
    contigs = lay_contigs(populations)
    most = max(MOST_REGION_FIGURES // len(populations), _LEAST_REGION_FIGURES)

    def region(population: Population, candidate: Candidate) -> Specification:
        near = None if genes is None else genes.get(candidate.chrom, [])
        return track_figure(region_data(population, candidate, near), whole_genome=False)

    return [
        Section(
            population,
            track_figure(genome_data(population, contigs), whole_genome=True),
            [region(population, candidate) for candidate in population.shown[:most]],
            [
                Checks(scan, list(fit_figures(scan)), list(classifier_figures(scan)))
                for scan in population.scans
            ],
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


def _source_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def render_page(
    sections: Sequence[Section],
    loci: Sequence[Locus],
    genes: Genes | None,
    command: str | None,
    failures: Mapping[str, str],
) -> str:
    folder = files("sweepflow.report")
    scripts = [
        vl_convert.javascript_bundle(_LIBRARY_NAMES),
        (folder / "page.js").read_text(encoding="utf-8"),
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
    }
    environment.globals |= {
        "prose": prose,
        "definitions": _Definitions(),
        "genes": genes,
        "several": len(sections) > 1 or bool(failures),
        "joining_windows": JOINING_WINDOWS,
    }
    return environment.get_template("page.html").render(
        sections=sections,
        loci=loci,
        command=command,
        failures=failures,
        version=__version__,
        colours=style.CLASS_COLOURS,
        scripts=scripts,
        script_hashes=" ".join(map(_source_hash, scripts)),
    )
