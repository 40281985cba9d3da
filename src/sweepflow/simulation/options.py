"""The options of simulating."""

from sweepflow.core.options import option
from sweepflow.runtime.options import Seed

_FRAMES, _SEGMENTS = 4000, 1000


class SimulationOptions(Seed):
    title = "The classifier"
    replicates: int | None = option(
        None,
        "more give a better classifier and finer q-values, and take longer; counted per class. "
        f"By default {_SEGMENTS:,} long segments, or {_FRAMES:,} single frames",
        label="Simulations per class",
        limits=(1, 1_000_000),
    )

    def per_class(self, *, segments: bool) -> int:
        return self.replicates or (_SEGMENTS if segments else _FRAMES)
