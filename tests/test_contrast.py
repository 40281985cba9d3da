"""Setting one population against another: their joint counts, the statistics, and a whole run."""

import json
from dataclasses import replace

import allel
import numpy as np
import pytest
from populations import refusal, sweepflow
from report_inputs import write_results
from vcf_inputs import extracted, record, vcf_text, write

from sweepflow import api
from sweepflow.extraction.contrast import joint_counts, read_together, with_contrast
from sweepflow.features.tracks import track_columns, track_sums
from sweepflow.observation.pairs import apart
from sweepflow.results.sharing import shared_loci
from sweepflow.results.store import read_populations
from sweepflow.results.table import Table
from sweepflow.simulation.store import decode_block, encode_block
from validation.helpers import read_rows
from validation.verification import pair_genomes

HISTORY, RATES = api.SizeHistory.constant(5000), {"mutation_rate": 2e-8, "recombination_rate": 2e-8}


def genomes_of(folder, vcf, sizes, names=None):
    members = np.repeat(list(sizes), list(sizes.values()))
    names = names or [f"s{at:02}" for at in range(len(members))]
    samples = write(folder / "samples", "".join(map("{}\t{}\n".format, names, members)))
    first, *rest = (extracted(folder, vcf, name=at, samples=samples, population=at) for at in sizes)
    return first.against(rest)


def test_joint_counts_follow_the_vcfs_alleles_whichever_is_commoner_or_ancestral(tmp_path):
    rows = {
        10: ("1/1 1/1 0/1 0/0 0/0 0/1", "A C", "."),
        20: ("0/1 0/0 ./. 0/0 0/0 0/0", "A C", "."),
        30: ("0/0 0/0 0/0 1/1 1/1 1/1", "A C", "."),
        40: ("0/0 0/1 0/0 1/1 1/1 ./.", "A C", "AA=C"),
        50: ("0/1 0/1 0/0 ./. ./. ./.", "A C", "."),
        60: ("0/1 0/1 0/0 0/2 0/0 0/0", "A C,G", "."),
        70: ("1/1 1/1 1/1 1/1 1/1 1/1", "A C", "."),
        80: ("0/1 0/0 0/0 1/1 0/1 0/0", "AT A", "."),
        90: ("1/1 0/1 0/0 0/0 0/0 0/0", "G T", "AA=T"),
    }
    lines = [record(at, calls, alleles, info=info) for at, (calls, alleles, info) in rows.items()]
    [both] = read_together(genomes_of(tmp_path, lines, {"A": 3, "B": 3}))
    joint = joint_counts(*both)
    assert (joint.positions + 1).tolist() == [10, 20, 30, 40, 90]
    assert joint.carriers.T.tolist() == [[5, 1], [1, 0], [0, 6], [1, 4], [3, 0]]
    assert joint.called.T.tolist() == [[6, 6], [4, 6], [6, 6], [6, 4], [6, 6]]


@pytest.fixture(scope="module")
def pooled():
    contrast, sweep = api.Contrast(48, HISTORY, 1500), api.Sweep(200_000, 0.03, final_frequency=0.8)
    return api.simulate_locus(
        sample_size=40,
        length=400_000,
        history=HISTORY,
        sweep=sweep,
        contrast=contrast,
        seed=1,
        **RATES,
    )


def test_nsl_and_xp_nsl_are_scikit_allels(pooled):
    both = apart(pooled, 40)
    first, second = (own.haplotypes() for own in both)
    found = api.xp_nsl(
        *(own.segregating() for own in both), pooled.positions, phased=True, reach=10**6
    )
    np.testing.assert_allclose(found, allel.xpnsl(first, second), atol=1e-9)
    common = both[0].minor_counts() >= 2
    found = api.nsl(both[0], phased=True, reach=10**6)
    np.testing.assert_allclose(found[common], allel.nsl(first[common]), atol=1e-9)
    assert np.isnan(found[~common]).all()


def test_xp_nsl_without_phase_counts_identical_genotypes_within_its_reach(pooled):
    both, means = apart(pooled.select(slice(150)), 40), []
    for own in both:
        dosages = own.haplotypes().reshape(150, -1, 2).sum(axis=2)
        left, right = np.triu_indices(dosages.shape[1], 1)
        same = dosages[:, left] == dosages[:, right]
        sides = ((same[at::-1][:20], same[at:][:20]) for at in range(150))
        means.append(
            [sum(np.cumprod(each, axis=0).sum(axis=0).mean() for each in at) for at in sides]
        )
    found = api.xp_nsl(*(own.segregating() for own in both), both[0].positions, reach=20)
    np.testing.assert_allclose(found, np.log(np.divide(*means)))


def test_the_windows_columns_are_those_of_standardising_every_snp(pooled, tmp_path):
    api.write_vcf(tmp_path / "vcf", [pooled])
    names = [f"sample{at:02}" for at in range(1, 45)]
    genome = genomes_of(tmp_path, tmp_path / "vcf", {"A": 20, "B": 12, "C": 12}, names)
    [(own, second, third)] = read_together(genome)
    snps = with_contrast(own, second)
    edges, others = (
        np.arange(0, 400_001, 100_000),
        [joint_counts(at, third) for at in (own, second)],
    )
    found = track_columns(track_sums(snps, edges, others, phased=False))

    counts = [
        allel.HaplotypeArray(at).count_alleles(1) for at in np.hsplit(pooled.haplotypes(), [40, 64])
    ]
    for window in range(4):
        a, b, c = (each[pooled.positions // 100_000 == window] for each in counts)
        assert found["fst"][window] == pytest.approx(
            np.divide(*np.sum(allel.hudson_fst(a, b), axis=1)), 1e-5
        )
        assert found["pbs"][window] == pytest.approx(
            allel.pbs(a, b, c, len(a), normed=False)[0], 1e-4
        )
    places = snps.contrast.joint.positions
    scores = api.xp_nsl(snps, second[0], places)
    scores = (scores - scores.mean()) / scores.std()
    expected = [scores[places // 100_000 == window].mean() for window in range(4)]
    np.testing.assert_allclose(found["xp_nsl"], expected, atol=1e-4)
    scores, bins = api.nsl(snps), 20 * snps.allele_counts()[0] // 41
    for each in np.unique(bins[np.isfinite(scores)]):
        own = scores[bins == each]
        scores[bins == each] = (own - np.nanmean(own)) / np.nanstd(own)
    expected = [
        np.sqrt(np.nanmean(scores[snps.positions // 100_000 == at] ** 2)) for at in range(4)
    ]
    np.testing.assert_allclose(found["nsl"], expected, rtol=1e-4)


@pytest.mark.parametrize(
    ("evidence", "state", "sharing"),
    [
        (-3, "not_called", "private"),
        (0.2, "undetermined", "undetermined"),
        (3, "not_called", "shared"),
    ],
)
def test_a_sweep_is_private_only_if_the_others_evidence_is_against_one(
    tmp_path, evidence, state, sharing
):
    swept = write_results(tmp_path / "a", population="a", sweeps=[("chr1", 30, "hard", 0.001)])
    other = write_results(tmp_path / "b", population="b", sweeps=[("chr2", 3, "hard", 0.9)])
    first, second = read_populations([swept, other]).populations
    windows = Table(second.windows.columns | {"evidence": np.full(len(second.windows), evidence)})
    [locus] = shared_loci([first, replace(second, windows=windows)])
    assert (locus.findings[1].state, locus.sharing) == (state, sharing)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--contrast", "west"], "population west: there is no such name"),
        (["--population", "north", "--contrast", "north"], "no population to set against north"),
        (["--contrast", "south", "--architecture", "diploshic"], "only the default network"),
        (["--contrast", "a", "b", "c"], "up to 2 populations"),
    ],
)
def test_a_contrast_that_cannot_be_is_refused_before_any_work(tmp_path, capsys, options, message):
    vcf = write(tmp_path / "vcf", vcf_text([record(5, "0/1 " * 12)]))
    samples = write(
        tmp_path / "samples",
        "".join(f"s{at:02}\t{('north', 'south')[at % 2]}\n" for at in range(12)),
    )
    given = ("--vcf", vcf, "--samples", samples, "--outdir", tmp_path / "out")
    assert message in refusal(capsys, "run", *given, *options)


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.usefixtures("rough_fit")
def test_a_run_tells_private_from_shared_and_leaves_out_the_contrasts_own(tmp_path, monkeypatch):
    pair, rows = pair_genomes.Pair(8000, 1), ("only-in-B", "parallel", "private", None)
    monkeypatch.setitem(
        pair_genomes.KINDS, "private", replace(pair_genomes.KINDS["parallel"], populations=(0,))
    )
    made = [
        pair_genomes.contig(
            pair, row or "neutral", row, 2_000_000 * (1 if row else 3), np.random.default_rng(at)
        )
        for at, row in enumerate(rows)
    ]
    api.write_vcf(tmp_path / "vcf", (snps for snps, _ in made))
    write(
        tmp_path / "samples", "".join(f"sample{at + 1:02}\t{'AB'[at // 15]}\n" for at in range(30))
    )
    given = ("--vcf", tmp_path / "vcf", "--samples", tmp_path / "samples", "--contrast", "B")
    options = ("--mutation-rate", 1.25e-8, "--replicates", 100, "--threads", 1)
    sweepflow("run", *given, *options, "--outdir", tmp_path / "out")

    assert not (tmp_path / "out/B").exists()
    found = {row["chrom"]: row for row in read_rows(tmp_path / "out/A/candidates.tsv")[:2]}
    assert float(found["private"]["p_shared"]) < 0.5 < float(found["parallel"]["p_shared"])
    assert float(found["private"]["fst"]) > float(found["parallel"]["fst"])
    assert {row["chrom"] for row in read_rows(tmp_path / "out/A/sweeps.tsv")} <= found.keys()
    second = json.loads((tmp_path / "out/A/summary.json").read_text())["scenario"]["contrast"]
    assert 4000 < np.mean(second["split"]["log_uniform"]) < 16_000

    replicate = api.load_simulator(tmp_path / "out/A/scenario.yaml").replicate("hard", 0, 1)
    ours, stored = (
        replicate.genotypes.contrast,
        decode_block(encode_block([replicate] * 2))[1].genotypes.contrast,
    )
    np.testing.assert_array_equal(stored.snps.alleles, ours.snps.alleles)
    np.testing.assert_array_equal(stored.joint.frequencies, ours.joint.frequencies)
