"""The variants of every candidate with their probabilities, and their file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from sweepflow.core.records import JsonRecord
from sweepflow.core.variants import label_lines
from sweepflow.runtime.archive import create_archive, open_archive, packed, unpacked


@dataclass(frozen=True, eq=False)
class Ranked:
    """One candidate's records, in the order of the genome. It holds no genotypes.

    positions, labels: as in `Variants`.
    numbers, frequencies, derived: of each one's likeliest allele, as in `Variants`.
    elsewhere: that allele's frequency in the contrast, or NaN.
    probabilities: that it is the favoured one, which is 0 so far if it is fixed.
    p_fixed, p_absent: that the favoured allele is fixed; that it segregates but is not on record.
    """

    positions: np.ndarray
    labels: np.ndarray
    numbers: np.ndarray
    frequencies: np.ndarray
    derived: np.ndarray
    elsewhere: np.ndarray
    probabilities: np.ndarray
    p_fixed: float
    p_absent: float

    def alleles(self) -> list[list[str]]:
        """Each one's ID, REF and ALTs."""
        return [line.decode(errors="replace").split("\t") for line in label_lines(self.labels)]


class Subject(JsonRecord):
    """What was ranked. candidates: each one's contig, and the start of its peak's window."""

    population: str
    window_size: int
    candidates: list[tuple[str, int]]


@dataclass(frozen=True, eq=False)
class Ranking:
    """Of one population at one window size. source: its name in messages."""

    subject: Subject = field(repr=False)
    ranked: Sequence[Ranked] = field(repr=False)
    source: str = "the ranking"


def write_ranking(path: Path | str, ranking: Ranking) -> None:
    with create_archive(path, "ranking", compress=False) as archive:
        archive.metadata |= ranking.subject.as_json()
        archive.add(
            {f"{at}": packed(vars(each), level=1) for at, each in enumerate(ranking.ranked)}
        )


def _ranked(arrays: dict[str, Any]) -> Ranked:
    lengths = {len(values) for name, values in arrays.items() if values.ndim and name != "labels"}
    if lengths != {np.sum(arrays["labels"] == ord("\n"))}:
        raise ValueError("its columns differ in length")
    arrays |= {name: float(arrays[name]) for name in ("p_fixed", "p_absent")}
    return Ranked(**arrays)


def read_ranking(path: Path | str) -> Ranking:
    with open_archive(Path(path), "ranking") as archive:
        subject = Subject(**archive.metadata)
        blocks = (archive.array(f"{at}") for at in range(len(subject.candidates)))
        return Ranking(subject, [_ranked(unpacked(each)) for each in blocks], str(path))
