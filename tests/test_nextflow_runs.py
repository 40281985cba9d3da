"""The pipeline under real Nextflow. Each start costs seconds, so one run serves several checks."""

import json
import os
import shutil
import subprocess

import allel
import numpy as np
import pytest
from nextflow_runs import PROJECT, SEARCH_PATH, nextflow, read_table
from test_released_files import STORED

from sweepflow import api
from sweepflow.pipeline.toy import PLANTED, toy
from sweepflow.report.terminal import closing_summary
from sweepflow.runtime.owned_folder import claimed
from validation.studies.paper.experiments import EXPERIMENTS

# The test profile's settings.
SETTINGS = {"architecture": "extra-trees", "replicates": 150, "window_size": [50_000]}
SENTENCES = "explanations/explanations.tsv"
ONE_SHARD = ("--replicates_per_shard", 1000, "--genome_shards", 1)
# The toy's own history. Given as --scenario, it spares a test the fit.
SCENARIO = """
sample_size: 24
window_size: 50000
rates_known: false
mutation_rate: 1.25e-8
recombination_rate: 1e-8
sweeps: {selection_coefficient: {uniform: [0.01, 0.03]}}
histories: [[{generations_ago: 0, size: 10000}]]
"""
CONTRAST = "contrast: {sample_size: 24, split: 1, history: [{generations_ago: 0, size: 10000}]}"
pytestmark = pytest.mark.slow
first_run = pytest.mark.xdist_group("nextflow")


def names_in(folder):
    return {path.name for path in folder.iterdir()}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    toy(folder)
    (folder / "toy.yaml").write_text(SCENARIO)
    (folder / "pair.yaml").write_text(SCENARIO + CONTRAST)
    return folder


@pytest.fixture(scope="module")
def north(data, tmp_path_factory):
    """The folder of a run of the test profile, whose samples file lists only one population."""
    folder = tmp_path_factory.mktemp("north")
    lines = (data / "toy.samples.tsv").read_text().splitlines(keepends=True)
    (folder / "samples.tsv").write_text("".join(line for line in lines if "south" not in line))
    nextflow(folder, "-profile", "test", "--samples", "samples.tsv", NXF_SYNTAX_PARSER="v2")
    shutil.copytree(folder / "results", folder / "first")
    return folder


@first_run
def test_sharded_pipeline_equals_sweepflow_run(data, north, tmp_path):
    api.run(vcf=[data / "toy.vcf.gz"], samples=north / "samples.tsv", outdir=tmp_path, **SETTINGS)
    expected, found = tmp_path / "north", north / "first" / "north"
    assert names_in(found) == names_in(expected)
    for name in (
        "windows.tsv",
        "candidates.tsv",
        "variants.tsv",
        "sweeps.bed",
        "scenario.yaml",
        SENTENCES,
    ):
        assert (found / name).read_bytes() == (expected / name).read_bytes(), name
    best = read_table(found / "candidates.tsv")[0]
    assert best["chrom"] == "chr1"
    assert abs(int(best["peak"]) - PLANTED["chr1"].position) <= 3 * SETTINGS["window_size"][0]
    assert "north" in (north / "first" / "report.html").read_text()
    assert names_in(north / "first" / "figures") == names_in(tmp_path / "figures")
    assert "TRAIN: sweepflow " in (north / "first" / "versions.yml").read_text()


@first_run
def test_resuming_with_a_longer_samples_file_keeps_the_simulations_and_the_model(data, north):
    shutil.copyfile(data / "toy.samples.tsv", north / "samples.tsv")
    options = ("--samples", "samples.tsv", "--population", "north,south", "--train_only", "true")
    resumed = nextflow(north, "-profile", "test", *options, "-resume", NXF_SYNTAX_PARSER="v2")
    assert resumed.executed("north") == {"EXTRACT", "FIT"}
    assert resumed.executed("south") >= {"SIMULATE", "TRAIN"}
    # The first run's tables and report would not belong with these models.
    results = north / "results"
    assert not (results / "report.html").exists() and not (results / "figures").exists()
    for name in ("north", "south"):
        kept = names_in(results / name)
        assert kept == {"classifier.model", "metrics.json", "scenario.yaml", "scenario.observation"}


@first_run
def test_sample_sheet_scans_with_a_stored_model_and_keeps_text_as_text(data, north, tmp_path):
    name = 'n\'; touch INJECTED; `touch INJECTED` $(touch INJECTED) "é"'
    sheet = tmp_path / "sheet folder"
    sheet.mkdir()
    shutil.copyfile(data / "toy.vcf.gz", sheet / "it's a (toy).vcf.gz")
    (sheet / "samples.tsv").write_text(
        (data / "toy.samples.tsv").read_text().replace("north", name).replace("south", "")
    )
    model = north / "first" / "north" / "classifier.model"
    rows = ["ID;vcf;samples;model;", f"stored;it's*.vcf.gz;samples.tsv;{model};", ";;;;"]
    (sheet / "sheet.csv").write_text("\r\n".join(rows), encoding="utf-8-sig")
    options = ("--input", sheet / "sheet.csv", "--outdir", "out", "--replicates", 20)
    done = nextflow(tmp_path, *options, "--train_only", "false", *ONE_SHARD)

    assert not done.executed() & {"SIMULATE", "BALANCE", "TRAIN"}
    assert not list(tmp_path.rglob("INJECTED"))
    (summary,) = (tmp_path / "out" / "stored").glob("*/summary.json")
    assert json.loads(summary.read_text())["population"] == name
    scanned, trained = (
        [row["p_hard"] for row in read_table(folder / "windows.tsv")]
        for folder in (summary.parent, model.parent)
    )
    assert scanned == trained


@pytest.mark.xdist_group("sizes")
def test_one_model_at_two_window_sizes_equals_sweepflow_run(data, tmp_path):
    inputs = {"vcf": [data / "toy.vcf.gz"], "samples": data / "toy.samples.tsv"}
    settings = SETTINGS | {"replicates": 70, "population": ["north"], "one_model": True}
    settings |= {"window_size": [50_000, 30_000], "generation_time": 2}
    inputs["scenario"] = str(data / "toy.yaml")
    results = api.run(**inputs, **settings, outdir=tmp_path / "expected")
    # The results of release 0.1.0, at other sizes, are to be replaced, but not a copy of them.
    shutil.copytree(STORED / "results-two-sizes", tmp_path / "results")
    shutil.copytree(tmp_path / "results/all", tmp_path / "results/kept")
    options = ("--window_size", "50,000 30000", "--one_model", "--replicates", 70, "--overwrite")
    options += ("--generation_time", 2, "--scenario", data / "toy.yaml")
    done = nextflow(tmp_path, "-profile", "test", *options, *ONE_SHARD, NXF_SYNTAX_PARSER="v2")

    warning = "Warning: There can be no dates in years without a rate. Give --mutation-rate too."
    assert f"{closing_summary(results, tmp_path / 'results')}\n{warning}\n" in done.output
    assert sum("TRAINING:TRAIN" in task["name"] for task in done.tasks) == 1
    expected, found = (
        {path.relative_to(folder): path for path in folder.rglob("*")}
        for folder in (tmp_path / "expected/north", tmp_path / "results/north")
    )
    assert found.keys() == expected.keys()
    assert not (tmp_path / "results/all").exists()
    assert (tmp_path / "results/kept/10000/classifier.model").exists()
    for name in (name for name in expected if name.suffix in (".tsv", ".yaml")):
        assert found[name].read_bytes() == expected[name].read_bytes(), name


def test_failed_populations_are_named_and_the_others_published(data, tmp_path):
    """One is refused. For another, a stand-in for sweepflow fails in one of two shards."""
    stand_in = tmp_path / "programs" / "sweepflow"
    stand_in.parent.mkdir()
    stand_in.write_text(
        "#!/bin/bash\n"
        '[[ "$*" == "simulate "*--shard=2* ]] && grep -q "(south)" .command.run && exit 1\n'
        f"exec '{shutil.which('sweepflow', path=SEARCH_PATH)}' \"$@\"\n"
    )
    stand_in.chmod(0o755)
    lines = (data / "toy.samples.tsv").read_text().splitlines()[1:]
    lines[1] = lines[1].replace("south", "tiny")
    (tmp_path / "samples.tsv").write_text("\n".join(line.replace("\t", "\t7\t") for line in lines))
    texts = {"1.bed": "one 0 2000000", "2.bed": "chr2 0 2000000", "aliases": "one chr1"}
    for name, text in (
        texts | {"genes": "one 1020000 1030000 PLANTED", "sets": "mine NA PLANTED"}
    ).items():
        (tmp_path / name).write_text(text)
    options = ("--samples", "samples.tsv", "--population_column", 3, "--mask", "?.bed")
    options += ("--contig_aliases", "aliases", "--genes", "genes", "--gene_sets", "sets")
    options += ("--genome_shards", 1, "--scenario", data / "toy.yaml")
    options += (
        "--population",
        "north,south,tiny",
        "--replicates",
        80,
        "--replicates_per_shard",
        40,
    )
    path = os.pathsep.join([str(stand_in.parent), SEARCH_PATH])
    done = nextflow(tmp_path, "-profile", "test", *options, fails=True, PATH=path)

    results = tmp_path / "results"
    assert "tiny: toy.vcf.gz (population tiny): 2 chromosomes are too few" in done.output
    causes = {
        each["population"]: each["cause"]
        for each in json.loads((results / "failures.json").read_text())
    }
    assert causes.keys() == {"south", "tiny"} and "ended with status 1" in causes["south"]
    assert {each.name for each in results.iterdir() if each.is_dir()} == {"north", "figures"}
    assert {row["status"] for row in read_table(results / "north/windows.tsv")} == {"ok"}
    assert read_table(results / "north/genes.tsv")[0]["chrom"] == "chr1"
    assert (results / "north/follow_up/gene_sets.gmt").exists()
    page = (results / "report.html").read_text()
    assert "2 populations could not be analysed" in page and "PLANTED" in page


@pytest.mark.long
def test_a_contrast_reaches_every_step_and_is_not_itself_scanned(data, tmp_path):
    options = ("--contrast", "south", "--architecture", "density", "--replicates", 20, *ONE_SHARD)
    options += ("--scenario", data / "pair.yaml")
    nextflow(tmp_path, "-profile", "test", *options, NXF_SYNTAX_PARSER="v2")
    results = tmp_path / "results"
    assert {each.name for each in results.iterdir() if each.is_dir()} == {"north", "figures"}
    rows = read_table(results / "north/candidates.tsv")
    # The two are halves of one population.
    assert all(float(row["p_shared"]) > 0.8 for row in rows)
    vcf = allel.read_vcf(str(data / "toy.vcf.gz"))
    members = dict(map(str.split, (data / "toy.samples.tsv").read_text().splitlines()))
    north = np.array([members[name] == "north" for name in vcf["samples"]])
    for row in read_table(results / "north/windows.tsv")[5:15]:
        places = vcf["variants/POS"] * (vcf["variants/CHROM"] == row["chrom"])
        calls = vcf["calldata/GT"][(places > int(row["start"])) & (places <= int(row["end"]))]
        counts = [allel.GenotypeArray(calls[:, own]).count_alleles(1) for own in (north, ~north)]
        above, below = np.nansum(allel.hudson_fst(*counts), axis=1)
        assert float(row["fst"]) == pytest.approx(above / below, abs=1e-4)
    assert "contrast_frequency" in (results / "north/variants.tsv").read_text()


def test_a_folder_that_sweepflow_run_is_writing_to_is_refused(tmp_path):
    with claimed(tmp_path / "results"):
        refused = nextflow(tmp_path, "-profile", "test", "--overwrite", fails=True)
        assert "another run is writing to it" in refused.output
        assert (tmp_path / "results/.sweepflow.lock").exists()


def test_killed_task_gets_more_and_new_code_is_not_resumed(tmp_path):
    """A stand-in for sweepflow is killed, meets a fault of the disk, then reports a given code."""
    stand_in = tmp_path / "programs" / "sweepflow"
    stand_in.parent.mkdir()
    stand_in.write_text(
        "#!/bin/sh\n"
        f"[ $1 = versions ] && mkdir '{tmp_path}/killed' 2> /dev/null && exit 137\n"
        f"[ $1 = versions ] && mkdir '{tmp_path}/unread' 2> /dev/null && exit 74\n"
        f"'{shutil.which('sweepflow', path=SEARCH_PATH)}' \"$@\" |\n"
        '    sed "s/\\"code\\": \\"/&$RELEASE/"\n'
    )
    stand_in.chmod(0o755)
    (tmp_path / "nextflow.config").write_text("trace.fields = 'name,status,memory,time'\n")
    options = ("--train_only", "--scenario", "paper-constant", "--replicates", 20)
    options += ("--outdir", "out", "-stub", "-resume")
    path = os.pathsep.join([str(stand_in.parent), SEARCH_PATH])

    first = nextflow(tmp_path, *options, PATH=path, RELEASE="old")
    attempts = [(at["memory"], at["time"]) for at in first.tasks if at["name"] == "VERSIONS"]
    assert attempts == [("1000 MB", "30m"), ("2 GB", "1h"), ("3.9 GB", "2h")]
    assert first.executed("all") == {"SIMULATE", "FEATURIZE", "BALANCE", "TRAIN"}
    second = nextflow(tmp_path, *options, PATH=path, RELEASE="new")
    assert second.executed("all") == first.executed("all")


def test_training_on_a_gpu_keeps_the_sites_cluster_options(tmp_path):
    """Only training goes to Slurm, whose stand-in runs it at once."""
    (programs := tmp_path / "programs").mkdir()
    for name, text in {
        "sbatch": "bash $1 > /dev/null; echo Submitted batch job 1",
        "squeue": "",
    }.items():
        (programs / name).write_text(f"#!/bin/sh\n{text}\n")
        (programs / name).chmod(0o755)
    (tmp_path / "site.config").write_text(
        'process.clusterOptions = { "--account=lab --qos=try${task.attempt}" }\n'
        "process { withName: TRAIN { executor = 'slurm' } }\n"
        "executor.pollInterval = '100ms'\n"
        # The strict parser of 25.04 knows only the profiles of the last file.
        "profiles { gpu {} }\n"
    )
    options = (
        "--train_only",
        "--scenario",
        "paper-constant",
        "--replicates",
        20,
        "--outdir",
        "out",
    )
    path = os.pathsep.join([str(programs), SEARCH_PATH])
    nextflow(
        tmp_path,
        "-profile",
        "gpu",
        "-c",
        "site.config",
        "-stub",
        *options,
        PATH=path,
        NXF_SYNTAX_PARSER="v2",
    )
    scripts = "".join(path.read_text() for path in tmp_path.glob("work/*/*/.command.run"))
    assert "#SBATCH --account=lab --qos=try1 --gres=gpu:1\n" in scripts


def test_modules_run_in_another_pipeline(data, tmp_path):
    """The example in the manual, as it stands there."""
    example = (PROJECT / "docs" / "nextflow.md").read_text().split("```nextflow\n")[1]
    (tmp_path / "main.nf").write_text(example.split("```")[0])
    (tmp_path / "sweepflow").symlink_to(PROJECT)
    nextflow(tmp_path, "--vcf", data / "toy.vcf.gz", script=tmp_path / "main.nf")
    (scenario,) = tmp_path.glob("work/*/*/scenario.yaml")
    assert "sample_size: 48\n" in scenario.read_text()


def test_the_papers_workflow_has_a_task_for_each_experiment(tmp_path):
    nextflow(
        tmp_path, "-stub", "--outdir", "docs", script=PROJECT / "validation/studies/paper/main.nf"
    )
    gathered = (tmp_path / "docs" / "paper.md").read_text().split()
    assert {name.removesuffix(".stub.json") for name in gathered} == set(EXPERIMENTS)


def test_the_images_that_are_given_replace_the_modules_own(tmp_path):
    command = [shutil.which("nextflow", path=SEARCH_PATH), "inspect", PROJECT]
    command += ["-profile", "test,docker,gpu", "--container", "plain", "--gpu_container", "cuda"]
    listing = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    images = {each["name"]: each["container"] for each in json.loads(listing)["processes"]}
    assert images.pop("TRAIN") == "cuda"
    assert set(images.values()) == {"plain"}


def test_help_lists_every_parameter(tmp_path):
    schema = json.loads((PROJECT / "nextflow_schema.json").read_text())
    output = nextflow(tmp_path, "--help").output
    for group in schema["$defs"].values():
        for name, definition in group["properties"].items():
            assert f"--{name} " in output and definition["description"] in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--replicate", "100"], "Unknown parameter --replicate"),
        (["--vcf", "chr1.vcf", "chr2.vcf"], "'chr2.vcf' belongs to no parameter"),
        (["--bands", "thesis"], "--bands is for --architecture bandpass"),
        (["--mask", "absent.bed"], "--mask: there is no file absent.bed"),
        (["--window-size", "5"], "Write --window_size, with underscores"),
        (["-params-file", "params.yaml"], "Unknown parameter --replicate"),
        (["-c", "site.config", "--overwrite"], "already holds report.html, which is not on record"),
    ],
)
def test_mistakes_stop_it_before_the_data_are_read(tmp_path, arguments, message):
    (tmp_path / "report.html").write_text("earlier")
    (tmp_path / "params.yaml").write_text("replicate: 100\n")
    (tmp_path / "site.config").write_text("params.config_profile_contact = 'the helpdesk'\n")
    refused = nextflow(tmp_path, "-profile", "test", "--outdir", tmp_path, *arguments, fails=True)
    assert message in refused.output
    assert refused.executed() <= {"VERSIONS", "PLAN", "TOY", "POPULATIONS", "CHECK_FOLDER"}
    assert (tmp_path / "report.html").read_text() == "earlier"
