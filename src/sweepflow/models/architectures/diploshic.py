"""The three-branch convolutional network of Kern and Schrider (2018)."""

from collections.abc import Sequence

import numpy as np

from sweepflow.core.frames import CLASSES
from sweepflow.features.rows import Features
from sweepflow.models import network
from sweepflow.models.backend import keras
from sweepflow.models.model import class_indexes

# The filter size and the dilation, along statistics and windows, of each branch.
_BRANCHES = ((3, (1, 1)), (2, (1, 3)), (2, (1, 4)))
# The paper keeps one learning rate and stops early. A falling rate gets as far in fewer epochs.
_SCHEDULE = network.Schedule(epochs=2, least_steps=250, batch_size=32, rate=2e-3, weight_decay=0)


def _inputs(arrays: network.Arrays) -> dict[str, np.ndarray]:
    return {"normalised": arrays["normalised"].transpose(0, 2, 1)}


def _build(windows: int, statistics: int, count: int, ordered: bool) -> keras.Model:
    """count: of branches. Unless `ordered`, each filter spans all the statistics."""
    layers = keras.layers
    frame = keras.Input((windows, statistics))
    image = layers.Reshape((statistics, windows, 1))(layers.Permute((2, 1))(frame))
    branches = []
    for index, (size, dilation) in enumerate(_BRANCHES[:count]):
        branch = image if ordered else frame[:, None]
        for filters in (128, 64):
            branch = layers.Conv2D(
                filters,
                size if ordered else (1, size),
                dilation_rate=dilation,
                padding="same",
                activation="relu",
                name=f"branch{index}_{filters}",
            )(branch)
        branch = layers.Dropout(0.15)(layers.MaxPooling2D(3, padding="same")(branch))
        branches.append(layers.Flatten()(branch))
    joined = layers.Concatenate()(branches)
    for units, dropout in ((512, 0.2), (128, 0.1)):
        joined = layers.Dense(units, activation="relu", name=f"dense_{units}")(joined)
        joined = layers.Dropout(dropout)(joined)
    return keras.Model([frame], layers.Dense(len(CLASSES), name="classes")(joined))


def train(
    training: Features, validation: Features, seed: int, branches: int = 3, ordered: bool = True
) -> dict[str, np.ndarray]:
    """branches, ordered: see `_build`; other values are for the paper's claims about its design."""
    keras.utils.set_random_seed(seed)
    weights = network.fit_scaling(_inputs(training.arrays))
    weights["design"] = np.array([branches, ordered])
    inputs, labels = network_inputs(weights, training.arrays), class_indexes(training)
    model = _build(*inputs[0].shape[1:], *weights["design"])
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    network.fit(model, _SCHEDULE, loss, inputs, network.targets(labels, labels), seed)
    return weights | network.stored_weights(model)


def network_inputs(weights: network.Arrays, arrays: network.Arrays) -> list[np.ndarray]:
    return network.scaled(_inputs(arrays), weights)


def input_names(weights: network.Arrays, statistics: Sequence[str]) -> dict[str, list[str]]:
    return {"windows": list(statistics)}


def trained_network(weights: network.Arrays, inputs: list[np.ndarray]) -> keras.Model:
    model = _build(*inputs[0].shape[1:], *weights["design"])
    network.load_weights(model, weights)
    return model


def predict(weights: network.Arrays, arrays: network.Arrays) -> dict[str, np.ndarray]:
    inputs = network_inputs(weights, arrays)
    return {"logits": network.both_ways(trained_network(weights, inputs), inputs).mean(axis=0)}
