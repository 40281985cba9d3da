"""Errors of calling, filters and decoys, against counts that are made from the plain matrix."""

from dataclasses import replace

import numpy as np
import pytest
from populations import neutral_contig
from scipy import stats

from sweepflow.core.frames import DECOYS
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.names import CELL_CHANNELS
from sweepflow.features.statistics.cells import cell_statistics
from sweepflow.observation.decoys import Decoy, add_decoy, draw_decoy
from sweepflow.observation.model import Observation
from sweepflow.observation.observe import observe


@pytest.fixture(scope="module")
def whole():
    """Of more individuals than fill one word."""
    return neutral_contig(1, length=2_000_000, individuals=40)


def seen(whole, *, frame=None, template=None, **keys):
    generator = np.random.default_rng(1)
    return observe(
        whole, Observation(**keys), template, generator, for_training=False, frame_length=frame
    )


def pairs(genotypes, at=None):
    """(SNPs, individuals, 2)"""
    rows = slice(None) if at is None else np.isin(genotypes.positions, at.positions)
    calls = genotypes.haplotypes()[rows]
    return calls.reshape(len(calls), -1, 2)


def test_heterozygotes_are_lost_to_either_homozygote_and_nothing_else_changes(whole):
    common = whole.common(10)
    before, after = (
        pairs(common).sum(axis=2),
        pairs(seen(common, heterozygote_loss=0.4)).sum(axis=2),
    )
    assert np.array_equal(after[before != 1], before[before != 1])
    shares = np.bincount(after[before == 1]) / np.sum(before == 1)
    assert shares == pytest.approx([0.2, 0.6, 0.2], abs=0.03)


def test_phase_switches_between_heterozygotes_at_its_rate_and_keeps_genotypes(whole):
    before, after = pairs(whole), pairs(seen(whole, switch_error=0.05))
    assert np.array_equal(before.sum(axis=2), after.sum(axis=2))
    switches = [
        np.diff((before[..., 0] != after[..., 0])[before[:, one].sum(axis=1) == 1, one])
        for one in range(40)
    ]
    assert np.concatenate(switches).mean() == pytest.approx(0.05, rel=0.1)


def test_alleles_are_miscalled_at_their_rate(whole):
    common = whole.common(10)
    wrong = pairs(common) != pairs(seen(common, allele_error=0.01))
    assert wrong.mean() == pytest.approx(0.01, rel=0.1)


def test_inbreeding_takes_heterozygotes_in_runs(whole):
    inbred = seen(whole, inbreeding=0.3, frame=50_000)
    before, after = (each.sum(axis=2) == 1 for each in (pairs(whole, inbred), pairs(inbred)))
    lost = [~after[before[:, one], one] for one in range(40)]
    assert np.concatenate(lost).mean() == pytest.approx(0.3, abs=0.06)
    assert np.concatenate([np.diff(each) for each in lost]).mean() < 0.02


def test_haploids_have_no_heterozygotes_to_lose(whole):
    template = whole.select(slice(0))
    haploid = replace(template, ploidy=np.ones(80, dtype=np.uint8))
    found = seen(whole, template=haploid, heterozygote_loss=0.5, inbreeding=0.5, switch_error=0.1)
    assert np.array_equal(found.alleles, whole.alleles)


def test_the_loss_of_rare_alleles_is_like_a_filter_on_a_larger_pool():
    pool = neutral_contig(2, length=4_000_000, individuals=120)
    sample = Genotypes.from_haplotypes(pool.positions, pool.haplotypes()[:, :60], length=pool.end)
    filtered = sample.select(np.isin(sample.positions, pool.common(12).positions))
    ours = seen(sample, rare_allele_loss=0.9, rare_allele_reach=1.8)
    every, expected, found = (
        np.bincount(at.minor_counts())[1:9] for at in (sample, filtered, ours)
    )
    assert found / every == pytest.approx(expected / every, abs=0.12)


def test_snps_are_thinned_to_a_spacing_and_no_further(whole):
    kept = seen(whole, minimum_spacing=1000).positions
    dropped = np.setdiff1d(whole.positions, kept)
    assert np.diff(kept).min() >= 1000
    assert np.all(dropped - kept[np.searchsorted(kept, dropped) - 1] < 1000)


def heterozygotes_in(genotypes):
    """Those seen, and those of Hardy and Weinberg."""
    carriers = pairs(genotypes).sum(axis=(1, 2))
    seen = np.sum(pairs(genotypes).sum(axis=2) == 1)
    return seen, np.sum(40 * stats.hypergeom.pmf(1, 80, carriers, 2))


def test_a_cells_deficit_of_heterozygotes_is_against_hardy_and_weinberg(whole):
    inbred = seen(whole, inbreeding=0.5)
    cells = cell_statistics(inbred, np.array([0, 100_000]), phased=False, derived=False)[0]
    counts = [heterozygotes_in(inbred.within(at, at + 10_000)) for at in range(0, 100_000, 10_000)]
    deficits = [(expected - found) / (expected + 5) for found, expected in counts]
    assert cells[:, CELL_CHANNELS.index("heterozygote deficit")] == pytest.approx(
        deficits, abs=1e-6
    )


@pytest.mark.parametrize(
    ("name", "heterozygotes", "snps"),
    [
        ("deletion", (0, 0.7), (0, 1)),
        ("inversion", (0.9, 1.1), (1, 3)),
        ("repeat", (1.15, 2), (1, 3)),
    ],
)
def test_each_decoy_leaves_its_mark_and_only_in_its_place(whole, name, heterozygotes, snps):
    decoy, ratios = Decoy(DECOYS.index(name), 500_000, 800_000), []
    for seed in range(15):
        made = add_decoy(whole, decoy, whole.ploidy, np.random.default_rng(seed)).segregating()
        for start, end in ((0, 500_000), (800_000, whole.end)):
            assert np.array_equal(made.within(start, end).alleles, whole.within(start, end).alleles)
        inside, before = made.within(*decoy[1:]), whole.within(*decoy[1:])
        counts = heterozygotes_in(inside)
        ratios.append([counts[0] / counts[1], len(inside.positions) / len(before.positions)])
    for ratio, (low, high) in zip(np.mean(ratios, axis=0), (heterozygotes, snps), strict=True):
        assert low < ratio < high


def test_a_decoy_keeps_away_from_sweeps():
    generator = np.random.default_rng(1)
    drawn = [draw_decoy(33_000, 1000, [16_000], generator) for _ in range(300)]
    gaps = [max(each.start - 16_000, 16_000 - each.end) for each in drawn if each]
    assert 100 < len(gaps) < 300 and min(gaps) >= 2999
