import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from populations import neutral_contig, refusal, sweepflow
from sweepflow_scripts import COMMANDS

from sweepflow import api
from sweepflow.core.history import SizeHistory
from sweepflow.features import featurize, rows
from sweepflow.features.frames import Frames
from sweepflow.features.store import feature_parts
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.models.classifier import score
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.trajectory import Sweep
from validation.helpers import read_rows
from validation.studies.interpretation import measures

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("run")]
SCRIPTS = Path(__file__).parents[1] / "bin"


@pytest.fixture(scope="module")
def vcf(tmp_path_factory):
    """A neutral contig from msprime, and one with a hard sweep at 1.5 Mb."""
    swept = simulate_locus(
        sample_size=30,
        length=3_000_000,
        history=SizeHistory.constant(10_000),
        mutation_rate=2.5e-8,
        recombination_rate=1e-8,
        sweep=Sweep(1_500_000, 0.02),
        seed=1,
    )
    path = tmp_path_factory.mktemp("it's a folder") / "input.vcf.gz"
    write_vcf(path, [neutral_contig(1, length=4_000_000), replace(swept, contig="2")])
    return path


@pytest.fixture(scope="module")
def results(vcf):
    genes, sets = vcf.with_name("genes.bed"), vcf.with_name("sets.gmt")
    genes.write_text("chr2\t1400000\t1600000\tSWEPT\nchr1\t500000\t3500000\tNEUTRAL\n")
    sets.write_text("swept\tNA\tSWEPT\nneutral\tNA\tNEUTRAL\n")
    options = ["--genes", genes, "--gene-sets", sets, "--mutation-rate", 2.5e-8]
    options += ["--generation-time", 3, "--replicates", 400, "--threads", 1]
    sweepflow("run", "--vcf", vcf, "--outdir", vcf.parent / "out", *options)
    return vcf.parent / "out" / "all"


def test_the_region_has_its_gene_its_set_and_its_date(results):
    [region], genes = read_rows(results / "sweeps.tsv"), read_rows(results / "genes.tsv")
    assert (region["genes"], region["variant_status"]) == ("SWEPT", "probably_fixed")
    assert [float(row["probability"]) > 0.5 for row in genes] == [True, False]
    best = read_rows(results / "gene_sets.tsv")[0]
    assert (best["gene_set"], best["regions"]) == ("swept", "1") and float(best["p_value"]) < 0.2
    # A hard sweep with s = 0.02 takes about 700 generations in this population.
    low, high = (float(region[f"onset_generations_{end}"]) for end in ("low", "high"))
    assert 100 < low < 700 < high < 5000
    assert float(region["onset_years"]) == pytest.approx(
        3 * float(region["onset_generations"]), 1e-4
    )


def test_calling_again_needs_neither_genotypes_nor_side_files(results, tmp_path):
    sweepflow("call", results, "--outdir", tmp_path / "same")
    for name in ("sweeps.tsv", "variants.tsv", "genes.tsv", "gene_sets.tsv"):
        assert (tmp_path / "same" / name).read_text() == (results / name).read_text()
    sweepflow("call", tmp_path / "same", "--fdr", 1e-30, "--outdir", tmp_path / "same")
    assert read_rows(tmp_path / "same/variants.tsv") == []
    assert {row["p_value"] for row in read_rows(tmp_path / "same/gene_sets.tsv")} == {"1"}


def test_the_planted_sweep_is_the_only_region(results):
    (region,) = read_rows(results / "sweeps.tsv")
    assert (region["chrom"], region["class"] == "soft") == ("2", False)
    start, low, high, end = (
        int(region[at]) for at in ("start", "position_low", "position_high", "end")
    )
    assert start <= low <= 1_500_000 <= high < end
    assert abs(int(region["peak"]) - 1_500_000) < 100_000
    assert (
        (results / "sweeps.bed").read_text().startswith(f"2\t{region['start']}\t{region['end']}\t")
    )
    assert (results.parent / "report.html").exists()


def test_windows_tile_the_contigs_and_neutral_ones_are_called_so(results):
    windows = read_rows(results / "windows.tsv")
    assert " ".join(list(windows[0])[:12]) == (
        "chrom start end status class p_hard p_soft p_linked_hard p_linked_soft p_neutral "
        "p_sweep q_value"
    )
    neutral = [row for row in windows if row["chrom"] == "1"]
    assert [row["start"] for row in neutral[1:]] == [row["end"] for row in neutral[:-1]]
    assert sum(row["class"] == "neutral" for row in neutral) >= 0.9 * len(neutral)
    summary = json.loads((results / "summary.json").read_text())
    assert sum(summary["windows"].values()) == len(windows)


@pytest.fixture(scope="module")
def scan(vcf, results):
    """The default model, and its features of the genome."""
    model = api.read_model(results / "classifier.model")
    return model, api.featurize(
        api.extract(vcf=[vcf]), scenario=api.load_scenario(results / "scenario.yaml")
    )


def test_the_scan_is_the_same_backward_and_whatever_else_is_scanned(scan):
    model, features = scan
    plain, swept = score(model, features), np.flatnonzero(features.columns["chrom"] == "2")
    some = score(model, features.take(swept[[9, 3]]))["log_probabilities"]
    np.testing.assert_array_equal(some, plain["log_probabilities"][swept[[9, 3]]])
    frames, count = features.arrays, len(features.arrays.windows["bins"])
    windows = {name: values[::-1] for name, values in frames.windows.items()}
    windows |= {name: windows[name][:, ::-1] for name in ("bins", "cells")}
    backward = Frames(windows, count - 1 - frames.centres, count - frames.stretches[:, ::-1])
    mirrored = score(model, replace(features, arrays=backward))
    np.testing.assert_allclose(mirrored["log_probabilities"], plain["log_probabilities"], atol=1e-3)
    ends = mirrored["estimates"][:, 0] + plain["estimates"][:, 0, ::-1]
    assert ends[features.usable] == pytest.approx(11 * model.definition.window_size, rel=1e-4)


def test_a_long_contig_is_scanned_in_pieces_as_it_is_whole(scan, monkeypatch):
    whole = score(*scan)
    monkeypatch.setattr(scan[0].design.module, "_LONGEST_PIECE", 7)
    for name, values in score(*scan).items():
        np.testing.assert_allclose(values, whole[name], rtol=1e-3, atol=1e-4)


def test_the_scans_explanation_adds_up_points_at_the_sweep_and_follows_the_weights(scan):
    model, features = scan
    size, columns = model.definition.window_size, features.columns
    frame = features.take(
        (columns["chrom"] == "2") & (columns["start"] == 1_500_000 // size * size)
    )
    (found,) = api.attribute(model, frame, ["hard"])
    log_probabilities = score(model, frame)["log_probabilities"][0]
    assert found.score == pytest.approx(log_probabilities[0] - log_probabilities.mean(), abs=1e-3)
    by_window = sum(panel.values.sum(axis=1) for panel in found.panels)
    assert by_window.sum() == pytest.approx(found.score - found.neutral_score, rel=0.03)
    assert abs(by_window.argmax() - found.windows // 2) <= 1
    (shuffled,) = api.attribute(measures.randomised(model, frame), frame, ["hard"])
    assert abs(measures.likeness([found], [shuffled])[0]) < 0.3
    order = measures.removal_order(found)
    orders = (order, np.random.default_rng(1).permutation(order))
    salient, random = (
        measures.falls(model, replace(frame, columns={"label": np.array(["hard"])}), [at])[3]
        for at in orders
    )
    assert salient > max(3 * random, 1)


def test_a_genome_in_parts_is_scored_and_explained_as_a_whole_one(
    vcf, results, scan, tmp_path, monkeypatch
):
    monkeypatch.setattr(rows, "_PART_BYTES", 1)
    monkeypatch.setattr(featurize, "_WINDOWS_PER_TASK", 1)
    genotypes, features = tmp_path / "genotypes", tmp_path / "features"
    sweepflow("extract", "--vcf", vcf, "--out", genotypes)
    sweepflow("featurize", genotypes, "--scenario", results / "scenario.yaml", "--out", features)
    assert [set(part.columns["chrom"]) for part in feature_parts(features)] == [{"1"}, {"2"}]
    model = ("--model", results / "classifier.model")
    sweepflow("predict", features, *model, "--out", tmp_path / "scores")
    null = results / "follow_up/null.scores"
    sweepflow("call", tmp_path / "scores", null, "--outdir", tmp_path / "calls")
    assert read_rows(tmp_path / "calls/windows.tsv") == read_rows(results / "windows.tsv")

    sweepflow("explain", features, *model, "--window", "1:1", "--outdir", tmp_path / "why")
    [row] = read_rows(tmp_path / "why/explanations.tsv")
    [whole] = api.attribute(scan[0], scan[1].take(np.array([0])), [row["class"]])
    assert float(row["score"]) == pytest.approx(whole.score, rel=1e-3)


def test_a_stored_model_gives_the_same_results_with_other_threads(vcf, results, tmp_path, capsys):
    model = results / "classifier.model"
    sweepflow(
        "run",
        "--vcf",
        vcf,
        "--outdir",
        tmp_path,
        "--replicates",
        400,
        "--model",
        model,
        "--threads",
        2,
    )
    assert (
        read_rows(tmp_path / "all" / "sweeps.tsv")[0]["peak"]
        == read_rows(results / "sweeps.tsv")[0]["peak"]
    )
    assert "1 region at FDR 0.05" in capsys.readouterr().out


def test_a_model_for_other_data_is_refused(results, tmp_path, capsys):
    write_vcf(tmp_path / "other.vcf", [neutral_contig(2, length=2_000_000, individuals=8)])
    arguments = ["--vcf", tmp_path / "other.vcf", "--model", results / "classifier.model"]
    assert "chromosomes 30 against 16" in refusal(
        capsys, "run", *arguments, "--outdir", tmp_path / "out"
    )
    assert not (tmp_path / "out").exists()


def test_calls_are_withheld_under_a_scenario_that_does_not_fit(vcf, tmp_path):
    options = [
        "--scenario",
        "paper-mosquito",
        "--window-size",
        10_000,
        "--recombination-rate",
        1e-9,
    ]
    options += ["--architecture", "extra-trees", "--replicates", 80, "--threads", 1]
    sweepflow("run", "--vcf", vcf, "--region", "1", "--outdir", tmp_path, *options)
    summary = json.loads((tmp_path / "all" / "summary.json").read_text())
    assert summary["model_check"]["verdict"] == "withheld"
    assert read_rows(tmp_path / "all" / "sweeps.tsv") == []
    assert {row["q_value"] for row in read_rows(tmp_path / "all" / "candidates.tsv")} == {"NA"}


@pytest.mark.usefixtures("rough_fit")
def test_checking_estimates_the_cost_and_writes_nothing(vcf, tmp_path, capsys):
    sweepflow("run", "--vcf", vcf, "--outdir", tmp_path / "out", "--check", "--replicates", 1000)
    assert "6,500 simulations" in capsys.readouterr().out
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--vcf", "absent.vcf"], "absent.vcf"),
        (["--vcf", "cut.vcf.gz"], "cut.vcf.gz"),
        (["--vcf", "whole.vcf.gz", "--region", "7:1-1000"], "7"),
        (["--vcf", "whole.vcf.gz", "--samples", "samples", "--population", "YRI"], "YRI"),
        (["--vcf", "whole.vcf.gz", "--model", "samples"], "expected a sweepflow model"),
        (["--vcf", "whole.vcf.gz", "--scenario", "paper"], "paper-constant"),
    ],
)
def test_bad_input_gives_one_message_and_no_output(
    vcf, tmp_path, monkeypatch, capsys, options, message
):
    monkeypatch.chdir(tmp_path)
    Path("whole.vcf.gz").write_bytes(vcf.read_bytes())
    Path("cut.vcf.gz").write_bytes(vcf.read_bytes()[:100_000])
    Path("samples").write_text("".join(f"sample{number:02}\tCEU\n" for number in range(1, 16)))
    assert message in refusal(capsys, "run", *options, "--outdir", "out")
    assert not Path("out").exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_each_script_shows_its_help_without_loading_the_numerical_libraries(command):
    arguments = [sys.executable, "-X", "importtime", SCRIPTS / f"{command}.py", "--help"]
    finished = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert finished.stdout.startswith(f"usage: {command}.py")
    assert "numpy" not in finished.stderr


@pytest.mark.parametrize(("out", "message"), [(None, "would replace"), (".", "a folder")])
def test_an_output_replaces_neither_its_input_nor_what_is_not_a_file(vcf, capsys, out, message):
    before = vcf.read_bytes()
    assert message in refusal(capsys, "extract", "--vcf", vcf, "--out", out or vcf)
    assert vcf.read_bytes() == before
