"""The figures of the fitted history, and of observed beside simulated data."""

from collections.abc import Iterator

from sweepflow.calling.summary import Comparison
from sweepflow.features.names import STATISTIC_LABELS
from sweepflow.report import style
from sweepflow.report.charts import Figure, category, colours, quantity, small_chart
from sweepflow.report.style import Specification
from sweepflow.results.population import Population
from sweepflow.scenario.model import Scenario


def _history(scenario: Scenario) -> Figure:
    histories, known, effective = (
        scenario.histories,
        scenario.rates_known,
        scenario.effective_size(),
    )
    size_unit = 1 if known else effective
    time_unit = 1 if known else 4 * effective
    changes = [epoch.generations_ago for epochs in histories for epoch in epochs[1:]]
    first = min(changes) / 3 if changes else effective / 100
    last = max(changes) * 3 if changes else effective * 4
    rows = []
    for number, epochs in enumerate(histories):
        times = [first, *(epoch.generations_ago for epoch in epochs[1:]), last]
        for index, epoch in enumerate(epochs):
            start, end = times[index : index + 2]
            growth = (epoch.final_size or epoch.size) / epoch.size
            steps = 1 if growth == 1 else 12
            for step in range(steps + 1):
                time = start * (end / start) ** (step / steps)
                elapsed = (time - epoch.generations_ago) / (end - epoch.generations_ago)
                size = epoch.size * growth**elapsed / size_unit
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
        caption = (
            f"The best fit in black, and {len(histories) - 1} that fit nearly as well in grey."
        )
    layers = layers[len(histories) == 1 :]
    rows = [row | {"order": order} for order, row in enumerate(rows)]
    return Figure(
        "history", "Size history", caption, small_chart(rows, encoding=encoding, layer=layers)
    )


def _ranges(comparisons: list[Comparison], group: str, x: str, y: str) -> Specification:
    parts = ("lowest", "low", "median", "high", "highest")
    rows = [
        {"name": row.name.removesuffix(" bp"), "source": source}
        | dict(zip(parts, getattr(row, source), strict=True))
        for row in comparisons
        if row.group == group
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


def _shifts(comparisons: list[Comparison]) -> Specification:
    rows = [
        {"name": STATISTIC_LABELS.get(row.name, row.name), "shift": row.shift}
        for row in comparisons
        if row.group == "statistics"
    ]
    reach = max([2, *(abs(row.shift) for row in comparisons if row.group == "statistics")])
    title = "Difference (SD)"
    encoding = {
        "x": quantity("shift", title, scale={"domain": [-reach, reach]}, axis={"tickCount": 5}),
        "y": category("name", axis={"labelLimit": 190}),
        "tooltip": [quantity("shift", "shift (SD)", format="+.2f")],
    }
    return small_chart(rows, mark={"type": "bar", "color": style.INK}, encoding=encoding)


def fit_figures(population: Population) -> Iterator[Figure]:
    """The scenario's history, and the genome's background beside neutral simulations."""
    if scenario := population.summary.scenario:
        yield _history(scenario)
    comparisons = population.summary.model_check.comparisons
    groups = {row.group for row in comparisons}
    caption = "The median, and the central 50% and 95% of windows."
    if "spectrum" in groups:
        chart = _ranges(comparisons, "spectrum", "Minor allele frequency", "Share of SNPs")
        yield Figure("spectrum", "Frequency spectrum", caption, chart)
    if "ld_decay" in groups:
        chart = _ranges(comparisons, "ld_decay", "Distance between SNPs (bp)", "Mean r²")
        yield Figure("ld_decay", "Decay of linkage disequilibrium", caption, chart)
    if "statistics" in groups:
        caption = "The genome's median less that of neutral simulations, in standard deviations."
        yield Figure("statistics", "Summary statistics", caption, _shifts(comparisons))
