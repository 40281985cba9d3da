"""How well a model did on simulations that took no part in its training; see docs/results.md."""

from sweepflow.core.records import JsonRecord


class Roc(JsonRecord):
    false_positive_rate: list[float]
    true_positive_rate: list[float]


class CalibrationBin(JsonRecord):
    confidence: float
    accuracy: float
    examples: int


class CallsAtDistance(JsonRecord):
    """distance: in windows. calls: how often each class was the likeliest."""

    sweep: str
    distance: int
    calls: list[int]


class Power(JsonRecord):
    """The share of sweeps that were found, with a parameter from `low` to `high`."""

    sweep: str
    parameter: str
    low: float
    high: float
    examples: int
    power: float


class Coverage(JsonRecord):
    """How often the 90% interval holds the truth, and its mean width beside the prior's."""

    coverage: float
    width: float
    prior_width: float


class Metrics(JsonRecord):
    training_examples: int = 0
    test_examples: int
    classes: list[str]
    accuracy: float
    confusion: list[list[int]]
    sweep_auc: float
    neutral_auc: float
    roc: Roc
    calibration: list[CalibrationBin]
    calibration_error: float
    calls_by_distance: list[CallsAtDistance]
    # In models of format 1: by the likeliest class, before any error control.
    power: list[Power] = []
    intervals: dict[str, Coverage] = {}
