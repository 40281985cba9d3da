"""The columns that describe a window: its class and its probabilities."""

import numpy as np

from sweepflow.core.frames import CLASSES, CLASSES_BY_NUMBER, WINDOWS_PER_FRAME, sweep_columns
from sweepflow.models.model import true_classes
from sweepflow.models.scores import Scores

NO_CLASS = "NA"


def grouped(log_probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The log probabilities of a sweep, of being linked to one, and of neutrality."""
    if log_probabilities.shape[1] == 2:
        sweep, neutral = log_probabilities.T
        return sweep, np.full(len(sweep), -np.inf), neutral
    hard, soft, linked_hard, linked_soft, neutral = log_probabilities.T
    with np.errstate(invalid="ignore"):
        return np.logaddexp(hard, soft), np.logaddexp(linked_hard, linked_soft), neutral


def log_prior(prevalence: float, classes: int) -> np.ndarray:
    """Of each class in a genome where this share of windows holds a sweep."""
    if classes == 2:
        return np.log([prevalence, 1 - prevalence])
    linked = (1 - prevalence) * (1 - (1 - prevalence) ** (WINDOWS_PER_FRAME - 1))
    neutral = (1 - prevalence) ** WINDOWS_PER_FRAME
    return np.log([prevalence / 2, prevalence / 2, linked / 2, linked / 2, neutral])


def probability_columns(
    log_probabilities: np.ndarray, log_weights: np.ndarray | float = 0.0
) -> dict[str, np.ndarray]:
    """`class` is the likeliest once each is weighted; the probabilities are left unweighted.

    Those of classes that the model lacks are NaN.
    """
    probabilities, classes = (
        np.exp(log_probabilities),
        CLASSES_BY_NUMBER[log_probabilities.shape[1]],
    )
    likeliest = np.array(classes)[np.argmax(log_probabilities + log_weights, axis=1)]
    columns = {"class": np.where(np.isnan(probabilities[:, 0]), NO_CLASS, likeliest)}
    known = dict(zip(classes, probabilities.T, strict=True))
    columns |= {f"p_{name}": known.get(name, np.full(len(likeliest), np.nan)) for name in CLASSES}
    return columns | {"p_sweep": probabilities[:, : sweep_columns(classes)].sum(axis=1)}


def score_table(scores: Scores) -> dict[str, np.ndarray]:
    """Any rows' likeliest classes and probabilities, simulated ones too."""
    probabilities = probability_columns(scores.log_probabilities)
    if scores.observed:
        return scores.columns | probabilities
    columns = {name: at for name, at in scores.columns.items() if name not in ("stream", "label")}
    identity = {"replicate": columns.pop("index"), "true_class": true_classes(scores)}
    return identity | probabilities | columns
