from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from populations import prepare_training, refusal, sweepflow
from sklearn.ensemble import ExtraTreesClassifier

from sweepflow.core.frames import CLASSES
from sweepflow.features.names import STATISTICS
from sweepflow.features.rows import concatenate
from sweepflow.features.store import read_features
from sweepflow.formats.fvec import FeatureVectors, write_fvec
from sweepflow.models.architectures.extra_trees import forest_arrays, votes
from sweepflow.models.balancing import balance, sweep_windows
from sweepflow.models.classifier import score
from sweepflow.models.evaluation import calibration
from sweepflow.models.ranges import RANGES, estimates
from sweepflow.models.store import read_model
from validation.helpers import read_rows

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("models")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds a scenario, features of 300 replicates a class, a training set and fresh features."""
    folder = tmp_path_factory.mktemp("models")
    prepare_training(folder, 300)
    options = ("--replicates", 40, "--seed", 2, "--threads", 1, "--out", folder / "raw")
    sweepflow("simulate", "--scenario", folder / "scenario", *options)
    sweepflow("featurize", folder / "raw", "--out", folder / "fresh")
    return folder


@pytest.fixture(scope="module")
def trained(folder):
    sweepflow("train", folder / "training", "--out", folder / "multiscale")
    return folder / "multiscale"


def test_classes_are_equal_and_distinct_and_spread_over_positions(folder):
    features = read_features(folder / "features")
    rarer = (features.columns["label"] == "soft") & (features.columns["index"] >= 100)
    twice = concatenate([features.take(~rarer), features.take(~rarer)])
    chosen = balance(twice, 1)
    assert len(set(chosen.identities())) == len(chosen) == 500
    counts = Counter(zip(chosen.columns["label"], chosen.columns["split"], strict=True))
    shares = {"training": 80, "validation": 10, "test": 10}
    assert counts == {(label, split): shares[split] for label in CLASSES for split in shares}
    linked = chosen.take(chosen.columns["label"] == "linked_hard")
    assert Counter(sweep_windows(linked)) == dict.fromkeys({*range(11)} - {5}, 10)
    reordered = balance(twice.take(np.arange(len(twice))[::-1]), 1)
    assert reordered.identities().tolist() == chosen.identities().tolist()


def test_stored_trees_vote_as_scikit_learn_does():
    generator = np.random.default_rng(1)
    rows, labels = generator.random((300, 6), dtype=np.float32), generator.integers(3, size=200)
    forest = ExtraTreesClassifier(7, min_samples_split=5, random_state=1).fit(rows[:200], labels)
    found = votes(forest_arrays([each.tree_ for each in forest.estimators_]), rows[200:])
    assert found / 7 == pytest.approx(forest.predict_proba(rows[200:]), abs=1e-6)


def accuracy(folder, model):
    sweepflow("predict", folder / "fresh", "--model", model, "--out", folder / "classes.tsv")
    return np.mean([row["class"] == row["true_class"] for row in read_rows(folder / "classes.tsv")])


def test_multiscale_learns_and_is_fixed_by_its_seed(folder, trained):
    assert accuracy(folder, trained) > 0.6
    sweepflow("train", folder / "training", "--out", folder / "again")
    assert (folder / "again").read_bytes() == trained.read_bytes()


def test_multiscale_ignores_direction_and_other_rows(folder, trained):
    model, features = read_model(trained), read_features(folder / "fresh")
    plain = score(model, features)
    some = score(model, features.take(np.array([150, 3])))
    np.testing.assert_array_equal(some["log_probabilities"], plain["log_probabilities"][[150, 3]])
    arrays = {name: features.arrays[name][:, ::-1] for name in model.arrays}
    mirrored = score(model, replace(features, arrays=arrays | {"bins": arrays["bins"][:, :, ::-1]}))
    np.testing.assert_allclose(mirrored["log_probabilities"], plain["log_probabilities"], atol=1e-3)
    linked = np.flatnonzero(features.columns["label"] == "linked_hard")
    positions = plain["estimates"][linked, 0, 1]
    assert np.median(abs(positions - features.columns["position"][linked])) < 10_000
    assert np.median(abs(mirrored["estimates"][linked, 0, 1] + positions - 110_000)) < 1


@pytest.mark.parametrize("architecture", ["extra-trees", "diploshic"])
def test_the_papers_classifiers_learn_from_a_folder_of_feature_vectors(folder, architecture):
    features = read_features(folder / "features")
    for label, name in zip(
        CLASSES, ("hard", "soft", "linkedHard", "linkedSoft", "neut"), strict=True
    ):
        values = features.arrays["normalised"][features.columns["label"] == label][:100]
        write_fvec(folder / "vectors" / f"{name}.fvec", FeatureVectors(STATISTICS, values))
    sweepflow(
        "train", folder / "vectors", "--architecture", architecture, "--out", folder / "model"
    )
    # Chance is 0.2, with a standard error of 0.03.
    assert accuracy(folder, folder / "model") > 0.45


def test_testing_on_training_replicates_is_refused(folder, capsys):
    arguments = [
        "train",
        folder / "training",
        "--test",
        folder / "features",
        "--out",
        folder / "no",
    ]
    assert "1,500 of its replicates are also in" in refusal(capsys, *arguments)


@pytest.mark.parametrize(
    ("simulate", "featurize", "message"),
    [
        (["--sample-size", 12], [], "chromosomes 20 against 12"),
        (["--window-size", 5000], [], "window size 10000 against 5000"),
        ([], ["--architecture", "diploshic"], "reads bins, spans"),
    ],
)
def test_features_that_do_not_match_the_model_are_refused(
    folder, trained, tmp_path, capsys, simulate, featurize, message
):
    options = ["--replicates", 1, "--threads", 1, *simulate]
    sweepflow("simulate", "--scenario", folder / "scenario", "--out", tmp_path / "raw", *options)
    sweepflow("featurize", tmp_path / "raw", "--out", tmp_path / "features", *featurize)
    arguments = ["predict", tmp_path / "features", "--model", trained, "--out", tmp_path / "out"]
    assert message in refusal(capsys, *arguments)
    assert not (tmp_path / "out").exists()


def test_calibration_error_by_hand():
    confidence = np.array([0.95, 0.95, 0.95, 0.95, 0.55, 0.55])
    correct = np.array([1, 1, 1, 0, 1, 0], dtype=bool)
    assert calibration(confidence, correct)["calibration_error"] == pytest.approx(
        (4 * 0.2 + 2 * 0.05) / 6
    )


def test_estimates_are_quantiles_of_the_ranges():
    probabilities = np.zeros((1, 1, RANGES))
    probabilities[0, 0, [2, 3]] = 0.25, 0.75
    found = estimates(probabilities, 10.0 * np.arange(RANGES + 1)[None])
    assert found[0, 0] == pytest.approx([22, 30 + 10 / 3, 30 + 28 / 3])


def test_an_interval_that_ends_at_a_shared_bound_still_holds_nine_tenths():
    # Half the sweeps have exactly 1, and the others are uniform from 0 to 1; then the reverse.
    rising = np.minimum(np.linspace(0, 2, RANGES + 1), 1)
    found = estimates(np.full((1, 2, RANGES), 1 / RANGES), np.array([rising, 1 - rising[::-1]]))
    np.testing.assert_allclose(found[0], [[0.2, 1, 1], [0, 0, 0.8]])
