"""Looking into the network that runs along chromosomes."""

import functools

import numpy as np

from sweepflow.core.frames import CENTRAL_WINDOW
from sweepflow.explanation.attribution import Attribution, Panel, centred
from sweepflow.explanation.gradients import (
    along_path,
    filter_panels,
    path_shares,
    typical_neutral,
    with_slopes,
)
from sweepflow.features.frames import Frames
from sweepflow.models.architectures import density
from sweepflow.models.backend import keras, tf
from sweepflow.models.curve_network import Along
from sweepflow.models.model import Model
from sweepflow.models.network import Arrays

# Its layers are normalised, which bends the score more along the path than others' is.
_PATH_SHARES = path_shares(160)


class CurveGradients:
    """Over all the windows that a row's score depends on, with each one's parts added up.

    Beyond a contig or a simulation there is no input, and the values are 0.
    """

    def __init__(self, model: Model) -> None:
        self._model, self._scanner = model, density.Scanner.of(model.weights)
        self._reach, self._names = (
            density.reach(model.weights),
            density.input_names(model.definition),
        )
        windows = {name: typical_neutral(model, name, axis=(0, 1))[None] for name in model.arrays}
        self._neutral = self._scanner.inputs(windows, 0, 1)
        network = self._scanner.network
        outputs = [layer.output for layer in network.layers if isinstance(layer, Along)]
        self._convolutions = keras.Model(network.inputs, outputs)
        inputs = [tf.TensorSpec(each.shape) for each in network.inputs]
        signature = [inputs, tf.TensorSpec((), tf.int32), tf.TensorSpec([len(model.classes)])]
        slopes = functools.partial(with_slopes, self._weighted)
        self._slopes = tf.function(lambda *given: slopes(*given), signature, autograph=False)

    def inputs(self, arrays: Arrays, row: int) -> tuple[list[np.ndarray], int]:
        """And which of their windows is the row's."""
        frames = Frames.of(arrays)
        centre, around = frames.centres[row], np.array([-self._reach, self._reach + 1])
        first, end = np.clip(centre + around, *frames.stretches[row])
        return self._scanner.inputs(frames.windows, first, end), int(centre - first)

    def baseline(self, inputs: list[np.ndarray]) -> list[np.ndarray]:
        return [np.tile(each, (1, inputs[0].shape[1], 1)) for each in self._neutral]

    def _weights(self, label: str) -> np.ndarray:
        return (centred(label, self._model.classes) / self._model.temperature).astype(np.float32)

    def _weighted(self, inputs: list[tf.Tensor], centre: int, weights: np.ndarray) -> tf.Tensor:
        logits = self._scanner.outputs(inputs)[2][:, centre - CENTRAL_WINDOW]
        return tf.reduce_sum(logits * weights, axis=1)

    def scores(self, inputs: list[tf.Tensor], centre: int, label: str) -> tf.Tensor:
        return self._weighted(inputs, centre, self._weights(label))

    def _padded(self, values: np.ndarray, centre: int) -> np.ndarray:
        """values: (windows, names)."""
        absent = self._reach - np.array([centre, len(values) - 1 - centre])
        return np.pad(values, [absent, (0, 0)])

    def attribution(self, arrays: Arrays, row: int, label: str, method: str) -> Attribution:
        inputs, centre = self.inputs(arrays, row)
        score, neutral, found = along_path(
            lambda path: self._slopes(path, centre, self._weights(label)),
            self.baseline(inputs),
            inputs,
            method,
            _PATH_SHARES,
        )
        windows = len(found[0])
        panels = [
            Panel(
                title,
                names,
                self._padded(values.reshape(windows, -1, len(names)).sum(axis=1), centre),
            )
            for (title, names), values in zip(self._names.items(), found, strict=True)
        ]
        return Attribution(label, method, score, neutral, panels, windows=2 * self._reach + 1)

    def feature_maps(self, arrays: Arrays, row: int) -> list[Panel]:
        """Each window's mean over its bins."""
        inputs, centre = self.inputs(arrays, row)
        windows = inputs[0].shape[1]
        return [
            Panel(
                at.title,
                at.names,
                self._padded(at.values.reshape(windows, -1, len(at.names)).mean(axis=1), centre),
            )
            for at in filter_panels(self._convolutions, inputs, rows_axis=0)
        ]
