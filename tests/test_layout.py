from dataclasses import replace

import numpy as np
import pytest
from populations import neutral_contig

from sweepflow.core import intervals
from sweepflow.core.history import SizeHistory
from sweepflow.observation.layout import lay_out
from sweepflow.observation.retention import find_gaps
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.trajectory import Sweep


@pytest.fixture(scope="module")
def unmasked():
    return replace(neutral_contig(3, length=3_000_000), accessibility_known=False)


def thinned(genotypes, start, end, keep_every=10**9):
    outside = (genotypes.positions < start) | (genotypes.positions >= end)
    return genotypes.select(outside | (np.arange(len(outside)) % keep_every == 1))


def reasons(genotypes):
    status = lay_out(genotypes, 100_000, 1).status
    return {window: reason for window, reason in enumerate(status.tolist()) if reason != "ok"}


def test_every_window_of_an_ordinary_contig_is_scanned(unmasked):
    assert reasons(unmasked) == {}


@pytest.mark.parametrize("keep_every", [10**9, 12])
def test_a_stretch_with_few_or_no_records_is_a_gap(unmasked, keep_every):
    found = reasons(thinned(unmasked, 1_000_000, 1_200_000, keep_every))
    assert found == {10: "possible_gap", 11: "possible_gap"}


def test_records_that_thin_out_around_a_void_are_a_gap_too(unmasked):
    tapered = thinned(thinned(unmasked, 700_000, 1_700_000, 2), 1_000_000, 1_400_000, 4)
    found = reasons(thinned(tapered, 1_100_000, 1_300_000))
    assert found == dict.fromkeys(range(10, 14), "possible_gap")


@pytest.mark.parametrize("masked", [False, True])
def test_invariant_records_make_a_window_without_snps_data_and_a_mask_does_not(unmasked, masked):
    emptied = replace(thinned(unmasked, 1_000_000, 1_100_000), accessibility_known=masked)
    assert reasons(replace(emptied, other_positions=np.arange(0, 3_000_000, 50))) == {}
    assert reasons(emptied) == {10: "possible_gap"}


def test_a_mask_vouches_for_a_short_void(unmasked):
    emptied = thinned(unmasked, 1_000_000, 1_030_000)
    assert len(find_gaps(emptied)) == 1
    assert len(find_gaps(replace(emptied, accessibility_known=True))) == 0


@pytest.mark.parametrize("seed", range(5))
def test_a_sweep_that_wiped_out_diversity_is_no_gap(seed):
    swept = simulate_locus(
        sample_size=30,
        length=6_000_000,
        history=SizeHistory.constant(10_000),
        mutation_rate=2.5e-8,
        recombination_rate=1e-8,
        sweep=Sweep(3_050_000, 0.2),
        seed=seed,
    )
    assert len(swept.within(3_000_000, 3_100_000).positions) < 0.15 * len(swept.positions) / 60
    assert 30 not in reasons(replace(swept, accessibility_known=False))
    assert 30 not in reasons(swept)


def test_each_window_without_a_class_has_its_reason(unmasked):
    masked = replace(unmasked, accessibility_known=True).without(intervals.span(300_000, 1_000_000))
    assert reasons(masked.within(0, 2_910_000)) == {
        **dict.fromkeys(range(3), "incomplete_frame"),
        **dict.fromkeys(range(3, 10), "masked"),
        29: "contig_end",
    }
    assert reasons(unmasked.within(0, 400_000)) == dict.fromkeys(range(4), "short_contig")
