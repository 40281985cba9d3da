"""The signals and data of a figure along the chromosome, in Vega's grammar.

The signal `shown` is the visible stretch of the axis, which the page sets to zoom. Only what is
visible is drawn, and in no more bars than there are pixels for. Names stay in the data: none is
ever part of an expression.
"""

from sweepflow.core.frames import sweep_columns
from sweepflow.core.wording import words
from sweepflow.report.style import Specification
from sweepflow.report.track_data import NARROW_BELOW, Stretch, TrackData, window_kinds

_VISIBLE = {"type": "filter", "expr": "datum.x2 > shown[0] && datum.x < shown[1]"}


def _formula(name: str, expression: str) -> Specification:
    return {"type": "formula", "as": name, "expr": expression}


def _placed(name: str, values: object, **options: object) -> list[Specification]:
    """Rows with a contig, a start and an end: all of them, and under `name` the visible ones."""
    offset = "data('all_contigs')[datum.contig].offset"
    place = [_formula("x", f"{offset} + datum.start"), _formula("x2", f"{offset} + datum.end")]
    return [
        {"name": f"all_{name}", "values": values, "transform": place, **options},
        {"name": name, "source": f"all_{name}", "transform": [_VISIBLE]},
    ]


def _signals(values: dict[str, object], expressions: dict[str, str]) -> list[Specification]:
    return [{"name": name, "value": value} for name, value in values.items()] + [
        {"name": name, "update": expression} for name, expression in expressions.items()
    ]


def axis_signals(stretch: Stretch) -> list[Specification]:
    extent = [stretch.contigs[0]["x"], stretch.contigs[-1]["x2"]]
    expressions = {
        "narrow": f"width < {NARROW_BELOW}",
        "per_pixel": "span(shown) / width",
        "decade": "pow(10, floor(log(45 * per_pixel) / LN10))",
        "excess": "45 * per_pixel / decade",
        "tick_step": "decade * (excess > 5 ? 10 : excess > 2 ? 5 : 2)",
    }
    return _signals({"title": stretch.title, "extent": extent, "shown": extent}, expressions)


def signals(data: TrackData) -> list[Specification]:
    """The page sets `chosen` to the place that was chosen, and `sought` to its name."""
    values = {
        "row_size": data.row_size,
        "classes": [words(name) for name in window_kinds(data.classes)],
        "results": data.results,
        "chosen": None,
        "sought": "",
    }
    expressions = {
        # Doubling steps keep the bars still while the view is dragged.
        "bar_size": "row_size * pow(2, max(0, ceil(log(1.5 * per_pixel / row_size) / LN2)))",
        "merged": "bar_size > row_size",
    }
    return _signals(values, expressions)


def _bars(data: TrackData) -> Specification:
    """A bar has its most sweep-like window as `best`, and the mean of each statistic."""
    averaged = [*data.neutral, *["accessible"] * data.masked]
    swept = " + ".join(f"datum.{name}" for name in data.classes[: sweep_columns(data.classes)])
    joined = [*data.neutral, "x", "x2", "contig"]
    return {
        "name": "bars",
        "source": "windows",
        "transform": [
            _formula("bar", "merged ? floor(datum.x / bar_size) : datum.x"),
            _formula("height", f"{swept} + datum.evidence / 1e6"),
            {
                "type": "aggregate",
                "groupby": ["bar"],
                "fields": ["x", "x2", "contig", "height", "evidence", *averaged],
                "ops": ["min", "max", "min", "argmax", "max", *["mean"] * len(averaged)],
                "as": ["x", "x2", "contig", "best", "evidence", *averaged],
            },
            {
                "type": "window",
                "sort": {"field": "x"},
                "ops": ["lag"] * len(joined),
                "fields": joined,
                "as": [f"last_{name}" for name in joined],
            },
        ],
    }


def _markers() -> Specification:
    """The visible candidates. One is `outranked` if a better one leaves no room for its number."""
    crowded = [
        f"isValid(datum.{side}_at) && abs(datum.at - datum.{side}_at) < 16 * per_pixel "
        f"&& datum.{side}_rank < datum.rank"
        for side in ("last", "next")
    ]
    return {
        "name": "markers",
        "source": "candidates",
        "transform": [
            _formula("at", "datum.x + datum.peak - datum.start"),
            {
                "type": "window",
                "sort": {"field": "at"},
                "ops": ["lag", "lag", "lead", "lead"],
                "fields": ["at", "rank", "at", "rank"],
                "as": ["last_at", "last_rank", "next_at", "next_rank"],
            },
            _formula("outranked", " || ".join(crowded)),
        ],
    }


def axis_datasets(stretch: Stretch) -> list[Specification]:
    first_tick = "ceil((datum.left - datum.offset) / tick_step) * tick_step"
    return [
        {"name": "all_contigs", "values": stretch.contigs},
        {
            "name": "contigs",
            "source": "all_contigs",
            "transform": [
                _VISIBLE,
                _formula("left", "max(datum.x, shown[0])"),
                _formula("right", "min(datum.x2, shown[1])"),
                _formula("pixels", "(datum.right - datum.left) / per_pixel"),
                {"type": "filter", "expr": "datum.pixels > 4"},
            ],
        },
        {
            "name": "ticks",
            "source": "contigs",
            "transform": [
                {"type": "filter", "expr": "datum.pixels > 150"},
                _formula("ticks", f"sequence({first_tick}, datum.right - datum.offset, tick_step)"),
                {"type": "flatten", "fields": ["ticks"], "as": ["position"]},
            ],
        },
        {"name": "genes", "values": stretch.genes or []},
    ]


def datasets(data: TrackData) -> list[Specification]:
    numbers = {"type": "csv", "parse": dict.fromkeys(data.columns, "number")}
    return [
        *_placed("windows", data.windows, format=numbers),
        *_placed("unscanned", data.unscanned),
        *_placed("flagged", data.flagged),
        {
            "name": "wide_unscanned",
            "source": "unscanned",
            "transform": [{"type": "filter", "expr": "datum.x2 - datum.x > per_pixel"}],
        },
        *(each for size, runs in data.sizes.items() for each in _placed(f"size_{size}", runs)),
        *_placed("candidates", data.candidates),
        _markers(),
        _bars(data),
        {"name": "variants", "values": data.variants},
    ]
