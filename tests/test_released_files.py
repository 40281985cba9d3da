"""What a release stored opens whole in every later one. stored/README.md describes the files."""

import dataclasses
import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from populations import sweepflow

from sweepflow.formats.feature_file import read_features
from sweepflow.formats.genotype_file import GenotypeFiles
from sweepflow.formats.model_file import read_model
from sweepflow.formats.simulation_file import read_blocks, read_origin
from sweepflow.report.results import read_results
from sweepflow.report.terminal import read_rows
from sweepflow.scenario.files import load_scenario, load_templates

STORED = Path(__file__).parent / "stored" / "0.1.0"
ARCHITECTURES = ("multiscale", "diploshic", "extra-trees", "bandpass", "exchangeable")


def genotypes_in(path):
    files = GenotypeFiles([path])
    names = ("source", "population", "contigs", "counts", "notes", "refusal")
    return {name: getattr(files, name) for name in names} | {"genotypes": list(files.read())}


def templates_in(path):
    scenario = path.with_suffix(".yaml")
    return {"templates": load_templates(load_scenario(scenario), scenario)}


def simulations_in(path):
    replicates = [each for block in read_blocks(path) for each in block]
    return {"origin": read_origin(path), "replicates": replicates}


READERS = {
    "all.genotypes": genotypes_in,
    "scenario.yaml": load_scenario,
    "scenario.observation": templates_in,
    "few.simulations": simulations_in,
    "training.set": lambda path: read_features(path, "training"),
    "null.scores": lambda path: read_features(path, "scores"),
    "results/all": lambda path: read_results([path])[0],
    "results-two-sizes/all": lambda path: read_results([path])[0],
    **{f"{name}.model": read_model for name in ARCHITECTURES},
    **{f"{name}.features": read_features for name in ARCHITECTURES},
    **{f"{name}.scores": lambda path: read_features(path, "scores") for name in ARCHITECTURES},
}


def digests(value, name=""):
    """A digest of each field at any depth. Later releases may add fields, but lose none."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "model_dump"):
        value = value.model_dump()
    if isinstance(value, dict):
        parts = [digests(each, f"{name}/{key}") for key, each in value.items()]
    elif isinstance(value, list | tuple) or getattr(value, "dtype", None) == np.dtype(object):
        parts = [digests(each, name) for each in value]
    else:
        array = np.asarray(value)
        content = repr(value) if array.dtype == object else (array.shape, array.tolist())
        return {name: hashlib.sha256(repr(content).encode()).hexdigest()[:10]}
    joined = {}
    for part in parts:
        for key, digest in part.items():
            joined[key] = hashlib.sha256((joined.get(key, "") + digest).encode()).hexdigest()[:10]
    return joined


@pytest.mark.parametrize("name", READERS)
def test_it_opens_whole(name):
    expected = json.loads((STORED / "contents.json").read_text())[name]
    found = digests(READERS[name](STORED / name))
    assert {key: found.get(key) for key in expected} == expected


@pytest.mark.xdist_group("released")
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_model_predicts_the_same_from_its_features_and_from_the_genotypes(tmp_path, architecture):
    model = STORED / f"{architecture}.model"
    options = ("--scenario", STORED / "scenario.yaml", "--model", model)
    sweepflow("featurize", STORED / "all.genotypes", *options, "--out", tmp_path / "features")
    expected = read_features(STORED / f"{architecture}.scores", "scores").arrays
    assert np.ptp(expected["log_probabilities"], axis=0).min() > 0.01
    for features in (STORED / f"{architecture}.features", tmp_path / "features"):
        sweepflow("predict", features, "--model", model, "--out", tmp_path / "scores")
        found = read_features(tmp_path / "scores", "scores").arrays
        for name, values in expected.items():
            np.testing.assert_allclose(found[name], values, rtol=1e-3, atol=1e-4, err_msg=name)


def test_later_steps_take_the_stored_files(tmp_path):
    scenario = STORED / "scenario.yaml"
    sweepflow("simulate", "--scenario", scenario, "--replicates", 1, "--out", tmp_path / "new")
    sweepflow("featurize", STORED / "few.simulations", "--out", tmp_path / "features")
    assert len(read_features(tmp_path / "features")) == 10
    options = ("--architecture", "extra-trees", "--out", tmp_path / "model")
    sweepflow("train", STORED / "training.set", *options)
    assert read_model(tmp_path / "model").metrics["training_examples"] == 80

    sweepflow("call", STORED / "multiscale.scores", STORED / "null.scores", "--outdir", tmp_path)
    found, expected = (
        read_rows(each / "windows.tsv") for each in (tmp_path, STORED / "results/all")
    )
    assert [row["p_sweep"] for row in found] == [row["p_sweep"] for row in expected]
    folders = (STORED / "results/all", STORED / "results-two-sizes/all")
    sweepflow("plot", *folders, "--out", tmp_path / "report.html")
    assert "peak at 88,352" in (tmp_path / "report.html").read_text()
