"""The options of explaining."""

from collections.abc import Sequence

from sweepflow.core.options import Options, option
from sweepflow.models.registry import GRADIENT_METHODS, PERMUTATION


class ExplainOptions(Options):
    window: Sequence[str] = option(
        (),
        "explain the window there, such as 2:136500000",
        "CHROM:POSITION",
        label="Other places to explain",
    )
    replicate: Sequence[str] = option((), "explain a simulation, such as hard_0", "NAME")
    method: str | None = option(
        None,
        "by default integrated-gradients for networks, and permutation for trees",
        choices=(*GRADIENT_METHODS, PERMUTATION),
    )
