"""The default network, which runs along a whole chromosome and gives a curve of sweeps.

At each place the curve is the log likelihood ratio of a hard sweep there, and of a soft one,
against none. It is learned from stretches with no sweep, one or two, so a shoulder is far less
likely than the site beside it. A window's classes and a sweep's position are both sums of it.
"""

import functools
import math
from dataclasses import replace

import numpy as np
from scipy.special import logsumexp, softmax

from sweepflow.core.frames import CENTRAL_WINDOW, NEAREST_SWEEPS, SWEEP_CLASSES, WINDOWS_PER_FRAME
from sweepflow.features.definition import Definition
from sweepflow.features.frames import Frames
from sweepflow.features.names import (
    BINS_PER_WINDOW,
    CELLS_PER_WINDOW,
    DERIVED_CHANNELS,
    SPAN_NAMES,
)
from sweepflow.features.rows import Features
from sweepflow.models import network
from sweepflow.models.backend import keras, tf
from sweepflow.models.curve import PLACES, Truth, position_quantiles
from sweepflow.models.curve_network import build
from sweepflow.models.ranges import OUTSIDE, RANGES
from sweepflow.runtime.progress import progress

_SCHEDULE = network.Schedule(
    epochs=13, least_steps=200, batch_size=32, rate=1e-2, weight_decay=0.3, fused=True
)
# Two populations hold more to learn.
_WITH_CONTRAST = replace(_SCHEDULE, epochs=22)
_PARAMETER_WEIGHT, _DECOY_WEIGHT, _SHARING_WEIGHT = 0.5, 0.1, 1.0
# The steps of the convolutions, in bins. They reach no farther than the examples did.
_FRAME_STEPS, _SEGMENT_STEPS = (1, 3, 9, 12, 2), (1, 3, 9, 27, 2)
_ARRAYS = {"windows": ("statistics", "spans"), "bins": ("bins",), "cells": ("cells",)}
_PARTS = {"windows": 1, "bins": BINS_PER_WINDOW, "cells": CELLS_PER_WINDOW}
_WINDOWS_AT_ONCE, _WINDOWS_FOR_SCALING = 2000, 10_000
_LONGEST_PIECE = 4096
_ONE_UNPOLARISED_IN = 9
_SHARPNESSES = np.geomspace(0.5, 1.5, 25)
_OUTCOMES = PLACES * len(SWEEP_CLASSES)


def _channels(windows: network.Arrays, rows: slice | np.ndarray) -> dict[str, np.ndarray]:
    """Each input as (windows, parts of a window, channels)."""
    inputs = {}
    for name, arrays in _ARRAYS.items():
        parts = [windows[each][rows] for each in arrays]
        inputs[name] = np.concatenate([at.reshape(len(at), _PARTS[name], -1) for at in parts], 2)
    return inputs


def _compressed(inputs: network.Arrays, weights: network.Arrays) -> dict[str, np.ndarray]:
    return {at: network.compressed(values, weights[f"scale/{at}"]) for at, values in inputs.items()}


def _scaled(
    weights: network.Arrays, windows: network.Arrays, rows: slice | np.ndarray
) -> list[np.ndarray]:
    return network.scaled(_compressed(_channels(windows, rows), weights), weights)


def input_names(definition: Definition) -> dict[str, list[str]]:
    own = {name: [*definition.channels[name]] for name in ("bins", "cells")}
    return {"windows": [*definition.names, *SPAN_NAMES]} | own


def reach(weights: network.Arrays) -> int:
    """The windows to each side on which a window's classes depend."""
    return math.ceil(weights["steps"].sum() / BINS_PER_WINDOW) + CENTRAL_WINDOW


def _network(weights: network.Arrays) -> keras.Model:
    widths = [len(weights[f"scale/{name}"]) for name in _ARRAYS]
    parameters = max(len(weights["edges"]), 1)
    return build(widths, weights["steps"].tolist(), parameters, contrast="contrast" in weights)


def _loss(
    truth: list[tf.Tensor], outputs: list[tf.Tensor], log_odds: tuple[np.ndarray, float]
) -> tf.Tensor:
    """Of the true sweeps, among all the ways to have none, one, or two that keep apart.

    log_odds: see `Truth.log_odds`.
    """
    (curve, heads, likeness), (places, kinds, ranges, steps, decoys, shares) = outputs, truth
    (of_one, of_two), count, rows = log_odds, len(log_odds[0]), places.shape[0]
    evidence = tf.reduce_logsumexp(curve, axis=(2, 3)) - math.log(_OUTCOMES)
    left, right = np.nonzero(np.tri(count, k=-NEAREST_SWEEPS - 1).T)
    windows = np.arange(count)[:, None]
    ends, between = (windows == left) | (windows == right), (left < windows) & (windows < right)
    # Evidence that lasts from one sweep to the other counts only once, as it does in calling.
    lowest = -tf.math.log(tf.exp(-tf.clip_by_value(evidence, -30, 60)) @ between.astype(np.float32))
    shared, singles = tf.math.softplus(lowest), evidence + of_one
    pairs = singles @ ends.astype(np.float32) - shared + float(of_two - logsumexp(of_one @ ends))
    total = tf.reduce_logsumexp(tf.pad(tf.concat([singles, pairs], 1), [(0, 0), (1, 0)]), axis=1)

    outcomes = tf.one_hot(places * len(SWEEP_CLASSES) + kinds, count * _OUTCOMES)
    swept = tf.reduce_sum(tf.one_hot(places // PLACES, count), axis=1)
    true = tf.reduce_sum(outcomes * tf.reshape(curve, (rows, 1, -1)))
    true -= tf.reduce_sum(shared * tf.nn.relu(swept @ ends.astype(np.float32) - 1))

    heads, split = tf.one_hot(places // PLACES + steps, count) @ heads, ranges.shape[2] * RANGES
    logits, of_sharing = tf.reshape(heads[..., :split], (rows, 2, -1, RANGES)), heads[..., split:]
    sharing = tf.reduce_sum(
        abs(shares)[..., None] * -tf.math.softplus(-shares[..., None] * of_sharing)
    )
    parameters = tf.reduce_sum(tf.one_hot(ranges, RANGES) * tf.nn.log_softmax(logits))
    flags = tf.reduce_sum(tf.one_hot(decoys, likeness.shape[-1]) * tf.nn.log_softmax(likeness))
    others = _PARAMETER_WEIGHT * parameters + _DECOY_WEIGHT * flags + _SHARING_WEIGHT * sharing
    return (tf.reduce_sum(total) - true - others) / rows


def train(training: Features, validation: Features, seed: int) -> dict[str, np.ndarray]:
    """The validation set decides how sharply the curve is read for a position."""
    keras.utils.set_random_seed(seed)
    generator, frames = np.random.default_rng(seed), Frames.of(training.arrays)
    truth = Truth.of(training, generator)
    # The windows lie in the order in which they were given, which must change nothing.
    rows = frames.stretches[:, :1] + np.arange(truth.windows)
    sample = _channels(frames.windows, rows.ravel()[:: rows.size // _WINDOWS_FOR_SCALING + 1])
    weights = {f"scale/{name}": network.typical_size(values) for name, values in sample.items()}
    weights |= network.fit_scaling(_compressed(sample, weights), _WINDOWS_FOR_SCALING)
    steps = _SEGMENT_STEPS if truth.windows > WINDOWS_PER_FRAME else _FRAME_STEPS
    weights |= {"edges": truth.edges, "steps": np.array(steps)}
    if training.definition.contrast_chromosomes:
        weights["contrast"] = np.array(True)
    inputs = [np.empty((rows.size, *each.shape[1:]), np.float16) for each in sample.values()]
    for first in range(0, rows.size, _WINDOWS_AT_ONCE):
        some = slice(first, first + _WINDOWS_AT_ONCE)
        scaled = _scaled(weights, frames.windows, rows.ravel()[some])
        for whole, part in zip(inputs, scaled, strict=True):
            whole[some] = part
    inputs = [each.reshape(len(rows), -1, each.shape[-1]) for each in inputs]

    # A contig may lack the ancestral alleles that the others have. An unknown value is 0.
    derived = [name.endswith(DERIVED_CHANNELS) for name in training.definition.channels["cells"]]
    inputs[-1][::_ONE_UNPOLARISED_IN, :, derived] = 0

    model, loss = _network(weights), functools.partial(_loss, log_odds=truth.log_odds())
    schedule = _WITH_CONTRAST if "contrast" in weights else _SCHEDULE
    network.fit(
        model, schedule, loss, inputs, functools.partial(truth.of_batch, generator=generator), seed
    )
    weights |= network.stored_weights(model)
    return weights | {"sharpness": np.array(_sharpness(weights, validation))}


def _sharpness(weights: network.Arrays, validation: Features) -> float:
    """The factor on the curve with which intervals hold as many sweeps as they should.

    It is judged on the half with the most evidence, since only regions get an interval.
    """
    frames, truth = Frames.of(validation.arrays), Truth.of(validation, np.random.default_rng(0))
    scanner, inside = Scanner(weights), truth.places >= 0
    curves = np.array([scanner.scan(frames.windows, *stretch)[0] for stretch in frames.stretches])
    curves = np.pad(curves, [(0, 0), (NEAREST_SWEEPS,) * 2, (0, 0)], constant_values=-np.inf)
    windows, places = np.divmod(truth.places[inside], PLACES)
    centres = np.nonzero(inside)[0] * curves.shape[1] + NEAREST_SWEEPS + windows
    curve, positions = curves.reshape(-1, PLACES), CENTRAL_WINDOW + (places + 0.5) / PLACES
    highest = np.max([curve[centres + step].max(axis=1) for step in (-1, 0, 1)], axis=0)
    clear = highest >= np.median(highest)

    def misfit(factor: float) -> float:
        low, _, high = position_quantiles(factor * curve, centres[clear]).T
        return abs(np.mean((positions[clear] < low) | (positions[clear] > high)) - OUTSIDE)

    return float(min(_SHARPNESSES, key=misfit))


def _class_logits(curve: tf.Tensor) -> tf.Tensor:
    """(stretches, windows with a whole frame, CLASSES), if the classes are equally common.

    A window is linked to the sweeps in the others of its frame.
    """
    own = tf.reduce_logsumexp(curve, axis=2) - math.log(PLACES)
    frames = tf.signal.frame(own, WINDOWS_PER_FRAME, 1, axis=1)
    others = tf.concat([frames[:, :, :CENTRAL_WINDOW], frames[:, :, CENTRAL_WINDOW + 1 :]], 2)
    linked = tf.reduce_logsumexp(others, axis=2) - math.log(WINDOWS_PER_FRAME - 1)
    return tf.pad(tf.concat([frames[:, :, CENTRAL_WINDOW], linked], 2), [(0, 0), (0, 0), (0, 1)])


class Scanner:
    """A trained network. Its answer is the mean of those for a stretch and for its mirror image."""

    _last: "Scanner | None" = None

    def __init__(self, weights: network.Arrays) -> None:
        self.weights, self.network = weights, _network(weights)
        network.load_weights(self.network, weights)
        shapes = [tf.TensorSpec(each.shape) for each in self.network.inputs]
        self._compiled = tf.function(self.outputs, autograph=False).get_concrete_function(shapes)

    @classmethod
    def of(cls, weights: network.Arrays) -> "Scanner":
        """The last one is kept, since a genome comes in many parts and tracing takes a while."""
        if cls._last is None or cls._last.weights is not weights:
            cls._last = cls(weights)
        return cls._last

    def outputs(self, inputs: list[tf.Tensor]) -> list[tf.Tensor]:
        """The curve of either kind of sweep, and the logits of ranges, classes and decoys."""
        both = self.network([tf.concat([each, each[:, ::-1]], axis=0) for each in inputs])
        curve, mirrored = tf.split(both[0], 2)
        curve = (curve + mirrored[:, ::-1, ::-1]) / 2
        halves = (tf.split(each, 2) for each in both[1:])
        heads, decoys = ((plain + turned[:, ::-1]) / 2 for plain, turned in halves)
        return [tf.reduce_logsumexp(curve, axis=3), heads, _class_logits(curve), decoys]

    def inputs(self, windows: network.Arrays, first: int, end: int) -> list[np.ndarray]:
        scaled = _scaled(self.weights, windows, slice(first, end))
        return [each.reshape(1, -1, each.shape[-1]) for each in scaled]

    def scan(self, windows: network.Arrays, first: int, end: int) -> list[np.ndarray]:
        """One stretch at a time, since the order of sums may follow the size of a batch."""
        margin, pieces = reach(self.weights) + CENTRAL_WINDOW, []
        # A long one is taken in pieces, each with all that it depends on.
        for start in range(first, end, _LONGEST_PIECE):
            low, high = max(start - margin, first), min(start + _LONGEST_PIECE + margin, end)
            inputs = [tf.constant(each) for each in self.inputs(windows, low, high)]
            own = slice(start - low, start - low + _LONGEST_PIECE)
            pieces.append([each.numpy()[0, own] for each in self._compiled(inputs)])
        return [np.concatenate(each) for each in zip(*pieces, strict=True)]


def predict(weights: network.Arrays, frames: Frames) -> dict[str, np.ndarray]:
    """positions: (rows, 3), see `position_quantiles`. decoys: (rows, DECOYS), probabilities.

    shared: with a contrast, (rows, 1), the logit that a sweep there is in that population too.
    """
    scanner, order = Scanner.of(weights), np.argsort(frames.stretches[:, 0], kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(frames.stretches[order, 0])) + 1)
    logits, ranges, positions, decoys, shared = [], [], [], [], []
    split = max(len(weights["edges"]), 1) * RANGES
    for rows in progress(groups, "Scanning", "stretches"):
        first, end = frames.stretches[rows[0]]
        curve, heads, classes, likeness = scanner.scan(frames.windows, first, end)
        centres = frames.centres[rows] - first
        logits.append(classes[centres - CENTRAL_WINDOW])
        ranges.append(heads[centres, :split].reshape(len(rows), -1, RANGES))
        shared.append(heads[centres, split:])
        positions.append(position_quantiles(weights["sharpness"] * curve, centres))
        decoys.append(softmax(likeness[centres], axis=1)[:, 1:])
    found = {"logits": logits, "range_logits": ranges, "positions": positions, "decoys": decoys}
    found |= {"shared": shared} if "contrast" in weights else {}
    return {name: np.concatenate(parts)[np.argsort(order)] for name, parts in found.items()}
