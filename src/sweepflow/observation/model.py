"""How the data were observed, and so how simulations are. docs/scenarios.md has the keys."""

from typing import Annotated

from pydantic import Field

from sweepflow.core.priors import NONE, SharePrior
from sweepflow.core.records import Record

Share = Annotated[float, Field(ge=0, le=1)]
# The keys that a second population takes from the first, since they share their records.
LOSSES = ("decoy_fraction", "thinned_fraction", "thinned_edge_fraction", "added_gap_fraction")


class Observation(Record):
    minimum_minor_count: int = Field(default=1, ge=1)
    rare_allele_loss: SharePrior = NONE
    rare_allele_reach: float = Field(default=1, gt=0)
    minimum_spacing: int = Field(default=1, ge=1)
    inbreeding: SharePrior = NONE
    heterozygote_loss: SharePrior = NONE
    allele_error: SharePrior = NONE
    switch_error: SharePrior = NONE
    decoy_fraction: Share = 0
    thinned_fraction: Share = 0
    thinned_edge_fraction: Share = 0
    added_gap_fraction: Share = 0
    phased: bool = False
    polarised_fraction: Share = 0
    mispolarised_fraction: float = Field(default=0, ge=0, le=0.5)
    file: str | None = None
    checksum: str | None = None
    mean_map_rate: float | None = Field(default=None, gt=0)
    contigs: list[str] = []
    skipped_contigs: dict[str, str] = {}
