import contextlib
from dataclasses import replace

import msprime
import numpy as np
import pytest
from populations import extracted, neutral_contig, refusal, sweepflow, with_missing_calls

from sweepflow.core.errors import InputError
from sweepflow.core.history import SizeHistory
from sweepflow.extraction.genome import Genome
from sweepflow.features.store import read_features
from sweepflow.fitting.frames import Sample
from sweepflow.fitting.linkage import Decay
from sweepflow.fitting.refusals import check_scale
from sweepflow.fitting.survey import survey
from sweepflow.observation.observe import templates_of
from sweepflow.scenario.files import load_scenario, load_templates, save_scenario
from validation.verification import observing


def fitted(genotypes, *options):
    sweepflow("fit", genotypes, "--out", genotypes.with_name("scenario.yaml"), *options)
    return load_scenario(genotypes.with_name("scenario.yaml"))


@pytest.fixture(scope="module")
def contigs():
    return [neutral_contig(seed, name=str(seed), length=3_000_000) for seed in (1, 2, 3)]


def test_theta_rho_and_a_constant_size_are_recovered_despite_missing_calls(tmp_path, contigs):
    genotypes = extracted(tmp_path, [with_missing_calls(each, 0.25, 1) for each in contigs])
    scenario = fitted(genotypes, "--mutation-rate", 2.5e-8)
    history = SizeHistory.from_epochs(scenario.histories[0])
    assert history.size_at(np.array([2000, 10_000, 40_000])) == pytest.approx(10_000, rel=0.35)
    assert history.effective_size() == pytest.approx(10_000, rel=0.07)
    assert scenario.recombination_rate.quantile(0.5) == pytest.approx(1e-8, rel=0.4)
    assert scenario.window_size == 100_000
    seen = scenario.observation
    assert min(seen.thinned_fraction, seen.thinned_edge_fraction, seen.added_gap_fraction) > 0
    templates = load_templates(scenario, tmp_path / "scenario.yaml")
    assert np.mean(templates[0].haplotypes() == -1) == pytest.approx(0.25, abs=0.03)
    assert not any(template.alleles.any() for template in templates)


def test_growth_is_recovered_on_the_scale_of_a_known_recombination_rate(tmp_path):
    demography = msprime.Demography.isolated_model([60_000])
    demography.add_population_parameters_change(3000, initial_size=6000)
    contigs = [
        neutral_contig(seed, name=str(seed), length=3_000_000, demography=demography)
        for seed in (1, 2)
    ]
    scenario = fitted(extracted(tmp_path, contigs), "--recombination-rate", 1e-8)
    recent, ancient = SizeHistory.from_epochs(scenario.histories[0]).size_at(
        np.array([500, 15_000])
    )
    assert 5 < recent / ancient < 20
    assert scenario.mutation_rate.quantile(0.5) == pytest.approx(2.5e-8, rel=0.4)
    assert scenario.rates_known


def test_a_given_scenario_keeps_its_own_losses_of_snps(tmp_path, contigs):
    losses = {"thinned_fraction": 0, "thinned_edge_fraction": 0.2, "added_gap_fraction": 0.4}
    given = load_scenario("paper-constant").changed(observation=losses)
    save_scenario(tmp_path / "given.yaml", given, [])
    scenario = fitted(extracted(tmp_path, contigs[:1]), "--scenario", tmp_path / "given.yaml")
    assert scenario.observation.model_dump(include=set(losses)) == losses


@pytest.mark.parametrize("least", [1, 2, 4])
def test_a_filter_on_rare_alleles_is_detected(tmp_path, contigs, least):
    genotypes = extracted(tmp_path, [contigs[0].common(least)])
    scenario = fitted(genotypes, "--scenario", "paper-constant")
    assert (scenario.observation.minimum_minor_count, scenario.sample_size) == (least, 30)


def test_a_long_contig_of_another_kind_gets_its_own_scenario_and_a_short_one_is_skipped(
    tmp_path, contigs
):
    x = neutral_contig(4, name="chrX", length=2_000_000, rates=(1.25e-8, 1e-8))
    named = [*contigs[:2], x, replace(contigs[2].within(0, 16_000), contig="chrM")]
    scenario = fitted(extracted(tmp_path, named), "--mutation-rate", 2.5e-8)
    assert scenario.observation.skipped_contigs == {"chrM": "organelle"}
    assert scenario.kind_of(["1", "chrX"]) == [0, 1]
    assert scenario.other_kinds[0].effective_size() == pytest.approx(5000, rel=0.15)
    templates = load_templates(scenario, tmp_path / "scenario.yaml")
    assert [len(templates_of(templates, kind)) for kind in (0, 1)] == [60, 20]
    alone = fitted(extracted(tmp_path, [x]), "--scenario", "paper-constant")
    assert not alone.other_kinds and not alone.observation.skipped_contigs


def test_low_depth_is_found_and_bends_neither_size_nor_recombination(tmp_path):
    generator, read = np.random.default_rng(1), observing.read_at(3)
    made = [
        neutral_contig(seed, name=str(seed), length=4_000_000, individuals=30) for seed in (1, 2)
    ]
    unphased = [replace(read(each, generator), phased=False) for each in made]
    scenario = fitted(extracted(tmp_path, unphased), "--mutation-rate", 2.5e-8)
    assert scenario.sample_size == 60
    # Of Poisson(3) reads, both alleles are among them in 63% of the heterozygotes that have any.
    assert scenario.observation.heterozygote_loss.quantile(0.5) == pytest.approx(0.37, abs=0.07)
    assert scenario.effective_size() == pytest.approx(10_000, rel=0.2)
    assert 0.5e-8 < scenario.effective_rate("recombination", 0.5) < 2e-8
    assert "as at low depth" in " ".join(scenario.notes)


def test_a_selfers_map_gives_only_the_shape_of_recombination(tmp_path, contigs):
    (tmp_path / "map").write_text("1 a 0 1\n1 b 600 3000000\n")
    lines = replace(contigs[0], ploidy=np.ones(30, dtype=np.uint8))
    scenario = fitted(extracted(tmp_path, [lines], "--genetic-map", tmp_path / "map"))
    assert 0.5 < scenario.per_window("recombination", 0.5) / (4e-4 * scenario.window_size) < 2
    assert not scenario.rates_known


def test_templates_have_only_the_ends_that_contigs_have(contigs):
    sample = Sample.of(contigs, 5000, 1, seed=1)
    ends = [np.diff(frame.accessible).sum() < frame.end for frame in sample.frames]
    assert (sample.windows, len(ends)) == (1800, 300)
    assert np.mean(ends) < 0.04


@pytest.mark.parametrize("rate", [1e-9, 1e-8, 1e-7])
def test_the_first_estimate_of_rho_is_within_a_factor_of_two(rate):
    contig = neutral_contig(1, length=int(0.04 / rate), rates=(2 * rate, rate))
    assert 0.5 < Decay.of(contig, 3000).rho() / (4e4 * rate) < 2


@pytest.mark.parametrize(
    ("kept", "spacing", "usable"), [("all", 8, True), ("common", 8, False), ("common", 1, True)]
)
def test_thinned_sequence_is_scanned_but_a_chip_is_not(tmp_path, kept, spacing, usable):
    contig = neutral_contig(1, length=9_000_000, rates=(1.25e-8, 2e-8)).common(
        1 + 3 * (kept != "all")
    )
    genotypes = extracted(tmp_path, [contig.select(slice(None, None, spacing))])
    with contextlib.nullcontext() if usable else pytest.raises(InputError, match="SNP chip"):
        check_scale("data", *survey(Genome([genotypes])))


def test_lineages_that_never_recombine_are_refused(tmp_path, capsys):
    clonal = neutral_contig(1, length=3_000_000, rates=(2.5e-8, 0))
    genotypes = extracted(tmp_path, [replace(clonal, ploidy=np.ones(30, dtype=np.uint8))])
    assert "nothing recombines" in refusal(capsys, "fit", genotypes, "--out", tmp_path / "out")


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ({"individuals": 2}, "at least 10"),
        ({"length": 80_000}, "too little sequence"),
        ({"length": 120_000}, "no background to fit"),
        ({"length": 30_000_000, "individuals": 12, "rates": (2e-10, 3e-9)}, "too sparse"),
    ],
)
def test_data_that_cannot_support_a_scan_are_refused(tmp_path, capsys, shape, message):
    contigs = [neutral_contig(seed, name=str(seed), **shape) for seed in (1, 2, 3)]
    genotypes = extracted(tmp_path, contigs)
    assert message in refusal(capsys, "fit", genotypes, "--out", tmp_path / "scenario.yaml")
    assert not list(tmp_path.glob("scenario*"))


def test_known_rates_are_kept_and_the_data_give_their_levels(tmp_path, contigs):
    (tmp_path / "sizes").write_text("0 10000\n")
    known = ["--demography", tmp_path / "sizes", "--mutation-rate", 1.25e-8]
    scenario = fitted(extracted(tmp_path, contigs[:1]), *known, "--recombination-rate", 3e-8)
    assert (scenario.mutation_rate.fixed, scenario.recombination_rate.fixed) == (1.25e-8, 3e-8)
    assert scenario.mutation_factor.quantile(0.5) == pytest.approx(2, rel=0.15)
    assert scenario.recombination_factor.quantile(0.5) == pytest.approx(1 / 3, rel=0.4)


@pytest.mark.usefixtures("rough_fit")
def test_a_map_comes_before_the_species_mean_and_informs_the_features(tmp_path, contigs):
    (tmp_path / "map").write_text("1 a 0 1\n1 b 1 2000000\n1 c 3 3000000\n")
    genotypes = extracted(tmp_path, contigs[:1], "--genetic-map", tmp_path / "map")
    scenario = fitted(genotypes, "--species", "DroMel", "--window-size", 100_000)
    assert scenario.recombination_rate.quantile(0.5) == pytest.approx(1e-8, rel=0.01)
    sweepflow(
        "featurize", genotypes, "--scenario", tmp_path / "scenario.yaml", "--out", tmp_path / "out"
    )
    morgans = read_features(tmp_path / "out").arrays["recombination"][:, 5]
    assert morgans[[5, 25]] == pytest.approx([0.0005, 0.002], rel=0.01)
