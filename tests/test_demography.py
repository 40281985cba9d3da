"""Reading size histories."""

import json

import demes
import msprime
import numpy as np
import pytest
import stdpopsim

from sweepflow.core.errors import InputError
from sweepflow.core.history import SizeHistory
from sweepflow.scenario.demography import read_demography, species_constants
from sweepflow.scenario.knowledge import Known
from sweepflow.scenario.options import KnownOptions

GROWTH = """
time_units: years
generation_time: 25
demes:
  - name: only
    epochs:
      - {start_size: 1000, end_time: 5000}
      - {start_size: 200, end_size: 8000}
"""
SPLIT = """
time_units: generations
demes:
  - {name: root, epochs: [{start_size: 5000, end_time: 300}]}
  - {name: big, ancestors: [root], epochs: [{start_size: 9000}]}
  - {name: small, ancestors: [root], epochs: [{start_size: 400}]}
"""
ISLANDS = """
time_units: generations
demes:
  - {name: east, epochs: [{start_size: 1000}]}
  - {name: west, epochs: [{start_size: 1000}]}
migrations:
  - {demes: [east, west], rate: 1e-4}
"""
PULSE = "pulses: [{sources: [west], dest: east, time: 10, proportions: [0.5]}]"


@pytest.fixture
def saved(tmp_path):
    """Files have no extension, since only their content may count."""

    def save(text):
        (tmp_path / "history").write_text(text, encoding="utf-8")
        return str(tmp_path / "history")

    return save


def steps(demography):
    return [(each.generations_ago, each.size, each.final_size) for each in demography.epochs]


def mean_pair_time(demography):
    return 2 * SizeHistory.from_epochs(demography.epochs).effective_size()


def assert_pair_time_is_that_simulated_by_msprime(demography, model, sampled):
    ancestries = msprime.sim_ancestry(
        {sampled: 1}, demography=model, num_replicates=3000, random_seed=1
    )
    times = np.array([ancestry.max_root_time for ancestry in ancestries])
    error = times.std() / np.sqrt(len(times))
    assert mean_pair_time(demography) == pytest.approx(times.mean(), abs=3.5 * error)


@pytest.mark.parametrize(
    "text",
    [
        "0\t5000\n100\t200\n1500\t10000\n",
        "\ufeffgenerations ago,diploid size\r\n0,5000\r\n100,200\r\n1500,1e4\r\n\r\n",
        '"time";"Ne"\n"0";"5000"\n"100";"200"\n"1500";"10000"',
        "# from SMC++\n  0   5000  # today\n\n1e2  200.0\n1500 10000\n",
        "1500 10000\n100 200\n0 5000\n",
        "100 200\n0 5000\n1500 10000\n",
        "0 5000\n100 5000\n100 200\n1500 200\n1500 10000\n",
        "1500 10000\n1500 200\n100 200\n100 5000\n0 5000\n",
        "12 5000\n100 200\n1500 10000\n",
    ],
)
def test_tables_as_people_save_them(saved, text):
    demography = read_demography(saved(text), species=None, population="all")
    assert steps(demography) == [(0, 5000, None), (100, 200, None), (1500, 10000, None)]
    assert demography.mutation_rate is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no sizes"),
        ("time size\n", "holds no sizes"),
        ("0 5000\n100\n", "line 2: expected a number in column 2"),
        ("0 5000 7\n", "which columns .* --demography-columns"),
        ("0 5000\nNA NA\n", "line 2: expected a number"),
        ("0 many\n100 200\n", "line 1: expected a number"),
        ("-5 5000\n", "not possible"),
        ("0 5000\n9 nan\n", "not possible"),
        ("year Ne\n0 5000\n", "in years. Give --generation-time"),
        ("# time in years\n0 5000\n", "in years. Give --generation-time"),
        ("years ago  Ne\n0 5000\n", "in years. Give --generation-time"),
        ("generations;Ne\n0;5.000\n1.500;12.000\n", "decimal mark or a thousands separator"),
        ("time_index left_time_boundary lambda\n0 0 900\n", "--mutation-rate or --species"),
        ("a b\n0 9\n0 0 1e-4 1e-4\n1 1 1e-4 1e-4\n", "Name one of a, b"),
        ("time_4N0 size_over_N0\n0.0 1.0\n", "relative sizes"),
        ("time_units: generations\ndemes: []\n", "not a usable Demes model"),
        ("time_units: generations\ndemes: [{name: a", "not a usable Demes model"),
        ("time_units: generations\n", "not a usable Demes model"),
        (GROWTH.replace("8000", "8000, size_function: linear"), "exponential epochs"),
        (GROWTH.replace("8000", "8000, end_time: 50"), "no population is sampled"),
        (GROWTH.replace("8000", "8000, selfing_rate: 0.9"), "selfing_rate not supported"),
        (ISLANDS.partition("migrations")[0] + PULSE, "never meet"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(saved, text, cause):
    with pytest.raises(InputError, match=f"history.*{cause}"):
        read_demography(saved(text), population="east")


STAIRWAY = "mutation_per_site\tn_estimation\ttheta_per_site_median\tyear\tNe_median\tNe_2.5%"
MSMC = "time_index\tleft_time_boundary\tright_time_boundary"


@pytest.mark.parametrize(
    ("header", "row", "options"),
    [
        ("Ne,generations", "{size},{time}", {}),
        ("Generation\tGeometric_mean", "{time}\t{size:,}", {}),
        ("year\tNe_median", "{years}\t{size}", {"generation_time": 30}),
        ("year\tNe_median", "{years}\t{size}", {"species": "HomSap"}),
        ("kya;Ne (x10^4)", "{kya};{ten_thousands}", {"generation_time": 30}),
        ("", "{years} {ten_thousands} 7", {"generation_time": 30, "columns": "years,size_1e4"}),
        ("label,x,y,plot_type,plot_num", "P,{time},{size},path,0\nQ,{time},9,path,1", {}),
        ("label,x,y,plot_type,plot_num", "P,{years},{size},path,0", {"generation_time": 30}),
        (f"{MSMC}\tlambda", "0\t{mutations}\tinf\t{rate}", {"mutation_rate": 1e-8}),
        (STAIRWAY, "{mutations}\t200\t{theta}\t{years}\t{size}\t7", {}),
    ],
)
def test_tables_are_converted_by_what_they_say(saved, header, row, options):
    expected = [(0, 5000), (100, 200), (1500, 10_000)]
    rows = [
        row.format(
            **{"time": time, "years": 30 * time, "kya": 0.03 * time, "mutations": 1e-8 * time},
            **{"size": size, "ten_thousands": size / 1e4, "theta": 4e-8 * size},
            rate=1 / (2e-8 * size),
        )
        for time, size in expected
    ]
    found = read_demography(saved("\n".join([header, *rows])), population="P", **options)
    assert [step[:2] for step in steps(found)] == expected


def test_relates_rates_within_the_chosen_group(saved):
    rows = [
        "P Q ",
        "0 100 1500 ",
        "0 0 1e-4 0.0025 5e-05 ",
        "0 1 1 1 1",
        "1 0 1 1 1",
        "1 1 nan 0.001 0",
    ]
    text = "\n".join(rows)
    assert [step[:2] for step in steps(read_demography(saved(text) + ":P"))] == [
        (0, 5000), (100, 200), (1500, 10_000),
    ]  # fmt: skip
    assert steps(read_demography(saved(text), population="Q")) == [(0, 500, None)]


def test_a_generation_time_does_not_decide_an_unnamed_unit(saved):
    with pytest.raises(InputError, match=r"generations or in years.*--demography-columns"):
        read_demography(saved("0 5000\n100 200\n"), generation_time=5)


def test_a_long_staircase_is_merged_and_keeps_its_diversity(saved):
    times = np.arange(0, 60_000, 10)
    sizes = 10_000 + 5000 * np.sin(times / 5000)
    text = "\n".join(f"{time} {size}" for time, size in zip(times, sizes, strict=True))
    found = read_demography(saved(text))
    assert len(found.epochs) < 200
    assert mean_pair_time(found) == pytest.approx(
        2 * SizeHistory(times, sizes).effective_size(), rel=1e-3
    )


def test_a_models_own_recombination_rate_comes_before_its_species():
    known = Known(KnownOptions(demography="BosTau/HolsteinFriesian_1B16", species="BosTau")).of()
    assert known.recombination_rate == 3.66e-9
    with pytest.raises(InputError, match="a model of BosTau, but --species is HomSap"):
        Known(KnownOptions(demography="BosTau/HolsteinFriesian_1B16", species="HomSap")).of()


def test_a_binary_file_or_a_folder_is_refused(tmp_path):
    (tmp_path / "sizes.xlsx").write_bytes(b"PK\x03\x04\xff")
    with pytest.raises(InputError, match="not UTF-8"):
        read_demography(str(tmp_path / "sizes.xlsx"))
    with pytest.raises(InputError, match="no such file"):
        read_demography(str(tmp_path))


def test_one_deme_keeps_its_exponential_epoch_and_years_become_generations(saved):
    as_json = json.dumps(demes.loads(GROWTH).asdict_simplified())
    for text in (GROWTH, as_json):
        demography = read_demography(saved(text))
        assert steps(demography) == [(0, 8000, pytest.approx(200)), (200, 1000, None)]
        assert "coalescence-rate" not in demography.description


def test_without_migration_the_coalescence_rate_history_is_the_sizes_of_the_ancestors(saved):
    demography = read_demography(saved(SPLIT), population="small")
    assert steps(demography) == [(0, 400, None), (300, 5000, None)]
    assert "coalescence-rate history of small" in demography.description


def test_large_populations_keep_their_sizes(saved):
    large = SPLIT.replace("5000", "3e6").replace("9000", "2e7").replace("300", "100000")
    assert steps(read_demography(saved(large) + ":big")) == [(0, 2e7, None), (1e5, 3e6, None)]


def test_two_lineages_on_one_island_take_as_long_as_in_the_pooled_population(saved):
    demography = read_demography(saved(ISLANDS) + ":east")
    assert demography.epochs[0].size == pytest.approx(1000, rel=0.1)
    assert mean_pair_time(demography) == pytest.approx(2 * 2000, rel=0.005)


def test_the_suffix_goes_before_the_population(saved):
    assert read_demography(saved(SPLIT) + ":big", population="small").epochs[0].size == 9000


@pytest.mark.parametrize(("suffix", "population"), [("", None), ("", "all"), (":root", "big")])
def test_the_living_populations_are_listed_when_none_is_chosen(saved, suffix, population):
    with pytest.raises(InputError, match="Name one of big, small"):
        read_demography(saved(SPLIT) + suffix, population=population)


def test_a_table_takes_no_suffix(saved):
    with pytest.raises(InputError, match="Leave out ':CEU'"):
        read_demography(saved("0 100\n") + ":CEU")


@pytest.mark.parametrize(
    ("name", "sampled"),
    [
        ("minimal", "a"),
        ("bottleneck", "our_population"),
        ("zigzag", "generic"),
        ("gutenkunst_ooa", "CEU"),
        ("browning_america", "ADMIX"),
    ],
)
def test_the_examples_of_the_demes_specification(shared, name, sampled):
    path = shared / "data" / "formats" / "demes" / f"{name}.yaml"
    demography = read_demography(str(path), population=sampled)
    model = msprime.Demography.from_demes(demes.load(path))
    assert_pair_time_is_that_simulated_by_msprime(demography, model, sampled)


def test_a_stdpopsim_model_by_either_kind_of_id():
    demography = read_demography("HomSap/OutOfAfrica_3G09:CHB")
    assert demography == read_demography("OutOfAfrica_3G09", species="HomSap", population="CHB")
    assert demography.mutation_rate == 2.35e-8
    model = stdpopsim.get_species("HomSap").get_demographic_model("OutOfAfrica_3G09").model
    assert_pair_time_is_that_simulated_by_msprime(demography, model, "CHB")


@pytest.mark.parametrize(
    ("source", "species", "message"),
    [
        ("absent.yaml", "HomSap", "absent.yaml: no such file"),
        ("OutOfAfrica_3G09", None, "with its species"),
        ("HomSap/Atlantis_1X00", None, "Choose one of: .*OutOfAfrica_3G09"),
        ("YetYet/Himalaya_1X00", None, "no species 'YetYet'.*HomSap"),
        ("HomSap/OutOfAfrica_3G09", None, "Name one of YRI, CEU, CHB"),
        ("HomSap/AncientEurasia_9K19:Neanderthal", None, "Name one of Mbuti, Sardinian, Han,"),
    ],
)
def test_an_unknown_source_says_what_would_do(source, species, message):
    with pytest.raises(InputError, match=message):
        read_demography(source, species=species)


def test_the_constants_of_a_species():
    mutation_rate, recombination_rate, years = found = species_constants("HomSap")
    assert (mutation_rate, years) == (pytest.approx(1.29e-8), 30)
    assert 1e-8 < recombination_rate < 1.5e-8
    assert species_constants("Homo sapiens") == species_constants("homsap") == found


def test_a_given_generation_time_comes_before_a_models_and_that_before_the_species(saved):
    def years(**options):
        return Known(KnownOptions(**options)).of().fields().get("generation_time")

    assert (years(), years(species="HomSap")) == (None, 30)
    assert years(species="HomSap", demography=saved(GROWTH)) == 25
    assert years(demography=saved(GROWTH), generation_time=2) == 2
