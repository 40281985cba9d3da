"""What Python decides for Nextflow: the plan, and what may be published in a folder."""

import json
import shutil
from pathlib import Path

import pytest
from populations import refusal, sweepflow
from sweepflow_scripts import script
from test_released_files import STORED

from sweepflow.core.errors import InputError
from sweepflow.core.options import declared
from sweepflow.pipeline.plan import Wanted, check_versions_file, plan
from sweepflow.pipeline.settings import Analysis
from sweepflow.runtime.output import write_json
from sweepflow.runtime.owned_folder import RUN_RECORD, files_within

GIVEN = {"vcf": "a.vcf", "outdir": "out"}


def planned(**parameters):
    [data_set] = plan(GIVEN | parameters, None)
    return data_set


def test_every_option_of_a_run_reaches_a_step_that_has_it():
    examples = {"bands": "tuned", "architecture": "bandpass", "scenario": "paper-constant"}
    examples |= {"classes": 2, "mask": "m", "genetic_map": "g", "samples": "s", "demography": "d"}
    by_type = {str: "text", int: 77, float: 0.125, bool: True}
    options = [each for each in declared(Analysis) if each.type is not Path]
    given = {each.name: by_type[each.type] for each in options} | examples
    contrasted = planned(contrast=given.pop("contrast")).options
    assert {step for step, values in contrasted.items() if "contrast" in values} == {
        "populations",
        "split",
        "fit",
    }
    found = planned(**given)
    for step, values in found.options.items():
        assert values.keys() <= {each.name for each in declared(script(step).Settings)}, step
    passed = {name for values in found.options.values() for name in values} | found.files.keys()
    assert {each.name for each in options} - passed == {"window_size", "one_model", "contrast"}


@pytest.mark.parametrize(
    ("parameters", "trains"),
    [({}, [True, True]), ({"one_model": "true"}, [True, False]), ({"model": "m"}, [False, False])],
)
def test_which_window_sizes_get_a_model(parameters, trains):
    scans = planned(window_size="50,000 30000 50000", **parameters).scans
    assert [(scan.window_size, scan.prefix) for scan in scans] == [
        (50_000, "50000/"),
        (30_000, "30000/"),
    ]
    assert [scan.trains for scan in scans] == trains


def test_a_sheet_overrides_the_parameters_and_keeps_uris_whole(tmp_path):
    rows = [
        "sep=;",
        "ID;vcf;population;replicates;fdr;",
        'a;s3://b/*.vcf;"A, B";100.0;0,1',
        ";;;",
        "b;;;",
    ]
    (tmp_path / "sheet").write_text("\r\n".join(rows), encoding="utf-8-sig")
    first, second = plan(GIVEN | {"replicates_per_shard": "40"}, tmp_path / "sheet")
    assert first.files["vcf"] == Wanted(patterns=["s3://b/*.vcf"], several=True, in_sheet=True)
    assert first.options["call"]["fdr"] == 0.1
    assert not second.files["vcf"].in_sheet
    assert first.options["populations"] == {"population": ("A", "B")}
    assert (first.simulation_shards, second.simulation_shards) == (3, 25)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,vcf\n", "it has no data sets"),
        ("id,vcf,vcf\na,x,y", "may have each of these once"),
        ("id,outdir\na,x", "may have each of these once"),
        ("id,population\na,A,B", "more cells than the header"),
        ("id,seed\na,1\nA,2", "the id 'A' cannot name a folder"),
        ("id,seed\n../a,1", "cannot name a folder"),
        ("id,min_depth\na,deep", "sheet, data set a: --min_depth: expected a whole number"),
        ("id,replicates\na,19", "Give at least 20"),
        ("id,species\na,true", "--species: expected a value"),
        ("id,model,train_only\na,m,true", "--model leaves nothing for --train_only"),
    ],
)
def test_a_faulty_sheet(tmp_path, text, message):
    (tmp_path / "sheet").write_text(text)
    with pytest.raises(InputError, match=message):
        plan(GIVEN, tmp_path / "sheet")


def test_parameters_that_change_nothing_are_named():
    assert planned().warnings == []
    found = planned(vcf=None, scenario="paper-constant", train_only=True, fdr=0.1, min_gq=3, seed=4)
    assert [each.split()[0] for each in found.warnings] == ["--min_gq", "--fdr"]


def assembly_in(folder, places, model=None, **parameters):
    """The arguments of `assemble` for an earlier run's folder, which lies elsewhere in truth."""
    shutil.copytree(STORED / "results-two-sizes", folder / "earlier")
    (folder / "earlier/all/10000/mine.txt").write_text("mine")
    (folder / "new").write_text("new")
    inputs = {"model": [f"s3://bucket/out/{model}"] if model else []}
    known = {"outdir": "s3://bucket/out", "session": "s", "populations": ["all"], "inputs": inputs}
    write_json(folder / "json", known | {"plan": planned(**parameters).as_json(), "places": places})
    options = [f"--{name}={folder / name}" for name in ("earlier", "outdir", "out")]
    return ["assemble", folder / "json", *options, *[f"--file={folder / 'new'}"] * len(places)]


def test_earlier_results_are_refused_under_their_real_name(tmp_path, capsys):
    assert "s3://bucket/out: it already holds all" in refusal(capsys, *assembly_in(tmp_path, []))


def test_only_recorded_files_go_and_a_model_that_is_an_input_stays(tmp_path):
    model = "all/10000/classifier.model"
    sweepflow(*assembly_in(tmp_path, ["report.html", model], model, overwrite=True))
    stale = json.loads((tmp_path / "out").read_text())
    assert {"all/sweeps.tsv", "all/10000/windows.tsv", "figures"} <= set(stale)
    assert not {"all/10000/mine.txt", model, "report.html", "all/10000"} & set(stale)
    assert files_within(tmp_path / "outdir") == {"report.html", RUN_RECORD}
    recorded = (tmp_path / "outdir" / RUN_RECORD).read_text().split()
    assert recorded == [model, "report.html", "versions.yml"]
    assert (tmp_path / "earlier/all/sweeps.tsv").exists()


def test_a_file_of_the_users_is_never_published_over(tmp_path, capsys):
    command = assembly_in(tmp_path, ["all/10000/mine.txt"], overwrite=True)
    assert "mine.txt, which is not on record" in refusal(capsys, *command)
    (tmp_path / "versions.yml").write_text("mine: 1\n")
    with pytest.raises(InputError, match="that sweepflow did not write"):
        check_versions_file(tmp_path / "versions.yml")
