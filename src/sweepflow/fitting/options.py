"""The options of fitting."""

from sweepflow.core.options import option
from sweepflow.observation.options import PhaseOptions
from sweepflow.runtime.options import Seed
from sweepflow.scenario.options import ContrastOptions, KnownOptions


class FitOptions(ContrastOptions, KnownOptions, PhaseOptions, Seed):
    title = "Fitting"
    max_age: float | None = option(
        None,
        "look only for sweeps that ended within so many times Ne generations; by default 0.5, or "
        "a given scenario's ages. A lower value leaves fewer dips in diversity to mistake",
        label="Oldest sweep, in Ne generations",
        limits=(0, 2),
    )
