"""The band-pass network: its first layer passes the SNPs whose allele count lies in a band."""

import logging
from dataclasses import replace

import numpy as np
from scipy.special import log_softmax

from sweepflow.core.frames import CENTRAL_WINDOW, WINDOWS_PER_FRAME
from sweepflow.features.rows import Features
from sweepflow.models.backend import keras
from sweepflow.models.bands import (
    THESIS_BANDS,
    BandPass,
    LearningBandPass,
    bands_between,
    highest_count,
    scaled_bands,
)
from sweepflow.models.model import class_indexes, classes_of
from sweepflow.models.network import Arrays, Schedule
from sweepflow.models.options import fixed_bands
from sweepflow.models.snp_network import SnpNetwork, body_inputs, finish_body

logger = logging.getLogger(__name__)

_SCHEDULE = Schedule(epochs=6, least_steps=100, batch_size=32, rate=4e-3, weight_decay=0.1)
_LEARNING, _TRIAL = replace(_SCHEDULE, epochs=3), replace(_SCHEDULE, epochs=1)
_LEARNED_BANDS = 6


def _counts(arrays: Arrays, row: int) -> np.ndarray:
    return arrays["counts"][row].astype(np.float32)[:, None]


def _build(bands: np.ndarray, chromosomes: int, classes: int) -> SnpNetwork:
    inputs = body_inputs(1, len(bands))
    body = finish_body(inputs, inputs[0][:, :, 0], classes)
    return SnpNetwork(_counts, BandPass(bands, chromosomes), body)


def _untrained(bands: np.ndarray, training: Features, seed: int) -> SnpNetwork:
    keras.utils.set_random_seed(seed)
    return _build(bands, training.definition.chromosomes or 0, len(classes_of(training)))


def _sample(training: Features) -> tuple[int, bool]:
    return training.definition.chromosomes or 0, bool(training.definition.derived_counts)


def learn_bands(
    initial: np.ndarray, training: Features, seed: int
) -> tuple[np.ndarray, SnpNetwork]:
    """The bands, and a network with hard filters for them whose body has had a first training."""
    chromosomes, derived = _sample(training)
    body, filters = _untrained(initial, training, seed).body, LearningBandPass(initial, chromosomes)
    SnpNetwork(_counts, filters, body).train(training, _LEARNING, seed, filters.harden)
    bands = filters.bands(highest_count(chromosomes, derived=derived))
    return bands, SnpNetwork(_counts, BandPass(bands, chromosomes), body)


def _tune_bands(training: Features, validation: Features, seed: int) -> np.ndarray:
    """Of several sets, the one that does best on the validation set after a short trial."""
    chromosomes, derived = _sample(training)
    highest = highest_count(chromosomes, derived=derived)
    candidates = [scaled_bands(THESIS_BANDS, chromosomes, derived=derived)]
    for count in (3, 6):
        shares = np.arange(1, count) / count
        candidates += [bands_between(cuts, highest) for cuts in (shares, highest ** (shares - 1))]

    def likelihood(bands: np.ndarray) -> float:
        network = _untrained(bands, training, seed)
        network.train(training, _TRIAL, seed)
        found = log_softmax(network.logits(validation.arrays), axis=1)
        return found[np.arange(len(validation)), class_indexes(validation)].mean()

    return max(candidates, key=likelihood)


def _spectra(training: Features) -> np.ndarray:
    """(classes, counts): the mean number of SNPs with each count in the central window."""
    totals = np.zeros((len(classes_of(training)), _sample(training)[0] + 1))
    labels = class_indexes(training)
    columns = (training.arrays[name] for name in ("offsets", "length", "counts"))
    for label, offsets, length, counts in zip(labels, *columns, strict=True):
        central = offsets // (length // WINDOWS_PER_FRAME) == CENTRAL_WINDOW
        totals[label] += np.bincount(counts[central], minlength=totals.shape[1])
    return totals / np.bincount(labels)[:, None]


def train(
    training: Features, validation: Features, seed: int, bands: str = "learned"
) -> dict[str, np.ndarray]:
    """bands: as `--bands`. Learning starts from bands of about equal width, cut at random."""
    chromosomes, derived = _sample(training)
    if bands == "learned":
        jitter = np.random.default_rng(seed).uniform(-0.5, 0.5, _LEARNED_BANDS - 1)
        cuts = (np.arange(1, _LEARNED_BANDS) + jitter) / _LEARNED_BANDS
        initial = bands_between(cuts, highest_count(chromosomes, derived=derived))
        chosen, network = learn_bands(initial, training, seed)
    else:
        frequencies = THESIS_BANDS if bands in ("thesis", "tuned") else fixed_bands(bands)
        initial = scaled_bands(frequencies, chromosomes, derived=derived)
        chosen = _tune_bands(training, validation, seed) if bands == "tuned" else initial
        network = _untrained(chosen, training, seed)
    network.train(training, _SCHEDULE, seed)
    weights = {"bands": chosen, "initial_bands": initial, "spectra": _spectra(training)}
    logger.info("The bands pass %s.", ", ".join(filter_names(weights)))
    return weights | network.stored_weights(training)


def filter_names(weights: Arrays) -> list[str]:
    return [
        f"count {low}" if low == high else f"counts {low} to {high}"
        for low, high in weights["bands"].tolist()
    ]


def trained_network(weights: Arrays) -> SnpNetwork:
    classes, counts = weights["spectra"].shape
    return _build(weights["bands"], counts - 1, classes).load(weights)


def predict(weights: Arrays, arrays: Arrays) -> dict[str, np.ndarray]:
    return {"logits": trained_network(weights).logits(arrays)}
