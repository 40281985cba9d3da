"""One simulated frame, with what was drawn to make it."""

from dataclasses import dataclass

from sweepflow.core.genotypes import Genotypes

SWEEP_PARAMETERS = (
    "position",
    "selection_coefficient",
    "age",
    "start_frequency",
    "final_frequency",
)


@dataclass(frozen=True, eq=False)
class Replicate:
    """index: its number within its class. parameters: the sweep's are NaN in a neutral frame."""

    genotypes: Genotypes
    label: str
    index: int
    parameters: dict[str, float]
