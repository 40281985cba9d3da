"""Calling, on scores that are drawn from known distributions instead of coming from a model."""

import json
from dataclasses import replace

import numpy as np
import pytest
from populations import sweepflow
from scipy import signal, stats
from scipy.special import log_softmax

from sweepflow import api
from sweepflow.calling.null import benjamini_hochberg, p_values
from sweepflow.calling.peaks import Peaks
from sweepflow.features.definition import Definition
from sweepflow.features.rows import Observed
from sweepflow.models.scores import ModelCard, Scores, write_scores
from sweepflow.results.folder import SENTENCES, new_figures
from sweepflow.results.store import write_population
from sweepflow.scenario.files import load_scenario
from sweepflow.simulation.batches import Simulated
from validation.helpers import read_rows

SIZE = 1000
MODEL = ModelCard(architecture="multiscale", digest="", window_size=SIZE, seed=1, metrics=None)


def scores(sweep, linked, columns, generator, shift=0.0):
    """From log odds against neutrality. The summaries are noise around 10 + shift."""
    rows = len(sweep)
    logits = np.column_stack([sweep, sweep - 3, linked, linked - 3, np.zeros(rows)])
    widths = {"statistics": 12, "spectrum": 7, "decay": 6}
    arrays = {
        name: generator.normal(10 + shift, 1, (rows, width)) for name, width in widths.items()
    }
    arrays |= {"log_probabilities": log_softmax(logits, axis=1), "accessible": np.ones(rows)}
    origin = Observed(purpose="observed") if "chrom" in columns else Simulated(purpose="null")
    return Scores(Definition(20, SIZE), arrays, columns, (origin,), MODEL)


def neutral_odds(rows, generator):
    return generator.normal(-6, 2, rows), generator.normal(-2, 1, rows)


def shoulder_odds(distances, generator):
    """Near a sweep all windows are far from neutral, and some look like sweeps themselves."""
    linked = 20 * np.exp(-distances / 12) - 2
    return linked + generator.normal(-4, 2, len(distances)), linked


def null_scores(generator, neutral=400, swept=200, length=23):
    """A sweep stands out by 1,000 times its s, which is from 0 to 0.032."""
    count = neutral + swept
    index, window = np.divmod(np.arange(count * length), length)
    has_sweep = index >= neutral
    site = np.where(has_sweep, generator.integers(length, size=count)[index], np.nan)
    strength = np.where(has_sweep, generator.uniform(0, 0.032, count)[index], np.nan)
    odds = np.array(neutral_odds(len(index), generator))
    strong = strength > 0.016
    odds[:, strong] = shoulder_odds(abs(window - site)[strong], generator)
    odds[0, window == site] = 1000 * strength[window == site]
    columns = {"label": np.where(has_sweep, "hard", "neutral"), "index": index}
    columns |= {"stream": np.full(len(index), "null"), "position": (site + 0.5) * SIZE}
    columns |= {"start": window * SIZE, "end": (window + 1) * SIZE}
    columns |= {"selection_coefficient": strength, "age": 0 * site, "final_frequency": 1 + 0 * site}
    return scores(*odds, columns, generator)


def called(folder, sweeps=(), *, windows=1000, inflation=0.0, shift=0.0, edit=None, seed=1):
    generator = np.random.default_rng(seed)
    null = null_scores(generator)
    odds = np.array(neutral_odds(windows, generator)) + inflation
    nearest = abs(np.arange(windows)[:, None] - np.array(sweeps)).min(axis=1, initial=windows)
    odds[:, nearest <= 25] = shoulder_odds(nearest[nearest <= 25], generator)
    odds[0, list(sweeps)] = 32
    starts = SIZE * np.arange(windows)
    columns = {"chrom": np.full(windows, "1"), "start": starts, "end": starts + SIZE}
    observed = scores(*odds, columns | {"status": np.full(windows, "ok")}, generator, shift)
    if edit:
        edit(observed)
    write_population(folder, api.call(observed, null))
    peaks = sorted(int(row["peak"]) // SIZE for row in read_rows(folder / "sweeps.tsv"))
    return peaks, json.loads((folder / "summary.json").read_text())


def test_new_calls_take_away_the_explanations_of_earlier_ones(tmp_path):
    generator, starts = np.random.default_rng(1), SIZE * np.arange(20)
    columns = {"chrom": np.full(20, "1"), "start": starts, "end": starts + SIZE}
    observed = scores(
        *neutral_odds(20, generator), columns | {"status": np.full(20, "ok")}, generator
    )
    write_scores(tmp_path / "scores", observed)
    sweepflow("call", tmp_path / "scores", "--outdir", tmp_path)
    with new_figures(tmp_path / "explanations", SENTENCES) as folder:
        (folder / "region_1.tsv").touch()
    (tmp_path / "explanations" / "mine.txt").touch()
    sweepflow("call", tmp_path / "scores", "--outdir", tmp_path)
    assert [path.name for path in (tmp_path / "explanations").iterdir()] == ["mine.txt"]


def test_q_values_are_those_of_scipy():
    values = np.random.default_rng(1).random(20) ** 6
    expected = stats.false_discovery_control(np.append(values, np.ones(80)))[:20]
    assert benjamini_hochberg(values, 100) == pytest.approx(expected)


@pytest.mark.parametrize("distribution", [stats.expon(scale=2), stats.norm(scale=3)])
def test_p_values_are_right_in_the_body_and_not_too_small_far_beyond_the_simulations(distribution):
    simulated = distribution.rvs(6000, random_state=1)
    truth = np.array([0.5, 0.1, 0.01, 1e-4, 1e-6])
    found = p_values(simulated, distribution.isf(truth))
    assert found[:3] == pytest.approx(truth[:3], rel=0.3)
    assert (found[3:] > truth[3:] / 2).all()
    assert found[-1] < 1 / 6000


def test_each_sweep_is_one_region_and_its_shoulders_are_none(tmp_path):
    peaks, summary = called(tmp_path, [100, 400, 412, 800])
    assert peaks == [100, 400, 412, 800]
    assert summary["model_check"]["verdict"] == "fits"
    windows = read_rows(tmp_path / "windows.tsv")
    assert [windows[row]["class"] for row in (95, 100, 250)] == ["linked_hard", "hard", "neutral"]
    assert float(windows[100]["q_value"]) < 0.05 < float(windows[250]["q_value"])


def test_a_peak_counts_only_as_far_as_it_rises_above_the_way_to_a_higher_one(tmp_path):
    def edit(observed):
        observed.arrays["log_probabilities"][[490, 528]] = log_softmax([15, 12, 14, 11, 0])
        observed.arrays["log_probabilities"][520:526] = log_softmax([-6, -9, -2, -5, 0])
        observed.arrays["log_probabilities"][491:500] = log_softmax([13, 10, 17, 14, 0])

    assert called(tmp_path, [500], edit=edit)[0] == [500, 528]


def test_prominences_are_those_of_scipy_down_to_the_level_of_no_evidence():
    evidence = np.concatenate([[-1], np.random.default_rng(1).normal(0, 1, 300).cumsum() + 9, [-1]])
    rows = signal.find_peaks(evidence)[0]
    rows = rows[np.argsort(-evidence[rows])]
    rows = rows[evidence[rows] > 0]
    expected = signal.peak_prominences(np.maximum(evidence, 0), rows)[0]
    assert len(rows) > 30
    assert Peaks(rows, rows, rows, rows).prominences(evidence) == pytest.approx(expected)


def test_the_share_of_false_regions_is_near_the_rate_that_was_asked_for():
    generator, starts = np.random.default_rng(1), SIZE * np.arange(4000)
    null, sweeps, false, regions = null_scores(generator), np.arange(5, 800, 10), 0, 0
    columns = {"chrom": np.full(4000, "1"), "start": starts, "end": starts + SIZE}
    for _ in range(3):
        odds = np.array(neutral_odds(4000, generator))
        odds[0, sweeps] = 8
        observed = scores(*odds, columns | {"status": np.full(4000, "ok")}, generator)
        peaks = api.call(observed, null, fdr=0.2).sweeps["peak"] // SIZE
        false, regions = false + np.sum(~np.isin(peaks, sweeps)), regions + len(peaks)
    assert regions - false == 3 * len(sweeps)
    assert 0.08 < false / regions < 0.25


def test_a_class_is_stated_only_when_it_is_likely(tmp_path):
    def edit(observed):
        logits = [[30, 27, 0, 0, 0], [30, 30.5, 0, 0, 0], [27, 30, 0, 0, 0]]
        observed.arrays["log_probabilities"][[100, 400, 800]] = log_softmax(logits, axis=1)

    called(tmp_path, edit=edit)
    regions = {int(row["peak"]) // SIZE: row["class"] for row in read_rows(tmp_path / "sweeps.tsv")}
    assert regions == {100: "hard", 400: "sweep", 800: "soft"}
    windows = read_rows(tmp_path / "windows.tsv")
    assert {row: windows[row]["class"] for row in regions} == regions


def test_power_is_that_of_the_calls_and_falls_in_a_larger_genome(tmp_path):
    def power(windows):
        rows = called(tmp_path, windows=windows)[1]["power"]
        return [row["power"] for row in rows if row["parameter"] == "selection_coefficient"]

    small, large = power(100), power(10_000)
    assert small[-1] == large[-1] == 1
    assert large[0] < small[0] < 1


def evidence_at(folder, row):
    return float(read_rows(folder / "windows.tsv")[row]["evidence"])


def test_recalibration_grows_gradually_with_the_genome(tmp_path):
    def edit(observed):
        observed.arrays["log_probabilities"][:] = log_softmax([-3, -6, -2, -5, 0])
        observed.arrays["log_probabilities"][10] = log_softmax([20, 17, 0, 0, 0])

    kept = []
    for windows in (60, 149, 151, 2000):
        called(tmp_path, windows=windows, edit=edit)
        kept.append(evidence_at(tmp_path, 10))
    # The background is 3 above the null.
    assert 20 > kept[0] > kept[1] > kept[3] == pytest.approx(17.1, abs=0.3)
    assert kept[1] - kept[2] < 0.05


def test_a_short_genome_that_is_all_one_sweeps_shoulder_keeps_its_sweep(tmp_path):
    def edit(observed):
        evidence = 9 - 0.25 * abs(np.arange(50) - 25)
        observed.arrays["log_probabilities"][:] = as_a_curve_gives(evidence)

    assert called(tmp_path, windows=50, edit=edit)[0] == [25]
    assert evidence_at(tmp_path, 25) > 9


def as_a_curve_gives(evidence):
    others = np.convolve(np.exp(evidence), (np.arange(11) != 5) / 10, mode="same")
    hard, linked = evidence, np.log(others)
    return log_softmax(np.column_stack([hard, hard, linked, linked, 0 * hard]), axis=1)


def test_the_top_of_a_curve_comes_before_a_sharper_bump_on_its_side():
    evidence = 12 - 0.2 * abs(np.arange(60) - 25.0)
    evidence[38] += 2
    starts = SIZE * np.arange(60)
    columns = {"chrom": np.full(60, "1"), "start": starts, "end": starts + SIZE}
    observed = scores(evidence, evidence, columns, np.random.default_rng(1))
    observed.arrays["log_probabilities"] = as_a_curve_gives(evidence)
    assert Peaks.of(observed).rows[0] == 38
    assert Peaks.of(replace(observed, model=MODEL.changed(architecture="density"))).rows[0] == 25


def test_the_shoulders_of_strong_sweeps_take_no_evidence_from_them(tmp_path):
    sweeps = list(range(20, 1000, 40))
    assert called(tmp_path, sweeps)[0] == sweeps
    assert evidence_at(tmp_path, 20) == pytest.approx(32, abs=0.1)


def test_neutral_genomes_seldom_have_a_region(tmp_path):
    assert sum(len(called(tmp_path, windows=100, seed=seed)[0]) for seed in range(12)) <= 1


@pytest.mark.parametrize(("windows", "shift"), [(1000, 1), (1000, 0), (160, 0)])
def test_an_inflated_background_is_recalibrated_and_keeps_its_sweep(tmp_path, windows, shift):
    peaks, summary = called(tmp_path, [80], windows=windows, inflation=5, shift=shift)
    assert peaks == [80]
    assert summary["model_check"]["verdict"] == "recalibrated"
    assert summary["classes"]["neutral"] > windows - 100


@pytest.mark.parametrize(("windows", "shift"), [(1000, 4), (100, 2.5)])
def test_calls_are_withheld_when_the_data_are_unlike_the_null(tmp_path, windows, shift):
    peaks, summary = called(tmp_path, [50], windows=windows, shift=shift)
    assert (peaks, summary["model_check"]["verdict"]) == ([], "withheld")
    assert summary["model_check"]["cause"] in ("ld_decay", "statistics")
    assert read_rows(tmp_path / "candidates.tsv")[0]["peak"] == "50500"


def test_withheld_candidates_are_led_by_a_broad_sweep_and_not_by_a_lone_high_window(tmp_path):
    def edit(observed):
        logits = [[28, 0, 30, 0, 0], [3, 0, 0, 0, 0]]
        observed.arrays["log_probabilities"][[300, 700]] = log_softmax(logits, axis=1)

    _, summary = called(tmp_path, shift=4, edit=edit)
    best = read_rows(tmp_path / "candidates.tsv")[0]
    assert summary["model_check"]["verdict"] == "withheld"
    assert (int(best["peak"]) // SIZE, best["p_value"]) == (300, "NA")


def test_a_window_is_flagged_as_the_likeliest_decoy_if_it_probably_holds_one(tmp_path):
    def edit(observed):
        observed.arrays["decoys"] = np.full((1000, 3), 0.1)
        observed.arrays["decoys"][[300, 500]] = [[0.1, 0.3, 0.2], [0.9, 0, 0]]

    assert called(tmp_path, [500], edit=edit)[0] == [500]
    flags = {at: row["flag"] for at, row in enumerate(read_rows(tmp_path / "windows.tsv"))}
    flagged = {at: flag for at, flag in flags.items() if flag != "."}
    assert flagged == {300: "possible_inversion", 500: "possible_deletion"}
    assert read_rows(tmp_path / "sweeps.tsv")[0]["flag"] == "possible_deletion"


@pytest.mark.parametrize(("shift", "expected"), [(0, {"1": 50, "X": 100}), (5, {"1": 50})])
def test_each_kind_of_contig_is_judged_by_its_own_null_under_one_fdr(shift, expected):
    """On X all odds are higher by 14, so what would be a sweep elsewhere is none there."""
    generator, starts = np.random.default_rng(1), SIZE * np.arange(400)
    main = load_scenario("paper-constant")
    scenario = main.changed(other_kinds=[main.changed(observation={"contigs": ["X"]})])
    parts = []
    for kind, (contig, site) in enumerate({"1": 50, "X": 100}.items()):
        odds = np.array(neutral_odds(400, generator)) + 14 * kind
        odds[0, [site, 300]] = 50, 10 * kind
        columns = {"chrom": np.full(400, contig), "start": starts, "end": starts + SIZE}
        parts.append(
            scores(*odds, columns | {"status": np.full(400, "ok")}, generator, shift * kind)
        )
        null = null_scores(generator)
        null.arrays["log_probabilities"][:, -1] -= 14 * kind
        null.columns["index"] += 1000 * kind
        columns = null.columns | {"kind": np.full(len(null), kind)}
        origins = (Simulated(purpose="null", scenario=scenario),)
        parts.append(replace(null, columns=columns, origins=origins))
    found = api.call(*parts)
    assert {row["chrom"]: row["peak"] // SIZE for row in found.sweeps.rows()} == expected
    assert len(found.sweeps) == len(expected) and not found.withheld
    [x] = found.summary.other_kinds
    assert (x.contigs, x.model_check.withheld) == (["X"], bool(shift))
    worst = found.sweeps.rows()[-1]
    assert worst["q_value"] == pytest.approx(worst["p_value"] * 400)
