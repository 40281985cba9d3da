"""diploSHIC's feature vectors: one row per frame, with or without the place of its window."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CENTRAL_WINDOW, WINDOWS_PER_FRAME
from sweepflow.formats.text import open_text, parse_position
from sweepflow.runtime.output import whole_file

_PLACE_COLUMNS = ["chrom", "classifiedWinStart", "classifiedWinEnd", "bigWinRange"]


@dataclass(frozen=True, eq=False)
class FeatureVectors:
    """Normalised statistics. Rows from a genome also have the place of their central window.

    statistics: their names, as diploSHIC spells them.
    values: float64 (rows, statistics, 11); NaN where a value is undefined.
    chrom: str (rows,), or None for simulations.
    start, end: int64 (rows,) as in BED, or None for simulations.
    """

    statistics: tuple[str, ...]
    values: np.ndarray
    chrom: np.ndarray | None = None
    start: np.ndarray | None = None
    end: np.ndarray | None = None


def _columns(statistics: tuple[str, ...]) -> list[str]:
    return [f"{name}_win{window}" for name in statistics for window in range(WINDOWS_PER_FRAME)]


def is_fvec(path: Path) -> bool:
    """Whether a text file starts with the header of either layout."""
    with open_text(path) as file:
        return any(word.endswith("_win0") for word in file.readline(4096).split()[:5])


def read_fvec(path: Path) -> FeatureVectors:
    """Read either layout, plain or gzip. Headers repeated by joining files are skipped."""
    with open_text(path) as file:
        header = file.readline().split()
        skipped = len(_PLACE_COLUMNS) if header[: len(_PLACE_COLUMNS)] == _PLACE_COLUMNS else 0
        statistics = tuple(
            name.removesuffix("_win0") for name in header[skipped::WINDOWS_PER_FRAME]
        )
        if not statistics or header[skipped:] != _columns(statistics):
            raise InputError(
                f"{path}: its header is not that of an .fvec file with {WINDOWS_PER_FRAME} "
                "windows, such as pi_win0 to pi_win10. Make it with diploSHIC's default number."
            )
        rows, contigs, edges = [], [], []
        for number, line in enumerate(file, start=2):
            cells = line.split()
            if not cells or cells == header:
                continue
            if len(cells) != len(header):
                raise InputError(
                    f"{path}, line {number}: {len(cells)} columns where the header has "
                    f"{len(header)}, so the file is cut short or mixes layouts. Make it again."
                )
            try:
                rows.append(np.array(cells[skipped:], dtype=np.float64))
                if skipped:
                    contigs.append(cells[0])
                    edges.append((parse_position(cells[1]) - 1, parse_position(cells[2])))
            except ValueError as error:
                raise InputError(
                    f"{path}, line {number}: a value is not a number ({error}). Make it again."
                ) from None
    if not rows:
        raise InputError(f"{path}: it has a header but no rows. Make it again.")
    values = np.reshape(rows, (len(rows), len(statistics), WINDOWS_PER_FRAME))
    if not skipped:
        return FeatureVectors(statistics, values)
    start, end = np.array(edges, dtype=np.int64).T
    return FeatureVectors(statistics, values, np.array(contigs), start, end)


def write_fvec(path: Path, vectors: FeatureVectors) -> None:
    """Write the layout for genomes if the rows have places, and otherwise that for simulations."""
    header = _columns(vectors.statistics)
    rows = vectors.values.reshape(len(vectors.values), len(header))
    places = [""] * len(rows)
    if vectors.chrom is not None and vectors.start is not None and vectors.end is not None:
        header = _PLACE_COLUMNS + header
        flanks = CENTRAL_WINDOW * (vectors.end - vectors.start)
        places = [
            f"{contig}\t{start + 1}\t{end}\t{start - flank + 1}-{end + flank}\t"
            for contig, start, end, flank in zip(
                vectors.chrom, vectors.start, vectors.end, flanks, strict=True
            )
        ]
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write("\t".join(header) + "\n")
        for place, row in zip(places, rows, strict=True):
            file.write(place + "\t".join(map(repr, row.tolist())) + "\n")
