"""The library gives, from values, what the commands give from files."""

import shutil
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest
from populations import SMALL_SCENARIO, sweepflow
from test_released_files import STORED

from sweepflow import api
from sweepflow.pipeline.toy import toy
from validation.helpers import cache_folder

OPTIONS = {"architecture": "extra-trees", "replicates": 70, "window_size": 50_000}


def assert_is_table(table, path):
    expected = pd.read_csv(path, sep="\t")
    assert len(expected) == len(table) > 0
    pd.testing.assert_frame_equal(table.to_pandas(), expected, check_dtype=False, rtol=1e-5)


@pytest.mark.slow
def test_the_steps_in_memory_equal_a_run_from_a_plain_script(tmp_path):
    toy(tmp_path)
    vcf, outdir = str(tmp_path / "toy.vcf.gz"), str(tmp_path / "out")
    # Without a guard around it, workers that imported this script would start the run again.
    (tmp_path / "script.py").write_text(
        "from sweepflow import api\n"
        f"found = api.run(vcf=[{vcf!r}], outdir={outdir!r}, threads=2, **{OPTIONS!r})\n"
        f"print(found == api.read_results({outdir!r}), *found)"
    )
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert done.stdout == "True all\n", done.stderr

    genome = api.extract(vcf=vcf)
    fitted = api.fit(genome, window_size=50_000)
    training, null = (
        api.featurize(
            api.simulate(fitted, replicates=70, null=null, architecture="extra-trees"),
            architecture="extra-trees",
            threads=1,
        )
        for null in (False, True)
    )
    model = api.train(api.balance(training), architecture="extra-trees")
    features = api.featurize(genome, scenario=fitted.scenario, model=model)
    scores = api.predict(model, features), api.predict(model, null)
    found = api.call(*scores, variants=api.rank(genome, fitted, *scores, replicates=70, threads=1))
    assert_is_table(found.windows, tmp_path / "out/all/windows.tsv")
    assert_is_table(found.candidates, tmp_path / "out/all/candidates.tsv")
    stored = api.read_results(outdir)["all"]
    assert found.summary == stored.summary
    assert api.explain(model, features, found)[0].sentences == stored.shown[0].explanation
    assert f"peak at {found.shown[0].peak + 1:,}" in api.plot(found)


def test_results_convert_to_pandas_and_leave_out_a_users_copy(tmp_path):
    shutil.copytree(STORED / "results", tmp_path / "out")
    shutil.copytree(tmp_path / "out/all", tmp_path / "out/copy")
    (tmp_path / "out/summary.json").write_text("mine")
    results = api.read_results(tmp_path / "out")
    assert list(results) == ["all"] and results.failures == {}
    assert_is_table(results["all"].candidates, tmp_path / "out/all/candidates.tsv")
    assert results.windows.to_pandas().groupby("population").size()["all"] == len(
        results["all"].windows
    )
    with pytest.raises(api.InputError, match="no summary"):
        api.read_results(tmp_path / "absent")


def simulated(folder, **changes):
    (folder / "scenario").write_text(SMALL_SCENARIO)
    scenario = api.load_scenario(folder / "scenario").changed(**changes)
    made = api.simulate(api.Simulator.of(scenario), replicates=10)
    return api.featurize(made, architecture="extra-trees", threads=1)


def test_a_model_keeps_every_scenario_that_it_was_trained_on(tmp_path):
    parts = [simulated(tmp_path, mutation_rate=rate) for rate in (1e-7, 2e-7, 1e-7)]
    api.write_model(tmp_path / "model", api.train(api.balance(*parts), architecture="extra-trees"))
    scenarios = api.read_model(tmp_path / "model").scenarios
    assert [scenario.mutation_rate.fixed for scenario in scenarios] == [1e-7, 2e-7]


def test_a_model_refuses_features_whose_channels_have_other_names():
    model, features = (
        api.read_model(STORED / "multiscale.model"),
        api.read_features(STORED / "multiscale.features"),
    )
    first, second, *rest = features.definition.channels["bins"]
    swapped = replace(features.definition, channels={"bins": (second, first, *rest)})
    with pytest.raises(api.InputError, match="bins channel accessible against pi"):
        api.predict(model, replace(features, definition=swapped))


def test_ms_files_suffer_the_losses_that_our_own_replicates_do(tmp_path):
    """A thinned stretch has a mean of 0.16 of a frame, 0.153 within it, and keeps 0.365."""
    (tmp_path / "scenario").write_text(SMALL_SCENARIO + "observation: {thinned_fraction: 1}")
    options = ("--scenario", tmp_path / "scenario", "--class", "neutral")
    snps = {}
    for kind in ("simulations", "ms"):
        sweepflow(
            "simulate",
            *options,
            "--replicates",
            100,
            "--threads",
            1,
            "--format",
            kind,
            "--out",
            tmp_path / kind,
        )
        given = options if kind == "ms" else ()
        sweepflow(
            "featurize",
            tmp_path / kind,
            *given,
            "--architecture",
            "bandpass",
            "--out",
            tmp_path / "features",
        )
        snps[kind] = sum(map(len, api.read_features(tmp_path / "features").arrays["counts"]))
    whole = sum(len(each.positions) for each in api.read_ms(tmp_path / "ms", 110_000))
    assert [count / whole for count in snps.values()] == pytest.approx(
        [1 - 0.153 * 0.635] * 2, abs=0.02
    )


def test_a_cache_of_validation_is_found_only_by_the_code_that_made_it(tmp_path):
    (tmp_path / "check.py").write_text("one")
    first = cache_folder(tmp_path)
    assert cache_folder(tmp_path) == first
    (tmp_path / "check.py").write_text("two")
    assert cache_folder(tmp_path) != first
