"""Looking into a network: the gradients of its scores, and what its convolutions give."""

import numpy as np

from sweepflow.explanation.attribution import Attribution, Panel, centred
from sweepflow.frames import CLASSES
from sweepflow.models.backend import keras, tf
from sweepflow.models.classifier import architecture_module
from sweepflow.models.model import Model
from sweepflow.models.network import Arrays

_PATH_STEPS = 64


class Gradients:
    """Of some frames. Gradients are per standard deviation of an input, as the network reads it."""

    def __init__(self, model: Model, arrays: Arrays) -> None:
        module = architecture_module(model.architecture)
        neutral = {
            name: np.ma.median(np.ma.masked_invalid(model.weights[f"neutral/{name}"]), axis=0)
            for name in model.arrays
        }
        median = {name: frame.filled(np.nan)[None] for name, frame in neutral.items()}
        self.inputs = module.network_inputs(model.weights, arrays)
        self._baseline = module.network_inputs(model.weights, median)
        self._network = module.trained_network(model.weights, self.inputs)
        self._names = module.input_names(model.weights, model.definition.names)
        self._temperature = model.temperature

    def scores(self, inputs: list[np.ndarray], label: str) -> tuple[np.ndarray, list[np.ndarray]]:
        """Each row's score, averaged with its mirror image's as in `predict`, and its gradients."""
        tensors = [tf.constant(array, tf.float32) for array in inputs]
        with tf.GradientTape() as tape:
            tape.watch(tensors)
            both = self._network(tensors) + self._network([each[:, ::-1] for each in tensors])
            weights = (centred(label) / 2 / self._temperature).astype(np.float32)
            scores = tf.reduce_sum(both[:, : len(CLASSES)] * weights, axis=1)
        return scores.numpy(), [each.numpy() for each in tape.gradient(scores, tensors)]

    def attribution(self, row: int, label: str, method: str) -> Attribution:
        # The frame, the baseline, and then the midpoints of equal steps from one to the other.
        steps = 0 if method == "gradient" else _PATH_STEPS
        shares = np.append([1, 0], (np.arange(steps) + 0.5) / _PATH_STEPS)[:, None, None]
        starts = self._baseline
        changes = [array[row] - start for array, start in zip(self.inputs, starts, strict=True)]
        path = [start + shares * change for start, change in zip(starts, changes, strict=True)]
        scores, gradients = self.scores(path, label)
        panels = [
            Panel(title, names, along[2:].mean(axis=0) * change[0] if steps else along[0])
            for (title, names), along, change in zip(
                self._names.items(), gradients, changes, strict=True
            )
        ]
        return Attribution(label, method, float(scores[0]), float(scores[1]), panels)

    def feature_maps(self, row: int) -> list[Panel]:
        """Each convolution's filters along the frame; of an image, their mean over its rows."""
        kinds = (keras.layers.Conv1D, keras.layers.Conv2D)
        layers = [layer for layer in self._network.layers if isinstance(layer, kinds)]
        inner = keras.Model(self._network.inputs, [layer.output for layer in layers])
        maps = [each.numpy()[0] for each in inner([array[[row]] for array in self.inputs])]
        return [
            Panel(
                layer.name,
                [str(number + 1) for number in range(values.shape[-1])],
                values.mean(axis=0) if values.ndim == 3 else values,
            )
            for layer, values in zip(layers, maps, strict=True)
        ]
