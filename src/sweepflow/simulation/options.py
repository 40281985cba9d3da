"""The options of simulating."""

from sweepflow.core.options import option
from sweepflow.runtime.options import Seed

_FRAMES, _SEGMENTS = 4000, 1000


class SimulationOptions(Seed):
    title = "The classifier"
    replicates: int | None = option(
        None,
        "simulations of each class. More give a better classifier and finer q-values, and take "
        f"longer. By default {_SEGMENTS:,}, or {_FRAMES:,} shorter ones for another --architecture",
        label="Simulations per class",
        limits=(1, 1_000_000),
    )

    def per_class(self, *, segments: bool) -> int:
        return self.replicates or (_SEGMENTS if segments else _FRAMES)
