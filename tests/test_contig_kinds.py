"""An X with haploid males, from the VCF to the report."""

from dataclasses import replace

import numpy as np
import pytest
from populations import SMALL_SCENARIO, neutral_contig

from sweepflow import api
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.scenario.files import load_scenario


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    autosome = neutral_contig(1, length=400_000, individuals=10, rates=(1e-7, 1e-7))
    x = neutral_contig(2, name="X", length=300_000, individuals=8, rates=(6e-8, 1e-7))
    ploidy = np.array([2] * 6 + [1] * 4, dtype=np.uint8)
    write_vcf(folder / "vcf", [autosome, replace(x, ploidy=ploidy)])
    (folder / "scenario").write_text(SMALL_SCENARIO)
    return folder


@pytest.fixture(scope="module")
def fitted(folder):
    return api.fit(api.extract(vcf=[folder / "vcf"]), scenario=load_scenario(folder / "scenario"))


def test_each_kind_has_its_share_of_the_replicates_with_its_own_sample(fitted):
    made = [
        each for each in api.simulate(fitted, replicates=8, null=True) if each.label == "neutral"
    ]
    assert [each.index for each in made] == list(range(12))
    kinds = [(each.parameters["kind"], each.genotypes.chromosomes) for each in made]
    assert kinds == [(0, 20)] * 8 + [(1, 16)] * 4
    diversities = [each.genotypes.heterozygosity().sum() for each in made]
    assert np.mean(diversities[8:]) / np.mean(diversities[:8]) == pytest.approx(0.6, abs=0.12)


def test_snps_of_another_sample_size_are_read_on_the_main_kinds_scale(fitted):
    null = api.simulate(fitted, replicates=2, null=True)
    features = api.featurize(null, architecture="exchangeable", threads=1)
    assert len({each.shape[1] for each in features.arrays["dosages"]}) == 1
    on_x = features.take(features.columns["kind"] == 1).arrays["counts"]
    assert np.concatenate(on_x).max() > 16


@pytest.mark.slow
def test_x_is_scanned_in_the_same_run_and_has_its_own_verdict(folder):
    found = api.run(
        vcf=[folder / "vcf"],
        scenario=str(folder / "scenario"),
        architecture="extra-trees",
        replicates=60,
        threads=1,
        outdir=folder / "out",
    )["all"]
    assert set(found.windows["status"]) == {"ok"}
    assert not np.isnan(found.windows["q_value"]).any()
    assert [kind.contigs for kind in found.summary.other_kinds] == [["X"]]
    assert "X, against simulations of its own" in (folder / "out/report.html").read_text()
