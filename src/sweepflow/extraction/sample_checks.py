"""Checks of the sample, and how their findings are handled."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sweepflow.extraction.contigs import Contig
from sweepflow.extraction.side_files import NO_BASES


@dataclass
class Findings:
    notes: list[str] = field(default_factory=list)
    refusal: str | None = None

    def ploidy(self, contig: Contig) -> np.ndarray:
        return np.where(contig.haploid, 1, 2)

    def paralogs(self, contig: Contig) -> np.ndarray:
        return NO_BASES


def check_samples(contigs: Sequence[Contig], samples: Sequence[str]) -> Findings:
    for contig in contigs:
        for _ in contig.survey():
            pass
    return Findings()
