"""One list of candidates from the scans of a genome at several window sizes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sweepflow.calling.null import benjamini_hochberg
from sweepflow.calling.summary import Summary
from sweepflow.calling.tables import Columns
from sweepflow.core.frames import NEAREST_SWEEPS, OK


@dataclass(frozen=True, eq=False)
class Scan:
    """A genome at one window size."""

    summary: Summary
    windows: Columns
    candidates: Columns

    @property
    def tests(self) -> int:
        """The windows that were tested, which those are not whose calls are withheld."""
        return int(np.sum(~np.isnan(self.windows["q_value"]) & (self.windows["status"] == OK)))


def _joined(scans: Sequence[Scan]) -> Columns:
    """A scan without estimates has NaN for them, and its candidates' ends for the position."""
    names = max((list(scan.candidates) for scan in scans), key=len)
    tables = []
    for scan in scans:
        own, rows = scan.candidates, len(scan.candidates["chrom"])
        absent = {name: np.full(rows, np.nan) for name in names}
        absent |= {"position_low": own["start"], "position_high": own["end"] - 1}
        tables.append(absent | own | {"window_size": np.full(rows, scan.summary.window_size)})
    return {
        name: np.concatenate([table[name] for table in tables]) for name in [*names, "window_size"]
    }


def reconcile(scans: Sequence[Scan]) -> Columns:
    """Each locus once, at the size where its p-value is lowest, best first.

    Every window of every size counts as a test, which pays for choosing the lowest. Sizes whose
    calls are withheld take no part, unless all are.
    """
    table = _joined([scan for scan in scans if scan.tests] or scans)
    chrom, start, end, peak, size = (
        table[name] for name in ("chrom", "start", "end", "peak", "window_size")
    )
    kept, claimed = [], np.zeros(len(chrom), dtype=bool)
    for row in np.lexsort([-table["p_sweep"], np.nan_to_num(table["p_value"], nan=np.inf)]):
        if not claimed[row]:
            kept.append(row)
            near = abs(peak - peak[row]) <= NEAREST_SWEEPS * np.maximum(size, size[row])
            near |= (start < end[row]) & (end > start[row])
            claimed |= near & (chrom == chrom[row]) & (size != size[row])
    table = {name: column[kept] for name, column in table.items()}
    if tests := sum(scan.tests for scan in scans):
        known = ~np.isnan(table["p_value"])
        table["q_value"][known] = benjamini_hochberg(table["p_value"][known], tests)
    return table
