"""The marks around the tracks of a figure along the chromosome: axis, genes, markers and hover."""

import json

from sweepflow.report import style
from sweepflow.report.style import Specification
from sweepflow.report.track_data import TrackData

# Heights in pixels: of the row of candidates' markers, and of a lane of genes.
MARKERS, LANE = 22, 22
LEFT = "=scale('x', max(datum.x, shown[0]))"
RIGHT = "=scale('x', min(datum.x2, shown[1]))"
# Bars meet at whole pixels, or pale seams would show between them.
BAR = {"x": f"=round({LEFT[1:]})", "x2": f"=max(round({RIGHT[1:]}), round({LEFT[1:]}) + 1)"}
MIDDLE = "=scale('x', clamp((datum.x + datum.x2) / 2, shown[0], shown[1]))"


def mark(kind: str, source: str | None = None, /, **channels: object) -> Specification:
    """A channel that starts with = is an expression, and any other is a constant."""
    encoding = {
        name: {"signal": str(value)[1:]} if str(value).startswith("=") else {"value": value}
        for name, value in channels.items()
    }
    kept = {"type": kind, "aria": False, "interactive": "tooltip" in channels}
    return kept | {"encode": {"update": encoding}} | ({"from": {"data": source}} if source else {})


def place(row: str) -> str:
    start, end = f"format({row}.start + 1, ',')", f"format({row}.end, ',')"
    return f"data('all_contigs')[{row}.contig].name + ':' + {start} + '–' + {end}"


def tooltip(lines: dict[str, str]) -> str:
    return "={" + ", ".join(f"{json.dumps(key)}: {value}" for key, value in lines.items()) + "}"


def position_axis(top: int) -> list[Specification]:
    x = "=scale('x', datum.offset + datum.position)"
    label = "format(datum.position / 1e6, ',.6~f')"
    # A label at the very end of a contig would run into the first of the next.
    crowded = (
        "datum.right < shown[1] && datum.right - datum.offset - datum.position < 30 * per_pixel"
    )
    line = {"y": top, "stroke": style.MUTED}
    return [
        mark("rule", x=0, x2="=width", **line),
        mark("rule", "ticks", x=x, y2=top + 4, **line),
        mark(
            "text",
            "ticks",
            x=x,
            y=top + 15,
            text=f"={crowded} ? '' : {label}",
            align="center",
            fill=style.MUTED,
        ),
        mark(
            "text",
            "contigs",
            x="=scale('x', (datum.left + datum.right) / 2)",
            y=f"={top} + (length(data('ticks')) ? 30 : 15)",
            text="=datum.pixels > 150 + 7 * length(datum.name) "
            "? 'Position on ' + (length(datum.name) < 3 ? 'contig ' : '') + datum.name + ' (Mb)' "
            ": datum.pixels > 150 ? datum.name + ' (Mb)' "
            ": datum.pixels > 6.6 * length(datum.name) ? datum.name "
            ": datum.pixels > 6.6 * length(replace(datum.name, /^chr/, '')) "
            "? replace(datum.name, /^chr/, '') : ''",
            limit="=datum.pixels + 4",
            align="center",
        ),
        mark(
            "text",
            x="=width / 2",
            y=top + 30,
            text="=length(data('ticks')) ? '' : format(length(data('all_contigs')), ',') "
            "+ ' contigs end to end; ' + format(span(shown) / 1e6, ',.1~f') + ' Mb shown'",
            align="center",
        ),
    ]


def gene_marks(top: int) -> list[Specification]:
    """Genes with no room for a label are grey, in a row above the lanes."""
    lane = "(narrow ? datum.narrow : datum.wide)"
    left = "scale('x', max(datum.start, shown[0]))"
    body = {
        "x": f"={left}",
        "x2": f"=max(scale('x', min(datum.end, shown[1])), {left} + 1.5)",
        "tooltip": tooltip({"title": "datum.name"}),
    }
    y = f"{top + 6} + {LANE} * {lane}"
    return [
        mark(
            "text",
            x=0,
            y=top - 6,
            fontWeight="bold",
            text="=length(data('genes')) ? 'Genes' : 'No genes here'",
        ),
        mark("rect", "genes", **body, y=top, height=f"={lane} < 0 ? 3 : 0", fill=style.SIMULATED),
        mark("rect", "genes", **body, y=f"={y}", height=f"={lane} < 0 ? 0 : 3", fill=style.INK),
        mark(
            "text",
            "genes",
            x=f"={lane} < 0 ? 0 : scale('x', narrow ? datum.narrow_middle : datum.wide_middle)",
            y=f"={y} + 12.5",
            text=f"={lane} < 0 ? '' : datum.label",
            align="center",
            fontSize=10,
            fontStyle="italic",
        ),
    ]


def markers() -> list[Specification]:
    """Regions have a filled marker, and other candidates an open one, over the site's interval."""
    colour = "scale('colour', datum.kind)"
    peak = "=scale('x', clamp(datum.at, shown[0], shown[1]))"
    title = "(datum.called ? 'Region ' : 'Not a call: candidate ') + datum.rank"
    low, high = (
        f"=scale('x', clamp(datum.x - datum.start + datum.{end}, shown[0], shown[1]))"
        for end in ("low", "high")
    )
    return [
        mark("rule", "markers", x=low, x2=high, y=MARKERS, stroke=f"={colour}", strokeWidth=2),
        mark(
            "symbol",
            "markers",
            x=peak,
            y=MARKERS - 4,
            shape="triangle-down",
            size=80,
            stroke=f"={colour}",
            strokeWidth=1.2,
            fill=f"=datum.called ? {colour} : 'white'",
            cursor="pointer",
            tooltip=tooltip({"title": title, "place": place("datum"), "class": "datum.kind"}),
        ),
        mark(
            "text",
            "markers",
            x=peak,
            y=MARKERS - 11,
            text="=datum.outranked || length(data('markers')) > 25 && datum.rank > 5 "
            "? '' : datum.rank",
            align="center",
        ),
    ]


def cursor(bottom: int) -> list[Specification]:
    x, seen = "=scale('x', chosen || 0)", "=isValid(chosen) && inrange(chosen, shown) ? 1 : 0"
    right = "chosen > (shown[0] + shown[1]) / 2"
    name = {"text": "=sought", "align": f"={right} ? 'right' : 'left'", "dx": f"={right} ? -4 : 4"}
    return [
        mark("rule", x=x, y=MARKERS, y2=bottom, stroke=style.INK, strokeDash=[3, 3], opacity=seen),
        mark("text", x=x, y=MARKERS + 34, **name, fontStyle="italic", opacity=seen),
    ]


def hover(data: TrackData, bottom: int) -> list[Specification]:
    """It gives the call, and not the window's class, which may differ from its likeliest one."""
    lines = {"title": place("datum.best"), "result": "results[datum.best.result]"}
    lines |= {"q-value": "format(datum.best.q, '.2~g')"} if "q" in data.columns else {}
    lines["evidence"] = "datum.best.evidence"
    lines |= {style.TRACKS[name][0].split(",")[0]: f"datum.best.{name}" for name in data.neutral}
    reason = {"title": place("datum"), "not scanned": "datum.reason"}
    area = {"y": MARKERS + 2, "y2": bottom, "fill": "transparent"} | BAR
    return [
        mark("rect", "bars", **area, tooltip=tooltip(lines)) | {"name": "values"},
        mark("rect", "wide_unscanned", **area, tooltip=tooltip(reason)) | {"name": "reasons"},
    ]
