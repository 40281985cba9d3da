"""Several window sizes in one run."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from populations import refusal, sweepflow
from scipy import stats

from sweepflow.calling.sizes import reconcile
from sweepflow.pipeline.toy import PLANTED, toy
from validation.helpers import read_rows

pytestmark = pytest.mark.xdist_group("window_sizes")


def scan(size, peaks, p_values, tests=1000):
    peaks, p_values = np.array(peaks), np.array(p_values, dtype=float)
    start = peaks // size * size
    table = {"chrom": np.full(len(peaks), "1"), "start": start, "end": start + size, "peak": peaks}
    return SimpleNamespace(
        summary=SimpleNamespace(window_size=size),
        candidates=table | dict.fromkeys(["p_sweep", "q_value", "p_value"], p_values),
        tests=tests,
    )


def test_a_locus_is_kept_once_and_every_window_counts_as_a_test():
    small = scan(10, [105, 505, 545, 2005], [1e-4, 1e-9, 1e-8, 1e-3], tests=900)
    large = scan(50, [225, 525, 1025], [1e-6, 1e-5, 1e-2], tests=180)
    withheld = scan(20, [3010], [np.nan], tests=0)
    table = reconcile([small, withheld, large])
    assert table["peak"].tolist() == [505, 545, 225, 2005, 1025]
    assert table["window_size"].tolist() == [10, 10, 50, 10, 50]
    expected = stats.false_discovery_control(np.append(table["p_value"], np.ones(1075)))[:5]
    assert table["q_value"] == pytest.approx(expected)


def test_neutral_genomes_have_a_region_no_more_often_with_four_sizes():
    generator, runs, false = np.random.default_rng(1), 1000, 0
    for _ in range(runs):
        scans = []
        for size in (10, 20, 40, 80):
            p_values = generator.random(8000 // size)
            rows = np.argsort(p_values)[:3]
            scans.append(scan(size, size * rows, p_values[rows], len(p_values)))
        false += reconcile(scans)["q_value"].min() <= 0.05
    # Joining the sizes' own regions would give about 185.
    assert false <= stats.binom.ppf(0.99, runs, 0.05)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    toy(folder)
    return ("--vcf", folder / "toy.vcf.gz", "--threads", 1, "--outdir", folder / "out")


@pytest.mark.slow
@pytest.mark.usefixtures("rough_fit")
def test_each_size_has_a_folder_and_the_report_shows_all(inputs, tmp_path, capsys):
    out = inputs[-1]
    sweepflow("run", *inputs, "--window-size", 50_000, 30_000, "--replicates", 100)
    [region] = read_rows(out / "all/sweeps.tsv")
    assert abs(int(region["peak"]) - PLANTED["chr1"].position) < 100_000
    summaries = [json.loads(path.read_text()) for path in sorted(out.glob("all/*/summary.json"))]
    assert [each["window_size"] for each in summaries] == [30_000, 50_000]
    assert summaries[0]["model"]["digest"] != summaries[1]["model"]["digest"]
    [why] = read_rows(out / "all/explanations/explanations.tsv")
    assert int(why["end"]) - int(why["start"]) == int(region["window_size"])
    report = (out / "report.html").read_text()
    for text in ("Class in windows of 30 kb", "Class in windows of 50 kb", why["explanation"][:60]):
        assert text in report

    stored = tmp_path / "model"
    stored.write_bytes((out / "all/50000/classifier.model").read_bytes())
    again = (
        *inputs,
        "--model",
        stored,
        "--overwrite",
        "--replicates",
        40,
        "--window-size",
        40_000,
    )
    assert "window size 50000 against 40000" in refusal(capsys, "run", *again)
    sweepflow("run", *again, "--one-model")
    assert {path.name for path in (out / "all").glob("*/")} == {"explanations", "follow_up"}
    best = read_rows(out / "all/candidates.tsv")[0]
    assert abs(int(best["peak"]) - PLANTED["chr1"].position) < 100_000
    assert "alpha" not in best
