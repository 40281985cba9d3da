"""Size histories from the folded frequency spectrum."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from sweepflow.core.history import SizeHistory
from sweepflow.features.statistics.diversity import harmonic_numbers
from sweepflow.fitting.background import Windows

# Epochs start at these multiples of the effective size, in generations.
_EPOCH_STARTS = np.array([0, 0.012, 0.035, 0.09, 0.22, 0.5, 1.2, 3.0])
_SIZE_LIMITS = (0.01, 300)
# The prior SD of the change in log size between epochs, which settles what the spectrum cannot.
_SMOOTHNESS = 1.0
_BOOTSTRAPS = 12
_WINDOWS_PER_BLOCK = 4
_MOST_CLASSES = 18


def branch_length_weights(chromosomes: int, classes: np.ndarray, width: int) -> np.ndarray:
    """(classes, width): turns first coalescence times of 2, 3, … lineages into a folded spectrum.

    The spectrum is the mean length of the branches with each minor count, summed from one of the
    rising `classes` to the next. The recursion is that of Polanski and Kimmel (2003).
    """
    n, carriers = chromosomes, np.arange(1, chromosomes)
    members = np.searchsorted(classes, np.minimum(carriers, n - carriers), side="right")
    weights = np.zeros((len(classes), width))
    current, following = np.full(n - 1, 6 / (n + 1)), 30 * (n - 2 * carriers) / (n + 1) / (n + 2)
    for j in range(2, n + 1):
        weights[:, j - 2] = np.bincount(members, current, len(classes) + 1)[1:]
        scale = (3 + 2 * j) / (j * (n + j + 1))
        step = (n - 2 * carriers) * following - (1 + j) * (n - j) / (2 * j - 1) * current
        current, following = following, scale * step
    return weights


@dataclass(frozen=True)
class Spectrum:
    """An observed folded spectrum in blocks of windows, and how to predict it.

    counts: (blocks, classes). bases: (blocks,). weights: see `branch_length_weights`, averaged
    over the numbers of chromosomes that were called, which allows for missing calls.
    """

    counts: np.ndarray
    bases: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, windows: Windows, called: np.ndarray, minimum_minor_count: int) -> "Spectrum":
        # Each sample size costs its square, and in a large sample they differ little.
        steps = int(np.clip(20_000 / called.max(), 4, 200))
        sizes = np.quantile(called, (np.arange(steps) + 0.5) / steps).astype(int)
        highest = max(int(np.median(sizes)) // 2, minimum_minor_count)
        spaced = np.geomspace(
            minimum_minor_count, max(0.85 * highest, minimum_minor_count), _MOST_CLASSES
        )
        classes = np.unique(spaced.round().astype(int))
        distinct, repeats = np.unique(sizes, return_counts=True)
        # A base is likelier to show as a SNP the more chromosomes are called at it.
        shares = repeats / harmonic_numbers(distinct[-1])[distinct]
        weights = sum(
            branch_length_weights(size, classes, distinct[-1] - 1) * share
            for size, share in zip(distinct, shares / shares.sum(), strict=True)
        )
        blocks = np.arange(0, len(windows), _WINDOWS_PER_BLOCK)
        counts = np.add.reduceat(np.add.reduceat(windows.spectra, classes, axis=1), blocks)
        return cls(counts, np.add.reduceat(windows.bases, blocks), np.asarray(weights))

    def expected(self, history: SizeHistory) -> np.ndarray:
        """SNPs in each class per base and unit of mutation rate."""
        lineages = np.arange(2, self.weights.shape[1] + 2)
        return self.weights @ history.first_coalescence_times(lineages)

    def covariance(self) -> np.ndarray:
        """Of the SNPs per base in the classes, from the scatter between blocks.

        Linked SNPs are not independent, and neighbouring classes rise and fall together. The
        scatter of blocks' totals is taken out, since it says nothing of the spectrum's shape.
        """
        totals = self.counts.sum(axis=0)
        residuals = self.counts - self.counts.sum(axis=1, keepdims=True) * totals / totals.sum()
        scatter = residuals.T @ residuals
        # Few blocks cannot show how many classes vary together.
        trust = len(self.counts) / (len(self.counts) + len(totals) / 2)
        own = (1 - trust) * np.diag(scatter) + totals + 1 + (0.005 * totals) ** 2
        return (trust * scatter + np.diag(own)) / float(self.bases.sum()) ** 2

    def mutation_rate(self, history: SizeHistory) -> float:
        """The rate at which a given history yields as many SNPs as were seen."""
        return float(self.counts.sum() / self.bases.sum() / self.expected(history).sum())


def fit_histories(
    spectrum: Spectrum, mutation_rate: float, effective_size: float, generator: np.random.Generator
) -> list[SizeHistory]:
    """The best history, then those for resampled blocks, which carry the fit's uncertainty."""
    blocks, starts = len(spectrum.bases), _EPOCH_STARTS * effective_size
    whitening = np.linalg.inv(np.linalg.cholesky(spectrum.covariance()))

    def fit(rows: np.ndarray, guess: np.ndarray, trend: np.ndarray | float = 0.0) -> np.ndarray:
        observed = spectrum.counts[rows].sum(axis=0) / spectrum.bases[rows].sum()

        def residuals(logs: np.ndarray) -> np.ndarray:
            history = SizeHistory(starts, effective_size * np.exp(logs))
            misfit = whitening @ (mutation_rate * spectrum.expected(history) - observed)
            return np.concatenate([misfit, np.diff(logs) / _SMOOTHNESS - trend])

        return least_squares(residuals, guess, bounds=np.log(_SIZE_LIMITS), ftol=1e-4).x

    best = fit(np.arange(blocks), np.zeros(len(starts)))
    # Each resample is smoothed toward its own draw from the prior. Otherwise all would agree on a
    # constant size wherever the spectrum says little.
    trends = generator.standard_normal((_BOOTSTRAPS, len(starts) - 1))
    resampled = [fit(generator.integers(blocks, size=blocks), best, trend) for trend in trends]
    return [SizeHistory(starts, effective_size * np.exp(logs)) for logs in (best, *resampled)]
