from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import yaml
from populations import SMALL_SCENARIO, sweepflow, with_missing_calls

from sweepflow.core import intervals
from sweepflow.features.store import read_features
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.replicates import Simulator
from sweepflow.simulation.store import read_simulations

SCENARIO = Scenario.model_validate(yaml.safe_load(SMALL_SCENARIO))


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "scenario.yaml").write_text(SMALL_SCENARIO)
    return tmp_path / "scenario.yaml"


def contents(*paths):
    return {
        (each.label, each.index): (
            each.genotypes.positions.tobytes(),
            each.genotypes.alleles.tobytes(),
        )
        for path in paths
        for each in read_simulations(path)
    }


def test_only_the_seed_and_the_purpose_change_the_replicates(tmp_path, scenario):
    def simulated(name, *options):
        sweepflow(
            "simulate",
            "--scenario",
            scenario,
            "--replicates",
            5,
            "--out",
            tmp_path / name,
            *options,
        )
        return tmp_path / name

    whole = contents(simulated("whole", "--threads", 1))
    shards = [simulated(f"{i}", "--shard", i, "--shards", 2, "--threads", i) for i in (1, 2)]
    assert len(set(whole.values())) == 25
    assert contents(*shards) == whole
    for options in (["--seed", 2], ["--null"]):
        other = contents(simulated("other", "--threads", 1, *options))
        assert not set(other.values()) & set(whole.values())


def test_sweeps_lie_where_their_class_says_and_keep_their_parameters():
    sweeps = SCENARIO.sweeps.changed(offset={"uniform": [0, 1]}, incomplete_fraction=0.5, age=70)
    simulator = Simulator.of(SCENARIO.changed(sweeps=sweeps))
    linked = [each.parameters for each in simulator.replicates("linked_soft", range(20), 1)]
    assert Counter(each["position"] // 10_000 for each in linked) == dict.fromkeys(
        {*range(11)} - {5}, 2
    )
    assert all(0.02 <= each["start_frequency"] <= 0.1 for each in linked)
    assert {(each["age"], each["final_frequency"] == 1) for each in linked} == {
        (70, True),
        (0, False),
    }
    central = [each.parameters for each in simulator.replicates("hard", range(10), 1)]
    assert {(each["position"] // 10_000, each["start_frequency"]) for each in central} == {(5, 0)}

    distant = Simulator.of(
        SCENARIO.changed(sweeps=sweeps.changed(distant_fraction=1, distance=500))
    )
    positions = {
        each.parameters["position"] for each in distant.replicates("linked_hard", range(10), 1)
    }
    assert positions == {-500, 110_500}


def test_a_template_gives_its_mask_and_its_missing_calls():
    real = Simulator.of(SCENARIO).replicate("neutral", 0, 9).genotypes
    template = with_missing_calls(real, 0.3, seed=1).without(intervals.span(20_000, 50_000))
    filtered = SCENARIO.changed(observation={"minimum_minor_count": 3})
    observed = Simulator.of(filtered, [template]).replicate("neutral", 0, 1).genotypes
    assert observed.accessible.tolist() == [[0, 20_000], [50_000, 110_000]]
    assert intervals.contains(observed.accessible, observed.positions).all()
    assert np.mean(observed.haplotypes() == -1) == pytest.approx(0.3, abs=0.04)
    assert observed.minor_counts().min() == 3


def test_snps_thin_out_towards_a_long_gap_and_nowhere_else():
    real = Simulator.of(SCENARIO).replicate("neutral", 0, 9).genotypes
    template = real.without(np.array([[40_000, 50_000], [95_000, 95_500]]))

    def snps(share):
        simulator = Simulator.of(
            SCENARIO.changed(observation={"thinned_edge_fraction": share}), [template]
        )
        made = simulator.replicates("neutral", range(200), 1)
        positions = np.concatenate([each.genotypes.positions for each in made])
        return np.histogram(positions, np.arange(0, 110_001, 1000))[0]

    whole = np.maximum(snps(0), 1)
    always, half = snps(1) / whole, snps(0.5) / whole
    # An edge keeps 3% to 70% of its SNPs, and the kilobase beside it has begun to recover.
    assert always[[39, 50]] == pytest.approx(0.39, abs=0.06)
    assert half[[39, 50]] == pytest.approx(0.7, abs=0.07)
    assert always[50] < always[55] < always[65] < 1
    assert always[39] < always[34] < always[24] < 1
    assert set(always[:12]) == set(always[78:]) == {1}


def test_gaps_are_added_by_the_central_window_of_training_frames_only():
    simulator = Simulator.of(SCENARIO.changed(observation={"added_gap_fraction": 0.5}))

    def gaps(purpose):
        made = simulator.replicates("neutral", range(200), 1, purpose)
        return np.vstack([intervals.complement(r.genotypes.accessible, 0, 110_000) for r in made])

    offsets = gaps("training") - 55_000
    assert len(offsets) == pytest.approx(100, abs=20)
    assert (offsets[:, 0] * offsets[:, 1] >= 0).all()
    assert abs(offsets).min(axis=1).max() <= 10_000
    assert np.mean(offsets > 0) == pytest.approx(0.5, abs=0.15)
    assert len(gaps("null")) == 0


def test_a_templates_map_sets_where_crossovers_fall():
    real = Simulator.of(SCENARIO).replicate("neutral", 0, 9).genotypes
    template = replace(real, genetic_map=np.array([[0, 0], [55_000, 0], [110_000, 0.011]]))
    mapped = SCENARIO.changed(observation={"mean_map_rate": 1e-7})
    genotypes = Simulator.of(mapped, [template]).replicate("neutral", 0, 1).genotypes
    # One genealogy of 20 chromosomes has only 38 branches.
    cold, hot = (genotypes.within(start, start + 54_000) for start in (0, 56_000))
    assert len(np.unique(cold.alleles)) <= 38 < len(np.unique(hot.alleles))


def test_the_same_replicates_give_the_same_features_in_every_format(tmp_path, scenario):
    common = ["--scenario", scenario, "--class", "hard", "--replicates", 3, "--threads", 1]
    for form in ("simulations", "ms", "vcf"):
        sweepflow("simulate", *common, "--format", form, "--out", tmp_path / form)
    sweepflow("extract", "--vcf", tmp_path / "vcf", "--out", tmp_path / "genotypes")
    found = {}
    for form in ("simulations", "ms", "genotypes"):
        sweepflow("featurize", tmp_path / form, "--scenario", scenario, "--out", tmp_path / "out")
        found[form] = read_features(tmp_path / "out")
    found["genotypes"] = found["genotypes"].take(found["genotypes"].columns["start"] == 50_000)
    for name, expected in found["simulations"].arrays.items():
        np.testing.assert_array_equal(found["ms"].arrays[name], expected)
        np.testing.assert_array_equal(found["genotypes"].arrays[name], expected)
    assert (tmp_path / "ms.parameters.tsv").read_text().count("\thard\t") == 3
