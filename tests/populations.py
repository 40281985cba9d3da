"""Small simulated populations, and running commands on them."""

from dataclasses import replace

import msprime
import numpy as np
import pytest

from sweepflow.core.genotypes import Genotypes
from sweepflow.formats.vcf_writer import write_vcf
from validation.helpers import sweepflow

SMALL_SCENARIO = """
sample_size: 20
window_size: 10000
mutation_rate: 1e-7
recombination_rate: 1e-7
sweeps: {selection_coefficient: {uniform: [0.03, 0.06]}, start_frequency: {uniform: [0.02, 0.1]}}
histories: [[{generations_ago: 0, size: 10000}]]
"""


def prepare_training(folder, replicates, architecture="multiscale"):
    """Leaves a small `scenario`, its `simulations`, their `features` and a `training` set."""
    (folder / "scenario").write_text(SMALL_SCENARIO)
    options = ("--replicates", replicates, "--threads", 1, "--out", folder / "simulations")
    sweepflow("simulate", "--scenario", folder / "scenario", *options)
    options = ("--architecture", architecture, "--out", folder / "features")
    sweepflow("featurize", folder / "simulations", *options)
    sweepflow("balance", folder / "features", "--out", folder / "training")


def refusal(capsys, *arguments):
    """The one message with which a command must exit with status 2."""
    with pytest.raises(SystemExit) as stop:
        sweepflow(*arguments)
    assert stop.value.code == 2
    messages = [line for line in capsys.readouterr().err.splitlines() if "error:" in line]
    assert len(messages) == 1
    return messages[0]


def neutral_contig(
    seed, *, name="1", length=1_000_000, individuals=15, rates=(2.5e-8, 1e-8), demography=None
):
    """From msprime. The rates are of mutation and recombination, in 10,000 diploids."""
    genealogy = msprime.sim_ancestry(
        individuals,
        population_size=None if demography else 10_000,
        demography=demography,
        sequence_length=length,
        recombination_rate=rates[1],
        random_seed=seed,
    )
    mutated = msprime.sim_mutations(genealogy, rates[0], model="binary", random_seed=seed)
    genotypes = Genotypes.from_haplotypes(
        mutated.sites_position, mutated.genotype_matrix(), length=length
    )
    return replace(genotypes, contig=name)


def with_missing_calls(genotypes, share, seed):
    haplotypes = genotypes.haplotypes()
    lost = np.random.default_rng(seed).random(haplotypes[:, ::2].shape) < share
    haplotypes[np.repeat(lost, 2, axis=1)] = -1
    result = Genotypes.from_haplotypes(genotypes.positions, haplotypes, length=genotypes.end)
    return replace(result, contig=genotypes.contig)


def extracted(folder, contigs, *options):
    write_vcf(folder / "input.vcf", contigs)
    sweepflow("extract", "--vcf", folder / "input.vcf", "--out", folder / "genotypes", *options)
    return folder / "genotypes"
