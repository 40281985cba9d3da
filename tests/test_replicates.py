from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import yaml
from populations import SMALL_SCENARIO, sweepflow, with_missing_calls

from sweepflow.core import intervals
from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.features.definition import Definition
from sweepflow.features.featurize import replicate_features
from sweepflow.features.statistics.windows import window_statistics
from sweepflow.features.store import read_features
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.batches import Simulated
from sweepflow.simulation.replicates import Simulator
from sweepflow.simulation.segments import simulate_pieces, with_background_selection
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


def segments(**changes):
    return Simulator.of(SCENARIO.changed(segment_windows=33, **changes))


def diversity_at(replicates, name, reach=3000):
    """Over its neutral value of 4Nμ, around the position of that name."""
    middles = [int(each.parameters[name] + each.parameters["frame_start"]) for each in replicates]
    return np.mean([
        window_statistics(each.genotypes, np.array([middle - reach, middle + reach]))[0, 0] / 4e-3
        for each, middle in zip(replicates, middles, strict=True)
    ])  # fmt: skip


def test_a_segment_has_its_frame_anywhere_and_its_sweeps_where_it_says():
    made = list(
        segments(sweeps=SCENARIO.sweeps.changed(second_fraction=1)).replicates("hard", range(40), 1)
    )
    assert {each.genotypes.end for each in made} == {330_000}
    assert len({each.parameters["frame_start"] for each in made}) > 15
    assert min(abs(each.parameters["second_position"] - 55_000) for each in made) >= 50_000
    assert max(diversity_at(made, name) for name in ("position", "second_position")) < 0.3
    features = replicate_features(
        made, Definition(window_size=10_000), (), Simulated(purpose="training")
    )
    assert features.arrays["statistics"][:, :, 0].mean(axis=0).argmin() == 5


def test_background_selection_lowers_diversity_as_a_smaller_past_population_would():
    generator, history = np.random.default_rng(1), SizeHistory.constant(10_000)
    even, found, expected = RateMap.uniform(1e-7, 110_000), [], []
    for _ in range(150):
        pieces = with_background_selection(history, np.array([55_000]), 10_000, generator)
        made = simulate_pieces(pieces, 20, even, even, (0, 0), generator)[0]
        found.append(window_statistics(made, np.array([0, 30_000, 50_000, 60_000]))[[0, 2], 0])
        (_, purged), (_, size) = pieces[1].history.starts, pieces[1].history.sizes
        older = np.exp(-purged / 20_000)
        expected.append([4e-3, 4e-7 * (10_000 * (1 - older) + size * older)])
    assert np.mean(found, axis=0) == pytest.approx(np.mean(expected, axis=0), rel=0.06)
    assert np.mean(expected, axis=0)[1] < 2.8e-3


def test_a_segment_takes_a_template_for_each_of_its_frames():
    real = Simulator.of(SCENARIO).replicate("neutral", 0, 9).genotypes
    template = with_missing_calls(real, 0.3, seed=1).without(intervals.span(20_000, 50_000))
    template = replace(template, genetic_map=np.array([[0, 0], [55_000, 0], [110_000, 0.011]]))
    scenario = segments(observation={"mean_map_rate": 1e-7}).scenario
    made = Simulator.of(scenario, [template]).replicate("neutral", 1, 1)
    genotypes, start = made.genotypes, made.parameters["frame_start"]
    in_frame = (np.arange(330_000) - start) % 110_000
    assert start % 110_000 > 0
    masked = ~intervals.contains(genotypes.accessible, np.arange(330_000))
    assert (masked == ((in_frame >= 20_000) & (in_frame < 50_000))).all()
    rates = np.diff(np.interp(np.arange(330_001), *genotypes.genetic_map.T))
    np.testing.assert_allclose(rates, np.where(in_frame < 55_000, 0, 2e-7), atol=1e-12)
    assert np.mean(genotypes.haplotypes() == -1) == pytest.approx(0.3, abs=0.04)


def test_only_the_default_architecture_and_the_null_get_whole_segments(tmp_path):
    (tmp_path / "long").write_text(f"{SMALL_SCENARIO}segment_windows: 22\n")
    lengths = []
    for options in ([], ["--architecture", "diploshic"], ["--architecture", "diploshic", "--null"]):
        given = ("--scenario", tmp_path / "long", "--replicates", 1, "--threads", 1)
        sweepflow("simulate", *given, *options, "--out", tmp_path / "out")
        lengths += {each.genotypes.end for each in read_simulations(tmp_path / "out")}
    assert lengths == [220_000, 110_000, 330_000]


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
