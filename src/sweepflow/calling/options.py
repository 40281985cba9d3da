"""The options of error control."""

from sweepflow.core.options import Options, option


class CallOptions(Options):
    title = "Error control"
    fdr: float = option(
        0.05,
        "the share of reported regions that may be false",
        label="False discovery rate",
        limits=(0, 1),
    )
    prevalence: float = option(
        0.01,
        "the share of windows expected to hold a sweep; it changes a window's class, but no "
        "probability or q-value",
        label="Prevalence of sweeps",
        limits=(0, 1),
    )
