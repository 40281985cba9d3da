"""The columns that describe a window: its class and its probabilities."""

import numpy as np

from sweepflow.frames import CLASSES, WINDOWS_PER_FRAME

NO_CLASS = "NA"


def grouped(log_probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The log probabilities of a sweep, of being linked to one, and of neutrality."""
    hard, soft, linked_hard, linked_soft, neutral = log_probabilities.T
    with np.errstate(invalid="ignore"):
        return np.logaddexp(hard, soft), np.logaddexp(linked_hard, linked_soft), neutral


def log_prior(prevalence: float) -> np.ndarray:
    """Of each class in a genome where this share of windows holds a sweep."""
    linked = (1 - prevalence) * (1 - (1 - prevalence) ** (WINDOWS_PER_FRAME - 1))
    neutral = (1 - prevalence) ** WINDOWS_PER_FRAME
    return np.log([prevalence / 2, prevalence / 2, linked / 2, linked / 2, neutral])


def probability_columns(
    log_probabilities: np.ndarray, log_weights: np.ndarray | float = 0.0
) -> dict[str, np.ndarray]:
    """`class` is the likeliest once each is weighted; the probabilities are left unweighted."""
    probabilities = np.exp(log_probabilities)
    likeliest = np.array(CLASSES)[np.argmax(log_probabilities + log_weights, axis=1)]
    columns = {"class": np.where(np.isnan(probabilities[:, 0]), NO_CLASS, likeliest)}
    columns |= {f"p_{name}": probabilities[:, index] for index, name in enumerate(CLASSES)}
    return columns | {"p_sweep": columns["p_hard"] + columns["p_soft"]}
