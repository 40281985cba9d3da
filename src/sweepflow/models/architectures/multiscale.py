"""Convolutions along the frame, over bins, windows and spans.

Besides the class it learns each parameter of the sweep, as a choice among equally common ranges.
Those give its estimates, and teach it more from each example than the class alone would. From
.fvec files it has only the paper's normalised statistics to read.
"""

from collections.abc import Sequence

import numpy as np

from sweepflow.core.frames import CLASSES, WINDOWS_PER_FRAME
from sweepflow.features.names import (
    BIN_CHANNELS,
    BINS_PER_WINDOW,
    SPAN_NAMES,
    STATISTICS,
)
from sweepflow.features.rows import Features
from sweepflow.features.statistics.normalise import normalise_frames
from sweepflow.models import network
from sweepflow.models.backend import keras, tf
from sweepflow.models.model import class_indexes
from sweepflow.models.ranges import RANGES, parameter_ranges

_BATCH_SIZE = 128
_SCHEDULE = network.Schedule(
    epochs=12, least_steps=400, batch_size=_BATCH_SIZE, rate=6e-3, weight_decay=0.5
)
_PARAMETER_WEIGHT = 0.2
_BIN_WIDTH, _WINDOW_WIDTH, _FRAME_WIDTH = 24, 48, 128


def _scales(arrays: network.Arrays) -> dict[str, np.ndarray]:
    return {
        f"scale/{name}": network.typical_size(arrays[name][:: len(arrays[name]) // 2000 + 1])
        for name in sorted({"statistics", "bins", "spans"} & set(arrays))
    }


def _inputs(arrays: network.Arrays, weights: network.Arrays) -> dict[str, np.ndarray]:
    if "scale/bins" not in weights:
        shares = arrays["normalised"].transpose(0, 2, 1)
        return {"windows": np.concatenate([shares, np.log(shares + 0.002)], axis=2)}
    rows = len(arrays["bins"])
    statistics, bins, spans = (
        network.compressed(arrays[name], weights[f"scale/{name}"])
        for name in ("statistics", "bins", "spans")
    )
    # Rates are compared with the frame's own, too, because mutation rates differ along a genome.
    diversity = arrays["statistics"][:, :, : STATISTICS.index("tajD")].transpose(0, 2, 1)
    relative = np.log(normalise_frames(diversity) + 0.002).transpose(0, 2, 1)
    recombination = np.log(arrays["recombination"][:, :, None] + 1e-7)
    windows = [statistics, relative, spans.reshape(rows, WINDOWS_PER_FRAME, -1), recombination]
    return {
        "windows": np.concatenate(windows, axis=2),
        "bins": bins.reshape(rows, -1, len(BIN_CHANNELS)),
    }


def _convolution(values: tf.Tensor, width: int, name: str) -> tf.Tensor:
    return keras.layers.Conv1D(width, 3, padding="same", activation="relu", name=name)(values)


def _build(inputs: list[np.ndarray], parameters: int) -> keras.Model:
    layers = keras.layers
    given = [keras.Input(array.shape[1:]) for array in inputs]
    windows = layers.Dense(_WINDOW_WIDTH, name="windows")(given[0])
    if len(given) > 1:
        bins = layers.Dense(_BIN_WIDTH, activation="relu", name="bins")(given[1])
        bins = bins + _convolution(bins, _BIN_WIDTH, "along_bins")
        bins = layers.Reshape((WINDOWS_PER_FRAME, BINS_PER_WINDOW * _BIN_WIDTH))(bins)
        windows = windows + layers.Dense(_WINDOW_WIDTH, name="bins_to_windows")(bins)
    windows = layers.ReLU()(windows)
    for index in range(2):
        windows = windows + _convolution(windows, _WINDOW_WIDTH, f"along_windows{index}")
    frame = layers.Flatten()(windows)
    frame = layers.Dense(_FRAME_WIDTH, activation="relu", name="frame")(frame)
    return keras.Model(given, layers.Dense(len(CLASSES) + parameters * RANGES, name="heads")(frame))


def _loss(truth: tf.Tensor, scores: tf.Tensor) -> tf.Tensor:
    """truth: the class, then each parameter's range, which is -1 where there is no sweep."""
    entropy = tf.nn.softmax_cross_entropy_with_logits
    classes = entropy(tf.one_hot(truth[:, 0], len(CLASSES)), scores[:, : len(CLASSES)])
    heads = tf.reshape(scores[:, len(CLASSES) :], (_BATCH_SIZE, truth.shape[1] - 1, RANGES))
    ranges = -tf.reduce_sum(tf.one_hot(truth[:, 1:], RANGES) * tf.nn.log_softmax(heads))
    return tf.reduce_mean(classes) + _PARAMETER_WEIGHT * ranges / _BATCH_SIZE


def train(training: Features, validation: Features, seed: int) -> dict[str, np.ndarray]:
    """The schedule is fixed, so the validation set is left whole for calibration."""
    keras.utils.set_random_seed(seed)
    weights = _scales(training.arrays)
    raw = _inputs(training.arrays, weights)
    weights |= network.fit_scaling(raw)
    inputs = network.scaled(raw, weights)
    del raw
    edges, ranges, mirrored_ranges = parameter_ranges(training, np.random.default_rng(seed))
    labels = class_indexes(training)
    targets = network.targets(*(np.column_stack([labels, at]) for at in (ranges, mirrored_ranges)))

    model = _build(inputs, len(edges))
    network.fit(model, _SCHEDULE, _loss, inputs, targets, seed)
    return weights | {"edges": edges} | network.stored_weights(model)


def network_inputs(weights: network.Arrays, arrays: network.Arrays) -> list[np.ndarray]:
    return network.scaled(_inputs(arrays, weights), weights)


def input_names(weights: network.Arrays, statistics: Sequence[str]) -> dict[str, list[str]]:
    """The channels of each input, in the order of `_inputs`."""
    if "scale/bins" not in weights:
        return {"windows": [*statistics, *(f"log {name}" for name in statistics)]}
    relative = [f"relative {name}" for name in STATISTICS[: STATISTICS.index("tajD")]]
    return {
        "windows": [*statistics, *relative, *SPAN_NAMES, "recombination"],
        "bins": [*BIN_CHANNELS],
    }


def trained_network(weights: network.Arrays, inputs: list[np.ndarray]) -> keras.Model:
    model = _build(inputs, len(weights["edges"]))
    network.load_weights(model, weights)
    return model


def predict(weights: network.Arrays, arrays: network.Arrays) -> dict[str, np.ndarray]:
    """The mean of the answers for each frame and for its mirror image."""
    inputs = network_inputs(weights, arrays)
    found = network.both_ways(trained_network(weights, inputs), inputs)
    logits, heads = np.split(found, [len(CLASSES)], axis=2)
    results = {"logits": logits.mean(axis=0)}
    if len(weights["edges"]):
        heads = heads.reshape(*heads.shape[:2], -1, RANGES)
        heads[1, :, 0] = heads[1, :, 0, ::-1]
        results["range_logits"] = heads.mean(axis=0)
    return results
