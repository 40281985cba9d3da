"""Heat maps and tables of values along a frame."""

from collections.abc import Sequence

import numpy as np
import vl_convert

from sweepflow.core.wording import words
from sweepflow.explanation.attribution import Panel
from sweepflow.explanation.explain import Frame
from sweepflow.features.names import STATISTIC_LABELS
from sweepflow.report import style
from sweepflow.report.charts import category, quantity
from sweepflow.report.style import Specification

_WIDTH, _NAMED_ROW, _FILTERS_HEIGHT = 560, 11, 130
# Red and blue stand for hard and soft everywhere else.
LOWERS, RAISES = "#b35806", "#542788"


def axis_of(frame: Frame) -> Specification:
    """The encoding of a `start` in kb."""
    scale = {"domain": (frame.edges(1) / 1000).tolist(), "nice": False, "zero": False}
    axis = {"grid": False, "tickCount": 6}
    return quantity("start", f"{frame.contig} (kb)", scale=scale, axis=axis)


def centre_marks(frame: Frame) -> Specification:
    edges = frame.edges(frame.windows)[frame.windows // 2 :][:2] / 1000
    return {
        "data": {"values": [{"start": edge} for edge in edges.tolist()]},
        "mark": {"type": "rule", "strokeDash": [3, 3], "color": style.INK},
        "encoding": {"x": axis_of(frame)},
    }


def panel_table(panels: Sequence[Panel], frame: Frame) -> dict[str, np.ndarray]:
    """A row for each value, with coordinates as in BED."""
    parts = []
    for panel in panels:
        edges, width = frame.edges(len(panel.values)), len(panel.names)
        parts.append(
            {
                "panel": np.full(panel.values.size, panel.title),
                "name": np.tile(panel.names, len(panel.values)),
                "start": np.repeat(edges[:-1], width),
                "end": np.repeat(edges[1:], width),
                "value": panel.values.ravel().astype(np.float64),
            }
        )
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def heat_map(panel: Panel, frame: Frame, colour: Specification, *, named: bool) -> Specification:
    table = panel_table([panel], frame)
    columns = (table[name].tolist() for name in ("name", "start", "end", "value"))
    rows = [
        {"name": STATISTIC_LABELS.get(name) or words(name), "value": value}
        | {"start": start / 1000, "end": end / 1000}
        for name, start, end, value in zip(*columns, strict=True)
    ]
    axis = {"labelFontSize": 9, "labelLimit": 260, "ticks": False, "labelPadding": 4}
    y = category("name", axis=axis) if named else category("name", "filter", axis={"values": []})
    return {
        "title": {"text": words(panel.title), "anchor": "start", "frame": "group"},
        "width": _WIDTH,
        "height": _NAMED_ROW * len(panel.names) if named else _FILTERS_HEIGHT,
        "layer": [
            {
                "data": {"values": rows},
                "mark": {"type": "rect", "aria": False},
                "encoding": {"x": axis_of(frame), "x2": {"field": "end"}, "y": y, "color": colour},
            },
            centre_marks(frame),
        ],
    }


def figure_svg(title: str, subtitle: str, maps: list[Specification]) -> str:
    heading = {"text": title, "subtitle": f"{subtitle} Dashes mark the central window."}
    return vl_convert.vegalite_to_svg(
        {
            "title": heading | {"anchor": "start", "offset": 14},
            "config": style.CONFIGURATION | {"font": style.FONT},
            "vconcat": maps,
            "resolve": {"scale": {"color": "independent"}},
        }
    )


def signed_colour(limit: float) -> Specification:
    scale = {"domain": [-limit, 0, limit], "range": [LOWERS, "white", RAISES]}
    return quantity("value", "log odds", scale=scale | {"interpolate": "lab"})


def attribution_svg(title: str, method: str, panels: Sequence[Panel], frame: Frame) -> str:
    maps = []
    for panel in panels:
        colour = signed_colour(float(abs(panel.values).max()) or 1.0)
        maps.append(heat_map(panel, frame, colour, named=True))
    return figure_svg(title, f"By {method.replace('-', ' ')}. Purple raises the score.", maps)


def feature_maps_svg(title: str, panels: Sequence[Panel], frame: Frame) -> str:
    colour = quantity("value", "activation", scale={"range": ["white", style.INK]})
    maps = [
        heat_map(panel, frame, colour, named=not panel.names[0].isdecimal()) for panel in panels
    ]
    return figure_svg(title, "What each layer gives.", maps)
