"""Fst, PBS, nSL and XP-nSL along a genome. No network reads them; they are for comparison.

Windows keep sums, since the scores are standardised over the whole genome and not over a shard.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.contrast import JointCounts
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.statistics.differentiation import hudson_sums
from sweepflow.features.statistics.shared_lengths import nsl, xp_nsl

TRACK_ARRAYS = ("nsl", "xp_nsl", "hudson")
_FREQUENCY_BINS = 20
# It keeps a branch finite where two populations share no allele.
_HIGHEST_FST = 0.9999


def _moments(
    positions: np.ndarray, values: np.ndarray, bins: np.ndarray, count: int, edges: np.ndarray
) -> np.ndarray:
    """(windows, bins, 3): the number of known values, their sum and that of their squares."""
    known = np.isfinite(values)
    cells = (np.searchsorted(edges, positions[known], side="right") - 1) * count + bins[known]
    sums = [np.bincount(cells, values[known] ** at, (len(edges) - 1) * count) for at in range(3)]
    return np.transpose(sums).reshape(-1, count, 3)


def track_sums(
    snps: Genotypes, edges: np.ndarray, others: Sequence[JointCounts], *, phased: bool
) -> dict[str, np.ndarray]:
    """By `TRACK_ARRAYS`, for each window. The edges lie beyond all the SNPs.

    others: with a second contrast, its counts with the population and with the first contrast.
    """
    carriers, called = snps.allele_counts()
    bins = _FREQUENCY_BINS * carriers // (called + 1)
    sums = {"nsl": _moments(snps.positions, nsl(snps, phased=phased), bins, _FREQUENCY_BINS, edges)}
    if snps.contrast:
        joints = [
            each.select(intervals.contains(snps.accessible, each.positions))
            for each in (snps.contrast.joint, *others)
        ]
        places = joints[0].positions
        values = xp_nsl(snps, snps.contrast.snps, places, phased=phased)
        sums["xp_nsl"] = _moments(places, values, 0 * places, 1, edges)
        sums["hudson"] = np.stack([hudson_sums(each, edges) for each in joints], axis=1)
    return {name: values.astype(np.float32) for name, values in sums.items()}


def _standardised(moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each window's mean score and mean square, in SDs from the genome's mean in each bin."""
    counts, sums, squares = moments.astype(np.float64).transpose(2, 0, 1)
    mean, square = (at.sum(axis=0) / counts.sum(axis=0) for at in (sums, squares))
    variance = np.where(square - mean**2 > 1e-6, square - mean**2, np.nan)
    scores = (
        (sums - counts * mean) / np.sqrt(variance),
        (squares - 2 * mean * sums + counts * mean**2) / variance,
    )
    first, second = (
        np.nansum(at, axis=1) / counts[:, np.isfinite(variance)].sum(axis=1) for at in scores
    )
    return first, second


def track_columns(arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """From the `track_sums` of all the windows of one kind of contig, as far as there are any."""
    columns = {}
    with np.errstate(divide="ignore", invalid="ignore"):
        if "hudson" in arrays:
            ratios = np.divide(*arrays["hudson"].astype(np.float64).transpose(2, 1, 0))
            columns["fst"] = ratios[0]
            if len(ratios) > 1:
                columns["pbs"] = [0.5, 0.5, -0.5] @ -np.log1p(-ratios.clip(0, _HIGHEST_FST))
            columns["xp_nsl"] = _standardised(arrays["xp_nsl"])[0]
        if "nsl" in arrays:
            columns["nsl"] = np.sqrt(_standardised(arrays["nsl"])[1])
    return columns
