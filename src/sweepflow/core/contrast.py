"""The frequencies of the same alleles in two populations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np


def rows_of(positions: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Each one's index among other positions, which are sorted, or -1."""
    rows = np.searchsorted(among, positions)
    return np.where(np.append(among, -1)[rows] == positions, rows, -1)


def union(*positions: np.ndarray) -> np.ndarray:
    """Of sorted ones, in a fraction of the time that `np.union1d` takes."""
    merged = np.sort(np.concatenate(positions), kind="stable")
    return merged[np.diff(merged, prepend=-1) > 0]


class Counts(NamedTuple):
    """One population's at some sorted positions: the chromosomes with an allele, and all called."""

    positions: np.ndarray
    carriers: np.ndarray
    called: np.ndarray

    def at(self, positions: np.ndarray, fixed: np.ndarray | bool, chromosomes: int) -> Self:
        """fixed: where it has no count, whether all its chromosomes have the allele, or none."""
        rows = rows_of(positions, self.positions)
        carriers = np.where(rows < 0, fixed * chromosomes, np.append(self.carriers, 0)[rows])
        return type(self)(positions, carriers, np.append(self.called, chromosomes)[rows])


@dataclass(frozen=True, eq=False)
class JointCounts:
    """The SNPs that vary among the chromosomes of both populations together.

    positions: int64 (SNPs,), rising. carriers, called: (2, SNPs), of one allele in each population.
    """

    positions: np.ndarray
    carriers: np.ndarray
    called: np.ndarray

    @classmethod
    def of(cls, both: Sequence[Counts]) -> Self:
        """From counts at the same positions. A SNP needs two called chromosomes in each."""
        carriers, called = (np.array([each[at] for each in both], dtype=np.int32) for at in (1, 2))
        total = carriers.sum(axis=0)
        kept = (total > 0) & (total < called.sum(axis=0)) & (np.minimum(*called) > 1)
        return cls(both[0].positions, carriers, called).select(kept)

    def select(self, chosen: np.ndarray) -> Self:
        """chosen: bool (SNPs,)."""
        arrays = self.positions, self.carriers, self.called
        return type(self)(*(each.compress(chosen, axis=-1) for each in arrays))

    @property
    def frequencies(self) -> np.ndarray:
        return self.carriers / self.called

    def differences(self) -> tuple[np.ndarray, np.ndarray]:
        """The chance that two chromosomes differ: (2, SNPs) within each; (SNPs,) between them."""
        own, other = shares = self.frequencies
        within = 2 * shares * (self.called - self.carriers) / (self.called - 1)
        return within, own + other - 2 * own * other
