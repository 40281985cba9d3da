"""The options of simulating."""

from sweepflow.core.options import option
from sweepflow.runtime.options import Seed


class SimulationOptions(Seed):
    title = "The classifier"
    replicates: int = option(
        4000,
        "more give a better classifier and finer q-values, and take longer; counted per class",
        label="Simulations per class",
        limits=(1, 1_000_000),
    )
