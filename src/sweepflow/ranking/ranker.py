"""Each allele's probability of being the favoured one, and the chance that none of them is."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, logsumexp, softmax
from sklearn.linear_model import LogisticRegression

from sweepflow.ranking.examples import ENRICHMENT, FATES, FIXED, SEGREGATING, Examples
from sweepflow.ranking.scorer import Scorer, train_scorer

# Each scorer leaves out one fold, on which its scores are calibrated.
_FOLDS = 3
_TEMPERATURES = (0.5, 10.0)
# In standard deviations. Real data hold outliers that no simulation showed.
_LARGEST_INPUT = 6
# A summary that hardly varies in simulations must not have its rounding errors magnified.
_LEAST_SPREAD = 0.5


def _summary(features: np.ndarray, scores: np.ndarray, outlines: np.ndarray) -> np.ndarray:
    """What tells a sweep's fate: how good its best alleles are, and what they are like.

    features, scores: (sweeps, alleles, …), with a score of -inf where there is no allele.
    """
    scores = np.maximum(scores, -30)
    shares = softmax(scores, axis=1).astype(np.float32)
    typical = np.einsum("sa,sadf->sf", shares, features)
    return np.column_stack([logsumexp(scores, axis=1), typical, outlines])


@dataclass(frozen=True)
class Ranker:
    """mean, deviation: of the features. middle, spread: likewise, of a `_summary`."""

    mean: np.ndarray
    deviation: np.ndarray
    scorers: list[Scorer]
    temperature: float
    middle: np.ndarray
    spread: np.ndarray
    fates: LogisticRegression

    def __call__(self, features: np.ndarray, outline: np.ndarray) -> tuple[np.ndarray, float]:
        """The probability of each of one region's alleles, and that the favoured one is fixed."""
        features = _standardised(features, self.mean, self.deviation)
        scores = np.mean([each(features) for each in self.scorers], axis=0) / self.temperature
        # With one more allele that is none, a region may be without any.
        padded, scores = np.pad(features, [(0, 1), (0, 0), (0, 0)]), np.append(scores, -np.inf)
        summary = _summary(padded[None], scores[None], outline[None])
        chances = self.fates.predict_proba(_standardised(summary, self.middle, self.spread))[0]
        chances[FIXED] *= ENRICHMENT
        chances[SEGREGATING] *= len(features) > 0
        chances /= chances.sum()
        shares = np.exp(scores[:-1] - logsumexp(scores))
        return chances[SEGREGATING] * shares, float(chances[FIXED])


def _standardised(features: np.ndarray, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    values = np.subtract(features, mean, dtype=np.float32)
    values /= deviation
    return np.clip(values, -_LARGEST_INPUT, _LARGEST_INPUT, out=values)


def train_ranker(examples: Examples, seed: int) -> Ranker:
    generator, weights = np.random.default_rng(seed), examples.log_weights
    sample = examples.features[:, ::8][np.isfinite(weights[:, ::8])].astype(np.float64)
    mean, deviation = sample.mean(axis=(0, 1)), sample.std(axis=(0, 1))
    # A feature that never varied has taught nothing, so it is silenced.
    deviation[deviation < 1e-3] = np.inf
    features = _standardised(examples.features, mean, deviation)

    folds, known = np.arange(len(features)) % _FOLDS, examples.fates == SEGREGATING
    scorers, scores = [], np.empty_like(weights)
    for fold in range(_FOLDS):
        rows = np.flatnonzero(known & (folds != fold))
        scorers.append(train_scorer(features, weights, rows, generator))
        scores[fold::_FOLDS] = scorers[-1](features[fold::_FOLDS])
    temperature = minimize_scalar(
        lambda at: -log_softmax(scores[known] / at + weights[known], axis=1)[:, 0].sum(),
        bounds=_TEMPERATURES,
    ).x

    summaries = _summary(features, scores / temperature + weights, examples.outlines)
    middle, spread = summaries.mean(axis=0), np.maximum(summaries.std(axis=0), _LEAST_SPREAD)
    # One average sweep of each fate keeps all of them possible.
    summaries = _standardised(np.vstack([summaries, *[middle] * FATES]), middle, spread)
    fates = LogisticRegression(C=0.05, max_iter=1000)
    fates.fit(summaries, np.append(examples.fates, range(FATES)))
    return Ranker(mean, deviation, scorers, float(temperature), middle, spread, fates)
