"""The arrays that bandpass and exchangeable read."""

from dataclasses import replace

import numpy as np
import pytest
from populations import extracted, neutral_contig, sweepflow, with_missing_calls

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.arrays import frame_arrays
from sweepflow.features.definition import Definition
from sweepflow.features.statistics.snps import MISSING, unpack_dosages
from sweepflow.features.store import read_features
from sweepflow.scenario.files import load_scenario

EDGES = 100 * np.arange(12)


@pytest.fixture
def by_hand():
    haplotypes = np.array(
        [
            [1, 0, 0, 0, 0, 0, 0, 0],
            [1, 1, 1, 1, 1, 0, 1, 0],
            [1, 1, 1, 0, -1, -1, -1, -1],
            [1, 1, 1, 1, 1, 1, 1, 0],
        ]
    )
    genotypes = Genotypes.from_haplotypes(np.array([5, 300, 301, 1099]), haplotypes, length=1100)
    known = replace(genotypes, polarised=np.array([True, True, True, False]))
    return known.without(intervals.span(15, 30))


def frame_of(genotypes, *, derived, phased):
    definition = Definition().with_phase(phased=phased, polarised=derived)
    return frame_arrays(genotypes, EDGES, ["counts", "dosages"], definition)


@pytest.mark.parametrize(
    ("derived", "counts", "dosages"),
    [
        (True, [1, 6, 6, 1], [[1, 0, 0, 0], [2, 2, 1, 1], [2, 1, MISSING, MISSING], [0, 0, 0, 1]]),
        (False, [1, 2, 2, 1], [[1, 0, 0, 0], [0, 0, 1, 1], [0, 1, MISSING, MISSING], [0, 0, 0, 1]]),
    ],
)
def test_counts_and_dosages_by_hand(by_hand, derived, counts, dosages):
    found = frame_of(by_hand, derived=derived, phased=False)
    assert found["offsets"][0].tolist() == [5, 300, 301, 1099]
    assert found["counts"][0].tolist() == counts
    assert unpack_dosages(found["dosages"][0], 4).tolist() == dosages
    assert found["coverage"][0, :4].tolist() == [1, 0.5, 0, 1]


def test_haplotypes_are_rows_of_their_own(by_hand):
    found = frame_of(by_hand, derived=True, phased=True)
    assert unpack_dosages(found["dosages"][0], 8)[1].tolist() == [1, 1, 1, 1, 1, 0, 1, 0]


def test_a_genomes_frames_hold_all_their_snps(tmp_path):
    contig = with_missing_calls(neutral_contig(1, length=300_000), 0.1, seed=1)
    options = ["--window-size", 20_000, "--architecture", "exchangeable", "--out", tmp_path / "f"]
    sweepflow("featurize", extracted(tmp_path, [contig]), *options)
    features = read_features(tmp_path / "f")
    assert features.definition.derived_counts is False
    for row in (0, 7, 14):
        start = (row - 5) * 20_000
        expected = contig.within(start, start + 220_000).positions
        assert (features.arrays["offsets"][row] + start).tolist() == expected.tolist()
        assert features.arrays["counts"][row].max() <= 15


def test_ancestral_alleles_are_counted_without_phase(tmp_path):
    contig = neutral_contig(1, length=1_500_000)
    genotypes = extracted(tmp_path, [contig])
    sweepflow("fit", genotypes, "--scenario", "paper-constant", "--out", tmp_path / "scenario")
    seen = load_scenario(tmp_path / "scenario").observation
    assert (seen.phased, seen.polarised_fraction, seen.mispolarised_fraction) == (False, 1, 0.02)
    options = ["--scenario", tmp_path / "scenario", "--architecture", "bandpass"]
    sweepflow("featurize", genotypes, *options, "--out", tmp_path / "features")
    counts = read_features(tmp_path / "features").arrays["counts"][5]
    assert counts.tolist() == contig.within(0, 110_000).haplotypes().sum(axis=1).tolist()
