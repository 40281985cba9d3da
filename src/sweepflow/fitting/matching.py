"""Finding the parameters whose simulations match the data, by iterated linearisation.

Each round simulates under parameters scattered about the best so far, regresses the summaries on
them, and takes the step that best reconciles data and prior (García-Fernández et al. 2015).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import lsq_linear

from sweepflow.runtime.progress import progress

_ROUNDS, _ROUNDS_AFTER_CHOICE = 9, 3
# No model is exact, so a summary is never trusted to within less than this, in SDs of a frame's.
_LEAST_ERROR = 0.25
# Parameters are scattered as if that error were this large, and the prior so wide, in the first
# round and in the last. Less scatter would hide the slopes, and more would bend them.
_SCATTER_ERRORS, _SCATTER_PRIORS = (1.0, 0.5), (0.55, 0.3)
# The weight of each earlier round in the slopes, and the longest step, in SDs of the scatter.
_MEMORY, _LONGEST_STEP = 0.55, 2.5
# Akaike's price of a parameter, in χ².
_PRICE = 2


@dataclass(frozen=True)
class Space:
    """The parameters' prior is normal: `rows @ (values - means)` are independent and standard.

    optional: bool, the causes that are left at 0 unless the data need them.
    mixed: bool, the shares of frames that have some trait. In a frame such a value is 0 or 1.
    """

    means: np.ndarray
    rows: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    optional: np.ndarray
    mixed: np.ndarray


@dataclass(frozen=True)
class Match:
    """precision: the inverse of the covariance with which simulations vary about the values."""

    values: np.ndarray
    precision: np.ndarray


# From sets of parameters to each simulated frame's parameters and summaries, and the real ones'.
Simulate = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class _Line:
    """In SDs of a frame, the summaries lie `gaps` below the data's at `middle`."""

    middle: np.ndarray
    gaps: np.ndarray
    slopes: np.ndarray
    correlations: np.ndarray

    @classmethod
    def through(cls, rounds: list[tuple[np.ndarray, np.ndarray]], data: np.ndarray) -> "_Line":
        """rounds: the parameters and summaries of frames. An unknown summary is the mean one."""
        usable = np.isfinite(data).any(axis=0) & np.isfinite(rounds[-1][1]).any(axis=0)
        weights = np.sqrt(_MEMORY ** np.arange(len(rounds)))[::-1]
        inputs, outputs = (
            np.vstack([weight * _centred(each) for weight, each in zip(weights, side, strict=True)])
            for side in ([at for at, _ in rounds], [at[:, usable] for _, at in rounds])
        )
        slopes = np.linalg.lstsq(inputs, outputs)[0]
        residuals = (outputs - inputs @ slopes)[-len(rounds[-1][0]) :]
        spreads = np.sqrt((residuals.var(axis=0) + np.nanvar(data[:, usable], axis=0)) / 2) + 1e-3
        gaps = np.nanmean(data[:, usable], axis=0) - np.nanmean(rounds[-1][1][:, usable], axis=0)
        scaled = residuals / spreads
        middle = rounds[-1][0].mean(axis=0)
        return cls(middle, gaps / spreads, (slopes / spreads).T, scaled.T @ scaled / len(scaled))

    def misfit(self, values: np.ndarray) -> float:
        """The root mean square of the gaps that are left."""
        return float(np.sqrt(np.mean((self.gaps - self.slopes @ (values - self.middle)) ** 2)))

    def whitened(self, frames: float, error: float) -> tuple[np.ndarray, np.ndarray]:
        """Rows and targets for least squares, when the data are a mean of so many frames.

        Their sampling error is that of a parametric bootstrap, which draws as many simulated ones.
        """
        covariance = self.correlations / frames + error**2 * np.eye(len(self.gaps))
        whitening = np.linalg.inv(np.linalg.cholesky(covariance))
        return whitening @ self.slopes, whitening @ (self.gaps + self.slopes @ self.middle)


def _centred(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(values - np.ma.masked_invalid(values).mean(axis=0).filled(0))


def _solve(
    rows: np.ndarray, targets: np.ndarray, bounds: np.ndarray, absent: np.ndarray
) -> tuple[np.ndarray, float]:
    """The best values within the bounds, and their χ²."""
    values = np.zeros(len(absent))
    found = lsq_linear(rows[:, ~absent], targets, bounds[:, ~absent], "bvls")
    values[~absent] = found.x
    return values, 2 * found.cost


def _unneeded(
    rows: np.ndarray, targets: np.ndarray, bounds: np.ndarray, optional: np.ndarray
) -> np.ndarray:
    """Causes are dropped one by one, while the others can all but make up for them."""
    absent, each = np.zeros(len(optional), dtype=bool), np.eye(len(optional), dtype=bool)
    while trials := [absent | alone for alone in each[optional & ~absent]]:
        costs = [_solve(rows, targets, bounds, trial)[1] for trial in trials]
        if min(costs) > _solve(rows, targets, bounds, absent)[1] + _PRICE:
            break
        absent = trials[int(np.argmin(costs))]
    return absent


def match(
    space: Space, simulate: Simulate, frames: float, members: int, generator: np.random.Generator
) -> Match:
    """frames: how many independent ones the data are worth. members: parameter sets in a round."""
    values, absent = space.means, np.zeros(len(space.means), dtype=bool)
    prior = space.rows.T @ space.rows
    precision, rounds, solutions = prior / _SCATTER_PRIORS[0] ** 2, [], []
    scatters = np.transpose(
        [np.geomspace(*ends, _ROUNDS) for ends in (_SCATTER_ERRORS, _SCATTER_PRIORS)]
    )
    for number, (scatter_error, scatter_prior) in enumerate(
        progress(scatters, "Fitting", "rounds")
    ):
        covariance = np.linalg.inv(precision)
        drawn = generator.multivariate_normal(values, covariance, members, method="cholesky")
        parameters, summaries, data = simulate(np.clip(drawn, space.lows, space.highs) * ~absent)
        rounds.append((parameters, summaries))
        line = _Line.through(rounds, data)
        reach = np.where(space.mixed, 1, _LONGEST_STEP * np.sqrt(np.diag(covariance)))
        bounds = np.clip([values - reach, values + reach], space.lows, space.highs)
        # The model is trusted less where it cannot fit, which also keeps the first steps short.
        error = _LEAST_ERROR
        for _ in range(2):
            rows, targets = line.whitened(frames, error)
            system = np.vstack([rows, space.rows]), np.append(targets, space.rows @ space.means)
            values = _solve(*system, bounds, absent)[0]
            error = max(line.misfit(values), line.misfit(line.middle) / 2, _LEAST_ERROR)
        if number == _ROUNDS - 1 - _ROUNDS_AFTER_CHOICE:
            absent = _unneeded(*system, np.array([space.lows, space.highs]), space.optional)
            values = _solve(*system, bounds, absent)[0]
        solutions.append(values)
        rows = line.whitened(frames, scatter_error)[0] * ~absent
        precision = rows.T @ rows + prior / scatter_prior**2
    # The last rounds differ only by the noise of their simulations.
    values = np.mean(solutions[-_ROUNDS_AFTER_CHOICE:], axis=0)
    rows = line.whitened(frames, 2 * error)[0] * ~absent
    return Match(values, rows.T @ rows + prior / _SCATTER_PRIORS[0] ** 2)
