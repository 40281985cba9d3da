"""Steps that are run apart agree with each other, and ignore no option in silence."""

import json
from dataclasses import replace
from pipes import pipe_of

import numpy as np
import pytest
from populations import neutral_contig, refusal, sweepflow
from test_released_files import STORED

from sweepflow import api
from sweepflow.extraction.genome import Genome
from sweepflow.features.store import read_features
from sweepflow.formats.ms import read_ms
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.models.scores import read_scores, write_scores
from validation.helpers import read_rows

SCENARIO, MODEL = STORED / "scenario.yaml", STORED / "extra-trees.model"
ONE_REPLICATE = "//\nsegsites: 2\npositions: 0.1 0.5\n10\n01\n11\n00\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def summary_in(folder):
    return json.loads((folder / "summary.json").read_text())


@pytest.mark.parametrize("together", [False, True])
def test_chromosomes_that_were_extracted_apart_are_all_counted(tmp_path, together):
    contigs = [neutral_contig(at, name=f"c{at}", length=100_000, individuals=6) for at in (1, 2)]
    write_vcf(tmp_path / "vcf", contigs)
    (tmp_path / "map").write_text("c1 a 0 1\nc1 b 1 100000\nc2 a 0 1\nc2 b 1 100000\n")
    for name in ("c1", "c2"):
        sweepflow("extract", "--vcf", "vcf", "--genetic-map", "map", "--region", name, "--out", "g")
        sweepflow("featurize", "g", "--model", MODEL, "--out", name)
    groups = [["c1", "c2"]] if together else [["c1"], ["c2"]]
    for group in groups:
        sweepflow("predict", *group, "--model", MODEL, "--out", f"{group[0]}.scores")
    sweepflow("call", *(f"{group[0]}.scores" for group in groups), "--outdir", "out")
    summary, snps = summary_in(tmp_path / "out"), sum(len(each.positions) for each in contigs)
    assert (summary["records"]["used"], summary["calls"]["kept"]) == (snps, 6 * snps)


def test_shards_that_were_predicted_together_are_called_and_an_absent_one_is_missed(
    tmp_path, capsys
):
    for shard in (1, 2, 3):
        options = ("--model", MODEL, "--shard", shard, "--shards", 3, "--out", shard)
        sweepflow("featurize", STORED / "all.genotypes", *options)
    sweepflow("predict", 1, 2, "--model", MODEL, "--out", "two")
    sweepflow("predict", 3, "--model", MODEL, "--out", "third")
    assert "shards of the genome are missing" in refusal(capsys, "call", "two", "--outdir", "out")
    sweepflow("call", "two", "third", "--outdir", "out")
    assert summary_in(tmp_path / "out")["records"]["used"] == 2351


@pytest.mark.parametrize("kind", ["simulations", "ms"])
def test_shards_of_replicates_make_up_the_whole(tmp_path, kind):
    sweepflow(
        "simulate", "--scenario", SCENARIO, "--replicates", 1, "--format", kind, "--out", "all"
    )
    found = []
    for options in ([], ["--shard", 1, "--shards", 2], ["--shard", 2, "--shards", 2]):
        sweepflow("featurize", "all", "--scenario", SCENARIO, *options, "--out", "features")
        found.append(read_features(tmp_path / "features").arrays["statistics"])
    np.testing.assert_array_equal(found[1], found[0][0::2])
    np.testing.assert_array_equal(found[2], found[0][1::2])


def test_ms_files_of_a_fitted_scenario_are_masked_once(tmp_path):
    write_vcf(tmp_path / "vcf", [neutral_contig(1, length=600_000, rates=(1e-7, 1e-8))])
    starts = np.cumsum(np.random.default_rng(1).integers(1000, 3000, 280))
    (tmp_path / "mask").write_text("".join(f"1\t{at}\t{at + 1000}\n" for at in starts))
    sweepflow("extract", "--vcf", "vcf", "--mask", "mask", "--out", "g")
    sweepflow("fit", "g", "--scenario", "paper-constant", "--out", "fitted.yaml")
    diversity = []
    for kind in ("simulations", "ms"):
        options = ("--class", "neutral", "--replicates", 40, "--threads", 1, "--format", kind)
        sweepflow("simulate", "--scenario", "fitted.yaml", *options, "--out", kind)
        sweepflow("featurize", kind, "--scenario", "fitted.yaml", "--out", "features")
        arrays = read_features(tmp_path / "features").arrays
        assert arrays["accessible"][:, 5].mean() < 0.6
        diversity.append(arrays["statistics"][:, 5, 0].mean())
    assert diversity[1] == pytest.approx(diversity[0], rel=0.1)


@pytest.mark.usefixtures("rough_fit")
def test_max_age_narrows_the_ages_in_units_of_the_fitted_size():
    genome = Genome([STORED / "all.genotypes"])
    for options, share in (({}, 0.5), ({"max_age": 0.1}, 0.1)):
        scenario = api.fit(genome, window_size=10_000, **options).scenario
        assert scenario.sweeps.age.bounds[1] == pytest.approx(
            share * scenario.effective_size(), rel=0.01
        )


def test_estimates_and_report_are_on_the_scale_of_this_runs_scenario(tmp_path):
    """The same population, as a tenth of the mutation rate would have it."""
    null = read_scores(STORED / "null.scores")
    [origin] = null.origins
    histories = [
        [at.changed(size=10 * at.size, generations_ago=10 * at.generations_ago) for at in history]
        for history in origin.scenario.histories
    ]
    for name, known in (("larger", origin.scenario.rates_known), ("unknown", False)):
        scenario = origin.scenario.changed(histories=histories, rates_known=known)
        write_scores(tmp_path / name, replace(null, origins=(origin.changed(scenario=scenario),)))
    best, widths = [], []
    for path in (STORED / "null.scores", "larger", "unknown"):
        sweepflow("call", STORED / "multiscale.scores", path, "--outdir", "out")
        best.append(read_rows(tmp_path / "out/candidates.tsv")[0])
        intervals = summary_in(tmp_path / "out")["model"]["metrics"]["intervals"]
        widths.append(intervals["selection_coefficient"]["width"])
    for name, factor in {
        "alpha": 1,
        "s": 0.1,
        "age_4N_high": 1,
        "age_generations_high": 10,
    }.items():
        assert float(best[1][name]) == pytest.approx(factor * float(best[0][name]), rel=1e-4)
    assert widths[1] == pytest.approx(widths[0] / 10)
    assert best[2]["s"] == "NA"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run --vcf absent --replicates 19 --outdir out", "at least 20"),
        ("run --vcf a --model @multiscale.model --max-age 0.1 --outdir out", "Leave out --max-age"),
        ("featurize @few.simulations --window-size 500 --out out", "size 10000 against 500"),
        ("featurize @few.simulations --scenario paper-constant --out out", "12 against 60"),
        ("featurize @few.simulations --class hard --out out", "for single ms files"),
        ("featurize ms --class hard --sweep-window 2 --out out", "needs --class linked_hard"),
        ("featurize ms --model @bandpass.model --architecture multiscale --out out", "a bandpass"),
        ("simulate --scenario paper-constant --observation ms --out out", "no observation file"),
        ("simulate --scenario paper-constant --demography-columns a --out out", "needs --demog"),
        ("extract --vcf a --mask-keep good --out out", "needs --mask"),
        ("extract --vcf a --samples b --samples c --out out", "--samples is given twice"),
        ("extract --vcf a --population b --population c --out out", "--population is given twice"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(tmp_path, capsys, command, message):
    (tmp_path / "ms").write_text(ONE_REPLICATE)
    words = [STORED / word[1:] if word[0] == "@" else word for word in command.split()]
    assert message in refusal(capsys, *words)


@pytest.mark.parametrize(
    "options",
    ["--observation x", "--architecture diploshic --format fvec", "--shards 5 --shards 1"],
)
def test_an_option_that_changes_nothing_is_named(tmp_path, capsys, caplog, options):
    sweepflow("featurize", STORED / "few.simulations", *options.split(), "--out", "out")
    assert options.split()[0] in caplog.text + capsys.readouterr().err


def test_slims_console_output_is_read_also_from_a_pipe(tmp_path):
    console = "// Initial random seed:\n1234\n\n// RunInitializeCallbacks():\ninitializeSex();\n\n"
    console += "// Starting run at tick <start>:\n1 \n\n#OUT: 2000 2000 SM p1 4\n" + ONE_REPLICATE
    (tmp_path / "ms").write_text(console * 2)
    found = [each.haplotypes().tolist() for each in read_ms(tmp_path / "ms", 100)]
    assert found == [[[1, 0, 1, 0], [0, 1, 1, 0]]] * 2
    for source in ("ms", pipe_of(tmp_path / "pipe", console * 2)):
        sweepflow("featurize", source, "--window-size", 10, "--out", f"{source}.features")
    assert (tmp_path / "pipe.features").read_bytes() == (tmp_path / "ms.features").read_bytes()
