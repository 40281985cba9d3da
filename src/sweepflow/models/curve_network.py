"""The layers of the `density` network. They treat every bin alike, and so take any length."""

from collections.abc import Sequence

import numpy as np

from sweepflow.core.frames import DECOYS, SWEEP_CLASSES
from sweepflow.features.names import BINS_PER_WINDOW, CELLS_PER_WINDOW
from sweepflow.models.backend import keras, tf
from sweepflow.models.curve import PLACES
from sweepflow.models.ranges import RANGES

_CELL_WIDTH, _BIN_WIDTH = 16, 32
_CELLS_PER_BIN, _KINDS = CELLS_PER_WINDOW // BINS_PER_WINDOW, len(SWEEP_CLASSES)
# A parameter's logits are a sum of smooth shapes: a slope, a parabola and some bumps. Free logits
# for each range take far longer to become as sharp as the data allow.
_RANKS, _BUMPS = np.linspace(-1, 1, RANGES), np.linspace(-1, 1, 8)[:, None]
_SHAPES = np.vstack([2 * _RANKS, 2 * _RANKS**2, np.exp(-16 * (_RANKS - _BUMPS) ** 2)])


class Along(keras.layers.Layer):
    """Adds to its input a convolution over each bin and those a step to either side.

    As one product of matrices, it is faster on a CPU than TensorFlow's dilated convolution.
    """

    def __init__(self, step: int, name: str) -> None:
        super().__init__(name=name)
        self._step = step

    def build(self, shape: tuple[int, ...]) -> None:
        self._kernel = self.add_weight((3 * shape[-1], shape[-1]), "glorot_uniform", name="kernel")
        self._bias = self.add_weight(shape[-1:], "zeros", name="bias")

    def call(self, values: tf.Tensor) -> tf.Tensor:
        scaled = values * tf.math.rsqrt(tf.reduce_mean(values**2, axis=2, keepdims=True) + 1e-3)
        padded = tf.pad(scaled, [(0, 0), (self._step, self._step), (0, 0)])
        beside = [padded[:, : -2 * self._step], scaled, padded[:, 2 * self._step :]]
        return values + tf.nn.relu(tf.concat(beside, axis=2) @ self._kernel + self._bias)


class _Offsets(keras.layers.Layer):
    """Learns where in a window sweeps lie, as in the paper's scenarios they are all central."""

    def build(self, shape: tuple[int, ...]) -> None:
        self._odds = self.add_weight((shape[2], 1), "zeros", name="odds")

    def call(self, curve: tf.Tensor) -> tf.Tensor:
        return curve + self._odds


def build(
    channels: Sequence[int], steps: Sequence[int], parameters: int, *, contrast: bool
) -> keras.Model:
    """channels: of the inputs, which are (stretches, windows or bins or cells, channels).

    The outputs are the curve, (stretches, windows, PLACES, kinds); the logits of the ranges,
    (stretches, windows, parameters * RANGES), and after them with a contrast that of a shared
    sweep; and those of no decoy and of each, (stretches, windows, 1 + DECOYS).
    """
    layers = keras.layers

    def dense(width: int, name: str, values: tf.Tensor, start: str = "glorot_uniform") -> tf.Tensor:
        return layers.Dense(width, kernel_initializer=start, name=name)(values)

    def split(values: tf.Tensor, *shape: int) -> tf.Tensor:
        return layers.Reshape((-1, *shape))(values)

    given = [keras.Input((None, width)) for width in channels]
    cells = split(layers.ReLU()(dense(_CELL_WIDTH, "cells", given[2])), _CELLS_PER_BIN, _CELL_WIDTH)
    bins = layers.ReLU()(
        layers.UpSampling1D(BINS_PER_WINDOW)(dense(_BIN_WIDTH, "windows", given[0]))
        + dense(_BIN_WIDTH, "bins", given[1])
        + dense(_BIN_WIDTH, "cells_to_bins", keras.ops.mean(cells, axis=2))
    )
    for index, step in enumerate(steps):
        bins = Along(step, f"along_bins{index}")(bins)
    curve = dense(PLACES // BINS_PER_WINDOW * _KINDS, "curve", bins, "zeros")
    # Which of a cell's features mark the site depends on the kind of sweep that is around it.
    marks = cells * split(dense(_CELL_WIDTH, "gates", bins, "zeros"), 1, _CELL_WIDTH)
    marks = split(keras.ops.sum(marks, axis=3) / _CELL_WIDTH**0.5, 1)
    curve = split(split(curve, PLACES // CELLS_PER_WINDOW * _KINDS) + marks, PLACES, _KINDS)
    windows = keras.ops.mean(split(bins, BINS_PER_WINDOW, _BIN_WIDTH), axis=2)
    shapes = np.kron(np.eye(parameters), _SHAPES).astype(np.float32)
    heads = keras.ops.matmul(dense(len(shapes), "heads", windows, "zeros"), shapes)
    if contrast:
        hidden = layers.ReLU()(dense(_BIN_WIDTH, "towards_sharing", windows))
        heads = keras.ops.concatenate([heads, dense(1, "sharing", hidden, "zeros")], axis=2)
    outputs = [heads, dense(1 + len(DECOYS), "decoys", windows, "zeros")]
    return keras.Model(given, [_Offsets(name="offsets")(curve), *outputs])
