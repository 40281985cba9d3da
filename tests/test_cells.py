"""The finest features, against plain loops over the genotype matrix."""

from dataclasses import replace
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from populations import neutral_contig, with_missing_calls

from sweepflow.core import intervals
from sweepflow.features.arrays import frame_arrays
from sweepflow.features.definition import Definition
from sweepflow.features.names import CELL_CHANNELS, RUN_LENGTHS
from sweepflow.features.statistics.cells import cell_statistics
from sweepflow.features.statistics.runs import run_coverage

SIZE, LENGTH = 10_000, 200_000
EDGES, CUTS = np.arange(0, LENGTH + 1, SIZE), np.arange(0, LENGTH + 1, 1000)


@pytest.fixture(scope="module", params=[2e-8, 1e-6], ids=["sparse", "dense"])
def contig(request):
    whole = neutral_contig(1, length=LENGTH, individuals=5, rates=(request.param, 1e-8))
    return with_missing_calls(whole, 0.05, seed=1).without(intervals.span(70_500, 83_000))


def coverage(positions, breaking, length_before):
    """breaking: for each individual or pair, whether each SNP ends a run."""
    total = np.zeros((len(CUTS) - 1, len(RUN_LENGTHS)))
    for breaks in breaking:
        ends = np.array([0, *positions[breaks] + 0.5, LENGTH])
        for (start, end), length in zip(pairwise(ends), np.diff(length_before(ends)), strict=True):
            if length >= 0.5:
                shares = np.diff(np.clip(CUTS, start, end)) / 1000
                total += shares[:, None] * length**2 / (length**2 + np.square(RUN_LENGTHS))
    return total / len(breaking)


def test_runs_are_those_between_the_snps_that_break_them(contig):
    common = contig.common(2)
    haplotypes = np.where(common.haplotypes() < 0, np.nan, common.haplotypes()).T
    dosages = haplotypes[::2] + haplotypes[1::2]
    kinds = (
        [each == 1 for each in dosages],
        [abs(one - other) > 0 for one, other in combinations(dosages, 2)],
        [(one == 1) | (abs(one - other) == 2) for one, other in permutations(dosages, 2)],
        [abs(one - other) > 0 for one, other in combinations(haplotypes, 2)],
    )
    found = run_coverage(contig, CUTS, SIZE, phased=True)
    bases = np.append(0, np.cumsum(intervals.contains(contig.accessible, np.arange(LENGTH))))
    usual = np.median(np.histogram(contig.positions, EDGES)[0] * SIZE / np.diff(bases[EDGES]))

    def in_bases(places):
        return np.interp(places, np.arange(LENGTH + 1), bases) / SIZE

    def in_snps(places):
        return np.sum(contig.positions < places[:, None], axis=1) / usual

    for index, breaking in enumerate(kinds):
        expected = coverage(common.positions, breaking, in_bases if index < 2 else in_snps)
        assert expected.max() > 0.01
        np.testing.assert_allclose(found[:, index], expected, atol=1e-9)
    assert np.isnan(run_coverage(contig, CUTS, SIZE, phased=False)[:, -1]).all()


def test_derived_alleles_are_counted_without_phase_and_scaled_up_from_those_known(contig):
    known = np.arange(len(contig.positions)) % 3 > 0
    partly = replace(contig, polarised=known, phased=False)
    channel = CELL_CHANNELS.index("derived over 50%")
    found = cell_statistics(partly, EDGES, phased=False, derived=True)[..., channel].ravel()
    haplotypes = contig.haplotypes()
    frequency = (haplotypes == 1).sum(axis=1) / (haplotypes >= 0).sum(axis=1)
    for cell in range(70):
        inside = contig.positions // 1000 == cell
        counted = (frequency[inside & known] > 0.5) & (frequency[inside & known] <= 0.75)
        if len(counted):
            assert found[cell] == pytest.approx(counted.mean() * inside.sum(), rel=1e-5)
    assert found[:70].any()
    assert np.isnan(cell_statistics(partly, EDGES, phased=False, derived=False)[..., channel]).all()


def test_each_window_is_kept_once_however_many_frames_hold_it(contig):
    frames = frame_arrays(contig, EDGES, ["bins", "cells", "counts"], Definition())
    assert {len(values) for values in frames.windows.values()} == {20}
    assert sum(map(len, frames.windows["counts"])) == len(contig.positions)
    inside = contig.positions[(contig.positions >= 30_000) & (contig.positions < 140_000)]
    assert frames["offsets"][3].tolist() == (inside - 30_000).tolist()
    np.testing.assert_array_equal(frames["cells"][3], frames.windows["cells"][3:14])
