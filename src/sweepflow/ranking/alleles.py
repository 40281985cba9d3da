"""The alleles of a stretch that may have been favoured, and their features."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from sweepflow.core.genotypes import FIRST_PLACES, Genotypes, pack_bits
from sweepflow.ranking import carriers
from sweepflow.ranking.carriers import MEASURES, Groups, compare

# In windows: how far to each side an allele's features look.
REACH = 3
# The SNPs in each band, from the allele outward.
_BANDS = np.array([2, 3, 7, 16, 36, 86, 250])
# A glance takes one band, of every few common SNPs.
_GLANCE, _GLANCE_STEP, _COMMON = np.array([12]), 3, 0.05


def _count(words: np.ndarray) -> np.ndarray:
    return np.einsum("ij->i", np.bitwise_count(words), dtype=np.int64, casting="safe")


@dataclass(frozen=True)
class Alleles:
    """positions: 0-based. carried, lacked: uint64 (alleles, words), the called chromosomes.

    derived: 1 if it is, -1 if it is ancestral, 0 if that is unknown.
    elsewhere: its frequency in the contrast, or NaN.
    """

    positions: np.ndarray
    carried: np.ndarray
    lacked: np.ndarray
    derived: np.ndarray
    elsewhere: np.ndarray

    @classmethod
    def of(cls, snps: Genotypes) -> Self:
        """Allele 1 of each."""
        lacked = snps.everyone() & ~(snps.alleles | snps.missing)
        unknown = np.full(len(lacked), np.nan)
        return cls(snps.positions, snps.alleles, lacked, snps.polarised.astype(np.int8), unknown)

    def with_opposites(self) -> Self:
        """These, and then the other allele of each."""
        opposite = self.positions, self.lacked, self.carried, -self.derived, 1 - self.elsewhere
        return self.joined(type(self)(*opposite))

    def joined(self, others: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(self._arrays, others._arrays, strict=True)))

    @property
    def _arrays(self) -> tuple[np.ndarray, ...]:
        return self.positions, self.carried, self.lacked, self.derived, self.elsewhere

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(*(each.take(rows, axis=0) for each in self._arrays))

    @cached_property
    def counts(self) -> tuple[np.ndarray, np.ndarray]:
        """Of the chromosomes with it, and without."""
        return _count(self.carried), _count(self.lacked)

    @property
    def frequencies(self) -> np.ndarray:
        return self.counts[0] / np.maximum(sum(self.counts), 1)


@dataclass(frozen=True)
class Surroundings:
    """The SNPs against which alleles are judged.

    mean_map_rate: in Morgans per base, if distances are to follow the genetic map.
    """

    snps: Genotypes
    window_size: int
    phased: bool
    mean_map_rate: float | None
    contrasted: bool = False

    @cached_property
    def _bits(self) -> np.ndarray:
        own = Alleles.of(self.snps)
        return np.stack([own.lacked, own.carried], axis=1)

    def _groups(self, alleles: Alleles) -> Groups:
        paired = 0 if self.phased else self.snps.chromosomes // 2 * 2
        unphased = pack_bits(np.arange(self.snps.chromosomes)[None] < paired)[0] & FIRST_PLACES
        return Groups.of(alleles.carried, alleles.lacked, unphased)

    def _compare(
        self, groups: Groups, places: np.ndarray, bands: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        reach = REACH * self.window_size
        bounds = np.searchsorted(self.snps.positions, places[:, None] + [-reach, 0, reach + 1])
        return compare(groups, self._bits, bounds, bands)

    def glance(self, alleles: Alleles) -> np.ndarray:
        """A cheap and rough score: how much more alike the carriers are than the others."""
        common = np.flatnonzero(self.snps.minor_counts() >= _COMMON * self.snps.chromosomes)
        few = replace(self, snps=self.snps.select(common[::_GLANCE_STEP]))
        found, _, proxies = few._compare(few._groups(alleles), alleles.positions, _GLANCE)
        sums = found[:, 0, 0] + found[:, 1, 0]
        having, lacking = alleles.counts
        within = (sums[:, carriers.LACKING] + 2) / having
        apart = (sums[:, carriers.DIFFERING] + 1) / (lacking + 1) + proxies
        lead = np.nan_to_num(alleles.frequencies - alleles.elsewhere)
        return np.log(having * apart / within) + alleles.derived + 2 * lead

    def _distances(self, places: np.ndarray, last_snps: np.ndarray) -> list[np.ndarray]:
        """To each band's far end, in windows: along the sequence, and along the genetic map."""
        origins = places[:, None, None]
        farthest = origins + REACH * self.window_size * np.array([[-1], [1]])
        ends = np.where(last_snps < 0, farthest, np.append(self.snps.positions, 0)[last_snps])
        distances = [ends - origins]
        if self.mean_map_rate:
            start, end = (np.interp(at, *self.snps.genetic_map.T) for at in (origins, ends))
            distances.append((end - start) / self.mean_map_rate)
        return [abs(each) / self.window_size for each in distances]

    def features(self, alleles: Alleles) -> np.ndarray:
        """float32 (alleles, sides, features). Those of the allele itself are on both sides."""
        groups, (having, lacking) = self._groups(alleles), alleles.counts
        measures, ends, proxies = self._compare(groups, alleles.positions, _BANDS)
        others = _count(groups.others | groups.mixed | groups.neither).clip(1)[:, None, None]
        measures[..., carriers.DIFFERING] /= others
        measures[..., carriers.DIFFERING_SQUARED] /= others**2
        distances = [np.log(at + 0.002) for at in self._distances(alleles.positions, ends)]
        own = [
            alleles.frequencies,
            np.log(having),
            np.log(lacking),
            (having + lacking) / self.snps.chromosomes,
            _count(groups.mixed) / np.minimum(having, lacking),
            np.log(proxies.clip(1)),
            alleles.derived > 0,
            alleles.derived < 0,
        ]
        if self.contrasted:
            other = np.where(np.isnan(alleles.elsewhere), alleles.frequencies, alleles.elsewhere)
            own += [other, np.log(other + 0.02), abs(alleles.frequencies - other)]
        shared = np.repeat(np.transpose(own)[:, None], 2, axis=1)
        parts = [shared, np.log(measures + 0.5).reshape(-1, 2, len(_BANDS) * MEASURES), *distances]
        return np.concatenate(parts, axis=2, dtype=np.float32)
