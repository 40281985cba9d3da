"""What a scan found and how far it can be trusted. docs/results.md describes every key."""

import enum
from typing import Literal

from sweepflow.core.records import JsonRecord
from sweepflow.models.metrics import Power
from sweepflow.models.scores import ModelCard
from sweepflow.scenario.model import StoredScenario


class Verdict(enum.StrEnum):
    FITS = "fits"
    RECALIBRATED = "recalibrated"
    WEAK = "weak"
    WITHHELD = "withheld"
    UNCHECKED = "unchecked"


class Comparison(JsonRecord):
    """One summary's quantiles in the background and in neutral simulations.

    shift: the normal score of the observed median among the simulations.
    """

    group: str
    name: str
    observed: list[float]
    simulated: list[float]
    shift: float


class ModelCheck(JsonRecord):
    """The verdict and its grounds, of which there are none if no check could be made."""

    verdict: Verdict
    cause: Literal["classifier", "spectrum", "ld_decay", "statistics"] | None = None
    explanation: str
    background_windows: int | None = None
    share_above_null_95: float | None = None
    classifier_auc: float | None = None
    quantiles: list[float] = []
    comparisons: list[Comparison] = []

    @property
    def withheld(self) -> bool:
        return self.verdict in (Verdict.WITHHELD, Verdict.UNCHECKED)


class KindCheck(JsonRecord):
    """Of contigs that have a null of their own, such as X."""

    contigs: list[str]
    model_check: ModelCheck


class Summary(JsonRecord):
    population: str
    versions: dict[str, str]
    seed: int
    chromosomes: int | None
    window_size: int
    fdr: float
    prevalence: float
    regions: int
    windows: dict[str, int]
    classes: dict[str, int]
    records: dict[str, int]
    calls: dict[str, int] = {}
    notes: list[str]
    side_files: dict[str, list[str]] | None = None
    model_check: ModelCheck
    other_kinds: list[KindCheck] = []
    power: list[Power] = []
    model: ModelCard
    scenario: StoredScenario | None
