"""One simulated frame or segment, with what was drawn to make it."""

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
    """A frame, or a longer segment that holds one. label: the class of that frame.

    index: its number within its class.
    parameters: a sweep's are NaN if there is none, and its position is from the frame's start.
        Its `onset` is the generations since selection began, and its favoured allele is the
        derived one at the base `int(position)`.
        A segment has `frame_start`, in bp, and those of another sweep, named `second_position` …
    """

    genotypes: Genotypes
    label: str
    index: int
    parameters: dict[str, float]
