"""Ranking variants: its features against a plain twin, and its answers on independent sweeps."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import log_softmax
from vcf_inputs import extracted

from sweepflow.calling.variants import Choice
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.ranking.alleles import Alleles, Surroundings
from sweepflow.ranking.carriers import compare
from sweepflow.ranking.rank import rank
from sweepflow.ranking.scorer import Scorer
from sweepflow.ranking.store import read_ranking, write_ranking
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.trajectory import Sweep, draw_trajectory
from sweepflow.simulation.options import SimulationOptions
from sweepflow.simulation.replicates import Simulator
from validation.verification import genomes
from validation.verification.wright_fisher import Outcome, _selected_path, swept_genealogy

HISTORY, RATE, LENGTH, SITE = SizeHistory.constant(3000), 4e-8, 1_100_000, 560_000
SCENARIO = Scenario.model_validate(
    {
        "sample_size": 40,
        "window_size": 100_000,
        "mutation_rate": RATE,
        "recombination_rate": RATE,
        "histories": [[{"generations_ago": 0, "size": 3000}]],
        "sweeps": {
            "selection_coefficient": {"log_uniform": [0.03, 0.2]},
            "start_frequency": {"uniform": [0.005, 0.05]},
            "incomplete_fraction": 0.5,
            "offset": {"uniform": [0, 1]},
        },
    }
)


def plain_comparison(haplotypes, focal, bands, phased):
    """For one SNP's allele 1, by sets of chromosomes, or of individuals without phase."""
    units = haplotypes[:, :, None] if phased else haplotypes.reshape(len(haplotypes), -1, 2)
    has, lacks = (np.sum(units[focal] == at, axis=1) for at in (1, 0))
    width = units.shape[2]

    def unlike(snp, allele):
        copies = np.sum(units[snp] == allele, axis=1)
        whole = units[snp] == allele
        lacking = np.where((has == width)[:, None], whole, False)
        lacking[:, 0] |= (has == 1) & (lacks == 1) & (copies == 2)
        differing = (lacks == width) & (copies == width) | (has == 1) & (lacks == 1) & (copies > 0)
        return lacking.ravel(), differing

    sides, levels, proxies = [], [], 0
    for order in (range(focal - 1, -1, -1), range(focal, len(haplotypes))):
        compared = []
        for snp in order:
            if len(compared) == sum(bands):
                break
            lacking, differing = min(unlike(snp, 1), unlike(snp, 0), key=lambda at: at[0].sum())
            if not lacking.any() and differing.sum() == np.sum(lacks > 0):
                proxies += 1
            else:
                compared.append((lacking, differing))
        sums, sets = [], []
        for end, size in zip(np.cumsum(bands), bands, strict=True):
            a, b = (np.array([at[k].sum() for at in compared[end - size : end]]) for k in (0, 1))
            sums.append([*map(np.sum, (a, a**2, a > 0, a == 1, a * (b > a), b, b**2)), len(a)])
            lacked, differed = (sum(at[k].astype(int) for at in compared[:end]) for k in (0, 1))
            sets.append(
                [lacked > n for n in range(4)] + [(differed <= n) & (lacks > 0) for n in (0, 1)]
            )
        sides.append(sums)
        levels.append(sets)
    both = [
        [np.sum(a & b) for a, b in zip(*pair, strict=True)] for pair in zip(*levels, strict=True)
    ]
    alone = [[[np.sum(at) for at in band] for band in side] for side in levels]
    return np.concatenate([sides, alone, [both, both]], axis=2), proxies


@pytest.mark.parametrize("phased", [True, False])
def test_the_comparison_of_carriers_equals_its_plain_twin(phased):
    rates = {"mutation_rate": RATE, "recombination_rate": RATE}
    made = simulate_locus(sample_size=70, length=60_000, history=HISTORY, seed=1, **rates)
    haplotypes = made.haplotypes()
    haplotypes[np.repeat(np.random.default_rng(1).random((len(haplotypes), 35)) < 0.03, 2, 1)] = -1
    snps = Genotypes.from_haplotypes(made.positions, haplotypes, length=60_000)
    around, bands = Surroundings(snps, 60_000, phased, None), np.array([3, 10, 40])
    rows = np.arange(5, len(snps.positions) - 5, 4)
    bounds = np.column_stack([0 * rows, rows, 0 * rows + len(snps.positions)])
    found, _, proxies = compare(
        around._groups(Alleles.of(snps).take(rows)), around._bits, bounds, bands
    )
    for index, row in enumerate(rows):
        expected, count = plain_comparison(snps.haplotypes(), row, bands, phased)
        np.testing.assert_array_equal(found[index], expected)
        assert proxies[index] == count
    assert proxies.max() > 1


def test_the_scorers_gradient_is_that_of_its_loss():
    generator = np.random.default_rng(1)
    features, weights = generator.normal(size=(3, 5, 2, 4)), generator.normal(size=(3, 5))
    scorer = Scorer(*(generator.normal(size=at) for at in ((4, 6), 6, (6, 6), 6, 6)))
    for values, gradient in zip(scorer, scorer.gradient(features, weights), strict=True):
        step, losses = 1e-6 * generator.normal(size=values.shape), []
        for change in (step, -2 * step, step):
            values += change
            losses.append(-log_softmax(scorer(features) + weights, axis=1)[:, 0].mean())
        assert (losses[0] - losses[1]) / 2 == pytest.approx(np.sum(gradient * step), rel=1e-4)


def test_the_simulator_writes_the_favoured_site_while_it_segregates():
    def at_site(reached, seed):
        sweep = Sweep(5000.7, 0.05, final_frequency=reached)
        rates = {"mutation_rate": RATE, "recombination_rate": RATE}
        made = simulate_locus(
            sample_size=100, length=10_000, history=HISTORY, sweep=sweep, seed=seed, **rates
        )
        return made.within(5000, 5001).allele_counts()[0]

    assert np.mean([at_site(0.7, seed) for seed in range(50)]) == pytest.approx(70, abs=2)
    assert len(at_site(1, 1)) == 0


@pytest.mark.parametrize("start", [0, 0.05])
def test_onsets_are_those_of_a_wright_fisher_population(start):
    generator, copies = np.random.default_rng(1), np.full(5000, 6000)
    paths = (
        _selected_path(copies, 0.1, start, Outcome((0.65, 0.75)), generator) for _ in range(80)
    )
    sweep = Sweep(0, np.log(1.1), start_frequency=start, final_frequency=0.7)
    ours = [draw_trajectory(sweep, HISTORY, generator).onset for _ in range(400)]
    # A diffusion ends at its last single copy, where a real allele may have lingered a little.
    assert np.mean(ours) == pytest.approx(np.mean([len(path) - 1 for path in paths]), rel=0.07)


def independent_sweep(index, outcome):
    generator, even = np.random.default_rng(index), RateMap.uniform(RATE, LENGTH)
    swept = swept_genealogy(HISTORY, 40, even, SITE, 0.1, 0, outcome, generator)
    positions, haplotypes = genomes.mutated(swept.genealogy, even, generator)
    made = Genotypes.from_haplotypes(
        np.append(SITE, positions), np.vstack([swept.carriers, haplotypes]), length=LENGTH
    )
    made = made.select(np.unique(made.positions, return_index=True)[1])
    return replace(made, contig=str(index), phased=False, polarised=~made.polarised)


@pytest.fixture(scope="module")
def choices(tmp_path_factory):
    """Twenty sweeps under way, then five that have ended. The first has an indel too."""
    folder, outcomes = tmp_path_factory.mktemp("ranking"), [Outcome((0.6, 0.8))] * 20
    outcomes += [Outcome(ages=(0, 50))] * 5
    write_vcf(folder / "plain.vcf", (independent_sweep(*each) for each in enumerate(outcomes)))
    text = (folder / "plain.vcf").read_text()
    line = next(at for at in text.splitlines(True) if at.startswith(f"0\t{SITE + 1}\t"))
    text += line.replace(f"{SITE + 1}\t.\tA\tT", f"{SITE + 2}\tindel\tAGG\tA")
    for position, name in ((SITE + 1, "near"), (SITE + 39_000, "far")):
        text += f"20\t{position}\t{name}\tA\tT\t.\tPASS\t.\tGT" + "\t1/1" * 20 + "\n"
    place = {"start": 500_000, "end": 600_000, "peak_window": 500_000}
    table = {name: np.full(25, value) for name, value in place.items()}
    table["chrom"] = np.arange(25).astype(str)
    options = SimulationOptions()
    write_ranking(
        folder / "ranking", rank(extracted(folder, text), Simulator.of(SCENARIO), table, options)
    )
    ranking = read_ranking(folder / "ranking")
    place |= {"peak": SITE, "position_low": SITE - 20_000, "position_high": SITE + 20_000}
    found = zip(ranking.subject.candidates, ranking.ranked, strict=True)
    return {int(chrom): Choice.of(ranked, place | {"chrom": chrom}) for (chrom, _), ranked in found}


def test_without_phase_the_favoured_variant_is_among_the_first(choices):
    tables = [choices[index].rows(1) for index in range(20)]
    rows = [table["position"].tolist().index(SITE + 1) for table in tables]
    assert np.median(rows) < 5 and min(len(table["position"]) for table in tables) > 50
    assert sum(table["in_credible_set"][row] for table, row in zip(tables, rows, strict=True)) >= 15
    assert {table["allele"][row] for table, row in zip(tables, rows, strict=True)} == {"T"}
    assert np.median([choices[index].size for index in range(20)]) < 20


def test_an_indel_is_as_likely_as_the_snp_beside_it_with_the_same_carriers(choices):
    table = choices[0].rows(1)
    snp, indel = (table["position"].tolist().index(SITE + at) for at in (1, 2))
    assert [table[name][indel] for name in ("id", "ref", "alt", "allele")] == [
        "indel",
        "AGG",
        "A",
        "A",
    ]
    assert table["probability"][indel] == pytest.approx(table["probability"][snp], rel=0.02)


def test_a_sweep_that_has_ended_gets_no_set_and_its_fixed_records_go_by_position(choices):
    cells = [choices[index].cells() for index in range(20, 25)]
    assert {(at["variant_status"], at["credible_set"]) for at in cells} == {("probably_fixed", 0)}
    table = choices[20].rows(1)
    chances = dict(zip(table["id"], table["probability"], strict=True))
    assert table["id"][0] == "near" and 0 < chances["far"] < chances["near"] / 10
    assert not table["in_credible_set"].any() and table["probability"].sum() < 1
