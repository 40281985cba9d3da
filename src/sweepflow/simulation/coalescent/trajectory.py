"""The frequency of a beneficial allele, from the end of its sweep back to its origin."""

import math
from dataclasses import dataclass

import numpy as np

from sweepflow.core.history import SizeHistory
from sweepflow.runtime.compiled import kernel

# The most that selection moves logit(p) in one step, and the most variance that drift adds.
_SELECTION_PER_STEP = 0.05
_VARIANCE_PER_STEP = 0.05
_MOST_ATTEMPTS = 64


@dataclass(frozen=True)
class Sweep:
    """One sweep, with genotype fitnesses 1, 1 + s and 1 + 2s. msprime's s is twice this one.

    position: of the selected site, in bp from the start of the locus. It may lie outside.
    age: generations since fixation; 0 for a sweep that is still under way.
    start_frequency: of a neutral allele of single origin when it became beneficial. At 0 the
        sweep is hard.
    final_frequency: below 1 for an incomplete sweep.
    """

    position: float
    selection_coefficient: float
    age: float = 0.0
    start_frequency: float = 0.0
    final_frequency: float = 1.0

    def __post_init__(self) -> None:
        if not self.selection_coefficient > 0:
            raise ValueError("selection_coefficient must be positive")
        if not 0 <= self.start_frequency < self.final_frequency <= 1:
            raise ValueError("need 0 <= start_frequency < final_frequency <= 1")
        if self.age < 0 or (self.age > 0 and self.final_frequency < 1):
            raise ValueError("age must not be negative, and an incomplete sweep has age 0")


@dataclass(frozen=True, eq=False)
class Trajectory:
    """The allele has frequencies[i] from times[i] back to times[i + 1] generations ago.

    It is fixed since times[0], and arose at times[-1]. onset: when selection began.
    """

    times: np.ndarray
    frequencies: np.ndarray
    onset: float


@kernel()
def _diffuse(
    starts: np.ndarray,
    sizes: np.ndarray,
    selection: float,
    age: float,
    start_frequency: float,
    final_frequency: float,
    generator: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, float, float]:
    """One path of the diffusion conditioned on loss: a `Trajectory`'s fields and N at the origin.

    It steps in logit(p), where selection alone is linear and neither boundary can be overshot.
    """
    epoch = np.searchsorted(starts, age, side="right") - 1
    time = onset = age
    p = min(final_frequency, 1 - 0.5 / sizes[epoch])
    logit = math.log(p / (1 - p))
    times = [time]
    frequencies = [p]
    selected = True
    while True:
        copies = 2 * sizes[epoch]
        variance_rate = 1 / (copies * p * (1 - p))
        step = _VARIANCE_PER_STEP / variance_rate
        if selected:
            step = min(step, _SELECTION_PER_STEP / selection)
            strength = copies * selection * (1 - p)
            drift = -selection if strength > 10 else -selection / math.tanh(strength)
        else:
            drift = -p * variance_rate
        drift += (p - 0.5) * variance_rate
        if epoch + 1 < len(starts) and time + step >= starts[epoch + 1]:
            epoch += 1
            step = starts[epoch] - time
            time = starts[epoch]
        else:
            time += step
        logit += drift * step + math.sqrt(variance_rate * step) * generator.standard_normal()
        logit = min(logit, math.log(2 * copies)) if logit > 0 else logit
        previous, p = p, 1 / (1 + math.exp(-logit))
        onset = time if selected else onset
        if selected and p <= start_frequency:
            selected = False
            p = start_frequency
            logit = math.log(p / (1 - p))
        times.append(time)
        frequencies.append((previous + p) / 2)
        if p * copies <= 1:
            return np.array(times), np.array(frequencies)[1:], onset, sizes[epoch]


def draw_trajectory(
    sweep: Sweep, history: SizeHistory, generator: np.random.Generator
) -> Trajectory:
    """Draw a trajectory, given how and when the sweep ended.

    More mutations arise in a large population, so paths are weighted by the size at their
    origin. That is done by rejection. Where the largest size is out of every path's reach, one
    of the rejected paths is taken instead, with the same weights.
    """
    largest = history.sizes[np.searchsorted(history.starts, sweep.age, side="right") - 1 :].max()
    total_weight = 0.0
    for _ in range(_MOST_ATTEMPTS):
        times, frequencies, onset, size = _diffuse(
            history.starts,
            history.sizes,
            float(sweep.selection_coefficient),
            float(sweep.age),
            float(sweep.start_frequency),
            float(sweep.final_frequency),
            generator,
        )
        if generator.random() * largest <= size:
            return Trajectory(times, frequencies, onset)
        total_weight += size
        if generator.random() * total_weight <= size:
            chosen = Trajectory(times, frequencies, onset)
    return chosen
