"""The band-pass and the exchangeable network, and their explanations."""

import json
from dataclasses import replace

import numpy as np
import pytest
from populations import prepare_training, refusal, sweepflow

from sweepflow import api
from sweepflow.explanation.attribution import gradients_of
from sweepflow.features.definition import Definition
from sweepflow.features.featurize import replicate_features
from sweepflow.features.rows import Features
from sweepflow.features.statistics.snps import PARTS
from sweepflow.models.architectures.bandpass import learn_bands
from sweepflow.models.architectures.exchangeable import RowFilters
from sweepflow.models.backend import tf
from sweepflow.models.bands import THESIS_BANDS, BandPass, scaled_bands
from sweepflow.models.classifier import score
from sweepflow.models.registry import ARCHITECTURES
from sweepflow.simulation.batches import Simulated
from validation.helpers import read_rows

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("snp_networks")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("snp_networks")
    prepare_training(folder, 100, "exchangeable")
    for name in ("bandpass", "exchangeable"):
        sweepflow("train", folder / "training", "--architecture", name, "--out", folder / name)
    return folder


@pytest.fixture(scope="module", params=["bandpass", "exchangeable"])
def model(folder, request):
    return api.read_model(folder / request.param)


@pytest.fixture(scope="module")
def replicate(folder):
    return api.Simulator.of(api.load_scenario(folder / "scenario")).replicate("hard", 0, seed=2)


def frame_of(replicate, haplotypes=None, positions=None):
    given = replicate.genotypes
    genotypes = api.Genotypes.from_haplotypes(
        given.positions if positions is None else positions,
        given.haplotypes() if haplotypes is None else haplotypes,
        length=given.end,
    )
    replicates, origin = (
        [replace(replicate, genotypes=genotypes)],
        Simulated(purpose="training", stream=""),
    )
    return replicate_features(
        replicates, Definition(20, 10_000), ARCHITECTURES["exchangeable"].arrays, origin
    )


def test_they_learn(model):
    # Chance is 0.2 and 0.5, on 50 and 30 frames.
    assert model.metrics.accuracy > 0.45
    assert model.metrics.neutral_auc > 0.9


def test_shuffling_individuals_only_permutes_the_saliency(model, replicate):
    order = np.random.default_rng(1).permutation(10)
    columns = (2 * order[:, None] + [1, 0]).ravel()
    frames = frame_of(replicate), frame_of(replicate, replicate.genotypes.haplotypes()[:, columns])
    plain, shuffled = (score(model, each)["log_probabilities"] for each in frames)
    np.testing.assert_allclose(shuffled, plain, atol=1e-4)
    for method in ("gradient", "integrated-gradients"):
        plain, shuffled = (api.attribute(model, each, ["hard"], method)[0].snps for each in frames)
        if model.architecture == "exchangeable":
            assert not np.allclose(shuffled.values, plain.values, atol=1e-5)
        expected = plain.values if plain.dosages is None else plain.values[:, order]
        np.testing.assert_allclose(shuffled.values, expected, atol=1e-5)


def test_a_mirrored_frame_gets_the_same_answer(model, replicate):
    given = replicate.genotypes
    mirrored = frame_of(replicate, given.haplotypes()[::-1], given.end - 1 - given.positions[::-1])
    expected = score(model, frame_of(replicate))["log_probabilities"]
    np.testing.assert_allclose(score(model, mirrored)["log_probabilities"], expected, atol=1e-4)


def test_any_number_of_snps_is_read_to_the_last(model, replicate):
    positions = np.arange(0, 110_000, 2)
    haplotypes = np.random.default_rng(1).integers(2, size=(len(positions), 20))
    found = [
        score(model, frame_of(replicate, haplotypes[:count], positions[:count]))[
            "log_probabilities"
        ]
        for count in (0, 1, 54_500, 55_000)
    ]
    assert np.isfinite(found).all()
    assert not np.allclose(found[2], found[3], atol=1e-3)


def test_saliency_matches_finite_differences(model, replicate):
    frame, gradients, step = frame_of(replicate), gradients_of(model), 0.02
    saliency = api.attribute(model, frame, ["soft"], "gradient")[0].snps.values
    for cell in np.argsort(-abs(saliency), axis=None)[:3]:
        place, scores = np.unravel_index(cell, saliency.shape), []
        for change in (step, -step):
            values = gradients.network.values(frame.arrays, 0).copy()
            values[place] += change
            scores.append(gradients.saliency(values, frame.arrays, 0, "soft")[0])
        assert saliency[place] == pytest.approx((scores[0] - scores[1]) / (2 * step), rel=0.05)


def test_integrated_gradients_sum_to_the_rise_of_the_score_of_predict(model, replicate):
    frame = frame_of(replicate)
    (found,) = api.attribute(model, frame, ["hard"])
    log_probabilities = score(model, frame)["log_probabilities"][0]
    assert found.score == pytest.approx(log_probabilities[0] - log_probabilities.mean(), abs=1e-3)
    assert found.score > found.neutral_score + 1
    assert found.panels[0].values.sum() == pytest.approx(
        found.score - found.neutral_score, rel=0.02
    )


def test_the_compiled_row_filters_and_their_gradient_are_tensorflows():
    generator, layer = np.random.default_rng(1), RowFilters()
    layer.kernel.assign(generator.normal(size=layer.kernel.shape))
    dosages = tf.constant(generator.integers(3, size=(200, 7)), tf.float32)
    parts = tf.constant(generator.integers(-1, 9, 200), tf.int32)
    slopes = generator.normal(size=(9, 7, 8)).astype(np.float32)
    with tf.GradientTape(persistent=True) as tape:
        compiled = layer.sums(dosages, parts, tf.constant(9))
        plain = tf.math.unsorted_segment_sum(layer(dosages), parts, 9)
    np.testing.assert_allclose(compiled, plain, rtol=1e-4, atol=1e-4)
    gradients = (
        tape.gradient(each, layer.kernel, tf.constant(slopes)) for each in (compiled, plain)
    )
    np.testing.assert_allclose(*gradients, rtol=1e-4, atol=1e-3)


def test_a_band_passes_its_counts_and_gives_0_elsewhere():
    found = BandPass(np.array([[2, 4], [4, 4]]), 6)(np.arange(7.0)[:, None]).numpy()[:, 0]
    assert found.T.tolist() == [[0, 0, 2, 3, 4, 0, 0], [0, 0, 0, 0, 4, 0, 0]]


def test_the_thesiss_bands_are_scaled_and_folded():
    assert scaled_bands(THESIS_BANDS, 100, derived=True).tolist() == [[50, 55], [65, 70], [90, 95]]
    assert scaled_bands(THESIS_BANDS, 20, derived=False).tolist() == [[9, 10], [6, 7], [1, 2]]
    assert scaled_bands([(0, 1), (0.4, 0.7)], 20, derived=False).tolist() == [[1, 10], [6, 10]]


@pytest.mark.parametrize("planted", [(18, 22), (26, 31)])
def test_a_planted_band_is_learned(planted):
    """Both classes have as many SNPs, and differ only in how many central ones are in it."""
    generator, frames, snps = np.random.default_rng(1), 3000, 1100
    labels, counts = (
        np.resize(["sweep", "neutral"], frames),
        generator.integers(1, 40, (frames, snps)),
    )
    counts[::2, 400:700:10] = generator.integers(planted[0], planted[1] + 1, (frames // 2, 30))
    arrays = {
        "counts": counts,
        "offsets": np.tile(10 * np.arange(snps), (frames, 1)),
        "coverage": np.ones((frames, PARTS), np.float32),
        "length": np.full(frames, 11_000),
    }
    toy = Features(Definition(40, derived_counts=True), arrays, {"label": labels}, ())
    bands, _ = learn_bands(np.array([[12, 28]]), toy, seed=1)
    assert bands[0] == pytest.approx(planted, abs=1)


@pytest.mark.parametrize(
    ("choice", "kept"), [("10-20%, 80 - 95", [[2, 4], [1, 4]]), ("tuned", None)]
)
def test_bands_can_be_fixed_or_tuned(folder, choice, kept):
    options = ("--architecture", "bandpass", "--bands", choice, "--classes", 2)
    sweepflow("train", folder / "training", *options, "--out", folder / "chosen")
    model = api.read_model(folder / "chosen")
    assert model.metrics.classes == ["sweep", "neutral"]
    assert np.sum(model.metrics.confusion, axis=1).tolist() == [10, 10]
    assert model.metrics.neutral_auc > 0.9
    assert kept is None or model.weights["bands"].tolist() == kept


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--classes", 2], "density always has five"),
        (["--architecture", "exchangeable", "--bands", "thesis"], "exchangeable has none"),
        (["--architecture", "bandpass", "--bands", "55-50"], "ranges of allele frequency"),
        (["--architecture", "bandpass", "--bands", "0.5-0.55"], "not as fractions"),
    ],
)
def test_mistaken_choices_are_named(folder, capsys, options, message):
    assert message in refusal(
        capsys, "train", folder / "training", *options, "--out", folder / "no"
    )


def test_explain_writes_each_snp_and_each_individual(folder, tmp_path):
    given = ("--model", folder / "exchangeable", "--outdir", tmp_path, "--replicate", "hard_3")
    sweepflow("explain", folder / "features", *given)
    features, rows = api.read_features(folder / "features"), read_rows(tmp_path / "hard_3.snps.tsv")
    assert [int(row["start"]) for row in rows] == features.arrays["offsets"][3].tolist()
    for row in rows[:20]:
        total = sum(float(row[f"row_{number}"]) for number in range(1, 11))
        assert total == pytest.approx(float(row["value"]), abs=1e-4)
    assert "data:image/png" in (tmp_path / "hard_3.snps.svg").read_text()
    assert "along rows" in (tmp_path / "hard_3.layers.svg").read_text()


def test_a_run_with_two_classes_finds_a_sweep_and_does_not_name_its_kind(folder, tmp_path):
    swept = api.simulate_locus(
        sample_size=20,
        length=900_000,
        history=api.SizeHistory.constant(10_000),
        mutation_rate=1e-7,
        recombination_rate=1e-7,
        sweep=api.Sweep(455_000, 0.05),
        seed=1,
    )
    api.write_vcf(tmp_path / "swept.vcf", [swept])
    options = ["--architecture", "bandpass", "--classes", 2, "--bands", "0-15,20-80,85-100"]
    options += ["--scenario", folder / "scenario", "--replicates", 200, "--threads", 1]
    sweepflow("run", "--vcf", tmp_path / "swept.vcf", "--outdir", tmp_path / "out", *options)
    results = tmp_path / "out" / "all"
    (region,) = read_rows(results / "sweeps.tsv")
    assert abs(int(region["peak"]) - 455_000) <= 20_000
    assert (region["class"], region["p_hard"]) == ("sweep", "NA")
    assert set(json.loads((results / "summary.json").read_text())["classes"]) == {
        "sweep",
        "neutral",
    }
    assert {"bands.svg", "region_1.snps.svg"} < {path.name for path in results.glob("*/*")}
    assert "as a sweep or neutral" in (tmp_path / "out" / "report.html").read_text()
