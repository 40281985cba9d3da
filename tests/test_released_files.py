"""What a release stored opens whole in every later one. stored/README.md describes the files."""

import dataclasses
import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from populations import sweepflow

from sweepflow.extraction.genome import Genome
from sweepflow.features.store import read_features, write_features
from sweepflow.models.scores import read_scores, write_scores
from sweepflow.models.store import read_model, write_model
from sweepflow.results.store import read_results
from sweepflow.scenario.files import load_scenario, load_templates
from sweepflow.simulation.store import read_simulations
from validation.helpers import read_rows

STORED = Path(__file__).parent / "stored" / "0.1.0"
ARCHITECTURES = ("multiscale", "diploshic", "extra-trees", "bandpass", "exchangeable")


def genotypes_in(path):
    files = Genome([path])
    names = ("source", "population", "contigs", "counts", "notes", "refusal")
    return {name: getattr(files, name) for name in names} | {"genotypes": list(files.read())}


def templates_in(path):
    scenario = path.with_suffix(".yaml")
    return {"templates": load_templates(load_scenario(scenario), scenario)}


def simulations_in(path):
    simulations = read_simulations(path)
    return {"origin": simulations.origin.as_json(), "replicates": list(simulations)}


def rows_in(path):
    """These readers name the fields as release 0.1.0 did, which took the digests."""
    rows = read_scores(path) if path.suffix == ".scores" else read_features(path)
    [origin] = rows.origins
    model = {"model": rows.model.as_json()} if path.suffix == ".scores" else {}
    return vars(rows) | {"origin": origin.as_json() | model}


def model_in(path):
    model = read_model(path)
    [origin] = model.origins
    origin = {"seed": model.seed, "scenario": origin.as_json()["scenario"]}
    return vars(model) | {"origin": origin, "metrics": model.metrics.as_json()}


def population_in(path):
    def fields(population):
        columns = population.windows.columns
        own = {"name": population.name, "summary": population.summary.as_json(), "windows": columns}
        return own | {"shown": population.shown, "sizes": list(map(fields, population.sizes))}

    return fields(read_results(path)["all"])


READERS = {
    "all.genotypes": genotypes_in,
    "scenario.yaml": load_scenario,
    "scenario.observation": templates_in,
    "few.simulations": simulations_in,
    "training.set": rows_in,
    "null.scores": rows_in,
    "results/all": population_in,
    "results-two-sizes/all": population_in,
    **{f"{name}.model": model_in for name in ARCHITECTURES},
    **{f"{name}.{kind}": rows_in for name in ARCHITECTURES for kind in ("features", "scores")},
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


@pytest.mark.parametrize("name", [at for at in READERS if READERS[at] in (rows_in, model_in)])
def test_it_is_still_whole_after_being_written_in_todays_format(tmp_path, name):
    read, write = {
        ".model": (read_model, write_model),
        ".scores": (read_scores, write_scores),
    }.get(Path(name).suffix, (read_features, write_features))
    write(tmp_path / name, read(STORED / name))
    found, expected = (READERS[name](folder / name) for folder in (tmp_path, STORED))
    assert digests(found | {"source": ""}) == digests(expected | {"source": ""})


def test_the_channels_that_format_1_left_unnamed_are_todays():
    """If they change, `name_first_channels` needs its own copy of the old names."""
    names = read_model(STORED / "multiscale.model").definition.channels
    assert hashlib.sha256(repr(names).encode()).hexdigest()[:12] == "81ed17ef0330"


@pytest.mark.xdist_group("released")
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_model_predicts_the_same_from_its_features_and_from_the_genotypes(tmp_path, architecture):
    model = STORED / f"{architecture}.model"
    options = ("--scenario", STORED / "scenario.yaml", "--model", model)
    sweepflow("featurize", STORED / "all.genotypes", *options, "--out", tmp_path / "features")
    expected = read_scores(STORED / f"{architecture}.scores").arrays
    assert np.ptp(expected["log_probabilities"], axis=0).min() > 0.01
    for features in (STORED / f"{architecture}.features", tmp_path / "features"):
        sweepflow("predict", features, "--model", model, "--out", tmp_path / "scores")
        found = read_scores(tmp_path / "scores").arrays
        for name, values in expected.items():
            np.testing.assert_allclose(found[name], values, rtol=1e-3, atol=1e-4, err_msg=name)


def test_stored_genotypes_rank_their_snps_and_stored_scores_have_no_onset(tmp_path):
    scores, ranking = (STORED / "multiscale.scores", STORED / "null.scores"), tmp_path / "ranking"
    options = ("--genotypes", STORED / "all.genotypes", "--scenario", STORED / "scenario.yaml")
    sweepflow("rank", *scores, *options, "--replicates", 20, "--threads", 1, "--out", ranking)
    sweepflow("call", *scores, "--variants", ranking, "--fdr", 0.999, "--outdir", tmp_path)
    rows, snps = read_rows(tmp_path / "variants.tsv"), genotypes_in(STORED / "all.genotypes")
    known = {(at.contig, place + 1) for at in snps["genotypes"] for place in at.positions.tolist()}
    assert rows and {(row["chrom"], int(row["position"])) for row in rows} <= known
    assert {(row["id"], row["allele"]) for row in rows} == {(".", ".")}
    assert {row["onset_4N"] for row in read_rows(tmp_path / "sweeps.tsv")} == {"NA"}


def test_later_steps_take_the_stored_files(tmp_path):
    scenario = STORED / "scenario.yaml"
    sweepflow("simulate", "--scenario", scenario, "--replicates", 1, "--out", tmp_path / "new")
    sweepflow("featurize", STORED / "few.simulations", "--out", tmp_path / "features")
    assert len(read_features(tmp_path / "features")) == 10
    options = ("--architecture", "extra-trees", "--out", tmp_path / "model")
    sweepflow("train", STORED / "training.set", *options)
    assert read_model(tmp_path / "model").metrics.training_examples == 80

    sweepflow("call", STORED / "multiscale.scores", STORED / "null.scores", "--outdir", tmp_path)
    found, expected = (
        read_rows(each / "windows.tsv") for each in (tmp_path, STORED / "results/all")
    )
    assert [row["p_sweep"] for row in found] == [row["p_sweep"] for row in expected]
    assert all(0 < float(row["q_value"]) <= 1 for row in read_rows(tmp_path / "candidates.tsv"))
    folders = (STORED / "results/all", STORED / "results-two-sizes/all")
    sweepflow("plot", *folders, "--out", tmp_path / "report.html")
    assert "peak at 88,353" in (tmp_path / "report.html").read_text()
