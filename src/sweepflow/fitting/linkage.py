"""A first estimate of ρ from the decay of LD at all distances, which sets the scale of a scan."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import lsq_linear

from sweepflow.core.genotypes import Genotypes

# Classes of distance in bp, three to each power of ten.
_EDGES = np.geomspace(1, 1e10, 31)
_LEAST_FREQUENCY, _MOST_ROWS, _PARTNERS = 0.15, 100, 24
# Between such SNPs r² halves by this ρ, from a height within these, as msprime shows for histories
# from growth to decline.
_HALVING_RHO, _HEIGHTS = 2.5, (0.2, 0.8)
_AMPLE_PAIRS = 300


@dataclass(frozen=True)
class Decay:
    """By class of distance: the pairs of common SNPs, and the sum of their r² beyond chance."""

    pairs: np.ndarray
    sums: np.ndarray

    @classmethod
    def of(cls, contig: Genotypes, anchors: int) -> "Decay":
        """So many evenly spaced SNPs are each compared with others, near and far."""
        carriers, called = contig.allele_counts()
        common = np.flatnonzero(
            np.minimum(carriers, called - carriers) >= _LEAST_FREQUENCY * called
        )
        firsts = np.arange(0, len(common), len(common) // anchors + 1)[:, None]
        seconds = firsts + np.unique(np.geomspace(1, max(len(common), 2), _PARTNERS).astype(int))
        both = np.stack(np.broadcast_arrays(firsts, seconds))[:, seconds < len(common)]
        one, other = (contig.select(common[snps]) for snps in both)
        dosages = _centred(one), _centred(other)
        variances = np.prod([np.sum(each**2, axis=1) for each in dosages], axis=0)
        products = np.sum(dosages[0] * dosages[1], axis=1)[variances > 0]
        excess = products**2 / variances[variances > 0] - 1 / max(dosages[0].shape[1] - 1, 1)
        distances = (other.positions - one.positions)[variances > 0]
        return cls(*(np.histogram(distances, _EDGES, weights=at)[0] for at in (None, excess)))

    def __add__(self, other: "Decay") -> "Decay":
        return Decay(self.pairs + other.pairs, self.sums + other.sums)

    def _curve(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Distances, mean r² and weights."""
        seen = self.pairs > 0
        weights = np.sqrt(self.pairs / (self.pairs + _AMPLE_PAIRS))
        distances = np.sqrt(_EDGES[1:] * _EDGES[:-1])
        return distances[seen], self.sums[seen] / self.pairs[seen], weights[seen]

    def rho(self) -> float:
        """Per base. Errors lower the curve and structure raises its end, so both are free."""
        distances, means, weights = self._curve()
        candidates = np.geomspace(1e-9, 1, 91)

        def misfit(rho: float) -> float:
            shape = np.column_stack([1 / (1 + rho * distances / _HALVING_RHO), 0 * means + 1])
            bounds = np.transpose([_HEIGHTS, (0, _HEIGHTS[0])])
            return lsq_linear(shape * weights[:, None], means * weights, bounds, "bvls").cost

        return float(min(candidates, key=misfit))

    def lasts(self) -> bool:
        """Whether LD is strong, and nearly as strong over the last power of ten as below it."""
        _, means, weights = self._curve()
        near, far = (
            means[part] @ weights[part] ** 2 / max(np.sum(weights[part] ** 2), 1e-9)
            for part in (slice(None, -3), slice(-3, None))
        )
        return bool(far > max(0.8 * near, _HEIGHTS[0]))


def _centred(genotypes: Genotypes) -> np.ndarray:
    """(SNPs, diploids or else haploids): dosages less their mean, and 0 where they are missing."""
    calls, diploids = genotypes.haplotypes(), int(np.sum(genotypes.ploidy == 2))
    copies = np.stack([calls[:, copy : 2 * diploids : 2] for copy in range(2)])
    copies = (copies if 2 * diploids >= len(genotypes.ploidy) else calls[None])[..., :_MOST_ROWS]
    called, dosages = copies.min(axis=0) >= 0, copies.sum(axis=0, dtype=np.float32)
    means = np.sum(dosages * called, axis=1) / np.maximum(called.sum(axis=1), 1)
    return (dosages - means[:, None].astype(np.float32)) * called
