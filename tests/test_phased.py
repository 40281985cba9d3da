"""The statistics of haplotypes, and how an analysis comes to use them."""

from dataclasses import replace

import allel
import numpy as np
import pytest
from populations import SMALL_SCENARIO, extracted, neutral_contig, refusal, sweepflow
from test_statistics_golden import GOLDEN

from sweepflow import api
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.arrays import frame_arrays
from sweepflow.features.definition import Definition
from sweepflow.features.names import PHASED_STATISTICS, POLARISED_STATISTICS
from sweepflow.features.statistics.derived import derived_statistics
from sweepflow.features.statistics.windows import window_statistics
from sweepflow.features.store import read_features
from sweepflow.formats.fvec import read_fvec
from sweepflow.formats.ms import read_ms
from sweepflow.scenario.files import load_scenario
from sweepflow.simulation.replicates import Simulator
from validation.helpers import read_rows

POLARISED = Definition().with_phase(phased=True, polarised=True)


@pytest.fixture(scope="module")
def contig():
    return neutral_contig(1, length=2_000_000)


def fitted(folder, contigs, *options):
    out = folder / "scenario.yaml"
    genotypes = extracted(folder, contigs)
    sweepflow("fit", genotypes, "--scenario", "paper-constant", "--out", out, *options)
    return load_scenario(out)


def test_raw_values_are_those_of_diploshic():
    path = GOLDEN / "haploid.raw.tsv"
    assert tuple(path.read_text().split()[2:17]) == POLARISED_STATISTICS
    found = [
        frame_arrays(each, np.arange(12) * 10_000, ["bins"], POLARISED)["statistics"][0]
        for each in read_ms(GOLDEN / "replicates.ms.gz", 110_000)
    ]
    np.testing.assert_allclose(np.vstack(found), np.loadtxt(path, skiprows=1)[:, 2:], rtol=1e-5)


def test_vectors_are_those_of_diploshic(tmp_path):
    options = ("--phased", "--window-size", 10_000, "--format", "fvec", "--out", tmp_path / "out")
    sweepflow("featurize", GOLDEN / "replicates.ms.gz", *options)
    found, expected = map(read_fvec, (tmp_path / "out", GOLDEN / "haploid.fvec"))
    assert found.statistics == expected.statistics
    np.testing.assert_allclose(found.values, expected.values, rtol=1e-5)


@pytest.mark.parametrize("chromosomes", [7, 64, 127])
def test_statistics_are_those_of_scikit_allel(chromosomes):
    whole = neutral_contig(chromosomes, length=20_000, individuals=64)
    haplotypes = whole.haplotypes()[:, :chromosomes]
    genotypes = Genotypes.from_haplotypes(whole.positions, haplotypes, length=20_000)
    values = window_statistics(genotypes, np.array([0, 20_000]), phased=True)[0]
    found = dict(zip(PHASED_STATISTICS, values, strict=True))
    array = allel.HaplotypeArray(genotypes.haplotypes())
    h1, h12, _, h2_over_h1 = allel.garud_h(array)
    distances = allel.pairwise_distance(array, "cityblock") / 20_000
    expected = {
        "HapCount": len(array.distinct()),
        "H1": h1,
        "H12": h12,
        "H2/H1": h2_over_h1,
        "ZnS": np.mean(allel.rogers_huff_r(array) ** 2),
        "distVar": distances.var(ddof=1),
        "pi": distances.mean(),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-5)


def test_derived_statistics_allow_for_missing_calls_and_unknown_ancestors():
    haplotypes = np.array([[1, 1, 1, 0], [1, 0, -1, 0], [1, 1, 0, 0], [1, 0, 0, 0]])
    genotypes = Genotypes.from_haplotypes([1, 2, 3, 25], haplotypes, length=30)
    genotypes = replace(genotypes, polarised=np.array([True, True, False, False]))
    theta, pi = 9 / 6 + 1 / 3, 3 / 6 + 2 / 3
    expected = [[1.5 * theta / 10, 1.5 * (theta - pi) / 10, 0.75], [0, 0, 0], [np.nan] * 3]
    np.testing.assert_allclose(derived_statistics(genotypes, np.arange(4) * 10), expected)


def test_without_ancestral_alleles_no_feature_depends_on_the_coding(contig):
    haplotypes = contig.haplotypes()
    haplotypes[::2] ^= 1
    swapped = Genotypes.from_haplotypes(contig.positions, haplotypes, length=contig.end)
    definition, edges = POLARISED.with_phase(phased=True, polarised=False), np.arange(12) * 50_000
    one, other = (frame_arrays(each, edges, ["bins"], definition) for each in (contig, swapped))
    for name in ("statistics", "bins", "spans"):
        np.testing.assert_allclose(one[name], other[name], rtol=1e-4, atol=1e-6)


def test_simulations_lose_and_mistake_ancestral_alleles_at_the_stated_rates():
    plain = load_scenario("paper-constant")
    seen = plain.observation.changed(phased=True, polarised_fraction=0.8, mispolarised_fraction=0.1)
    true, observed = (
        Simulator.of(each).replicate("neutral", 0, 1).genotypes
        for each in (plain, plain.changed(observation=seen))
    )
    changed = (true.haplotypes() != observed.haplotypes()).mean(axis=1)
    assert set(changed) == {0, 1}
    assert (changed.mean(), observed.polarised.mean()) == pytest.approx((0.1, 0.8), abs=0.02)


@pytest.mark.parametrize(
    ("known", "options", "expected"),
    [
        (1, [], (False, 1, 0.02)),
        (0.25, [], (False, 0, 0)),
        (0.75, ["--phased"], (True, 0.75, 0.02)),
        (1, ["--phased", "--mispolarisation", 0], (True, 1, 0)),
        (0.25, ["--phased"], (True, 0, 0)),
    ],
)
def test_fit_uses_what_is_asked_for_and_known(tmp_path, contig, known, options, expected):
    polarised = np.arange(len(contig.positions)) % 4 < 4 * known
    seen = fitted(tmp_path, [replace(contig, polarised=polarised)], *options).observation
    found = (seen.phased, seen.polarised_fraction, seen.mispolarised_fraction)
    assert found == pytest.approx(expected, abs=0.001)


def test_haploids_use_haplotypes_unasked(tmp_path, contig):
    haploid = replace(contig, ploidy=np.ones(30, dtype=np.uint8))
    assert Definition.of(fitted(tmp_path, [haploid])).polarised


def test_unphased_genotypes_are_refused(tmp_path, capsys, contig):
    genotypes = extracted(tmp_path, [replace(contig, phased=False)])
    for step in ("fit", "featurize"):
        options = ("--phased", "--window-size", 50_000, "--out", tmp_path / "out")
        assert "contig 1 is not phased" in refusal(capsys, step, genotypes, *options)


def test_a_contig_without_phase_or_ancestors_is_not_scanned(tmp_path, contig):
    short = contig.within(0, 150_000)
    unknown = np.zeros(len(short.positions), dtype=bool)
    others = [
        replace(short, contig="2", phased=False),
        replace(short, contig="3", polarised=unknown),
    ]
    fitted(tmp_path, [contig, *others], "--phased")
    options = ("--scenario", tmp_path / "scenario.yaml", "--out", tmp_path / "out")
    sweepflow("featurize", tmp_path / "genotypes", *options)
    columns = read_features(tmp_path / "out").columns
    assert set(columns["status"][columns["chrom"] == "2"]) == {"not_phased"}
    assert set(columns["status"][columns["chrom"] == "3"]) == {"not_polarised"}


@pytest.mark.slow
def test_a_phased_run_finds_a_sweep_and_its_model_refuses_unphased_features(tmp_path, capsys):
    (tmp_path / "small.yaml").write_text(SMALL_SCENARIO)
    scenario = ("--scenario", tmp_path / "small.yaml")
    vcf, out = tmp_path / "swept.vcf", tmp_path / "out"
    swept = api.simulate_locus(
        sample_size=20,
        length=1_000_000,
        history=api.SizeHistory.constant(10_000),
        mutation_rate=1e-7,
        recombination_rate=1e-7,
        sweep=api.Sweep(position=305_000, selection_coefficient=0.05),
        seed=1,
    )
    api.write_vcf(vcf, [swept])
    options = ("--phased", "--replicates", 150, "--threads", 1, "--outdir", out)
    sweepflow("run", "--vcf", vcf, *scenario, *options)
    assert list(read_rows(out / "all/windows.tsv")[0])[-16:] == [*POLARISED_STATISTICS, "nsl"]
    assert abs(int(read_rows(out / "all/sweeps.tsv")[0]["peak"]) - 305_000) < 15_000
    assert "H12, haplotype homozygosity" in (out / "report.html").read_text()

    sweepflow("simulate", *scenario, "--replicates", 1, "--out", tmp_path / "simulations")
    sweepflow("featurize", tmp_path / "simulations", "--out", tmp_path / "features")
    options = ("--model", out / "all/classifier.model", "--out", tmp_path / "scores")
    message = refusal(capsys, "predict", tmp_path / "features", *options)
    assert "phased with ancestral alleles against unphased" in message
