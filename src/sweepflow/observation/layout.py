"""Laying windows on a contig, and deciding which of them can be given a class."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.frames import CENTRAL_WINDOW, OK, WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.extraction.genome import ContigSummary
from sweepflow.observation.retention import find_gaps

# The shares of a window and of its frame that must be usable, and of calls that may be missing.
LEAST_ACCESSIBLE_WINDOW = 0.25
LEAST_ACCESSIBLE_FRAME = 0.25
LEAST_USABLE_WINDOWS = 6
MOST_MISSING = 0.85


@dataclass(frozen=True, eq=False)
class Layout:
    """genotypes: without the gaps and the SNPs that are too rare.

    edges: multiples of the window size, reaching half a frame past both ends of the contig.
    status: for each window that overlaps the contig, "ok" or why it gets no class.
    """

    genotypes: Genotypes
    edges: np.ndarray
    status: np.ndarray

    @property
    def inner_edges(self) -> np.ndarray:
        return self.edges[CENTRAL_WINDOW:-CENTRAL_WINDOW]


def lay_out(genotypes: Genotypes, window_size: int, minimum_minor_count: int) -> Layout:
    first, last = genotypes.start // window_size, -(-genotypes.end // window_size)
    edges = window_size * np.arange(
        first - CENTRAL_WINDOW, max(last, first + 1) + CENTRAL_WINDOW + 1
    )
    kept = genotypes.without(find_gaps(genotypes)).common(minimum_minor_count)
    return Layout(kept, edges, window_status(genotypes, kept, edges))


def window_status(genotypes: Genotypes, kept: Genotypes, edges: np.ndarray) -> np.ndarray:
    """Of each window with a whole frame between the edges. kept: the genotypes without gaps."""
    inner, window_size = slice(CENTRAL_WINDOW, -CENTRAL_WINDOW), edges[1] - edges[0]
    spanned, accessible, usable = (
        intervals.bases_between(bases, edges) / window_size
        for bases in (
            intervals.span(genotypes.start, genotypes.end),
            genotypes.accessible,
            kept.accessible,
        )
    )
    bounds = np.searchsorted(kept.positions, edges)
    called = np.diff(np.concatenate([[0], np.cumsum(kept.allele_counts()[1])])[bounds])
    possible = np.diff(bounds) * kept.chromosomes

    def frame_sum(values: np.ndarray) -> np.ndarray:
        return np.convolve(values, np.ones(WINDOWS_PER_FRAME), mode="valid")

    reasons = {
        "short_contig": frame_sum(spanned >= LEAST_ACCESSIBLE_WINDOW).max() < LEAST_USABLE_WINDOWS,
        "contig_end": spanned[inner] < LEAST_ACCESSIBLE_WINDOW,
        "masked": accessible[inner] < LEAST_ACCESSIBLE_WINDOW,
        "possible_gap": (usable < np.maximum(LEAST_ACCESSIBLE_WINDOW, accessible / 2))[inner],
        "missing_calls": (called < (1 - MOST_MISSING) * possible)[inner],
        "incomplete_frame": (frame_sum(usable >= LEAST_ACCESSIBLE_WINDOW) < LEAST_USABLE_WINDOWS)
        | (frame_sum(usable) < LEAST_ACCESSIBLE_FRAME * WINDOWS_PER_FRAME),
        "no_snps_in_frame": frame_sum(possible) == 0,
    }
    return np.select(np.broadcast_arrays(*reasons.values()), list(reasons), default=OK)


def usual_chromosomes(contigs: Iterable[ContigSummary]) -> int:
    """The sample size at most SNPs. It differs between contigs when males are haploid on X."""
    snps: Counter[int] = Counter()
    for contig in contigs:
        snps[contig.chromosomes] += contig.snps
    return snps.most_common(1)[0][0]
