"""What every figure along the chromosome has: a title, a stack of tracks, an axis, genes, a key."""

from collections.abc import Mapping, Sequence

from sweepflow.report import style
from sweepflow.report.style import Specification
from sweepflow.report.track_data import Stretch
from sweepflow.report.track_flow import axis_datasets, axis_signals
from sweepflow.report.track_marks import LANE, MARKERS, gene_marks, mark, position_axis

TRACK_TITLE = 25
_WIDTH, _LINE = 760, 16
# What a key's symbol and each of its letters take, in pixels.
_SYMBOL, _LETTER = 26, 5.6


class Stack:
    """Tracks from the top down. `bottom` is how far they reach, in pixels."""

    def __init__(self, top: int = MARKERS) -> None:
        self.bottom = top
        self.scales: list[Specification] = []
        self.axes: list[Specification] = []
        self.backgrounds: list[Specification] = []
        self.marks: list[Specification] = []

    def add(self, title: str, height: int) -> dict[str, int]:
        top = self.bottom + TRACK_TITLE
        self.bottom = top + height
        self.marks.append(mark("text", x=0, y=top - 8, text=title, fontWeight="bold"))
        return {"y": top, "y2": self.bottom}

    def add_scaled(self, name: str, title: str, height: int, domain: object, zero: bool) -> None:
        span = self.add(title, height)
        scale = {"name": name, "domain": domain, "range": [span["y2"], span["y"]]}
        self.scales.append(scale | {"zero": zero, "nice": True})
        ticks = {"tickCount": max(height // 22, 1), "labelOverlap": True, "format": ".6~g"}
        self.axes.append({"scale": name, "orient": "left", "offset": 2} | ticks)


def framed(
    stretch: Stretch,
    stack: Stack,
    marks: Sequence[Specification],
    key: Mapping[str, str],
    flow: Mapping[str, list[Specification]],
    notes: Sequence[str] = (),
) -> Specification:
    """key: the scale `colour`, and its legend. flow: the figure's own signals and data."""
    marks, legend_top = [*marks, *position_axis(stack.bottom + 4)], str(stack.bottom + 48)
    top = _LINE * len(stretch.title)
    for line in range(len(stretch.title)):
        looks = {"fill": style.MUTED} if line else {"fontSize": 13, "fontWeight": "bold"}
        place = {"x": -26, "y": _LINE * line + 12 - top, "limit": "=width + 38"}
        marks.append(mark("text", text=f"=title[{line}]", **place, **looks))
    if stretch.genes is not None:
        marks += gene_marks(stack.bottom + 56)
        wide, narrow = (
            1 + max((gene[layout] for gene in stretch.genes), default=-1)
            for layout in ("wide", "narrow")
        )
        legend_top = f"{stack.bottom + 76} + {LANE} * (narrow ? {narrow} : {wide})"
    for line, note in enumerate(reversed(notes)):
        marks.append(mark("text", x=0, y=f"=height - {3 + _LINE * line}", text=note))
    entry = _SYMBOL + _LETTER * min(max(map(len, key)), 28)
    columns = {"name": "columns", "update": f"max(floor(width / {entry:.0f}), 1)"}
    height = f"{legend_top} + {_LINE} * (ceil({len(key)} / columns) + {len(notes)})"
    return {
        "$schema": "https://vega.github.io/schema/vega/v6.json",
        "width": _WIDTH,
        "padding": {"left": 40, "right": 12, "top": 4 + top, "bottom": 4},
        "autosize": "none",
        "config": style.CONFIGURATION,
        "signals": [
            *axis_signals(stretch),
            *flow["signals"],
            columns,
            {"name": "height", "value": stack.bottom, "update": height},
        ],
        "data": [*axis_datasets(stretch), *flow["data"]],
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
                "columns": {"signal": "columns"},
                "legendX": 0,
                "legendY": {"signal": legend_top},
            }
        ],
        "marks": marks,
    }
