"""A small network that scores alleles, so that the softmax of a sweep's is their probability.

It trains in less time than TensorFlow takes to start and trace it, so it is written in NumPy.
Both sides of an allele pass through the same first layer, which makes it blind to direction.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

_WIDTH, _EPOCHS, _LEAST_STEPS, _BATCH = 32, 15, 100, 32
_RATE, _WEIGHT_DECAY, _MOMENTA = 0.01, 0.7, (0.9, 0.99)


class Scorer(NamedTuple):
    first: np.ndarray
    first_bias: np.ndarray
    second: np.ndarray
    second_bias: np.ndarray
    last: np.ndarray

    def _layers(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        sides = np.maximum(features.reshape(-1, len(self.first)) @ self.first + self.first_bias, 0)
        joined = sides[::2] + sides[1::2]
        return sides, joined, np.maximum(joined @ self.second + self.second_bias, 0)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """(…) from standardised features (…, sides, features)."""
        return (self._layers(features)[2] @ self.last).reshape(features.shape[:-2])

    def gradient(self, features: np.ndarray, log_weights: np.ndarray) -> "Scorer":
        """Of the mean negative log probability of each sweep's first allele; see `Examples`."""
        sides, joined, top = self._layers(features)
        errors = softmax((top @ self.last).reshape(log_weights.shape) + log_weights, axis=1)
        errors[:, 0] -= 1
        errors = errors.ravel() / len(errors)
        at_top = np.outer(errors, self.last) * (top > 0)
        at_sides = np.repeat(at_top @ self.second.T, 2, axis=0) * (sides > 0)
        return Scorer(
            features.reshape(len(sides), -1).T @ at_sides,
            at_sides.sum(axis=0),
            joined.T @ at_top,
            at_top.sum(axis=0),
            errors @ top,
        )


def train_scorer(
    features: np.ndarray, log_weights: np.ndarray, rows: np.ndarray, generator: np.random.Generator
) -> Scorer:
    """By AdamW on some rows, at a rate that rises for a tenth of the steps and then falls to 0."""
    inputs = features.shape[-1]
    shapes = [(inputs, _WIDTH), (_WIDTH,), (_WIDTH, _WIDTH), (_WIDTH,), (_WIDTH,)]
    scales = [inputs**-0.5, 0, _WIDTH**-0.5, 0, 0]
    drawn = (generator.standard_normal(shape, dtype=np.float32) for shape in shapes)
    scorer = Scorer(*(values * scale for values, scale in zip(drawn, scales, strict=True)))
    means, squares = ([np.zeros_like(each) for each in scorer] for _ in range(2))
    steps = max(_EPOCHS * len(rows) // _BATCH, _LEAST_STEPS) if len(rows) else 0
    for step in range(1, steps + 1):
        batch = generator.choice(rows, _BATCH)
        rate = _RATE * min(10 * step / steps, (1 - step / steps) / 0.9)
        gradients = scorer.gradient(features[batch], log_weights[batch])
        for weights, gradient, mean, square in zip(scorer, gradients, means, squares, strict=True):
            mean += (gradient - mean) * (1 - _MOMENTA[0]) / (1 - _MOMENTA[0] ** step)
            square += (gradient**2 - square) * (1 - _MOMENTA[1]) / (1 - _MOMENTA[1] ** step)
            weights -= rate * (mean / (np.sqrt(square) + 1e-8) + _WEIGHT_DECAY * weights)
    return scorer
