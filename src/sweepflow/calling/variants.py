"""From a candidate's ranked variants to its credible set and its rows of variants.tsv."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sweepflow.calling.position import Position
from sweepflow.calling.tables import Columns
from sweepflow.models.ranges import OUTSIDE
from sweepflow.ranking.store import Ranked
from sweepflow.simulation.pairs import SWEPT_FREQUENCY

NAMED, PROBABLY_FIXED, PROBABLY_ABSENT = "named", "probably_fixed", "probably_absent"
# A set that cannot reach its chance, since the variant may not be listed, takes this share of it.
_MOST_SHARE = 0.95
_STATES = np.array(["unknown", "derived", "ancestral"], dtype=object)


def _of_fixed(ranked: Ranked, candidate: Mapping[str, Any]) -> np.ndarray:
    """Each fixed record's chance, given that the favoured allele is fixed.

    Only their positions tell them apart, and whether a contrast has them as it should. Beforehand,
    the variant is as likely on record as not.
    """
    fixed, position = ranked.frequencies == 1, Position.of(candidate)
    density = position.below(ranked.positions + 1) - position.below(ranked.positions)
    private, shared = ranked.elsewhere < SWEPT_FREQUENCY, candidate.get("p_shared", 1)
    kinds = (fixed & private, 1 - shared), (fixed & ~private, shared)
    priors = sum(chance * kind / max(kind.sum(), 1) for kind, chance in kinds)
    odds = priors * density * (candidate["end"] - candidate["start"])
    return odds / (1 + odds.sum())


@dataclass(frozen=True)
class Choice:
    """order: of the records, best first. size: so many of those are the credible set."""

    chrom: str
    ranked: Ranked
    probabilities: np.ndarray
    order: np.ndarray
    size: int

    @classmethod
    def of(cls, ranked: Ranked, candidate: Mapping[str, Any]) -> Self:
        chances = ranked.probabilities + ranked.p_fixed * _of_fixed(ranked, candidate)
        order, size = np.argsort(-chances, kind="stable"), 0
        if ranked.probabilities.sum() >= 0.5:
            wanted = min(1 - OUTSIDE, _MOST_SHARE * chances.sum())
            size = int(np.searchsorted(np.cumsum(chances[order]), wanted)) + 1
        return cls(candidate["chrom"], ranked, chances, order, size)

    def cells(self) -> dict[str, Any]:
        """Those of its row of the candidates."""
        ranked, name = self.ranked, "."
        status = PROBABLY_FIXED if ranked.p_fixed > ranked.p_absent else PROBABLY_ABSENT
        if self.size:
            status, best = NAMED, self.order[0]
            name = ranked.alleles()[best][0]
            name = f"{self.chrom}:{ranked.positions[best] + 1}" if name == "." else name
        chances = self.probabilities[self.order[: self.size]]
        return {
            "variant_status": status,
            "variant": name,
            "p_variant": chances[0] if self.size else np.nan,
            "credible_set": self.size,
            "p_credible_set": chances.sum() if self.size else np.nan,
            "p_fixed": ranked.p_fixed,
            "p_absent": ranked.p_absent,
        }

    def rows(self, region: int) -> Columns:
        ranked, count = self.ranked, len(self.order)
        texts = np.empty((count, 4), dtype=object)
        for row, (name, *alleles) in enumerate(ranked.alleles()):
            texts[row] = name, alleles[0], ",".join(alleles[1:]), alleles[ranked.numbers[row]]
        by_record = {
            "position": ranked.positions + 1,
            **dict(zip(("id", "ref", "alt", "allele"), texts.T, strict=True)),
            "frequency": ranked.frequencies.astype(np.float64),
            "probability": self.probabilities,
        }
        table = {"region": np.full(count, region), "chrom": np.full(count, self.chrom)}
        table |= {name: values[self.order] for name, values in by_record.items()}
        return table | {
            "in_credible_set": np.arange(count) < self.size,
            "state": _STATES[ranked.derived[self.order]],
            "contrast_frequency": ranked.elsewhere[self.order].astype(np.float64),
        }


_NONE = np.empty(0, dtype=np.int64)
_NOTHING = Choice(
    "", Ranked(_NONE, _NONE, _NONE, _NONE, _NONE, _NONE, _NONE, 0.0, 1.0), _NONE, _NONE, 0
)


def variant_columns(choices: Sequence[Choice]) -> Columns:
    """Those that the candidates gain."""
    cells = [each.cells() for each in (_NOTHING, *choices)]
    return {
        name: np.array([row[name] for row in cells[1:]], object if type(at) is str else type(at))
        for name, at in cells[0].items()
    }


def variant_table(choices: Sequence[Choice]) -> Columns:
    """Of the regions, in their order."""
    parts = [choice.rows(region) for region, choice in enumerate((_NOTHING, *choices))]
    return {name: np.concatenate([each[name] for each in parts]) for name in parts[0]}
