"""The three-branch convolutional network of Kern and Schrider (2018)."""

from collections.abc import Sequence

import numpy as np

from sweepflow.features import Features
from sweepflow.frames import CLASSES
from sweepflow.models import network
from sweepflow.models.backend import keras
from sweepflow.models.model import class_indexes
from sweepflow.progress import progress

# The filter size and the dilation, along statistics and windows, of each branch.
_BRANCHES = ((3, (1, 1)), (2, (1, 3)), (2, (1, 4)))
_BATCH_SIZE = 32
_MOST_EPOCHS = 100
# Training stops when validation accuracy has not gained this much for so many epochs.
_LEAST_GAIN, _PATIENCE = 0.001, 5


def _inputs(arrays: network.Arrays) -> dict[str, np.ndarray]:
    return {"normalised": arrays["normalised"].transpose(0, 2, 1)}


def _build(windows: int, statistics: int) -> keras.Model:
    layers = keras.layers
    frame = keras.Input((windows, statistics))
    image = layers.Reshape((statistics, windows, 1))(layers.Permute((2, 1))(frame))
    branches = []
    for index, (size, dilation) in enumerate(_BRANCHES):
        branch = image
        for filters in (128, 64):
            branch = layers.Conv2D(
                filters,
                size,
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


def train(training: Features, validation: Features, seed: int) -> dict[str, np.ndarray]:
    keras.utils.set_random_seed(seed)
    scaling = network.fit_scaling(_inputs(training.arrays))
    inputs = network.scaled(_inputs(training.arrays), scaling)
    held_out = network.scaled(_inputs(validation.arrays), scaling)
    model, labels = _build(*inputs[0].shape[1:]), class_indexes(training)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    run = network.epochs(
        model, keras.optimizers.Adam(), loss, inputs, (labels, labels), _BATCH_SIZE, seed
    )
    best_accuracy, best_epoch = -1.0, 0
    for epoch in progress(range(_MOST_EPOCHS), "Training", "epochs"):
        next(run)
        accuracy = np.mean(_scores(model, held_out).argmax(axis=1) == class_indexes(validation))
        if accuracy >= best_accuracy + _LEAST_GAIN:
            best_accuracy, best_epoch, weights = accuracy, epoch, network.stored_weights(model)
        elif epoch - best_epoch >= _PATIENCE:
            break
    return scaling | weights


def _scores(model: keras.Model, inputs: list[np.ndarray]) -> np.ndarray:
    return (network.outputs(model, inputs) + network.outputs(model, [inputs[0][:, ::-1]])) / 2


def network_inputs(weights: network.Arrays, arrays: network.Arrays) -> list[np.ndarray]:
    return network.scaled(_inputs(arrays), weights)


def input_names(weights: network.Arrays, statistics: Sequence[str]) -> dict[str, list[str]]:
    return {"windows": list(statistics)}


def trained_network(weights: network.Arrays, inputs: list[np.ndarray]) -> keras.Model:
    model = _build(*inputs[0].shape[1:])
    network.load_weights(model, weights)
    return model


def predict(weights: network.Arrays, arrays: network.Arrays) -> dict[str, np.ndarray]:
    inputs = network_inputs(weights, arrays)
    return {"logits": _scores(trained_network(weights, inputs), inputs)}
