"""Looking into a network: the gradients of its scores, and what its convolutions give."""

from collections.abc import Callable

import numpy as np

from sweepflow.explanation.attribution import Attribution, Panel, centred
from sweepflow.models.backend import keras, tf
from sweepflow.models.model import Model
from sweepflow.models.network import Arrays


def path_shares(steps: int) -> np.ndarray:
    """The frame, the baseline, and then the midpoints of equal steps from one to the other."""
    return np.append([1, 0], (np.arange(steps) + 0.5) / steps).astype(np.float32)


PATH_SHARES = path_shares(64)
# Every layer's values are kept for each point, until its gradient is known.
_POINTS_AT_ONCE = 36


def mirrored_scores(
    model: Model, network: keras.Model, inputs: list[tf.Tensor], label: str
) -> tf.Tensor:
    """Each row's score, averaged with its mirror image's as in `predict`."""
    both = network(inputs) + network([each[:, ::-1] for each in inputs])
    weights = (centred(label, model.classes) / 2 / model.temperature).astype(np.float32)
    return tf.reduce_sum(both[:, : len(weights)] * weights, axis=1)


def typical_neutral(model: Model, name: str, axis: int | tuple[int, ...]) -> np.ndarray:
    """The median of an array over the neutral simulations that the model keeps."""
    return np.ma.median(np.ma.masked_invalid(model.weights[f"neutral/{name}"]), axis).filled(np.nan)


def with_slopes(
    score: Callable[..., tf.Tensor], path: list[tf.Tensor], *others: object
) -> tuple[tf.Tensor, list[tf.Tensor]]:
    """Each row's score, and its gradient for each of the inputs."""
    with tf.GradientTape() as tape:
        tape.watch(path)
        scores = score(path, *others)
    return scores, tape.gradient(scores, path)


def along_path(
    slopes: Callable[[list[tf.Tensor]], tuple[tf.Tensor, list[tf.Tensor]]],
    starts: list[np.ndarray],
    ends: list[np.ndarray],
    method: str,
    shares: np.ndarray = PATH_SHARES,
) -> tuple[float, float, list[np.ndarray]]:
    """The scores of one row's inputs and of its baseline, and each input's attribution.

    slopes: see `with_slopes`.
    """
    integrated = method != "gradient"
    shares = shares[: None if integrated else 2, None, None]
    changes = [end - start for end, start in zip(ends, starts, strict=True)]
    scores, parts = [], []
    for some in np.array_split(shares, -(-len(shares) // _POINTS_AT_ONCE)):
        path = [start + some * change for start, change in zip(starts, changes, strict=True)]
        own, gradients = slopes([tf.constant(each, tf.float32) for each in path])
        scores += own.numpy().tolist()
        parts.append([each.numpy() for each in gradients])
    found = [
        along[2:].mean(axis=0) * change[0] if integrated else along[0]
        for along, change in zip(
            map(np.concatenate, zip(*parts, strict=True)), changes, strict=True
        )
    ]
    return scores[0], scores[1], found


def convolutions_of(network: keras.Model) -> keras.Model:
    """A network with the same inputs, whose outputs are those of each convolution."""
    kinds = (keras.layers.Conv1D, keras.layers.Conv2D)
    layers = [layer for layer in network.layers if isinstance(layer, kinds)]
    return keras.Model(network.inputs, [layer.output for layer in layers])


def filter_panels(
    convolutions: keras.Model, inputs: list[np.ndarray], rows_axis: int
) -> list[Panel]:
    """Each convolution's filters along one frame; of an image, their mean over its rows."""
    maps = [each.numpy()[0] for each in keras.tree.flatten(convolutions(inputs))]
    return [
        Panel(
            name,
            [str(number + 1) for number in range(values.shape[-1])],
            values.mean(axis=rows_axis) if values.ndim == 3 else values,
        )
        for name, values in zip(convolutions.output_names, maps, strict=True)
    ]


class Gradients:
    """Of a network that reads statistics. They are per standard deviation of an input."""

    def __init__(self, model: Model) -> None:
        self._model, self._module = model, model.design.module
        median = {name: typical_neutral(model, name, axis=0)[None] for name in model.arrays}
        self.baseline = self._module.network_inputs(model.weights, median)
        self._network = self._module.trained_network(model.weights, self.baseline)
        self._convolutions = convolutions_of(self._network)
        self._names = self._module.input_names(model.weights, model.definition.names)

    def inputs(self, arrays: Arrays, row: int) -> list[np.ndarray]:
        frame = {name: arrays[name][[row]] for name in self._model.arrays}
        return self._module.network_inputs(self._model.weights, frame)

    def scores(self, inputs: list[tf.Tensor], label: str) -> tf.Tensor:
        return mirrored_scores(self._model, self._network, inputs, label)

    def attribution(self, arrays: Arrays, row: int, label: str, method: str) -> Attribution:
        score, neutral, found = along_path(
            lambda path: with_slopes(self.scores, path, label),
            self.baseline,
            self.inputs(arrays, row),
            method,
        )
        panels = [
            Panel(title, names, values)
            for (title, names), values in zip(self._names.items(), found, strict=True)
        ]
        return Attribution(label, method, score, neutral, panels)

    def feature_maps(self, arrays: Arrays, row: int) -> list[Panel]:
        return filter_panels(self._convolutions, self.inputs(arrays, row), rows_axis=0)
