"""One figure with all the populations at a locus, in Vega's grammar."""

import itertools
import math
from collections.abc import Sequence

from sweepflow.core.wording import number, words
from sweepflow.formats.genes import Gene
from sweepflow.report import prose, style
from sweepflow.report.style import Specification
from sweepflow.report.track_data import FLANKING_WINDOWS, Records, Stretch, lay_genes
from sweepflow.report.track_frame import Stack, framed
from sweepflow.report.track_marks import mark
from sweepflow.results.population import Population
from sweepflow.results.sharing import Finding, Locus

_DRAWN = ("evidence", "pi", "tajD", "diplo_H12", "H12")
_ROW = 24


def _windows(population: Population, chrom: str, start: int, end: int) -> Records:
    """With None for what is not known, which breaks the population's line."""
    table = population.windows.take(population.rows_in(chrom, start, end))
    scanned = table["status"] == "ok"
    columns = {"x": ((table["start"] + table["end"]) // 2).clip(start, end).tolist()}
    for name in (name for name in _DRAWN if name in table):
        values = table[name] * style.TRACKS.get(name, ("", 1))[1]
        columns[name] = [
            float(f"{value:.3g}") if known and math.isfinite(value) else None
            for value, known in zip(values.tolist(), scanned, strict=True)
        ]
    return [
        dict(zip(columns, row, strict=True)) | {"population": population.name}
        for row in zip(*columns.values(), strict=True)
    ]


def _call(row: int, population: Population, finding: Finding) -> dict[str, object]:
    own = {"row": row, "population": population.name}
    if not (region := finding.region):
        return own | {"label": f"{population.name}: {words(finding.state)}"}
    low, high = region.interval
    label = f"region {region.rank}, {region.kind}, q = {number(region.values['q_value'])}"
    return own | {"label": f"{population.name}: {label}", "low": low, "high": high}


def locus_figure(
    locus: Locus, populations: Sequence[Population], genes: Sequence[Gene] | None
) -> Specification:
    """`genes` are those of its contig, or None without an annotation."""
    flank = FLANKING_WINDOWS * max(each.summary.window_size for each in populations)
    start, end = locus.start - flank, locus.end + flank
    rows = [row for each in populations for row in _windows(each, locus.chrom, start, end)]
    start = min(locus.start, *(row["x"] for row in rows))
    end = max(locus.end, *(row["x"] for row in rows))
    stretch = Stretch(
        [f"All populations at {prose.place(locus)}"],
        [{"name": locus.chrom, "offset": 0, "x": start, "x2": end}],
        None if genes is None else lay_genes(genes, locus.best, start, end),
    )
    stack, colour = Stack(top=0), "=scale('colour', datum.population)"
    top = stack.add("Calls, and the 90% interval of each sweep's site", _ROW * len(populations))
    y, called = f"{top['y']} + {_ROW} * datum.row", "isValid(datum.low)"
    low, high = (f"=scale('x', clamp(datum.{at}, shown[0], shown[1]))" for at in ("low", "high"))
    bar = {"x": low, "x2": high, "y": f"={y} + 13", "height": f"={called} ? 5 : 0"}
    stack.marks += [
        mark("text", "calls", x=0, y=f"={y} + 9", text="=datum.label", limit="=width"),
        mark("rect", "calls", **bar, fill=colour),
    ]
    for name in (name for name in _DRAWN if any(name in row for row in rows)):
        title = style.TRACKS[name][0] if name in style.TRACKS else style.EVIDENCE
        stack.add_scaled(name, title, 80, {"data": "rows", "field": name}, zero=name != "tajD")
        point = {"x": "=scale('x', datum.x)", "y": f"=scale('{name}', datum.{name})"}
        line = mark("line", "own", **point, defined=f"=isValid(datum.{name})", stroke=colour)
        facet = {"name": "own", "data": "rows", "groupby": "population"}
        stack.marks.append({"type": "group", "from": {"facet": facet}, "marks": [line]})
    edges = {"x": f"=scale('x', {locus.start})", "x2": f"=scale('x', {locus.end})"}
    tint = mark("rect", **edges, y=top["y"], y2=stack.bottom, fill=style.INK, opacity=0.05)
    calls = [
        _call(row, *each) for row, each in enumerate(zip(populations, locus.findings, strict=True))
    ]
    data = [{"name": "rows", "values": rows}, {"name": "calls", "values": calls}]
    names = (each.name for each in populations)
    key = dict(zip(names, itertools.cycle(style.POPULATION_COLOURS), strict=False))
    return framed(stretch, stack, [tint, *stack.marks], key, {"signals": [], "data": data})
