import numpy as np
import pytest
from populations import prepare_training, refusal, sweepflow

from sweepflow import api
from sweepflow.core.frames import CLASSES
from sweepflow.explanation.attribution import Attribution, Panel
from sweepflow.explanation.gradients import Gradients
from sweepflow.explanation.sentences import describe
from sweepflow.features.definition import Definition
from sweepflow.features.rows import Features
from sweepflow.models.classifier import score
from sweepflow.models.registry import ARCHITECTURES
from sweepflow.models.training import fit_model
from validation.helpers import read_rows

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("explain")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain")
    prepare_training(folder, 40)
    for name in ("multiscale", "diploshic"):
        sweepflow("train", folder / "training", "--architecture", name, "--out", folder / name)
    return folder


@pytest.fixture(scope="module", params=["multiscale", "diploshic"])
def model(folder, request):
    return api.read_model(folder / request.param)


@pytest.fixture(scope="module")
def frame(folder):
    return api.read_features(folder / "features").take(np.array([0]))


def test_the_score_is_that_of_predict_and_integrated_gradients_sum_to_its_rise(model, frame):
    (found,) = api.attribute(model, frame, ["hard"])
    log_probabilities = score(model, frame)["log_probabilities"][0]
    assert found.score == pytest.approx(log_probabilities[0] - log_probabilities.mean(), abs=1e-3)
    assert found.score > found.neutral_score + 1
    total = sum(panel.values.sum() for panel in found.panels)
    assert total == pytest.approx(found.score - found.neutral_score, rel=0.02)
    assert all(panel.values.shape[1] == len(panel.names) for panel in found.panels)


def test_saliency_matches_finite_differences(model, frame):
    (found,) = api.attribute(model, frame, ["soft"], "gradient")
    gradients, step = Gradients(model), 0.005
    for index, panel in enumerate(found.panels):
        for cell in np.argsort(-abs(panel.values), axis=None)[:3]:
            inputs = [np.repeat(array, 2, axis=0) for array in gradients.inputs(frame.arrays, 0)]
            place = np.unravel_index(cell, panel.values.shape)
            inputs[index][(slice(None), *place)] += [step, -step]
            higher, lower = gradients.scores(inputs, "soft").numpy()
            assert panel.values[place] == pytest.approx((higher - lower) / (2 * step), rel=0.05)


def test_permutation_finds_the_one_value_that_tells_the_classes_apart():
    values = np.random.default_rng(1).random((500, 12, 11), dtype=np.float32)
    labels = np.resize(CLASSES, 500)
    values[labels == "hard", 3, 7] += 5
    examples = Features(Definition(), {"normalised": values}, {"label": labels}, ())
    trees = fit_model(
        ARCHITECTURES["extra-trees"], ["normalised"], examples, examples.take(np.arange(50)), 1
    )
    (found,) = api.attribute(trees, examples.take(np.array([0])), ["hard"])
    importance = found.panels[0].values
    assert np.unravel_index(importance.argmax(), importance.shape) == (7, 3)


def test_the_sentences_give_shares_and_distances_from_neutral():
    values = np.zeros((11, 4))
    values[5] = 4, 2, 0, -9
    values[0, 2] = 2
    panel = Panel("windows", ["pi", "thetaW", "diplo_H12", "tajD"], values)
    neutral = np.arange(1, 101) / 1e5
    compared = {"pi": (2e-6, neutral), "diplo_H12": (0.0905, 100 * neutral)}
    assert describe(Attribution("hard", "", 0, 0, [panel]), compared) == (
        "Of the evidence for the class hard, 75% comes from diversity and 25% from shared "
        "haplotypes; 75% lies in the central three windows. In the central one, π is 0.002 per kb, "
        "below all 100 neutral simulations (median 0.51); genotype homozygosity J12 is 0.09, above "
        "90% of 100 neutral simulations (median 0.051)."
    )


def test_replicates_and_class_averages_get_tables_and_figures(folder, tmp_path):
    given = (folder / "features", "--model", folder / "multiscale", "--outdir", tmp_path)
    sweepflow("explain", *given, "--replicate", "linked_hard_3")
    names = {f"linked_hard_3.{end}" for end in ("tsv", "svg", "layers.tsv", "layers.svg")}
    assert names < {path.name for path in tmp_path.iterdir()}

    sweepflow("explain", *given)
    rows = read_rows(tmp_path / "explanations.tsv")
    assert [row["name"] for row in rows] == [f"average_{label}" for label in CLASSES]
    assert not list(tmp_path.glob("linked_hard_3*"))
    cells = read_rows(tmp_path / "average_hard.tsv")
    totals = np.bincount(
        [int(c["start"]) // 10_000 for c in cells], [float(c["value"]) for c in cells]
    )
    assert totals.argmax() == 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--replicate", "hard_40"], "no replicate hard_40"),
        (["--window", "chr1:5"], "no window with a class at chr1:5"),
        (["--window", "chr1"], "is not a place"),
        (["--method", "permutation"], "does not suit a multiscale model"),
    ],
)
def test_mistakes_are_named(folder, tmp_path, capsys, options, message):
    given = (folder / "features", "--model", folder / "multiscale", "--outdir", tmp_path / "out")
    assert message in refusal(capsys, "explain", *given, *options)
    assert not (tmp_path / "out").exists()
