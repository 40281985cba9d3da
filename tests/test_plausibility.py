"""Inputs that cannot be right are refused, and a classifier near chance makes no scan."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from populations import SMALL_SCENARIO, extracted, neutral_contig, refusal, sweepflow

from sweepflow.extraction.genome import Genome
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.scenario.files import load_scenario
from validation.helpers import read_rows

pytestmark = pytest.mark.xdist_group("plausibility")


@pytest.fixture(scope="module")
def contig():
    """Of 10,000 diploids, with rates of 2.5e-8 for mutation and 1e-8 for recombination."""
    return neutral_contig(1, length=3_000_000)


@pytest.fixture(scope="module")
def genotypes(contig, tmp_path_factory):
    return extracted(tmp_path_factory.mktemp("plausible"), [contig])


@pytest.mark.parametrize(
    ("history", "options", "message"),
    [
        ("0 2.4\n10000 2.5", "", "history cannot have given.*effective size is 2.4.*10,000"),
        ("0 2.4\n10000 2.5", "--scenario paper-constant", "history cannot have given"),
        ("0 2.4", "--mutation-rate 1e-4", "history cannot have given"),
        ("0 100", "", "no species is known to have"),
        ("0 1e9", "", "no species is known to have"),
        ("0 10000", "--mutation-rate 1e-9", r"mutation rate of 2\.\de-08, and not 1e-09"),
        (None, "--mutation-rate 1e-4", "a mutation rate of 0.0001 cannot have given"),
        (None, "--mutation-rate 1e-16", "a mutation rate of 1e-16 cannot have given"),
        (None, "--recombination-rate 0.01", "a recombination rate of 0.01 .* cannot have given"),
        (None, "--recombination-rate 0.01 --scenario paper-constant", "rate of 0.01 .* cannot"),
        (None, "--mutation-rate 2.5e-8 --recombination-rate 1e-5", "LD would mean a rate of"),
        (None, "--mutation-rate 2.5e-8 --recombination-rate 1e-10", "LD would mean a rate of"),
    ],
)
def test_rates_and_histories_that_the_data_rule_out(
    genotypes, tmp_path, capsys, history, options, message
):
    options = options.split()
    if history:
        (tmp_path / "history").write_text(history)
        options += ["--demography", tmp_path / "history"]
    assert re.search(
        message, refusal(capsys, "fit", genotypes, *options, "--out", tmp_path / "out")
    )


@pytest.mark.parametrize("known", [[], ["--mutation-rate", 2.5e-8]])
@pytest.mark.usefixtures("rough_fit")
def test_a_map_may_be_a_selfers_but_not_in_kilobases(contig, tmp_path, capsys, known):
    def fit_with(centimorgans):
        (tmp_path / "map").write_text(f"1 a 0 1\n1 b {centimorgans} 3000000\n")
        stored = extracted(tmp_path, [contig], "--genetic-map", tmp_path / "map")
        return "fit", stored, *known, "--out", tmp_path / "out"

    assert "units of --genetic-map" in refusal(capsys, *fit_with(3000))
    sweepflow(*fit_with(300))
    assert load_scenario(tmp_path / "out").observation.mean_map_rate == 1e-6


@pytest.mark.parametrize(
    ("individuals", "share", "ploidy", "refused"),
    [(15, 1, 2, 15), (15, 0.95, 2, 15), (2, 1, 2, 2), (30, 1, 1, 30), (15, 0.1, 2, 0)],
)
def test_missing_calls_in_place_of_reference_homozygotes(
    contig, tmp_path, capsys, individuals, share, ploidy, refused
):
    write_vcf(vcf := tmp_path / "vcf", [replace(contig, ploidy=np.full(30 // ploidy, ploidy))])
    generator, lines = np.random.default_rng(1), vcf.read_text().splitlines()
    for row, cells in enumerate(line.split("\t") for line in lines):
        for at in range(9, min(9 + individuals, len(cells))):
            if cells[at] in ("0", "0|0") and generator.random() < share:
                cells[at] = cells[at].replace("0", ".")
        lines[row] = "\t".join(cells)
    vcf.write_text("\n".join(lines) + "\n")
    sweepflow("extract", "--vcf", vcf, "--out", tmp_path / "genotypes")
    if refused:
        message = refusal(capsys, "fit", tmp_path / "genotypes", "--out", tmp_path / "out")
        assert re.search(f"{refused} of .* merged, and not called jointly", message)
    else:
        assert Genome([tmp_path / "genotypes"]).refusal is None


@pytest.mark.parametrize(
    ("option", "row", "share"),
    [("--mask", "1 0 30000", "99%"), ("--exclude", "1 0 3000000", "100%")],
)
def test_a_mask_given_to_the_wrong_option(contig, tmp_path, capsys, option, row, share):
    (tmp_path / "bed").write_text(row)
    stored = extracted(tmp_path, [contig], option, tmp_path / "bed")
    message = refusal(capsys, "fit", stored, "--out", tmp_path / "out")
    assert f"{share} of the SNPs were masked" in message and "--exclude" in message


@pytest.mark.slow
def test_a_classifier_near_chance_claims_no_scan(tmp_path, capsys):
    write_vcf(tmp_path / "vcf", [neutral_contig(1, length=300_000, rates=(1e-7, 1e-7))])
    (tmp_path / "weak").write_text(SMALL_SCENARIO.replace("[0.03, 0.06]", "[1e-5, 2e-5]"))
    options = ("--architecture", "extra-trees", "--replicates", 200, "--threads", 1)
    out = tmp_path / "out"
    sweepflow(
        "run", "--vcf", tmp_path / "vcf", "--scenario", tmp_path / "weak", *options, "--outdir", out
    )
    printed = " ".join(capsys.readouterr().out.split())
    assert "calls withheld" in printed and "too weak to show against drift" in printed
    assert "FDR" not in printed
    assert (
        json.loads((out / "all/summary.json").read_text())["model_check"]["cause"] == "classifier"
    )
    assert {row["q_value"] for row in read_rows(out / "all/candidates.tsv")} == {"NA"}
    page = (out / "report.html").read_text()
    assert "The classifier is near chance" in page and "No region at" not in page
