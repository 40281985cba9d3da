"""The window size and the sweeps that suit a population's diversity and recombination."""

import numpy as np

from sweepflow.core.frames import WINDOWS_PER_FRAME, WINDOWS_PER_SEGMENT
from sweepflow.core.priors import Prior, significant
from sweepflow.fitting.survey import Survey
from sweepflow.scenario.model import Sweeps

# The differences between two chromosomes in a window, and its ρ, where the two are alike as in
# humans. Then the sweeps that can be seen at all are about as wide as a frame.
_USUAL_DIFFERENCES = 70
# A contrast shows weaker and softer sweeps, which are narrower.
_WITH_CONTRAST, STANDING_WITH_CONTRAST = 0.5, Prior(uniform=(0.005, 0.25))
# With fewer in a window, a loss of diversity cannot be told from chance.
_LEAST_DIFFERENCES = 5
# The mutations and crossovers in a window, which bound the cost of a run.
_MOST_EVENTS = 8000
# The windows needed to fit a scenario.
LEAST_WINDOWS = 15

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


def choose_window_size(survey: Survey, *, contrasted: bool = False) -> int:
    """A sweep's width follows ρ and its evidence π. A typical contig should hold two frames."""
    # A mask takes differences from every window, whereas gaps take whole windows.
    diversity = survey.diversity * (survey.bases / survey.span if survey.masked else 1)
    size = _USUAL_DIFFERENCES / np.cbrt(diversity**2 * survey.rho) * _WITH_CONTRAST**contrasted
    events = survey.snps / survey.bases * (1 + survey.rho / diversity)
    room = min(survey.span / WINDOWS_PER_SEGMENT, survey.contig_length / (2 * WINDOWS_PER_FRAME))
    size = min(size, room, _MOST_EVENTS / events)
    return round_size(max(size, _LEAST_DIFFERENCES / diversity))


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
