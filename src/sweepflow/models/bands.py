"""Bands of allele counts, and the filters that pass them.

Bands are int (bands, 2): the lowest and the highest count that each passes, among all the sample's
chromosomes. Where counts are of the minor allele, they reach only half the sample.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from sweepflow.models.backend import tf
from sweepflow.models.snp_network import FirstLayer

THESIS_BANDS = ((0.5, 0.55), (0.65, 0.7), (0.9, 0.95))
# The width of a learning edge, in log odds of the allele's frequency, at the start and from
# halfway on: the edges must be steep while the learning rate still lets them settle.
_SOFTNESS = (0.25, 0.03)
# Adam's steps are of one size for all weights, and the edges have further to go than the others.
_EDGE_SPEED = 5


def highest_count(chromosomes: int, *, derived: bool) -> int:
    return chromosomes - 1 if derived else chromosomes // 2


def scaled_bands(
    frequencies: Sequence[tuple[float, float]], chromosomes: int, *, derived: bool
) -> np.ndarray:
    """For minor counts, a band is folded so that it passes the same SNPs."""
    low, high = np.clip(np.rint(np.array(frequencies) * chromosomes), 1, chromosomes - 1).T
    if not derived:
        mirrored = chromosomes - high, np.minimum(chromosomes - low, chromosomes // 2)
        low, high = np.minimum(low, mirrored[0]), np.minimum(high, mirrored[1])
    return np.column_stack([np.minimum(low, high), high]).astype(np.int64)


def bands_between(cuts: np.ndarray, highest: int) -> np.ndarray:
    """Bands that share out all the counts, cut at rising shares of the way to the highest."""
    tops = np.unique(np.clip(np.rint(np.append(cuts, 1) * highest), 1, highest)).astype(np.int64)
    return np.column_stack([np.append(1, tops[:-1] + 1), tops])


def passes(bands: np.ndarray, chromosomes: int) -> np.ndarray:
    """bool (counts from 0 to the chromosomes, bands)."""
    counts = np.arange(chromosomes + 1)[:, None]
    return (bands[:, 0] <= counts) & (counts <= bands[:, 1])


class BandPass(FirstLayer):
    """From counts, (SNPs, 1), to (SNPs, 1, bands): the count within a band, and 0 outside it."""

    def __init__(self, bands: np.ndarray, chromosomes: int) -> None:
        super().__init__(name="bands")
        self._passes = passes(bands, chromosomes).astype(np.float32)
        self.built = True

    def gates(self) -> tf.Tensor:
        return tf.constant(self._passes)

    def call(self, counts: tf.Tensor) -> tf.Tensor:
        return counts[:, :, None] * tf.gather(self.gates(), tf.cast(tf.round(counts), tf.int32))


class LearningBandPass(BandPass):
    """The same filters with sloping edges, which have a gradient, and which `harden` steepens.

    Edges move in log odds, where a step means as much among rare alleles as among common ones.
    """

    def __init__(self, bands: np.ndarray, chromosomes: int) -> None:
        super().__init__(bands, chromosomes)
        self._steps = chromosomes + 1
        self._levels = logit((np.arange(self._steps) + 0.5) / self._steps).astype(np.float32)
        self.edges = self.add_weight(shape=bands.shape, initializer="zeros", name="edges")
        self.edges.assign(logit((bands + np.arange(2)) / self._steps) / _EDGE_SPEED)
        self.softness = self.add_weight(shape=(), initializer="ones", trainable=False)

    def harden(self, done: float) -> None:
        self.softness.assign(_SOFTNESS[0] * (_SOFTNESS[1] / _SOFTNESS[0]) ** min(2 * done, 1))

    def gates(self) -> tf.Tensor:
        inside = (self._levels[:, None, None] - _EDGE_SPEED * self.edges) * [1.0, -1.0]
        slopes = tf.sigmoid(inside / self.softness)
        return slopes[:, :, 0] * slopes[:, :, 1]

    def bands(self, highest: int) -> np.ndarray:
        """The counts between the edges. A band that has closed keeps the count nearest to it."""
        edges = np.sort(expit(_EDGE_SPEED * self.edges.numpy()) * self._steps - 0.5, axis=1)
        whole = np.column_stack([np.ceil(edges[:, 0]), np.floor(edges[:, 1])])
        closed = whole[:, :1] > whole[:, 1:]
        whole = np.where(closed, np.rint(edges.mean(axis=1, keepdims=True)), whole)
        return np.clip(whole, 1, highest).astype(np.int64)
