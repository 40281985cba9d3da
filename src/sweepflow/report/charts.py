"""What the small figures have in common, in Vega-Lite's grammar."""

from typing import Any, NamedTuple

from sweepflow.report import style
from sweepflow.report.style import Specification


class Figure(NamedTuple):
    """name: the part of its file's name after the population's."""

    name: str
    title: str
    caption: str
    specification: Specification

    def of(self, population: str) -> "Figure":
        """With a title in the picture itself, for when it is saved."""
        title = {"text": f"{population}: {self.title}", "anchor": "start", "font": style.FONT}
        return self._replace(specification=self.specification | {"title": title})


def small_chart(rows: list[dict[str, Any]], height: int = 190, **parts: object) -> Specification:
    legend = {"orient": "top", "title": None, "offset": 6, "labelFont": style.FONT}
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "width": 340,
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "config": style.CONFIGURATION | {"view": {"stroke": None}, "legend": legend},
        "data": {"values": rows},
    } | parts


def quantity(field: str, title: str | None = None, **options: object) -> Specification:
    return {"field": field, "type": "quantitative", "title": title} | options


def category(field: str, title: str | None = None, **options: object) -> Specification:
    return {"field": field, "type": "nominal", "title": title, "sort": None} | options


def colours(field: str, colours: dict[str, str]) -> Specification:
    return category(field, scale={"domain": list(colours), "range": list(colours.values())})
