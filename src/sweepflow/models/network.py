"""What the neural networks share: scaling their inputs, the training loop, and their weights.

Inputs are (rows, positions along the frame, channels), so mirroring a frame reverses axis 1.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sweepflow.models.backend import keras, tf
from sweepflow.runtime.progress import progress

Arrays = Mapping[str, np.ndarray]
# From the rows of a batch that are taken as they are, and those that are mirrored, to its truth.
Targets = Callable[[np.ndarray, np.ndarray], Any]

# In standard deviations. Real data hold outliers that no simulation showed the network.
_LARGEST_INPUT = 8
_ROWS_PER_PREDICTION = 512


def typical_size(values: np.ndarray) -> np.ndarray:
    """The mean size of each channel along the last axis, or 1 if that is 0 or unknown."""
    size = abs(np.ma.masked_invalid(values)).mean(axis=tuple(range(values.ndim - 1))).filled(0)
    return np.where(size > 0, size, 1).astype(np.float32)


def compressed(values: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Logarithmic far from 0 on either side, and linear within a tenth of a channel's scale."""
    return np.arcsinh(values * (10 / scale))


def fit_scaling(inputs: Arrays, most_rows: int = 2000) -> dict[str, np.ndarray]:
    """Each channel's mean and standard deviation, as weights for `scaled`."""
    weights = {}
    for name, values in inputs.items():
        sample = np.ma.masked_invalid(values[:: len(values) // most_rows + 1].astype(np.float64))
        weights[f"mean/{name}"] = sample.mean(axis=(0, 1)).filled(0).astype(np.float32)
        deviation = sample.std(axis=(0, 1)).filled(0).astype(np.float32)
        # A channel that never varied in training has taught nothing, so it is silenced.
        weights[f"deviation/{name}"] = np.where(deviation > 1e-6, deviation, np.float32(np.inf))
    return weights


def scaled(inputs: Arrays, weights: Arrays) -> list[np.ndarray]:
    """Standardised inputs, in which an unknown value is the mean."""
    results = []
    for name, values in inputs.items():
        values = np.subtract(values, weights[f"mean/{name}"], dtype=np.float32, order="C")
        values /= weights[f"deviation/{name}"]
        values[np.isnan(values)] = 0
        results.append(np.clip(values, -_LARGEST_INPUT, _LARGEST_INPUT, out=values))
    return results


def stored_weights(network: keras.Layer) -> dict[str, np.ndarray]:
    return {f"layers/{weight.path}": weight.numpy() for weight in network.weights}


def load_weights(network: keras.Layer, weights: Arrays) -> None:
    for weight in network.weights:
        weight.assign(weights[f"layers/{weight.path}"])


def both_ways(network: keras.Model, inputs: Sequence[np.ndarray]) -> np.ndarray:
    """(2, rows, outputs): for each frame as it is, and for its mirror image.

    The last batch is padded, because the order of sums may follow the size of a batch, and a row's
    answer must not depend on the other rows.
    """
    count, size = len(inputs[0]), _ROWS_PER_PREDICTION
    batches = [np.arange(first, first + size) % count for first in range(0, count, size)]
    results = [
        [network([array[rows, ::direction] for array in inputs]).numpy() for direction in (1, -1)]
        for rows in batches
    ]
    return np.concatenate(results, axis=1)[:, :count]


@dataclass(frozen=True)
class Schedule:
    """AdamW, whose learning rate rises to `rate` for a tenth of the steps and then falls to 0.

    fused: compile each step with XLA, which takes seconds and pays for many small operations.
    """

    epochs: int
    least_steps: int
    batch_size: int
    rate: float
    weight_decay: float
    fused: bool = False

    def batches(self, examples: int, seed: int) -> np.ndarray:
        """The rows of each step: (steps, batch size). Every epoch has them in another order."""
        steps = max(self.epochs * examples // self.batch_size, self.least_steps)
        generator, count = np.random.default_rng(seed), steps * self.batch_size
        order = np.concatenate([generator.permutation(examples) for _ in range(0, count, examples)])
        return order[:count].reshape(steps, self.batch_size)

    def optimizer(self, steps: int) -> keras.optimizers.Optimizer:
        rates = keras.optimizers.schedules.CosineDecay(
            0.0, steps - steps // 10, warmup_target=self.rate, warmup_steps=steps // 10
        )
        return keras.optimizers.AdamW(rates, weight_decay=self.weight_decay)


def targets(plain: np.ndarray, mirrored: np.ndarray) -> Targets:
    """Those of the frames as they are, and those of their mirror images."""
    return lambda rows, turned: np.concatenate([plain[rows], mirrored[turned]])


def fit(
    network: keras.Model,
    schedule: Schedule,
    loss: Callable[[Any, Any], tf.Tensor],
    inputs: Sequence[np.ndarray],
    truth_of: Targets,
    seed: int,
) -> None:
    """Train, mirroring half of each batch."""
    batches = schedule.batches(len(inputs[0]), seed)
    optimizer = schedule.optimizer(len(batches))
    optimizer.build(network.trainable_weights)

    @tf.function(autograph=False, jit_compile=schedule.fused)
    def step(batch: list[tf.Tensor], truth: Any) -> None:
        with tf.GradientTape() as tape:
            value = loss(truth, network(batch, training=True))
        optimizer.apply(tape.gradient(value, network.trainable_weights), network.trainable_weights)

    for plain, mirrored in progress(batches.reshape(len(batches), 2, -1), "Training", "batches"):
        step(
            [np.concatenate([array[plain], array[mirrored, ::-1]]) for array in inputs],
            truth_of(plain, mirrored),
        )
