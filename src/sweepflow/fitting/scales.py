"""The window size and the sweeps that suit a population's diversity and recombination."""

import numpy as np

from sweepflow.scenario.model import Sweeps
from sweepflow.scenario.priors import Prior

# Differences between two chromosomes in a window, π times its size: the aim and the least.
USUAL_DIFFERENCES, LEAST_DIFFERENCES = 70, 20
# ρ in a window, within which a sweep's footprint is neither all of a frame nor a speck in it.
_RHO_RANGE = (8, 250)
# The windows needed to fit a scenario, and those that are aimed for when the data are short.
LEAST_WINDOWS, _AMPLE_WINDOWS = 15, 30
# One frame for a sweep, and one for the background that it is judged against.
LEAST_FRAMES = 2

# α over ρ per window sets a sweep's footprint in windows. The paper's moderate range is 3 to 31.
_STRENGTH_RANGE = (2.0, 100.0)
_LEAST_ALPHA, _STRONGEST_SELECTION = 100.0, 0.5
_FARTHEST_WINDOWS = 30
# In Ne generations. By then diversity is back to a quarter even at the selected site.
OLDEST_SWEEP = 0.5


def round_size(bases: float) -> int:
    """The nearest of 10, 15, 20, 30, 50, 70, 100, 150, …"""
    sizes = np.outer(10 ** np.arange(1, 8), [1, 1.5, 2, 3, 5, 7]).ravel()
    return int(sizes[np.argmin(abs(np.log(sizes / bases)))])


def choose_window_size(diversity: float, bases: int, rho: float | None = None) -> int:
    """From π and ρ per base of the genome, and the length of the data."""
    size = USUAL_DIFFERENCES / diversity
    if rho is not None:
        size = min(float(np.clip(size, _RHO_RANGE[0] / rho, _RHO_RANGE[1] / rho)), 5 * size)
    return round_size(max(min(size, bases / _AMPLE_WINDOWS), LEAST_DIFFERENCES / diversity))


def significant(value: float) -> float:
    """Rounded to four digits, to keep a scenario readable."""
    return float(f"{value:.4g}")


def default_sweeps(window_size: int, recombination_rate: float, effective_size: float) -> Sweeps:
    """Sweeps that leave a mark at this window size: complete or not, anywhere, near or far."""
    weakest, strongest = 2 * recombination_rate * window_size * np.array(_STRENGTH_RANGE)
    weakest = min(max(weakest, _LEAST_ALPHA / (2 * effective_size)), _STRONGEST_SELECTION / 10)
    strongest = min(max(strongest, 10 * weakest), _STRONGEST_SELECTION)
    return Sweeps(
        selection_coefficient=Prior(log_uniform=(significant(weakest), significant(strongest))),
        age=ages_up_to(OLDEST_SWEEP, effective_size),
        start_frequency=Prior(uniform=(0.005, 0.15)),
        incomplete_fraction=0.4,
        final_frequency=Prior(uniform=(0.3, 1)),
        offset=Prior(uniform=(0, 1)),
        distant_fraction=0.25,
        distance=Prior(log_uniform=(window_size / 2, _FARTHEST_WINDOWS * window_size)),
        second_fraction=0.8,
    )


def ages_up_to(oldest: float, effective_size: float) -> Prior:
    """oldest: in Ne generations. Young sweeps are the likelier, since they differ more in kind."""
    generations = oldest * effective_size
    return Prior(truncated_exponential=(significant(0.4 * generations), significant(generations)))
