"""Whether more regions hold a gene of a set than would if they lay anywhere in the scanned genome.

A region counts once, and its chance is the share of its possible places at which it would hold
one. So a long gene or a cluster of genes raises what is expected, and is never counted twice.
Sweeps favour genes of any kind, so a region that holds a gene is moved only to where it would too.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from sweepflow.calling.null import benjamini_hochberg
from sweepflow.calling.position import Position
from sweepflow.calling.tables import Columns
from sweepflow.core import intervals
from sweepflow.formats.gene_sets import GeneSets
from sweepflow.formats.genes import Gene

# Chances are worked out for so many widths of interval, and interpolated for the rest.
_WIDTHS = 16


class _Line:
    """The contigs end to end, too far apart for a region to reach from one to the next."""

    def __init__(self, genes: Mapping[str, Sequence[Gene]], scanned: Columns, gap: int) -> None:
        names, contigs = np.unique(scanned["chrom"], return_inverse=True)
        lasts = (max((gene.end for gene in genes.get(name, ())), default=0) for name in names)
        ends = np.fromiter(lasts, np.int64)
        np.maximum.at(ends, contigs, scanned["end"])
        offsets = np.cumsum(ends + gap) - ends
        self.offsets = dict(zip(names.tolist(), offsets.tolist(), strict=True))
        windows = np.column_stack([scanned["start"], scanned["end"]]) + offsets[contigs, None]
        bases = np.vstack([[0, 0], intervals.merge(windows)])
        self._edges, self._bases = bases.ravel(), np.cumsum(np.diff(bases) * [0, 1])
        self.genes = [gene for name in self.offsets for gene in genes.get(name, ())]
        shifts = offsets.repeat(np.array([len(genes.get(at, ())) for at in self.offsets], int))
        self.spans = np.reshape([gene[:2] for gene in self.genes], (-1, 2)) + shifts[:, None]

    def scanned_before(self, places: np.ndarray) -> np.ndarray:
        return np.interp(places, self._edges, self._bases)


def _covered(firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    """The length of the union of each column's intervals, which are in order of their firsts."""
    reached = np.maximum.accumulate(np.vstack([firsts[:1], lasts]))
    return np.sum(reached[1:] - np.maximum(firsts, reached[:-1]), axis=0)


def _at_least(chances: np.ndarray, hits: np.ndarray) -> np.ndarray:
    """For each row of independent chances, that of at least so many hits."""
    tails = np.ones(len(hits))
    for count in np.unique(hits[hits > 0]):
        rows = hits == count
        # The chance of at least 0, 1, … hits so far.
        found = np.eye(count + 1, 1) * np.ones(rows.sum())
        for chance in chances[rows].T:
            found[1:] += chance * (found[:-1] - found[1:])
        tails[rows] = found[-1]
    return tails


def gene_set_table(
    sets: GeneSets,
    genes: Mapping[str, Sequence[Gene]],
    scanned: Columns,
    regions: Sequence[tuple[str, Position]],
) -> Columns:
    """Best first. scanned: the windows that were tested. Sets without a gene there are left out."""
    spans = np.reshape([(at.low, at.high + 1) for _, at in regions], (-1, 2))
    halves = np.diff(spans)[:, 0] / 2
    line = _Line(genes, scanned, int(2 * halves.max(initial=1)))
    spans = spans + np.reshape([line.offsets[chrom] for chrom, _ in regions], (-1, 1))
    starts, ends = line.spans.T
    inside = [np.flatnonzero((starts < high) & (ends > low)) for low, high in spans]
    halves, inside = halves[np.fromiter(map(len, inside), bool)], [at for at in inside if len(at)]
    held = np.concatenate([np.empty(0, int), *inside])
    holders = np.repeat(np.arange(len(inside)), np.fromiter(map(len, inside), int))

    grid = np.geomspace(min(halves, default=1), halves.max(initial=1), _WIDTHS)
    firsts, lasts = (
        line.scanned_before(at) for at in (starts[:, None] - grid, ends[:, None] + grid)
    )
    anywhere = np.maximum(_covered(firsts, lasts), 1)
    members = sets.members(line.genes)
    chances, hits = np.empty((len(members), len(inside))), np.empty(len(members), dtype=np.int64)
    names = np.empty(len(members), dtype=object)
    for index, rows in enumerate(members.values()):
        chances[index] = np.interp(halves, grid, _covered(firsts[rows], lasts[rows]) / anywhere)
        found = rows[np.searchsorted(rows[:-1], held)] == held
        hits[index] = len(set(holders[found].tolist()))
        names[index] = ",".join(dict.fromkeys(line.genes[at].name for at in held[found])) or "."
    p_values = _at_least(chances, hits)
    table = {
        "gene_set": np.array(list(members), dtype=object),
        "genes": np.array([len(rows) for rows in members.values()], dtype=np.int64),
        "regions": hits,
        "expected": chances.sum(axis=1),
        "p_value": p_values,
        "q_value": benjamini_hochberg(p_values, len(p_values)),
        "genes_in_regions": names,
        "description": np.array([sets.descriptions[at] or "." for at in members], dtype=object),
    }
    return {name: column[np.argsort(p_values, kind="stable")] for name, column in table.items()}
