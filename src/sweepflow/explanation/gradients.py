"""Looking into a network: the gradients of its scores, and what its convolutions give."""

import numpy as np

from sweepflow.explanation.attribution import Attribution, Panel, centred
from sweepflow.models.backend import keras, tf
from sweepflow.models.model import Model
from sweepflow.models.network import Arrays

_PATH_STEPS = 64
# The frame, the baseline, and then the midpoints of equal steps from one to the other.
PATH_SHARES = np.append([1, 0], (np.arange(_PATH_STEPS) + 0.5) / _PATH_STEPS).astype(np.float32)


def mirrored_scores(
    model: Model, network: keras.Model, inputs: list[tf.Tensor], label: str
) -> tf.Tensor:
    """Each row's score, averaged with its mirror image's as in `predict`."""
    both = network(inputs) + network([each[:, ::-1] for each in inputs])
    weights = (centred(label, model.classes) / 2 / model.temperature).astype(np.float32)
    return tf.reduce_sum(both[:, : len(weights)] * weights, axis=1)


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
        neutral = {
            name: np.ma.median(np.ma.masked_invalid(model.weights[f"neutral/{name}"]), axis=0)
            for name in model.arrays
        }
        median = {name: frame.filled(np.nan)[None] for name, frame in neutral.items()}
        self.baseline = self._module.network_inputs(model.weights, median)
        self._network = self._module.trained_network(model.weights, self.baseline)
        self._convolutions = convolutions_of(self._network)
        self._names = self._module.input_names(model.weights, model.definition.names)

    def inputs(self, arrays: Arrays, row: int) -> list[np.ndarray]:
        frame = {name: arrays[name][[row]] for name in self._model.arrays}
        return self._module.network_inputs(self._model.weights, frame)

    def scores(self, inputs: list[np.ndarray], label: str) -> tuple[np.ndarray, list[np.ndarray]]:
        """Each row's score, and its gradients."""
        tensors = [tf.constant(array, tf.float32) for array in inputs]
        with tf.GradientTape() as tape:
            tape.watch(tensors)
            scores = mirrored_scores(self._model, self._network, tensors, label)
        return scores.numpy(), [each.numpy() for each in tape.gradient(scores, tensors)]

    def attribution(self, arrays: Arrays, row: int, label: str, method: str) -> Attribution:
        integrated = method != "gradient"
        shares, starts = PATH_SHARES[: None if integrated else 2, None, None], self.baseline
        changes = [end - start for end, start in zip(self.inputs(arrays, row), starts, strict=True)]
        path = [start + shares * change for start, change in zip(starts, changes, strict=True)]
        scores, gradients = self.scores(path, label)
        panels = [
            Panel(title, names, along[2:].mean(axis=0) * change[0] if integrated else along[0])
            for (title, names), along, change in zip(
                self._names.items(), gradients, changes, strict=True
            )
        ]
        return Attribution(label, method, float(scores[0]), float(scores[1]), panels)

    def feature_maps(self, arrays: Arrays, row: int) -> list[Panel]:
        return filter_panels(self._convolutions, self.inputs(arrays, row), rows_axis=0)
