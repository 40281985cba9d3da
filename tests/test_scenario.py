import numpy as np
import pytest
from populations import SMALL_SCENARIO
from scipy import stats

from sweepflow.core.errors import InputError
from sweepflow.core.priors import Prior
from sweepflow.scenario.files import load_scenario, save_scenario
from sweepflow.simulation.replicates import Simulator


@pytest.mark.parametrize(
    ("prior", "distribution"),
    [
        (Prior(uniform=(2, 5)), stats.uniform(2, 3)),
        (Prior(log_uniform=(0.1, 30)), stats.loguniform(0.1, 30)),
        (Prior(truncated_exponential=(2, 6)), stats.truncexpon(3, scale=2)),
    ],
)
def test_priors_have_the_quantiles_of_scipy(prior, distribution):
    shares = np.linspace(0, 1, 9)
    assert [prior.quantile(share) for share in shares] == pytest.approx(distribution.ppf(shares))


def test_the_built_in_scenarios_have_the_published_scaled_values():
    constant, mosquito = (load_scenario(f"paper-{name}") for name in ("constant", "mosquito"))
    assert np.ravel(list(constant.scaled_values().values())[1:]) == pytest.approx(
        [528, 1584, 880, 880, 250, 2500, 0, 0.025]
    )
    assert np.ravel(list(mosquito.scaled_values().values())[1:]) == pytest.approx(
        [1750, 17502, 0, 57757, 2500, 25000, 0, 0.0004]
    )


def test_a_saved_scenario_loads_unchanged(tmp_path):
    save_scenario(tmp_path / "saved", load_scenario("paper-mosquito"), [])
    assert load_scenario(tmp_path / "saved") == load_scenario("paper-mosquito")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scenario_saved_on_windows_is_the_same(tmp_path, encoding):
    (tmp_path / "clean").write_text(SMALL_SCENARIO)
    (tmp_path / "saved").write_text(SMALL_SCENARIO, encoding=encoding, newline="\r\n")
    assert load_scenario(tmp_path / "saved") == load_scenario(tmp_path / "clean")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("window_size", "windw_size", "windw_size is not a key"),
        ("mutation_rate: 1e-7", "mutation_rate: -1", "mutation_rate = -1.*negative"),
        ("mutation_rate: 1e-7", "mutation_rate: 1,5e-7", "mutation_rate = 1,5e-7"),
        ("mutation_rate: 1e-7", "mutation_rate: .nan", "mutation_rate.*finite"),
        ("mutation_rate: 1e-7", "mutation_rate: 1e-7\nmutation_rate: 2e-7", "repeated"),
        ("[0.03, 0.06]", "[0.06, 0.03]", "selection_coefficient.*lowest comes first"),
        ("[0.03, 0.06]", "[250, 2500]", "selection_coefficient.*above 1"),
        ("generations_ago: 0", "generations_ago: 5", "histories.0.*generations_ago 0"),
        ("sample_size: 20", "sample_size: [20", "not valid YAML"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    (tmp_path / "wrong").write_text(SMALL_SCENARIO.replace(old, new))
    with pytest.raises(InputError, match=message):
        load_scenario(tmp_path / "wrong")


def test_a_scenario_that_is_too_large_is_refused_with_the_estimate():
    # Four times 10^6 diploids, the rate, 110,000 bp, and Watterson's 4.663 for 60 chromosomes.
    with pytest.raises(InputError, match=r"2,051,8\d\d,\d\d\d crossovers"):
        Simulator.of(load_scenario("paper-constant").changed(recombination_rate=1e-3))
