"""The Extra-Trees classifier of the original S/HIC (Schrider and Kern 2016).

scikit-learn grows the trees. They are stored and read as plain arrays, since its own form of
storage is a pickle.
"""

from collections.abc import Mapping

import numpy as np

from sweepflow.features.rows import Features
from sweepflow.models.model import class_indexes

_TREES = 100
# Keeps the logarithm finite where no tree votes for a class.
_PSEUDO_VOTES = 0.5


def train(training: Features, validation: Features, seed: int) -> dict[str, np.ndarray]:
    """Chooses the share of features that each split tries on the validation set."""
    from sklearn.ensemble import ExtraTreesClassifier

    frames, held_out = training.arrays["normalised"], validation.arrays["normalised"]
    rows = np.concatenate([frames, frames[:, :, ::-1]]).reshape(2 * len(frames), -1)
    labels = np.tile(class_indexes(training), 2)
    forests = (
        ExtraTreesClassifier(
            _TREES, max_features=share, min_samples_split=5, random_state=seed
        ).fit(rows, labels)
        for share in (0.1, 0.3)
    )
    forest = max(
        forests,
        key=lambda each: each.score(held_out.reshape(len(held_out), -1), class_indexes(validation)),
    )
    return forest_arrays([estimator.tree_ for estimator in forest.estimators_])


def forest_arrays(trees: list) -> dict[str, np.ndarray]:
    """All trees' nodes in one series. Children are numbered within their tree; a leaf has -1."""
    return {
        "roots": np.cumsum([0] + [tree.node_count for tree in trees[:-1]]),
        "children": np.concatenate(
            [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
        ).astype(np.int32),
        "feature": np.concatenate([tree.feature for tree in trees]).astype(np.int16),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "shares": np.concatenate([tree.value[:, 0] for tree in trees]).astype(np.float32),
    }


def votes(weights: Mapping[str, np.ndarray], rows: np.ndarray) -> np.ndarray:
    """(rows, classes): the class shares in the leaves that each row reaches, summed over trees."""
    total = np.zeros((len(rows), weights["shares"].shape[1]))
    for root in weights["roots"]:
        nodes, moving = np.full(len(rows), root), np.arange(len(rows))
        while len(moving := moving[weights["children"][nodes[moving], 0] > nodes[moving] - root]):
            at = nodes[moving]
            right = rows[moving, weights["feature"][at]] > weights["threshold"][at]
            nodes[moving] = root + weights["children"][at, right.astype(int)]
        total += weights["shares"][nodes]
    return total


def predict(
    weights: Mapping[str, np.ndarray], arrays: Mapping[str, np.ndarray]
) -> dict[str, np.ndarray]:
    frames = arrays["normalised"]
    both = [votes(weights, each.reshape(len(frames), -1)) for each in (frames, frames[:, :, ::-1])]
    return {"logits": np.log(both[0] + both[1] + _PSEUDO_VOTES)}
