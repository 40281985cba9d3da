from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from populations import neutral_contig, with_missing_calls

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.arrays import frame_arrays
from sweepflow.features.definition import Definition
from sweepflow.features.names import BIN_CHANNELS, SPAN_CHANNELS
from sweepflow.features.statistics.multiscale import multiscale_statistics
from sweepflow.features.statistics.spectrum import spectra_and_decay
from sweepflow.features.statistics.windows import window_statistics

EDGES = 20_000 * np.arange(12)


@pytest.fixture(scope="module")
def complete():
    return neutral_contig(1, length=220_000, individuals=40, rates=(1e-7, 2e-8))


@pytest.fixture(scope="module")
def observed(complete):
    return with_missing_calls(complete, 0.1, seed=2).without(intervals.span(41_000, 50_000))


def dosages(genotypes, start, end):
    haplotypes = genotypes.within(start, end).haplotypes().astype(float)
    haplotypes[haplotypes < 0] = np.nan
    return haplotypes[:, ::2] + haplotypes[:, 1::2]


def lower_tail(values):
    values = np.array(values)
    return [
        values.std() / values.mean(),
        *(np.mean(values <= s * values.mean()) for s in (0.03, 0.15, 0.5)),
    ]


def test_windows_are_those_of_the_paper(observed):
    np.testing.assert_array_equal(
        multiscale_statistics(observed, EDGES)[0], window_statistics(observed, EDGES)
    )


def test_a_bin_counts_its_snps_per_accessible_base(observed):
    found = dict(zip(BIN_CHANNELS, multiscale_statistics(observed, EDGES)[1][2, 2], strict=True))
    expected = window_statistics(observed, np.array([48_000, 52_000]))[0]
    assert found["accessible"] == 0.5
    assert [found["pi"], found["tajD"], found["H12"]] == pytest.approx(
        [4000 * expected[0], expected[2], expected[8]], rel=1e-5
    )
    assert found["singletons"] == 2 * np.sum(observed.within(48_000, 52_000).minor_counts() == 1)


def test_spans_match_a_plain_computation(observed):
    spanned = dosages(observed, 60_000, 120_000)
    gaps = [abs(one - other) for one, other in combinations(spanned.T, 2)]
    expected = [
        *lower_tail([np.mean(one[~np.isnan(one)] == 1) for one in spanned.T]),
        *lower_tail([np.mean(gap[~np.isnan(gap)] > 0) for gap in gaps]),
        *lower_tail([np.mean(gap[~np.isnan(gap)] == 2) for gap in gaps]),
    ]
    assert multiscale_statistics(observed, EDGES)[2][4, 1, :12] == pytest.approx(expected, rel=1e-5)


def test_linkage_between_windows_is_their_mean_r_squared(complete):
    left, right = dosages(complete, 60_000, 80_000), dosages(complete, 100_000, 120_000)
    expected = np.mean(np.corrcoef(left, right)[: len(left), len(left) :] ** 2)
    spans = multiscale_statistics(complete, EDGES)[2]
    assert spans[4, 1, SPAN_CHANNELS.index("r2_between_ends")] == pytest.approx(expected, rel=1e-4)


def test_decay_is_the_mean_r_squared_of_common_snps(complete):
    # Few enough SNPs that none is left out.
    sparse = complete.select(slice(None, None, 8))
    common = sparse.select(sparse.minor_counts() >= 12)
    squares = np.corrcoef(dosages(common, 0, 220_000)) ** 2
    distances = common.positions[None, :] - common.positions[:, None]
    chosen = (
        (common.positions[:, None] // 20_000 == 3) & (distances > 20_000) & (distances <= 40_000)
    )
    spectra, decay = spectra_and_decay(sparse, EDGES)
    assert decay[3, -1] == pytest.approx(squares[chosen].mean(), rel=1e-4)
    assert spectra.sum() == len(sparse.positions)


def test_a_frame_read_backward_has_mirrored_features(observed):
    backward = Genotypes.from_haplotypes(
        219_999 - observed.positions[::-1], observed.haplotypes()[::-1], length=220_000
    )
    backward = replace(backward, accessible=220_000 - observed.accessible[::-1, ::-1])
    one, other = (
        dict(frame_arrays(each, EDGES, ["bins"], Definition())) for each in (observed, backward)
    )
    other["bins"] = other["bins"][:, :, ::-1]
    for name in ("statistics", "bins", "spans"):
        np.testing.assert_allclose(one[name], other[name][:, ::-1], rtol=1e-4, atol=1e-6)


def test_a_frame_in_a_contig_sees_nothing_beyond_itself(observed):
    edges = 10_000 * np.arange(23)
    whole = frame_arrays(observed, edges, ["bins"], Definition())
    alone = frame_arrays(observed.within(60_000, 170_000), edges[6:18], ["bins"], Definition())
    for name, array in alone.items():
        np.testing.assert_array_equal(whole[name][6], array[0])


def minor_dosages(genotypes, start, end):
    """Of SNPs without missing calls. Where the alleles tie, every individual has one copy."""
    found = dosages(genotypes, start, end)
    lead = found.sum(axis=1, keepdims=True) - found.shape[1]
    return np.select([lead < 0, lead > 0], [found, 2 - found], 1)


def bin_values(genotypes, window, index):
    found = multiscale_statistics(genotypes, EDGES)[1][window, index]
    return dict(zip(BIN_CHANNELS, found, strict=True))


def test_a_bins_details_match_a_plain_computation(complete):
    found, matrix = bin_values(complete, 3, 1), minor_dosages(complete, 64_000, 68_000)
    counts, core = matrix.sum(axis=1), minor_dosages(complete, 65_000, 67_000).sum(axis=1)
    shared = np.unique(counts[counts > 1], return_counts=True)[1]
    loads = np.sort(matrix[counts > 6].sum(axis=0))
    expected = {
        "singletons, middle 50%": np.sum(core == 1),
        "over 8%, middle 50%": np.sum(core > 6),
        "tripletons": np.sum(counts == 3),
        "15% to 20%": np.sum((counts > 12) & (counts <= 16)),
        "highest_frequency": counts.max() / 80,
        "commonest_count": shared.max() / shared.sum(),
        "distinct_counts": len(shared),
        "load of singletons, carriers": matrix[counts == 1].any(axis=0).mean(),
        "load of over 8%, highest": loads[-1],
        "load of over 8%, second": loads[-2],
        "load of over 8%, fourth": loads[-4],
        "load of over 8%, weighted mean": (loads**2).sum() / (loads.sum() + 1),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_linkage_between_flanks_is_a_correlation_of_summed_r_squared(complete):
    shared = complete.common(2)

    def linkage(*stretches):
        one, other = (dosages(shared, *each) for each in stretches)
        return np.sum(np.corrcoef(one, other)[: len(one), len(one) :] ** 2 - 1 / 39)

    left, right = (56_000, 64_000), (68_000, 76_000)
    expected = linkage(left, right) / np.sqrt(linkage(left, left) * linkage(right, right))
    assert bin_values(complete, 3, 1)["r2_between_flanks_of_2"] == pytest.approx(expected, rel=1e-3)
