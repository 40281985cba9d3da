"""Putting a study's tables and figures into its page of the docs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import vl_convert

from sweepflow.report import style
from sweepflow.report.charts import category
from sweepflow.report.style import Specification
from sweepflow.runtime.output import write_text

DOCS = Path(__file__).parents[2] / "docs"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def panels(
    rows: list[dict[str, Any]], columns: int, width: int, height: int, **parts: Any
) -> Specification:
    """One small chart for each `panel` among the rows."""
    order = list(dict.fromkeys(row["panel"] for row in rows))
    facet = category("panel", sort=order, header={"labelFontSize": 12})
    return {
        "data": {"values": rows},
        "facet": facet,
        "columns": columns,
        "spec": {"width": width, "height": height} | parts,
    }


def fill_page(page: Path, tables: Mapping[str, str], figures: Mapping[str, Specification]) -> None:
    """A table replaces the one after `<!-- NAME -->`. Figures go to a folder named as the page."""
    text = page.read_text(encoding="utf-8")
    for name, content in tables.items():
        marker = f"<!-- {name} -->\n"
        text, found = re.subn(rf"{marker}(\|.*\n)*", f"{marker}{content}\n", text)
        if found != 1:
            raise ValueError(f"{page} needs one line {marker}")
    configuration = style.CONFIGURATION | {"font": style.FONT, "view": {"stroke": None}}
    for name, specification in figures.items():
        image = vl_convert.vegalite_to_svg(specification | {"config": configuration})
        write_text(page.with_suffix("") / f"{name}.svg", image)
    write_text(page, text)
