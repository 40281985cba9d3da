"""Which sweeps are shared between populations, and which are private to one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sweepflow.formats.contig_names import natural_order
from sweepflow.results.population import Candidate, Population

# Peaks are placed only to about a window, so regions this many windows apart are one locus.
JOINING_WINDOWS = 2


class Finding(NamedTuple):
    """state: called, not_called, not_scanned or withheld.

    region: the population's best at the locus. p_sweep: the highest of its windows there.
    """

    state: str
    region: Candidate | None
    p_sweep: float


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
        """A sweep is private only if another population could have had it called."""
        states = [finding.state for finding in self.findings]
        if states.count("called") > 1:
            return "shared"
        return "private" if "not_called" in states else "untested_elsewhere"


def _finding(population: Population, chrom: str, start: int, end: int) -> Finding:
    rows = population.rows_in(chrom, start, end)
    rows = rows[population.scanned[rows]]
    if len(rows) == 0:
        return Finding("not_scanned", None, math.nan)
    p_sweep = float(population.windows["p_sweep"][rows].max())
    for region in population.regions:
        if region.chrom == chrom and start <= region.start < end:
            return Finding("called", region, p_sweep)
    return Finding("withheld" if population.withheld else "not_called", None, p_sweep)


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
    return [Locus(*span, [_finding(each, *span) for each in populations]) for span in spans]
