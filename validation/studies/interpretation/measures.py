"""How well attributions and feature maps tell what a network does."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy.stats import spearmanr

from sweepflow.core.frames import WINDOWS_PER_FRAME
from sweepflow.explanation.attribution import Attribution, centred, gradients_of
from sweepflow.explanation.curve_gradients import CurveGradients
from sweepflow.explanation.gradients import Gradients
from sweepflow.features.rows import Features
from sweepflow.models.balancing import sweep_windows
from sweepflow.models.classifier import score
from sweepflow.models.model import Model

REMOVED_SHARES = (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4)


def _by_window(values: np.ndarray) -> np.ndarray:
    """In the frame, beyond which a scanning network's values are cut off."""
    if len(values) % WINDOWS_PER_FRAME:
        return values[(len(values) - WINDOWS_PER_FRAME) // 2 :][:WINDOWS_PER_FRAME]
    return values.reshape(WINDOWS_PER_FRAME, -1, values.shape[1]).sum(axis=1)


def profile(found: Attribution, window_size: int) -> np.ndarray:
    """The size of the attributions in each window. Per-SNP gradients are averaged over its SNPs."""
    if found.snps and found.method == "gradient":
        windows, sizes = found.snps.offsets // window_size, abs(found.snps.values).sum(axis=1)
        total, count = (np.bincount(windows, each, WINDOWS_PER_FRAME) for each in (sizes, None))
        return total / np.maximum(count, 1)
    return np.sum([_by_window(abs(panel.values)).sum(axis=1) for panel in found.panels], axis=0)


def distances(profiles: np.ndarray, frames: Features) -> np.ndarray:
    """In windows, from the peak of each frame's profile to its sweep."""
    return abs(profiles.argmax(axis=1) - sweep_windows(frames))


def _flat(found: Attribution) -> np.ndarray:
    if found.snps:
        return found.snps.values.sum(axis=1)
    return np.concatenate([panel.values.ravel() for panel in found.panels])


def removal_order(found: Attribution) -> np.ndarray:
    """Inputs, or SNPs, from the most salient on: a slope by its size, and a share by its value."""
    values = _flat(found)
    return np.argsort(-(abs(values) if found.method == "gradient" else values), kind="stable")


def _kept(order: np.ndarray) -> np.ndarray:
    ranks = np.argsort(order)
    return ranks >= np.ceil(np.array(REMOVED_SHARES) * len(order))[:, None]


def _curve_scores(
    gradients: CurveGradients, frames: Features, row: int, order: np.ndarray
) -> np.ndarray:
    """An input is removed from all the parts of a window together."""
    own, centre = gradients.inputs(frames.arrays, row)
    kept, widths = _kept(order), [each.shape[2] for each in own]
    span, windows = len(order) // sum(widths), own[0].shape[1]
    masks, inputs = np.split(kept, span * np.cumsum(widths)[:-1], axis=1), []
    for mask, array, neutral in zip(masks, own, gradients.baseline(own), strict=True):
        mask = mask.reshape(len(kept), span, -1)[:, span // 2 - centre :][:, :windows]
        inputs.append(np.where(mask.repeat(array.shape[1] // windows, axis=1), array, neutral))
    return gradients.scores(inputs, centre, frames.columns["label"][row]).numpy()


def falls(model: Model, frames: Features, orders: Sequence[np.ndarray]) -> np.ndarray:
    """The mean fall of the true class's score at each of the `REMOVED_SHARES`.

    A statistic is removed by giving it its neutral value, and a SNP by leaving it out.
    """
    gradients, labels = gradients_of(model), frames.columns["label"]
    if isinstance(gradients, CurveGradients):
        found = np.array([_curve_scores(gradients, frames, *each) for each in enumerate(orders)])
    elif isinstance(gradients, Gradients):
        scores = []
        for row, order in enumerate(orders):
            own = gradients.inputs(frames.arrays, row)
            masks = np.split(_kept(order), np.cumsum([each.size for each in own])[:-1], axis=1)
            inputs = [
                np.where(mask.reshape(-1, *array.shape[1:]), array, neutral)
                for mask, array, neutral in zip(masks, own, gradients.baseline, strict=True)
            ]
            scores.append(gradients.scores(inputs, labels[row]).numpy())
        found = np.array(scores)
    else:
        thinned = frames.take(np.repeat(np.arange(len(frames)), len(REMOVED_SHARES)))
        thinned = replace(
            thinned, arrays={name: thinned.arrays[name] for name in {*model.arrays, "dosages"}}
        )
        for row, kept in enumerate(each for order in orders for each in _kept(order)):
            for name in ("offsets", "counts", "dosages"):
                thinned.arrays[name][row] = thinned.arrays[name][row][kept]
        weights = [centred(label, model.classes) for label in thinned.columns["label"]]
        found = (score(model, thinned)["log_probabilities"] * weights).sum(axis=1)
        found = found.reshape(len(frames), -1)
    return (found[:, :1] - found).mean(axis=0)


def randomised(model: Model, frames: Features) -> Model:
    """With the values of each layer's weights shuffled. `frames` must have neutral ones."""
    generator = np.random.default_rng(1)
    weights = model.weights | {
        name: generator.permutation(values.ravel()).reshape(values.shape)
        for name, values in model.weights.items()
        if name.startswith("layers/")
    }
    if "neutral/sums" in weights:
        network = model.design.module.trained_network(weights)
        weights |= network.stored_weights(frames)
    return replace(model, weights=weights)


def likeness(first: Sequence[Attribution], second: Sequence[Attribution]) -> tuple[float, float]:
    """The mean rank correlation between pairs of maps, of their values and of their sizes."""
    pairs = [(_flat(one), _flat(other)) for one, other in zip(first, second, strict=True)]
    signed = np.mean([spearmanr(one, other).statistic for one, other in pairs])
    return signed, np.mean([spearmanr(abs(one), abs(other)).statistic for one, other in pairs])


def best_filter(model: Model, frames: Features, profiles: np.ndarray) -> tuple[str, float, float]:
    """The filter whose highest or lowest window best finds the sweep, in the even frames.

    Returns its layer, how often it is right in the odd frames, and there the mean correlation of
    its values along the frame with the `profiles` of the attributions.
    """
    maps = [gradients_of(model).feature_maps(frames.arrays, row) for row in range(len(frames))]
    layers = [panel.title for panel in maps[0] for _ in panel.names] * 2
    values = np.array([np.hstack([_by_window(panel.values) for panel in each]) for each in maps])
    values = np.concatenate([values, -values], axis=2)
    right = values.argmax(axis=1) == sweep_windows(frames)[:, None]
    best = int(right[::2].mean(axis=0).argmax())
    pairs = zip(values[1::2, :, best], profiles[1::2], strict=True)
    correlation = np.mean([np.corrcoef(one, other)[0, 1] for one, other in pairs if one.std() > 0])
    return layers[best], right[1::2, best].mean(), correlation


def band_agreement(sets: Sequence[np.ndarray]) -> float:
    """The mean Jaccard index of a band with the one most like it from another seed."""
    overlaps = []
    for first, second in combinations(sets, 2):
        pairs = np.stack(np.broadcast_arrays(first[:, None], second[None]))
        shared = np.maximum(pairs[..., 1].min(axis=0) - pairs[..., 0].max(axis=0) + 1, 0)
        index = shared / ((np.diff(pairs)[..., 0] + 1).sum(axis=0) - shared)
        overlaps += [*index.max(axis=0), *index.max(axis=1)]
    return float(np.mean(overlaps))
