"""The options of fitting."""

from sweepflow.core.options import option
from sweepflow.observation.options import PhaseOptions
from sweepflow.runtime.options import Seed
from sweepflow.scenario.options import ContrastOptions, KnownOptions


class FitOptions(ContrastOptions, KnownOptions, PhaseOptions, Seed):
    title = "Fitting"
    max_age: float | None = option(
        None,
        "the oldest sweeps to look for, in units of Ne generations since they ended; by default "
        "0.5, or a --scenario's. With a lower value, fewer dips in diversity can pass for a sweep",
        label="Oldest sweep, in Ne generations",
        limits=(0, 2),
    )
