"""The normalisation of Kern and Schrider (2018), which keeps only each statistic's shape."""

import numpy as np


def normalise_frames(values: np.ndarray) -> np.ndarray:
    """Make each statistic sum to 1 along the last axis, which is the windows of a frame.

    A negative minimum is subtracted first, and all zeros become equal shares. NaN, from a window
    with no accessible base, counts as the mean of the others.
    """
    known = ~np.isnan(values)
    mean = np.where(known, values, 0).sum(axis=-1) / np.maximum(known.sum(axis=-1), 1)
    values = np.where(known, values, mean[..., None])
    values = values - np.minimum(values.min(axis=-1, keepdims=True), 0)
    total = values.sum(axis=-1, keepdims=True)
    return np.divide(values, total, out=np.full_like(values, 1 / values.shape[-1]), where=total > 0)
