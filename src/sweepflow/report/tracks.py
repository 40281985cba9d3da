"""The figure along the chromosome, after Figure 11 of Kern and Schrider (2018), in Vega's grammar.

One definition serves the whole genome and each region, on the page and as SVG and PDF.
"""

from collections.abc import Collection, Sequence

from sweepflow.core.frames import sweep_columns
from sweepflow.core.wording import words
from sweepflow.report import style
from sweepflow.report.prose import length
from sweepflow.report.style import Specification
from sweepflow.report.track_data import TrackData, window_kinds
from sweepflow.report.track_flow import datasets, signals
from sweepflow.report.track_frame import TRACK_TITLE, Stack, framed
from sweepflow.report.track_marks import (
    BAR,
    LEFT,
    MARKERS,
    MIDDLE,
    RIGHT,
    cursor,
    hover,
    mark,
    markers,
    place,
    tooltip,
)


def _add_evidence(stack: Stack, classes: Sequence[str], height: int) -> None:
    domain = {"fields": [{"data": "bars", "field": "evidence"}, [-1, 1]]}
    stack.add_scaled("evidence", style.EVIDENCE, height, domain, zero=True)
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


def _add_statistic(stack: Stack, name: str, neutral: list[float], height: int) -> None:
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


def _add_classes(stack: Stack, classes: Sequence[str], sizes: Collection[int]) -> None:
    stack.add_scaled(
        "probability", "Class probabilities, if all were equally common", 80, [0, 1], zero=True
    )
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


def _add_variants(stack: Stack) -> list[Specification]:
    """Returns the marks that answer a hover, which have to lie above the windows' own."""
    title = "Favoured variant's probability; filled in the credible set"
    stack.add_scaled("chance", title, 50, {"data": "variants", "field": "probability"}, zero=True)
    point = {"x": "=scale('x', datum.x)", "y": "=scale('chance', datum.probability)"}
    stack.marks.append(mark("rule", "variants", **point, y2=stack.bottom, stroke=style.SIMULATED))
    looks = {"size": 30, "stroke": style.INK, "fill": f"=datum.held ? '{style.INK}' : 'white'"}
    said = tooltip({"title": "datum.name", "probability": "datum.probability"})
    return [mark("symbol", "variants", **point, **looks, tooltip=said)]


def _add_flags(stack: Stack) -> list[Specification]:
    """Likewise."""
    span = stack.add("Flags: possible deletion, inversion or repeat", 12)
    said = tooltip({"title": place("datum"), "flag": "datum.reason"})
    fits = f"{RIGHT[1:]} - {LEFT[1:]} > 5 * length(datum.reason)"
    text = {"text": f"={fits} ? datum.reason : ''", "align": "center", "fontSize": 10}
    return [
        mark("rect", "flagged", **BAR, **span, fill=style.FLAGGED, tooltip=said),
        mark("text", "flagged", x=MIDDLE, y=span["y2"] - 2, **text),
    ]


def _add_mask(stack: Stack) -> None:
    stack.add_scaled("accessible", "Share of bases not masked", 24, [0, 1], zero=True)
    top = "=scale('accessible', datum.accessible)"
    stack.marks.append(mark("rect", "bars", **BAR, y=top, y2=stack.bottom, fill=style.SIMULATED))


def track_figure(data: TrackData, *, whole_genome: bool) -> Specification:
    stack = Stack()
    _add_evidence(stack, data.classes, 90 if whole_genome else 60)
    over = _add_variants(stack) if data.variants else []
    for name, neutral in data.neutral.items():
        _add_statistic(stack, name, neutral, 46 if whole_genome else 60)
    _add_classes(stack, data.classes, data.sizes)
    over += _add_flags(stack) if data.flagged else []
    if data.masked:
        _add_mask(stack)

    tracks = {"y": MARKERS + TRACK_TITLE, "y2": stack.bottom}
    unscanned = mark("rect", "unscanned", x=LEFT, x2=RIGHT, **tracks, fill=style.UNSCANNED)
    reasons = mark(
        "text",
        "wide_unscanned",
        x=f"=({LEFT[1:]} + {RIGHT[1:]}) / 2",
        y=MARKERS + TRACK_TITLE + 14,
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
    marks += hover(data, stack.bottom) + over + markers() + cursor(stack.bottom)

    key = {words(name): style.CLASS_COLOURS[name] for name in window_kinds(data.classes)}
    key |= {"neutral 95% range": style.NEUTRAL_RANGE} if any(data.neutral.values()) else {}
    key |= {"not scanned": style.UNSCANNED} if data.unscanned else {}
    # The figure must say so itself, since it may be passed on without the page.
    notes = ["The line under a triangle spans the sweep's likely site."] * bool(data.candidates)
    if not all(candidate["called"] for candidate in data.candidates):
        notes.append("Open triangles are the best candidates, not calls.")
    flow = {"signals": signals(data), "data": datasets(data)}
    return framed(data.stretch, stack, marks, key, flow, notes)
