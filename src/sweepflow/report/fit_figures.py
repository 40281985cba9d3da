"""The figures of the fitted history, and of observed beside simulated data."""

from collections.abc import Iterator
from typing import Any

from sweepflow.report import style
from sweepflow.report.charts import Figure, category, colours, quantity, small_chart
from sweepflow.report.results import Population
from sweepflow.report.style import Specification


def _history(population: Population, histories: list[list[dict[str, Any]]]) -> Figure:
    known = population.rates_known
    size_unit = 1 if known else population.effective_size
    time_unit = 1 if known else 4 * population.effective_size
    changes = [epoch["generations_ago"] for epochs in histories for epoch in epochs[1:]]
    first = min(changes) / 3 if changes else population.effective_size / 100
    last = max(changes) * 3 if changes else population.effective_size * 4
    rows = []
    for number, epochs in enumerate(histories):
        times = [first, *(epoch["generations_ago"] for epoch in epochs[1:]), last]
        for index, epoch in enumerate(epochs):
            start, end = times[index : index + 2]
            growth = (epoch.get("final_size") or epoch["size"]) / epoch["size"]
            steps = 1 if growth == 1 else 12
            for step in range(steps + 1):
                time = start * (end / start) ** (step / steps)
                elapsed = (time - epoch["generations_ago"]) / (end - epoch["generations_ago"])
                size = epoch["size"] * growth**elapsed / size_unit
                rows.append({"history": number, "time": time / time_unit, "size": size})
    sizes = [row["size"] for row in rows]
    axis = {"format": ".3~s" if known else ".6~g", "tickCount": 4, "grid": False}
    encoding = {
        "x": quantity(
            "time",
            "Generations ago" if known else "Time ago (4N generations)",
            scale={"type": "log", "nice": False},
            axis=axis,
        ),
        "y": quantity(
            "size",
            "Effective size (diploids)" if known else "Size (relative to N)",
            scale={"type": "log", "domain": [min(sizes) / 2, max(sizes) * 2], "nice": False},
            axis=axis,
        ),
        "detail": category("history"),
        "order": quantity("order"),
    }
    layers = [
        {"transform": [{"filter": test}], "mark": {"type": "line"} | line}
        for test, line in (
            ("datum.history > 0", {"color": style.SIMULATED, "strokeWidth": 1, "opacity": 0.6}),
            ("datum.history == 0", {"color": style.INK, "strokeWidth": 2.5}),
        )
    ]
    caption = "The history that was simulated."
    if len(histories) > 1:
        caption = f"The best fit in black, and {len(histories) - 1} bootstrap fits in grey."
    rows = [row | {"order": order} for order, row in enumerate(rows)]
    return Figure(
        "history", "Size history", caption, small_chart(rows, encoding=encoding, layer=layers)
    )


def _ranges(comparisons: list[dict[str, Any]], group: str, x: str, y: str) -> Specification:
    parts = ("lowest", "low", "median", "high", "highest")
    rows = [
        {"name": row["name"].removesuffix(" bp"), "source": source}
        | dict(zip(parts, row[source], strict=True))
        for row in comparisons
        if row["group"] == group
        for source in ("observed", "simulated")
    ]
    encoding = {
        "x": category("name", x, axis={"labelAngle": -35}),
        "xOffset": category("source"),
        "color": colours("source", {"observed": style.INK, "simulated": style.SIMULATED}),
        "tooltip": [category("source", "source"), quantity("median", "median", format=".3g")],
    }
    layers = [
        {
            "mark": {"type": "rule", "strokeWidth": width},
            "encoding": {"y": quantity(low, y), "y2": {"field": high}},
        }
        for low, high, width in (("lowest", "highest", 1), ("low", "high", 5))
    ]
    point = {"type": "circle", "size": 70, "opacity": 1, "stroke": "white", "strokeWidth": 1}
    layers.append({"mark": point, "encoding": {"y": quantity("median", y)}})
    return small_chart(rows, 165, encoding=encoding, layer=layers)


def _shifts(comparisons: list[dict[str, Any]]) -> Specification:
    rows = [
        {"name": style.STATISTIC_LABELS.get(row["name"], row["name"]), "shift": row["shift"]}
        for row in comparisons
        if row["group"] == "statistics"
    ]
    reach = max([2, *(abs(row["shift"]) for row in rows)])
    title = "Observed − simulated (SD)"
    encoding = {
        "x": quantity("shift", title, scale={"domain": [-reach, reach]}, axis={"tickCount": 5}),
        "y": category("name"),
        "tooltip": [quantity("shift", "shift (SD)", format="+.2f")],
    }
    return small_chart(rows, mark={"type": "bar", "color": style.INK}, encoding=encoding)


def fit_figures(population: Population) -> Iterator[Figure]:
    """The scenario's history, and the genome's background beside neutral simulations."""
    if scenario := population.summary.scenario:
        yield _history(population, scenario["histories"])
    comparisons = population.summary.model_check.get("comparisons", [])
    groups = {row["group"] for row in comparisons}
    caption = "The median, and the central 50% and 95% of windows."
    if "spectrum" in groups:
        chart = _ranges(comparisons, "spectrum", "Minor allele frequency", "Share of SNPs")
        yield Figure("spectrum", "Frequency spectrum", caption, chart)
    if "ld_decay" in groups:
        chart = _ranges(comparisons, "ld_decay", "Distance between SNPs (bp)", "Mean r²")
        yield Figure("ld_decay", "Decay of linkage disequilibrium", caption, chart)
    if "statistics" in groups:
        caption = "Where each statistic's observed median lies among the neutral simulations."
        yield Figure("statistics", "Summary statistics", caption, _shifts(comparisons))
