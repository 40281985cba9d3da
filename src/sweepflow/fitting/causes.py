"""The causes among which the fit chooses, their priors, and the scenario that they make.

Each is measured so that the summaries change about in step with it. Rates are per window.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sweepflow.core.history import Epoch, SizeHistory
from sweepflow.core.priors import Prior, significant
from sweepflow.fitting.matching import Space
from sweepflow.fitting.scales import default_sweeps
from sweepflow.scenario.model import Scenario, Variation

# Epochs start at about these multiples of the effective size, in generations. The spectrum shows
# the older ones, and long-range LD the most recent.
_EPOCH_STARTS = np.array([0, 0.001, 0.004, 0.012, 0.035, 0.09, 0.22, 0.5, 1.2, 3.0])
# The prior SD of the change in log size to the next epoch; the last is that of their common level.
# Few lineages reach the oldest epochs, where a free size would only stand in for uneven mutation.
_EPOCH_STEPS = np.array([1] * 7 + [0.6, 0.4, 0.5])
EPOCHS = tuple(f"size {index}" for index in range(len(_EPOCH_STARTS)))
# The lengths, in windows, over which rates vary: hotspots, regions, and arms of chromosomes.
_BLOCKS = {"mutation": (1, 5, 44), "recombination": (1 / 40, 2, 44)}
# The variances in the log density of SNPs over stretches shorter than a frame.
LOCAL_SCATTER = tuple(f"mutation {block}" for block in _BLOCKS["mutation"][:2])
# ρ per window. Past the upper one, LD is gone within the shortest class of distance.
_RHO_LIMITS = (0.05, 1500)
# Conversion's tracts in bp (Comeron et al. 2012), and the most in a window, which bounds the cost.
_TRACT_LENGTH, _MOST_TRACTS = 400, 20
# The rates of error at which runs of shared sequence begin to shorten.
_FELT_ERROR, _FELT_SWITCHES = 0.001, 0.003
# The shares of frames with a sweep in or near them, which keep sweeps from bending the rest.
# Incomplete ones get a narrow prior, since they can stand in for relatives and for structure, which
# would then be missing from the null.
SWEPT = ("complete sweeps", "incomplete sweeps")


class _Cause(NamedTuple):
    """A normal prior, cut at both ends."""

    mean: float
    deviation: float
    low: float
    high: float
    optional: bool = False


def _optional(deviation: float, high: float) -> _Cause:
    return _Cause(0, deviation, 0, high, optional=True)


@dataclass(frozen=True)
class Causes:
    """draft: a scenario with the data's sample and observation, and any history that was given.

    theta, rho: first estimates per window.
    """

    draft: Scenario
    theta: float
    rho: float
    diploids: bool
    fits_history: bool

    def priors(self) -> dict[str, _Cause]:
        draft, size = self.draft, self.draft.window_size
        theta, rho = math.log(self.theta), math.log(np.clip(self.rho, *_RHO_LIMITS))
        reach = math.log(0.04 * draft.sample_size + 0.5)
        causes = {
            "theta": _Cause(
                theta, 0.5 + (draft.observation.minimum_spacing > 1), theta - 1, theta + 2
            ),
            "rho": _Cause(rho, 0.8, *np.log(_RHO_LIMITS)),
            **{f"mutation {block}": _Cause(0.02, 0.08, 0, 0.6) for block in _BLOCKS["mutation"]},
            f"recombination {_BLOCKS['recombination'][0]}": _Cause(1.5, 2, 0, 5),
            **{
                f"recombination {at}": _Cause(0.1, 0.3, 0, 1.5)
                for at in _BLOCKS["recombination"][1:]
            },
            "linked selection": _optional(0.3, 1),
            # As the ρ that it adds between distant bases. Flies have that of 1 to 3 kb.
            "conversion": _optional(math.log1p(1500 * self.rho / size), math.log1p(30)),
            "introgression": _optional(0.2, 1),
            "tract": _Cause(math.log(0.4), 0.7, math.log(0.02), math.log(10)),
            "rare loss": _optional(1.5, 5),
            "rare reach": _Cause(reach, 0.7, -1, math.log(draft.sample_size / 3)),
            "error": _Cause(0.3, 1.5, 0, math.log1p(0.05 / _FELT_ERROR)),
            SWEPT[0]: _Cause(0, 0.2, 0, 0.7),
            SWEPT[1]: _Cause(0, 0.06, 0, 0.5),
        }
        if self.diploids:
            causes |= {
                "heterozygote loss": _optional(0.3, 0.9),
                "inbreeding": _optional(0.25, 0.95),
            }
        if self.diploids and draft.observation.phased:
            causes["switches"] = _Cause(1, 1.5, 0, math.log1p(0.5 / _FELT_SWITCHES))
        sizes = dict.fromkeys(EPOCHS, _Cause(0, 1, math.log(0.002), math.log(300)))
        return causes | (sizes if self.fits_history else {})

    def space(self) -> Space:
        causes = self.priors()
        means, deviations, lows, highs, optional = np.transpose(list(causes.values()))
        rows, swept = np.diag(1 / deviations), np.isin(list(causes), SWEPT)
        if self.fits_history:
            steps = np.eye(len(EPOCHS)) - np.eye(len(EPOCHS), k=1)
            steps[-1] = np.eye(len(EPOCHS))[-3]
            rows[-len(EPOCHS) :, -len(EPOCHS) :] = steps / _EPOCH_STEPS[:, None]
        return Space(means, rows, lows, highs, optional > 0, swept)

    def scenario(
        self, ranges: Mapping[str, tuple[float, float]], logs: Sequence[np.ndarray], size: float
    ) -> Scenario:
        """ranges: of each cause. logs: for each history, of its sizes. size: the effective one."""
        draft, window = self.draft, self.draft.window_size

        def prior(name: str, natural: Callable[[float], float] = float) -> Prior:
            low, high = (significant(natural(end)) for end in ranges.get(name, (0, 0)))
            return Prior(uniform=(low, high)) if low < high else Prior(fixed=low)

        def middle(name: str) -> float:
            return math.exp(sum(ranges[name]) / 2)

        def rate(name: str) -> Prior:
            low, high = (significant(math.exp(end) / (4 * size * window)) for end in ranges[name])
            return Prior(log_uniform=(low, high))

        def layers(name: str) -> list[Variation]:
            return [
                Variation(block=max(int(at * window), 1), spread=prior(f"{name} {at}", math.sqrt))
                for at in _BLOCKS[name]
            ]

        tract = max(_TRACT_LENGTH, window / _MOST_TRACTS)
        return draft.changed(
            histories=[_history(each, size) for each in logs] or draft.histories,
            mutation_rate=rate("theta"),
            recombination_rate=rate("rho"),
            mutation_variation=layers("mutation"),
            recombination_variation=layers("recombination"),
            linked_selection=prior("linked selection"),
            conversion_rate=prior("conversion", lambda log: math.expm1(log) / (8 * size * tract)),
            conversion_length=tract,
            introgressed_snps=prior("introgression"),
            introgressed_length=max(significant(middle("tract") * window), 1),
            sweeps=default_sweeps(window, middle("rho") / (4 * size * window), size),
            observation=draft.observation.changed(
                rare_allele_loss=prior("rare loss", lambda log: -math.expm1(-log)),
                rare_allele_reach=significant(middle("rare reach")),
                inbreeding=prior("inbreeding"),
                heterozygote_loss=prior("heterozygote loss"),
                allele_error=prior("error", lambda log: _FELT_ERROR * math.expm1(log)),
                switch_error=prior("switches", lambda log: _FELT_SWITCHES * math.expm1(log)),
            ),
        )


def _history(logs: np.ndarray, size: float) -> list[Epoch]:
    """Times and sizes are scaled together until it has this effective size."""
    scale = size / SizeHistory(_EPOCH_STARTS, np.exp(logs)).effective_size()
    return [
        Epoch(generations_ago=significant(start * scale), size=max(significant(each * scale), 2))
        for start, each in zip(_EPOCH_STARTS, np.exp(logs), strict=True)
    ]
