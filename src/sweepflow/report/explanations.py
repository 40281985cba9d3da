"""The tables and figures of explanations; docs/explanations.md lists them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from sweepflow.core.wording import words
from sweepflow.explanation.explain import Explanation
from sweepflow.formats.table import write_table
from sweepflow.models.model import Model
from sweepflow.report.frame_figures import attribution_svg, feature_maps_svg, panel_table
from sweepflow.results.folder import SENTENCES
from sweepflow.runtime.output import write_text

_COLUMNS = ("name", "chrom", "start", "end", "class", "score", "neutral_score", "explanation")


def write_explanations(
    folder: Path, explanations: Iterable[Explanation], models: Sequence[Model]
) -> None:
    """Fill an empty folder."""
    rows = []
    for each in explanations:
        _write(folder, each)
        found = each.attribution
        rows.append(
            (each.name, *each.place, found.label, found.score, found.neutral_score, each.sentences)
        )
    write_table(
        folder / SENTENCES, {at: [row[index] for row in rows] for index, at in enumerate(_COLUMNS)}
    )
    banded = [model for model in models if model.design.has_bands]
    for model in banded:
        # This and `snp_figures` import TensorFlow, which trees do not need.
        from sweepflow.report.band_figures import band_table, bands_svg

        name = "bands" if len(banded) == 1 else f"bands_{model.definition.window_size}"
        write_table(folder / f"{name}.tsv", band_table(model))
        write_text(folder / f"{name}.svg", bands_svg(model))


def _write(folder: Path, explanation: Explanation) -> None:
    name, found, frame = explanation.name, explanation.attribution, explanation.frame
    title, drawn = f"{words(name)}: the score for {words(found.label)}", explanation.drawn
    write_table(folder / f"{name}.tsv", panel_table(found.panels, frame))
    if drawn:
        panels = explanation.by_kind + found.panels
        write_text(folder / f"{name}.svg", attribution_svg(title, found.method, panels, frame))
    if found.snps:
        from sweepflow.report.snp_figures import snp_table, snps_svg

        write_table(folder / f"{name}.snps.tsv", snp_table(found.snps, frame, by_row=drawn))
        if drawn:
            write_text(folder / f"{name}.snps.svg", snps_svg(title, found, found.snps, frame))
    if layers := explanation.layers:
        write_table(folder / f"{name}.layers.tsv", panel_table(layers, frame))
        write_text(folder / f"{name}.layers.svg", feature_maps_svg(words(name), layers, frame))
