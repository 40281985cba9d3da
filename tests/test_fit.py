from dataclasses import replace

import msprime
import numpy as np
import pytest
from populations import extracted, neutral_contig, refusal, sweepflow, with_missing_calls

from sweepflow.core.history import SizeHistory
from sweepflow.features.store import read_features
from sweepflow.fitting.size_history import branch_length_weights
from sweepflow.scenario.files import load_scenario, load_templates, save_scenario


def fitted(genotypes, *options):
    sweepflow("fit", genotypes, "--out", genotypes.with_name("scenario.yaml"), *options)
    return load_scenario(genotypes.with_name("scenario.yaml"))


@pytest.fixture(scope="module")
def contigs():
    return [neutral_contig(seed, name=str(seed), length=3_000_000) for seed in (1, 2, 3)]


@pytest.mark.parametrize("chromosomes", [4, 11, 500])
def test_the_expected_spectrum_at_constant_size_is_theta_over_i(chromosomes):
    minor = np.arange(1, chromosomes // 2 + 1)
    times = SizeHistory.constant(1).first_coalescence_times(np.arange(2, chromosomes + 1))
    expected = 4 * (1 / minor + 1 / (chromosomes - minor)) / (1 + (2 * minor == chromosomes))
    found = branch_length_weights(chromosomes, minor, chromosomes - 1) @ times
    assert found == pytest.approx(expected)


def test_theta_rho_and_a_constant_size_are_recovered_despite_missing_calls(tmp_path, contigs):
    genotypes = extracted(tmp_path, [with_missing_calls(each, 0.25, 1) for each in contigs])
    scenario = fitted(genotypes, "--mutation-rate", 2.5e-8)
    history = SizeHistory.from_epochs(scenario.histories[0])
    assert history.size_at(np.array([2000, 10_000, 40_000])) == pytest.approx(10_000, rel=0.35)
    assert history.effective_size() == pytest.approx(10_000, rel=0.07)
    assert scenario.recombination_rate.quantile(0.5) == pytest.approx(1e-8, rel=0.4)
    assert scenario.window_size == 70_000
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


def test_other_kinds_of_contig_are_skipped_unless_alone(tmp_path, contigs):
    named = [
        replace(each, contig=name)
        for each, name in zip(contigs, ("chr1", "chrM", "chrX"), strict=True)
    ]
    options = ("--scenario", "paper-constant")
    skipped = fitted(extracted(tmp_path, named), *options).observation.skipped_contigs
    assert skipped == {"chrM": "organelle", "chrX": "sex_chromosome"}
    assert fitted(extracted(tmp_path, named[2:]), *options).observation.skipped_contigs == {}


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ({"individuals": 2}, "at least 10"),
        ({"length": 80_000}, "too little sequence"),
        ({"length": 140_000}, "no background to fit"),
        ({"length": 30_000_000, "individuals": 12, "rates": (2e-10, 3e-9)}, "too sparse"),
    ],
)
def test_data_that_cannot_support_a_scan_are_refused(tmp_path, capsys, shape, message):
    contigs = [neutral_contig(seed, name=str(seed), **shape) for seed in (1, 2, 3)]
    genotypes = extracted(tmp_path, contigs)
    assert message in refusal(capsys, "fit", genotypes, "--out", tmp_path / "scenario.yaml")
    assert not list(tmp_path.glob("scenario*"))


def test_known_rates_are_kept_and_frames_vary_by_the_datas_departure(tmp_path, contigs):
    (tmp_path / "sizes").write_text("0 10000\n")
    known = ["--demography", tmp_path / "sizes", "--mutation-rate", 1.25e-8]
    scenario = fitted(extracted(tmp_path, contigs[:1]), *known, "--recombination-rate", 3e-8)
    assert (scenario.mutation_rate.fixed, scenario.recombination_rate.fixed) == (1.25e-8, 3e-8)
    assert scenario.mutation_variation[-1].spread.fixed == pytest.approx(np.log(2), abs=0.15)
    assert scenario.recombination_variation[-1].spread.fixed == pytest.approx(np.log(3), abs=0.5)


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
