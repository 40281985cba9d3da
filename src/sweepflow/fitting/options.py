"""The options of fitting."""

from sweepflow.observation.options import PhaseOptions
from sweepflow.runtime.options import Seed
from sweepflow.scenario.options import KnownOptions


class FitOptions(KnownOptions, PhaseOptions, Seed):
    title = "Fitting"
