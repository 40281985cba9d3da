"""Which sweeps are shared between populations, and which are private to one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logsumexp

from sweepflow.formats.contig_names import natural_order
from sweepflow.results.population import Candidate, Population

# Peaks are placed only to about a window, so regions this many windows apart are one locus.
JOINING_WINDOWS = 2
# A population has swept at a locus, or has not, if that is at least so likely.
SURE = 0.8


class Finding(NamedTuple):
    """state: called, not_called, undetermined, not_scanned or withheld.

    region: the population's best at the locus. p_sweep: the highest of its windows there.
    p_swept: that it has swept there, from even odds; 1 if it is called, NaN if it is untested.
    """

    state: str
    region: Candidate | None
    p_sweep: float
    p_swept: float = math.nan


@dataclass(frozen=True)
class Locus:
    """The span of neighbouring regions, as in BED, with a finding for each population."""

    chrom: str
    start: int
    end: int
    findings: list[Finding]

    @property
    def best(self) -> Candidate:
        """The region with the lowest q-value, widened to the whole locus."""
        regions = [finding.region for finding in self.findings if finding.region]
        best = min(regions, key=lambda region: region.values["q_value"])
        return replace(best, start=self.start, end=self.end)

    @property
    def sharing(self) -> str:
        """A sweep is private only if the other populations' data speak against one."""
        chances = sorted(each.p_swept for each in self.findings if not math.isnan(each.p_swept))
        if len(chances) < 2:
            return "untested_elsewhere"
        return (
            "shared"
            if chances[-2] >= SURE
            else "private"
            if chances[-2] <= 1 - SURE
            else "undetermined"
        )


def _region(population: Population, chrom: str, start: int, end: int) -> Candidate | None:
    return next(
        (at for at in population.regions if at.chrom == chrom and start <= at.start < end), None
    )


def _finding(
    population: Population, others: Sequence[Population], chrom: str, start: int, end: int
) -> Finding:
    rows = population.rows_in(chrom, start, end)
    rows = rows[population.scanned[rows]]
    if len(rows) == 0:
        return Finding("not_scanned", None, math.nan)
    p_sweep = float(population.windows["p_sweep"][rows].max())
    if region := _region(population, chrom, start, end):
        return Finding("called", region, p_sweep, 1)
    if population.withheld:
        return Finding("withheld", None, p_sweep)
    # With little power the evidence stays near 0, whatever happened.
    chance = expit(logsumexp(population.windows["evidence"][rows]) - np.log(len(rows)))
    for other in others:
        # A scan that had this population as its contrast has seen both.
        if other.contrast == population.summary.population and (
            call := _region(other, chrom, start, end)
        ):
            chance = call.values["p_shared"]
    state = "undetermined" if 1 - SURE < chance < SURE else "not_called"
    return Finding(state, None, p_sweep, float(chance))


def shared_loci(populations: Sequence[Population]) -> list[Locus]:
    """In the order of the genome."""
    reach = JOINING_WINDOWS * max(population.summary.window_size for population in populations)
    regions = [region for population in populations for region in population.regions]
    spans: list[tuple[str, int, int]] = []
    for region in sorted(regions, key=lambda region: (natural_order(region.chrom), region.start)):
        if spans and spans[-1][0] == region.chrom and region.start - spans[-1][2] <= reach:
            spans[-1] = (region.chrom, spans[-1][1], max(spans[-1][2], region.end))
        else:
            spans.append((region.chrom, region.start, region.end))
    return [
        Locus(*span, [_finding(each, populations, *span) for each in populations]) for span in spans
    ]
