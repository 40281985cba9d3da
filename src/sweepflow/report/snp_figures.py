"""A frame's SNPs along the genome, with each one's attribution laid over it."""

import base64

import numpy as np

from sweepflow.core.frames import WINDOWS_PER_FRAME
from sweepflow.explanation.attribution import Attribution, SnpValues
from sweepflow.explanation.explain import Frame
from sweepflow.models.backend import tf
from sweepflow.report.charts import quantity
from sweepflow.report.frame_figures import (
    LOWERS,
    RAISES,
    centre_marks,
    figure_svg,
    heat_map,
    signed_colour,
)

_WIDTH, _HEIGHT, _COLUMNS = 880, 300, 440
_MOST_COUNT_ROWS = 100
# A few cells are far above the rest, which would leave those without colour.
_FULL_COLOUR_QUANTILE = 0.99


def snp_table(snps: SnpValues, frame: Frame, *, by_row: bool) -> dict[str, np.ndarray]:
    """A row for each SNP, with coordinates as in BED."""
    starts = frame.start + snps.offsets.astype(np.int64)
    table = {"start": starts, "end": starts + 1, "count": snps.counts}
    table["value"] = snps.values.sum(axis=1)
    if by_row and snps.dosages is not None:
        table |= {f"row_{number}": column for number, column in enumerate(snps.values.T, start=1)}
    return table


def _cells(snps: SnpValues, frame: Frame, highest: int) -> tuple[np.ndarray, np.ndarray]:
    """(rows from the bottom, columns): each cell's darkness, from 0 to 1, and summed values."""
    columns = snps.offsets.astype(np.int64) * _COLUMNS // (WINDOWS_PER_FRAME * frame.window_size)
    if snps.dosages is None:
        height = min(highest, _MOST_COUNT_ROWS)
        rows = (snps.counts[:, None].astype(np.int64) - 1) * height // highest
        alleles = np.ones(rows.shape)
    else:
        height = snps.dosages.shape[1]
        rows, alleles = np.arange(height), snps.dosages
    darkness, values = np.zeros((2, height, _COLUMNS))
    np.add.at(darkness, (rows, columns[:, None]), alleles)
    np.add.at(values, (rows, columns[:, None]), snps.values)
    return np.minimum(darkness / _high(darkness), 1), values


def _high(cells: np.ndarray) -> float:
    return float(np.quantile(abs(cells[cells != 0]), _FULL_COLOUR_QUANTILE)) if cells.any() else 1.0


def _image(darkness: np.ndarray, strength: np.ndarray) -> str:
    raises, lowers = (np.array(list(bytes.fromhex(each[1:]))) for each in (RAISES, LOWERS))
    grey, cover = 255 - 130 * darkness[..., None], abs(strength[..., None])
    colours = grey * (1 - cover) + cover * np.where(strength[..., None] > 0, raises, lowers)
    # Viewers blur an image that they enlarge.
    pixels = colours[::-1].repeat(-(-2 * _HEIGHT // len(colours)), axis=0).repeat(4, axis=1)
    png = tf.io.encode_png(pixels.astype(np.uint8)).numpy()
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def snps_svg(title: str, found: Attribution, snps: SnpValues, frame: Frame) -> str:
    """The matrix of dosages, or else the SNPs by their count, above the attribution's panel."""
    highest = int(snps.counts.max(initial=1))
    darkness, values = _cells(snps, frame, highest)
    limit = _high(values)
    name, top = ("Allele count", highest)
    if snps.dosages is not None:
        name, top = "Individual or haplotype", snps.dosages.shape[1]
    image = {"type": "image", "width": _WIDTH, "height": _HEIGHT, "aspect": False, "aria": False}
    rows = {"domain": [0.5, top + 0.5], "nice": False, "zero": False}
    layers = [
        {
            "data": {"values": [{"url": _image(darkness, np.clip(values / limit, -1, 1))}]},
            "mark": image | {"x": _WIDTH / 2, "y": _HEIGHT / 2},
            "encoding": {"url": {"field": "url", "type": "nominal"}},
        },
        # An image has no scales, so marks of no size bring the axis and the legend.
        {
            "data": {"values": [{"row": 1, "value": 0}]},
            "mark": {"type": "square", "size": 0, "opacity": 1},
            "encoding": {
                "y": quantity("row", name, scale=rows, axis={"grid": False, "format": "d"}),
                "color": signed_colour(limit),
            },
        },
        centre_marks(frame),
    ]
    shade = "SNPs" if snps.dosages is None else "copies of the counted allele"
    caption = (
        f"By {found.method.replace('-', ' ')}. Grey shows {shade}, and purple raises the score."
    )
    (panel,) = found.panels
    below = heat_map(panel, frame, signed_colour(float(abs(panel.values).max()) or 1), named=True)
    charts = [{"width": _WIDTH, "height": _HEIGHT, "layer": layers}, below | {"width": _WIDTH}]
    return figure_svg(title, caption, charts)
