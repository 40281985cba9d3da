"""A network that is blind to the order of individuals, after Chan et al. (2018).

It reads the matrix of dosages, or of haplotypes. Its filters are one row high, and the rows are
merged by their mean and their standard deviation.
"""

import functools
from collections.abc import Callable

import numpy as np

from sweepflow.features.rows import Features
from sweepflow.features.statistics import row_sums
from sweepflow.features.statistics.snps import MISSING, matrix_rows, unpack_dosages
from sweepflow.models.backend import keras, tf
from sweepflow.models.model import classes_of
from sweepflow.models.network import Arrays, Schedule
from sweepflow.models.snp_network import FirstLayer, SnpNetwork, body_inputs, finish_body

_SCHEDULE = Schedule(epochs=5, least_steps=100, batch_size=32, rate=4e-3, weight_decay=0.1)
_ROW_FILTERS = 8


def _row_sums(
    dosages: np.ndarray, parts: np.ndarray, count: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    return row_sums.row_sums(dosages, parts, int(count), weights)


class RowFilters(FirstLayer):
    """Each sees a dosage, the mean of its column, and the row's dosages at two SNPs to each side.

    The two sides share their weights, so the filters do not depend on direction.
    """

    reach = row_sums.REACH

    def __init__(self) -> None:
        super().__init__(name="row_filters")
        shape = (row_sums.CHANNELS, row_sums.FILTERS)
        self.kernel = self.add_weight(shape=shape, initializer="glorot_uniform", name="kernel")
        self.built = True

    def call(self, dosages: tf.Tensor) -> tf.Tensor:
        padded, count = tf.pad(dosages, [[self.reach] * 2, [0, 0]]), tf.shape(dosages)[0]
        channels = [dosages]
        for distance in range(1, self.reach + 1):
            left, right = self.reach - distance, self.reach + distance
            channels.append((padded[left : left + count] + padded[right : right + count]) / 2)
        root = tf.sqrt(tf.reduce_mean(dosages, axis=1, keepdims=True) + row_sums.LEVEL_FLOOR)
        level, ones = row_sums.LEVEL_SCALE * root - row_sums.LEVEL_CENTRE, tf.ones_like(dosages)
        return tf.nn.relu(
            tf.tensordot(tf.stack([*channels, level * ones, ones], 2), self.kernel, 1)
        )

    def sums(self, values: tf.Tensor, parts: tf.Tensor, count: int) -> tf.Tensor:
        @tf.custom_gradient
        def of_weights(weights: tf.Tensor) -> tuple[tf.Tensor, Callable[[tf.Tensor], tf.Tensor]]:
            def gradient(slopes: tf.Tensor) -> tf.Tensor:
                given = [values, parts, weights, slopes]
                found = tf.numpy_function(row_sums.row_sums_gradient, given, tf.float32)
                return tf.ensure_shape(found, weights.shape)

            found = tf.numpy_function(_row_sums, [values, parts, count, weights], tf.float32)
            return tf.ensure_shape(found, (None, None, row_sums.FILTERS)), gradient

        return of_weights(tf.convert_to_tensor(self.kernel))


def _dosages(rows: int, arrays: Arrays, row: int) -> np.ndarray:
    """A missing call gets its SNP's mean."""
    dosages = unpack_dosages(arrays["dosages"][row], rows)
    if (missing := dosages == MISSING).any():
        called = np.maximum((~missing).sum(axis=1, keepdims=True, dtype=np.float32), 1)
        dosages = np.where(missing, dosages.sum(1, keepdims=True, where=~missing) / called, dosages)
    return dosages


def _build(rows: int, classes: int) -> SnpNetwork:
    inputs = body_inputs(rows, row_sums.FILTERS)
    along = keras.layers.Conv2D(
        _ROW_FILTERS, (3, 1), padding="same", activation="relu", name="along_rows"
    )
    values = keras.layers.Concatenate()([inputs[0], along(inputs[0] - 2)])
    spread = keras.ops.sqrt(keras.ops.var(values, axis=2) + 1e-3)
    merged = keras.layers.Concatenate()([keras.ops.mean(values, axis=2), 2 * spread])
    body = finish_body(inputs, merged, classes)
    return SnpNetwork(functools.partial(_dosages, rows), RowFilters(), body)


def train(training: Features, validation: Features, seed: int) -> dict[str, np.ndarray]:
    keras.utils.set_random_seed(seed)
    rows = matrix_rows(training.definition.chromosomes or 0, phased=training.definition.phased)
    network = _build(rows, len(classes_of(training)))
    network.train(training, _SCHEDULE, seed)
    return network.stored_weights(training) | {"rows": np.array(rows)}


def filter_names(weights: Arrays) -> list[str]:
    return [f"filter {number + 1}" for number in range(row_sums.FILTERS)]


def trained_network(weights: Arrays) -> SnpNetwork:
    return _build(int(weights["rows"]), len(weights["layers/classes/bias"])).load(weights)


def predict(weights: Arrays, arrays: Arrays) -> dict[str, np.ndarray]:
    return {"logits": trained_network(weights).logits(arrays)}
