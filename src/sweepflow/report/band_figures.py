"""A band-pass model's bands before and after training, beside the classes' spectra."""

import numpy as np
import vl_convert

from sweepflow.core.wording import words
from sweepflow.models.bands import highest_count, passes
from sweepflow.models.model import Model
from sweepflow.report import style
from sweepflow.report.charts import category, colours, quantity
from sweepflow.report.style import Specification

_STAGES = {"before training": "initial_bands", "after training": "bands"}
_STAGE_COLOURS = dict(zip(_STAGES, (style.SIMULATED, style.INK), strict=True))


def band_table(model: Model) -> dict[str, np.ndarray]:
    """For each allele count: how many bands pass it, and each class's SNPs per central window."""
    chromosomes, derived = model.definition.chromosomes or 0, model.definition.derived_counts
    counts = np.arange(1, highest_count(chromosomes, derived=bool(derived)) + 1)
    table = {"count": counts, "frequency": counts / chromosomes}
    for stage, name in _STAGES.items():
        table[stage.replace(" ", "_")] = passes(model.weights[name], chromosomes)[counts].sum(1)
    return table | dict(zip(model.classes, model.weights["spectra"][:, counts], strict=True))


def band_charts(model: Model, width: int = 560) -> list[Specification]:
    """The bands, their cumulative response, and the spectra, over one axis."""
    table, step = band_table(model), 1 / (model.definition.chromosomes or 1)
    frequencies = table["frequency"].tolist()
    allele = "Derived" if model.definition.derived_counts else "Minor"
    scale = {"domain": [0, frequencies[-1] + step], "nice": False}
    x = quantity("x", f"{allele} allele frequency", scale=scale, axis={"format": "%"})
    bands = [
        {"stage": stage, "band": number, "x": (low - 0.5) * step, "x2": (high + 0.5) * step}
        for stage, name in _STAGES.items()
        for number, (low, high) in enumerate(model.weights[name].tolist(), start=1)
    ]
    response = [
        {"stage": stage, "x": frequency, "y": passing}
        for stage in _STAGES
        for frequency, passing in zip(
            frequencies, table[stage.replace(" ", "_")].tolist(), strict=True
        )
    ]
    spectra = [
        {"class": words(name), "x": frequency, "y": snps}
        for name in model.classes
        for frequency, snps in zip(frequencies, table[name].tolist(), strict=True)
        if snps > 0
    ]
    stages = colours("stage", _STAGE_COLOURS)
    shades = style.CLASS_COLOURS | {"neutral": style.MUTED}
    encodings = (
        {"y": category("band", "Band"), "yOffset": category("stage"), "x2": {"field": "x2"}},
        {"y": quantity("y", "Bands that pass", axis={"format": "d", "tickMinStep": 1})},
        {
            "y": quantity("y", "SNPs in the central window", scale={"type": "log"}),
            "color": colours("class", {words(name): shades[name] for name in model.classes}),
        },
    )
    marks = ("bar", {"type": "line", "interpolate": "step"}, "line")
    return [
        {"width": width, "height": height, "data": {"values": rows}, "mark": mark}
        | {"encoding": {"x": x, "color": stages} | encoding}
        for rows, mark, encoding, height in zip(
            (bands, response, spectra), marks, encodings, (130, 80, 170), strict=True
        )
    ]


def bands_svg(model: Model) -> str:
    title = "The bands, their cumulative response, and the spectra of the training classes"
    return vl_convert.vegalite_to_svg(
        {
            "title": {"text": title, "anchor": "start", "offset": 14},
            "config": style.CONFIGURATION | {"font": style.FONT},
            "vconcat": band_charts(model),
            "resolve": {"scale": {"color": "independent"}},
        }
    )
