"""The statistics that need to know which allele is derived."""

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes


def derived_statistics(genotypes: Genotypes, edges: np.ndarray) -> np.ndarray:
    """float64 (windows, 3): the `DERIVED_STATISTICS` of the windows between 0-based edges.

    θH and θH - π are per accessible base, scaled up from the polarised SNPs to all of them. A
    window without SNPs has 0, and one with no accessible base or no polarised SNP has NaN.
    """
    inside = genotypes.select(slice(*np.searchsorted(genotypes.positions, edges[[0, -1]])))
    windows = np.searchsorted(edges, inside.positions, side="right") - 1
    count, known = len(edges) - 1, inside.polarised
    snps = np.bincount(windows, minlength=count)
    windows = windows[known]
    derived, called = (counts[known] for counts in inside.allele_counts())

    pairs = called * (called - 1) / 2
    theta = np.bincount(windows, derived**2 / pairs, count)
    pi = np.bincount(windows, derived * (called - derived) / pairs, count)
    highest = np.zeros(count)
    np.maximum.at(highest, windows, derived / called)

    polarised = np.bincount(windows, minlength=count)
    bases = intervals.bases_between(genotypes.accessible, edges)
    scale = snps / np.maximum(polarised * bases, 1)
    values = np.column_stack([theta * scale, (theta - pi) * scale, highest])
    values[(bases == 0) | ((polarised == 0) & (snps > 0))] = np.nan
    return values
