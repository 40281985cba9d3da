"""What the two networks that read SNPs have in common.

A first layer answers at every SNP, from (SNPs, rows) to (SNPs, rows, filters). Its answers are
added up in equal parts of the frame, so any number of SNPs fits and none is cropped. The body,
an ordinary network, takes the `levels` of those sums and the parts' coverage.

Such an architecture has `trained_network(weights)` and `filter_names(weights)`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sweepflow.features.rows import Features
from sweepflow.features.statistics.snps import FREQUENCY_GROUPS, PARTS, frequency_groups
from sweepflow.models import network
from sweepflow.models.backend import keras, tf
from sweepflow.models.model import class_indexes
from sweepflow.models.network import Arrays
from sweepflow.runtime.progress import progress

Values = Callable[[Arrays, int], np.ndarray]

_FRAMES_AT_ONCE = 512
# A part's sums are scaled up to a wholly accessible one, but by no more than ten times.
_LEAST_COVERAGE = 0.1
_NEUTRAL_FRAMES = 100
_SIGNATURE = (
    tf.TensorSpec((None, None), tf.float32),
    tf.TensorSpec((None,), tf.int32),
    tf.TensorSpec((), tf.int32),
)


class FirstLayer(keras.layers.Layer):
    """It does not depend on direction, so a frame is mirrored by reversing its parts."""

    # The SNPs to either side that an answer depends on.
    reach = 0

    def sums(self, values: tf.Tensor, parts: tf.Tensor, count: int) -> tf.Tensor:
        """(count, rows, filters): the answers added up by the SNPs' parts, of which -1 is none."""
        return tf.math.unsorted_segment_sum(self(values), parts, count)


def parts_of(arrays: Arrays, row: int) -> np.ndarray:
    """The part of the frame that holds each SNP."""
    offsets = arrays["offsets"][row].astype(np.int64)
    return (offsets * PARTS // arrays["length"][row]).astype(np.int32)


def levels(sums: tf.Tensor, coverage: tf.Tensor) -> tf.Tensor:
    """The logarithm of sums, (…, PARTS, rows, filters), per accessible part."""
    return tf.math.log1p(sums / tf.maximum(coverage, _LEAST_COVERAGE)[..., None, None])


def body_inputs(rows: int, filters: int) -> list[keras.KerasTensor]:
    return [keras.Input((PARTS, rows, filters)), keras.Input((PARTS,))]


def finish_body(
    inputs: list[keras.KerasTensor], values: keras.KerasTensor, classes: int
) -> keras.Model:
    """Convolution, pooling and dense layers over `values`, (frames, PARTS, channels)."""
    layers, coverage = keras.layers, inputs[1][:, :, None]
    weights = coverage / keras.ops.maximum(keras.ops.sum(coverage, axis=1, keepdims=True), 1)
    # Mutation rates differ along a genome, so a part is compared with its own frame too.
    level = keras.ops.sum(weights * values, axis=1, keepdims=True)
    values = layers.Concatenate()([(values - level) * coverage, values / 4, 1 - coverage])
    for name, filters, pooled in (("fine", 32, 2), ("middle", 32, 5), ("coarse", 64, 1)):
        values = layers.Conv1D(filters, 3, padding="same", activation="relu", name=name)(values)
        values = layers.AveragePooling1D(pooled)(values) if pooled > 1 else values
    values = layers.Dense(96, activation="relu", name="frame")(layers.Flatten()(values))
    return keras.Model(inputs, layers.Dense(classes, name="classes")(values))


@dataclass(frozen=True, eq=False)
class SnpNetwork:
    """values: from features' arrays and a row of them to that frame's input to `first`."""

    values: Values
    first: FirstLayer
    body: keras.Model

    @cached_property
    def add_up(self) -> Callable[[np.ndarray, np.ndarray, int], tf.Tensor]:
        return tf.function(self.first.sums, input_signature=_SIGNATURE, autograph=False)

    def levels(self, arrays: Arrays, rows: Sequence[int]) -> np.ndarray:
        sums = [self.add_up(self.values(arrays, row), parts_of(arrays, row), PARTS) for row in rows]
        return levels(np.stack(sums), arrays["coverage"][rows]).numpy()

    def logits(self, arrays: Arrays) -> np.ndarray:
        """The mean of the answers for each frame and for its mirror image."""
        results, frames = [], range(len(arrays["coverage"]))
        for first in frames[::_FRAMES_AT_ONCE]:
            rows = frames[first : first + _FRAMES_AT_ONCE]
            inputs = [self.levels(arrays, rows), arrays["coverage"][rows]]
            results.append(network.both_ways(self.body, inputs).mean(axis=0))
        return np.concatenate(results)

    def _batch(self, arrays: Arrays, rows: np.ndarray) -> tuple[np.ndarray, ...]:
        """The frames' SNPs in one series, and their coverage. Every second frame is mirrored.

        Columns of zeros, which belong to no part, keep a filter from reaching into the next frame.
        """
        values, parts = [], []
        for place, row in enumerate(rows):
            own, found = self.values(arrays, row), parts_of(arrays, row)
            found = place * PARTS + (PARTS - 1 - found if place % 2 else found)
            values += [own, np.zeros((self.first.reach, own.shape[1]), np.float32)]
            parts += [found, np.full(self.first.reach, -1, np.int32)]
        coverage = arrays["coverage"][rows]
        coverage[1::2] = coverage[1::2, ::-1]
        return np.concatenate(values), np.concatenate(parts), coverage

    def train(
        self,
        training: Features,
        schedule: network.Schedule,
        seed: int,
        before_step: Callable[[float], object] = lambda done: None,
    ) -> None:
        """`before_step` is told the share of the training that is done."""
        batches, size = schedule.batches(len(training), seed), schedule.batch_size
        optimizer = schedule.optimizer(len(batches))
        optimizer.exclude_from_weight_decay(var_names=["edges"])
        variables = self.first.trainable_weights + self.body.trainable_weights
        optimizer.build(variables)

        def step(
            values: tf.Tensor, parts: tf.Tensor, coverage: tf.Tensor, truth: tf.Tensor
        ) -> None:
            with tf.GradientTape() as tape:
                sums = self.first.sums(values, parts, tf.constant(size * PARTS))
                sums = tf.reshape(sums, (size, *self.body.inputs[0].shape[1:]))
                logits = self.body([levels(sums, coverage), coverage])
                choices = tf.one_hot(truth, logits.shape[1])
                loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(choices, logits))
            optimizer.apply(tape.gradient(loss, variables), variables)

        coverage = tf.TensorSpec((size, PARTS), tf.float32)
        signature = (*_SIGNATURE[:2], coverage, tf.TensorSpec((size,), tf.int64))
        compiled = tf.function(step, input_signature=signature, autograph=False)
        labels = class_indexes(training)
        for index, rows in enumerate(progress(batches, "Training", "batches")):
            before_step(index / len(batches))
            compiled(*self._batch(training.arrays, rows), labels[rows])

    def stored_weights(self, training: Features) -> dict[str, np.ndarray]:
        """With `neutral/sums`, (FREQUENCY_GROUPS, filters): their mean in a neutral part's row."""
        arrays, chromosomes = training.arrays, training.definition.chromosomes or 0
        neutral = np.flatnonzero(training.columns["label"] == "neutral")[:_NEUTRAL_FRAMES]
        total = np.float32(0)
        for row in neutral:
            groups = frequency_groups(arrays["counts"][row], chromosomes).astype(np.int32)
            sums = self.add_up(self.values(arrays, row), groups, len(FREQUENCY_GROUPS))
            total += sums.numpy().mean(axis=1)
        weights = network.stored_weights(self.first) | network.stored_weights(self.body)
        return weights | {"neutral/sums": total / arrays["coverage"][neutral].sum()}

    def load(self, weights: Arrays) -> "SnpNetwork":
        for part in (self.first, self.body):
            network.load_weights(part, weights)
        return self
