"""The figure along the chromosome, after Figure 11 of Kern and Schrider (2018), in Vega's grammar.

One definition serves the whole genome and each region, on the page and as SVG and PDF.
"""

import math
from collections.abc import Collection, Sequence

from sweepflow.core.frames import sweep_columns
from sweepflow.core.wording import words
from sweepflow.report import style
from sweepflow.report.prose import length
from sweepflow.report.style import Specification
from sweepflow.report.track_data import TrackData, window_kinds
from sweepflow.report.track_flow import datasets, signals
from sweepflow.report.track_marks import (
    BAR,
    LANE,
    LEFT,
    MARKERS,
    MIDDLE,
    RIGHT,
    gene_marks,
    hover,
    mark,
    markers,
    position_axis,
)

_WIDTH, _TITLE, _LEGEND_ROW = 760, 25, 16
_PADDING = {"left": 40, "right": 12, "top": 4, "bottom": 4}


class _Stack:
    """Tracks from the top down. `bottom` is how far they reach, in pixels."""

    def __init__(self) -> None:
        self.bottom = MARKERS
        self.scales: list[Specification] = []
        self.axes: list[Specification] = []
        self.backgrounds: list[Specification] = []
        self.marks: list[Specification] = []

    def add(self, title: str, height: int) -> dict[str, int]:
        top = self.bottom + _TITLE
        self.bottom = top + height
        self.marks.append(mark("text", x=0, y=top - 8, text=title, fontWeight="bold"))
        return {"y": top, "y2": self.bottom}

    def add_scaled(self, name: str, title: str, height: int, domain: object, zero: bool) -> None:
        span = self.add(title, height)
        scale = {"name": name, "domain": domain, "range": [span["y2"], span["y"]]}
        self.scales.append(scale | {"zero": zero, "nice": True})
        ticks = {"tickCount": max(height // 22, 1), "labelOverlap": True, "format": ".6~g"}
        self.axes.append({"scale": name, "orient": "left", "offset": 2} | ticks)


def _add_evidence(stack: _Stack, classes: Sequence[str]) -> None:
    domain = {"fields": [{"data": "bars", "field": "evidence"}, [-1, 1]]}
    stack.add_scaled("evidence", "Evidence against neutrality (log odds)", 90, domain, zero=True)
    zero = "=scale('evidence', 0)"
    stack.marks += [
        mark("rule", x=0, x2="=width", y=zero, stroke=style.RULE),
        mark(
            "symbol",
            "bars",
            x=MIDDLE,
            y="=scale('evidence', datum.evidence)",
            size=f"=datum.best.kind % {len(classes)} < {sweep_columns(classes)} ? 45 "
            ": clamp(3 * bar_size / per_pixel, 10, 26)",
            fill=f"=datum.best.kind == {len(classes) - 1} ? '{style.SIMULATED}' "
            ": scale('colour', classes[datum.best.kind])",
        ),
    ]


def _add_statistic(stack: _Stack, name: str, neutral: list[float], height: int) -> None:
    domain = {"fields": [{"data": "bars", "field": name}, neutral or [0, 0]]}
    stack.add_scaled(
        name, style.TRACKS[name][0], height, domain, zero=name not in ("tajD", "xp_nsl")
    )
    if neutral:
        low, median, high = (f"=scale('{name}', {value})" for value in neutral)
        stack.backgrounds += [
            mark("rect", x=0, x2="=width", y=high, y2=low, fill=style.NEUTRAL_RANGE),
            mark("rule", x=0, x2="=width", y=median, stroke=style.NEUTRAL_MEDIAN),
        ]
    point = {"x": MIDDLE, "y": f"=scale('{name}', datum.{name})"}
    known = f"isValid(datum.{name})"
    adjacent = "datum.x - datum.last_x2 < bar_size && (merged || datum.contig == datum.last_contig)"
    stack.marks += [
        mark(
            "rule",
            "bars",
            **point,
            x2="=scale('x', clamp((datum.last_x + datum.last_x2) / 2, shown[0], shown[1]))",
            y2=f"=scale('{name}', datum.last_{name})",
            stroke=style.INK,
            opacity=f"={known} && isValid(datum.last_{name}) && {adjacent} ? 0.8 : 0",
        ),
        mark(
            "symbol",
            "bars",
            **point,
            fill=style.INK,
            size=f"={known} ? clamp(bar_size / per_pixel, 2, 14) : 0",
        ),
    ]


def _add_classes(stack: _Stack, classes: Sequence[str], sizes: Collection[int]) -> None:
    stack.add_scaled("probability", "Class probabilities", 80, [0, 1], zero=True)
    below = "0"
    for name in classes:
        above = f"{below} + datum.best.{name}"
        edges = {"y": f"=scale('probability', {above})", "y2": f"=scale('probability', {below})"}
        stack.marks.append(mark("rect", "bars", **BAR, **edges, fill=style.CLASS_COLOURS[name]))
        below = above
    for size in sizes:
        span = stack.add(f"Class in windows of {length(size)}", 12)
        fill = "=scale('colour', datum.reason)"
        stack.marks.append(mark("rect", f"size_{size}", **BAR, **span, fill=fill))
    if not sizes:
        span = stack.add("Class, allowing for how rare sweeps are", 12)
        fill = "=scale('colour', classes[datum.best.kind])"
        stack.marks.append(mark("rect", "bars", **BAR, **span, fill=fill))


def _add_mask(stack: _Stack) -> None:
    stack.add_scaled("accessible", "Share of bases not masked", 24, [0, 1], zero=True)
    top = "=scale('accessible', datum.accessible)"
    stack.marks.append(mark("rect", "bars", **BAR, y=top, y2=stack.bottom, fill=style.SIMULATED))


def track_figure(data: TrackData, *, whole_genome: bool) -> Specification:
    stack = _Stack()
    if whole_genome:
        _add_evidence(stack, data.classes)
    for name, neutral in data.neutral.items():
        _add_statistic(stack, name, neutral, 46 if whole_genome else 60)
    _add_classes(stack, data.classes, data.sizes)
    if data.masked:
        _add_mask(stack)

    tracks = {"y": MARKERS + _TITLE, "y2": stack.bottom}
    unscanned = mark("rect", "unscanned", x=LEFT, x2=RIGHT, **tracks, fill=style.UNSCANNED)
    reasons = mark(
        "text",
        "wide_unscanned",
        x=f"=({LEFT[1:]} + {RIGHT[1:]}) / 2",
        y=MARKERS + _TITLE + 14,
        text=f"={RIGHT[1:]} - {LEFT[1:]} > 6 * length(datum.reason) ? datum.reason : ''",
        align="center",
    )
    borders = mark(
        "rule",
        "contigs",
        x="=scale('x', datum.left)",
        **tracks,
        stroke=style.RULE,
        opacity="=datum.x > shown[0] ? 1 : 0",
    )
    tints = mark(
        "rect",
        "candidates",
        **BAR,
        y=MARKERS,
        y2=stack.bottom,
        fill="=scale('colour', datum.kind)",
        opacity="=datum.called && length(data('candidates')) <= 25 ? 0.09 : 0",
    )
    marks = [*stack.backgrounds, unscanned, tints, borders, *stack.marks, reasons]
    marks += position_axis(stack.bottom + 4)
    marks += hover(data, stack.bottom) + markers()

    legend_top = str(stack.bottom + 48)
    if data.genes is not None:
        marks += gene_marks(stack.bottom + 56)
        wide, narrow = (
            1 + max((gene[layout] for gene in data.genes), default=-1)
            for layout in ("wide", "narrow")
        )
        legend_top = f"{stack.bottom + 76} + {LANE} * (narrow ? {narrow} : {wide})"
    key = {words(name): style.CLASS_COLOURS[name] for name in window_kinds(data.classes)}
    key |= {"neutral 95% range": style.NEUTRAL_RANGE} if any(data.neutral.values()) else {}
    key |= {"not scanned": style.UNSCANNED} if data.unscanned else {}
    height = f"{legend_top} + {_LEGEND_ROW} * (narrow ? {math.ceil(len(key) / 3)} : 1)"
    # The figure must say so itself, since it may be passed on without the page.
    if not all(candidate["called"] for candidate in data.candidates):
        height += f" + {_LEGEND_ROW}"
        note = "Open triangles are the best candidates, not calls."
        marks.append(mark("text", x=0, y="=height - 3", text=note))
    return {
        "$schema": "https://vega.github.io/schema/vega/v6.json",
        "width": _WIDTH,
        "padding": _PADDING,
        "autosize": "none",
        "config": style.CONFIGURATION,
        "signals": [*signals(data), {"name": "height", "value": stack.bottom, "update": height}],
        "data": datasets(data),
        "scales": [
            {"name": "x", "domain": {"signal": "shown"}, "range": "width", "zero": False},
            {"name": "colour", "type": "ordinal", "domain": list(key), "range": list(key.values())},
            *stack.scales,
        ],
        "axes": stack.axes,
        "legends": [
            {
                "fill": "colour",
                "orient": "none",
                "direction": "horizontal",
                "symbolType": "square",
                "columns": {"signal": "narrow ? 3 : 7"},
                "legendX": 0,
                "legendY": {"signal": legend_top},
            }
        ],
        "marks": marks,
    }
