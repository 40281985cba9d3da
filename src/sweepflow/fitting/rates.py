"""The recombination rate, and how both rates vary, by matching neutral simulations to the data.

LD depends on the size history, the sample, the mask and the missing calls, so no formula serves.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sweepflow.core.frames import WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.names import DISTANCE_LIMITS
from sweepflow.fitting.background import Windows, spread
from sweepflow.observation.layout import LEAST_ACCESSIBLE_WINDOW
from sweepflow.scenario.model import Scenario, Variation
from sweepflow.scenario.priors import Prior
from sweepflow.simulation.replicates import Simulator

_FRAMES = 80
_LOG_DISTANCES = np.log(np.convolve([0, *DISTANCE_LIMITS], [0.5, 0.5], mode="valid"))
_HOTSPOTS_PER_WINDOW = 40
_HOTSPOT_SPREADS = (0.0, 1.2, 2.0)
_REGIONAL_SPREADS = (0.0, 0.6, 1.2)
# ρ per window is sought between these. Past the upper one, LD is gone within the shortest class.
_RHO_LIMITS = (0.1, 2000.0)


@dataclass(frozen=True)
class Recombination:
    """The mean rate, and the log SDs of its variation between hotspots and between regions."""

    rate: float
    hotspots: float = 0.0
    regions: float = 0.0

    def layers(self, window_size: int, uncertainty: float = 0.0) -> list[Variation]:
        """The variation, with each spread anywhere within `uncertainty` of the fitted one."""
        blocks = (max(window_size // _HOTSPOTS_PER_WINDOW, 1), 2 * window_size)
        return [
            Variation(block=block, spread=around(fitted, uncertainty))
            for block, fitted in zip(blocks, (self.hotspots, self.regions), strict=True)
            if fitted + uncertainty > 0
        ]


def around(value: float, margin: float) -> Prior:
    return Prior(uniform=(round(max(value - margin, 0), 3), round(value + margin, 3)))


def _log_linkage(windows: Windows) -> np.ndarray:
    """Each window's LD at middling distances."""
    return np.log(windows.decay[:, 1:4].mean(axis=1) + 1e-3)


def _log_decay(windows: Windows) -> np.ndarray:
    """In the median window, since sweeps would raise the mean."""
    return np.log(np.ma.median(np.ma.masked_invalid(windows.decay), axis=0).filled(np.nan) + 1e-6)


def _log_density(windows: Windows) -> np.ndarray:
    return np.log((windows.spectra.sum(axis=1) + 1) / windows.bases)


@dataclass(frozen=True)
class Matcher:
    """Compares observed windows with those of a draft scenario, whose recombination it sets."""

    observed: Windows
    draft: Scenario
    templates: Sequence[Genotypes]
    effective_size: float
    seed: int

    def simulate(self, recombination: Recombination, frames: int = _FRAMES) -> Windows:
        size = self.draft.window_size
        scenario = self.draft.changed(
            recombination_rate=recombination.rate,
            recombination_variation=recombination.layers(size),
        )
        simulator = Simulator.of(scenario, self.templates)
        edges = size * np.arange(WINDOWS_PER_FRAME + 1)
        windows = Windows.join(
            Windows.of(replicate.genotypes, edges)
            for replicate in simulator.replicates("neutral", range(frames), self.seed, "fit")
        )
        return windows.take(windows.bases >= LEAST_ACCESSIBLE_WINDOW * size)

    def improve_rate(
        self, guess: Recombination, frames: int = _FRAMES
    ) -> tuple[Recombination, float]:
        """One Gauss-Newton step, and the misfit that no rate can remove.

        r² depends on rate times distance, so its slope in distance is its slope in the rate.
        """
        simulated = _log_decay(self.simulate(guess, frames))
        gaps = _log_decay(self.observed) - simulated
        slopes = np.gradient(simulated, _LOG_DISTANCES)
        known = np.isfinite(gaps + slopes)
        gaps, slopes = gaps[known], np.minimum(slopes[known], -0.05)
        step = float(np.clip(slopes @ gaps / (slopes @ slopes), -1.5, 1.5)) if known.any() else 0.0
        limits = np.array(_RHO_LIMITS) / (4 * self.effective_size * self.draft.window_size)
        rate = min(float(np.clip(guess.rate * math.exp(step), *limits)), 0.5)
        misfit = float(np.sum((gaps - step * slopes) ** 2))
        return Recombination(rate, guess.hotspots, guess.regions), misfit

    def rough_rate(self, guess: float) -> float:
        found = Recombination(guess)
        for _ in range(4):
            previous, (found, _) = found, self.improve_rate(found, _FRAMES // 4)
            if abs(math.log(found.rate / previous.rate)) < 0.3:
                break
        return found.rate

    def recombination(self, rate: float) -> Recombination:
        """Hotspots from the shape of the decay, then regions from its scatter between windows."""
        options = []
        for hotspots in _HOTSPOT_SPREADS:
            start, _ = self.improve_rate(Recombination(rate, hotspots), _FRAMES // 2)
            options.append(self.improve_rate(start))
            rate = options[-1][0].rate
        best, _ = min(options, key=lambda option: option[1])

        def with_regions(regions: float) -> Recombination:
            # The median rate sets the typical LD, and a lognormal's mean lies above it.
            return Recombination(best.rate * math.exp(regions**2 / 2), best.hotspots, regions)

        scatter = [
            spread(_log_linkage(self.simulate(with_regions(each)))) for each in _REGIONAL_SPREADS
        ]
        regions = np.interp(
            spread(_log_linkage(self.observed)) ** 2,
            np.maximum.accumulate(scatter) ** 2,
            np.square(_REGIONAL_SPREADS),
        )
        return self.improve_rate(with_regions(math.sqrt(np.nan_to_num(regions))))[0]

    def mutation_spread(self, recombination: Recombination) -> float:
        """The log SD of SNP density between windows that genealogies do not explain."""
        simulated = spread(_log_density(self.simulate(recombination)))
        return math.sqrt(max(spread(_log_density(self.observed)) ** 2 - simulated**2, 0))

    def density_ratio(self, recombination: Recombination) -> float:
        """The typical density of SNPs in the data over that in the simulations."""
        simulated = _log_density(self.simulate(recombination))
        return math.exp(np.median(_log_density(self.observed)) - np.median(simulated))
