"""Inbreeding, relatives, structure and paralogs are found, and ordinary samples left alone."""

import re
from dataclasses import replace

import msprime
import numpy as np
import pytest
from populations import refusal
from scipy import stats
from vcf_inputs import assert_same, extracted, record

from sweepflow import api
from sweepflow.core import intervals
from sweepflow.core.errors import InputError
from sweepflow.core.genotypes import Genotypes
from sweepflow.extraction.evidence import _fewest_excessive
from sweepflow.formats.vcf_writer import write_vcf
from validation.helpers import read_rows

SNPS = 6000


def unlinked(individuals=24, *, fst=0.0, seed=1):
    """int8 (SNPs, individuals, 2). With an FST, the last third are of a second population."""
    random = np.random.default_rng(seed)
    frequencies = np.repeat(random.uniform(0.05, 0.6, (SNPS, 1)), 2, axis=1)
    if fst:
        frequencies = random.beta(frequencies * (1 / fst - 1), (1 - frequencies) * (1 / fst - 1))
    own = frequencies[:, (np.arange(individuals) >= 2 * individuals // 3).astype(int)]
    return (random.random((SNPS, individuals, 2)) < own[..., np.newaxis]).astype(np.int8)


def stretch(calls, *, spacing=4000, contig="1", positions=None):
    """With 5% of the calls missing."""
    calls = calls.copy()
    calls[np.random.default_rng(9).random(calls.shape[:2]) < 0.05] = -1
    positions = spacing * np.arange(len(calls)) if positions is None else positions
    haplotypes = calls.reshape(len(calls), -1)
    genotypes = Genotypes.from_haplotypes(positions, haplotypes, length=int(positions[-1]) + 1)
    return replace(genotypes, contig=contig)


def checked(folder, *stretches):
    write_vcf(folder / "sample.vcf", stretches)
    return extracted(folder, folder / "sample.vcf")


def sizes(files):
    return [(contig.chromosomes, contig.haploid_chromosomes) for contig in files.contigs]


def test_males_written_as_diploid_are_halved_on_x_only(tmp_path):
    x = unlinked(seed=2)
    x[:, :10, 1] = x[:, :10, 0]
    files = checked(tmp_path, stretch(unlinked()), on_x := stretch(x, contig="X"))
    assert sizes(files) == [(48, 0), (38, 10)]
    assert "10 of 24 individuals" in files.notes[0] and files.refusal is None
    (found,) = files.read(["X"])
    expected = on_x.haplotypes()[:, [*range(20, 48), *range(0, 20, 2)]]
    np.testing.assert_array_equal(
        found.haplotypes(), expected[np.isin(on_x.positions, found.positions)]
    )


def test_a_female_without_heterozygotes_on_one_scaffold_of_x_stays_diploid(tmp_path):
    parts = [unlinked(seed=seed) for seed in range(7)]
    for part, low in zip(parts[4:], (10, 11, 10), strict=True):
        part[:, :low, 1] = part[:, :low, 0]
    files = checked(tmp_path, *(stretch(part, contig=f"c{at}") for at, part in enumerate(parts)))
    assert sizes(files) == [(48, 0)] * 4 + [(38, 10)] * 3


@pytest.mark.parametrize("inbreeding", [0.9, 1])
@pytest.mark.parametrize("scaffolds", [1, 40])
def test_inbred_populations_are_halved(tmp_path, inbreeding, scaffolds):
    calls = unlinked()
    same = np.random.default_rng(3).random(calls.shape[:2]) < inbreeding
    calls[same, 1] = calls[same, 0]
    parts = np.array_split(calls, scaffolds)
    files = checked(
        tmp_path,
        *(replace(stretch(part, contig=f"c{at}"), phased=False) for at, part in enumerate(parts)),
    )
    assert sizes(files) == [(24, 24)] * scaffolds
    assert next(files.read()).phased
    assert len(files.notes) == 1 and files.refusal is None


def test_moderate_inbreeding_is_left_to_the_fit(tmp_path):
    calls = unlinked()
    same = np.random.default_rng(3).random(calls.shape[:2]) < 0.5
    calls[same, 1] = calls[same, 0]
    assert sizes(checked(tmp_path, stretch(calls))) == [(48, 0)]


@pytest.mark.parametrize(("keys", "haploid"), [("GT:DP", 0), ("GT:GQ", 24)])
def test_few_reads_explain_a_lack_of_heterozygotes(tmp_path, keys, haploid):
    generator, calls = np.random.default_rng(1), unlinked()
    reads = 1 + (generator.random(calls.shape[:2]) < 0.25)
    lost = generator.random(reads.shape) < 2.0 ** (1 - reads)
    calls[lost, 1] = calls[lost, 0]
    records = [
        record(
            1 + 4000 * row,
            " ".join(f"{a}/{b}:{n}" for (a, b), n in zip(calls[row], reads[row], strict=True)),
            keys=keys,
        )
        for row in range(SNPS)
    ]
    assert sizes(extracted(tmp_path, records)) == [(48 - haploid, haploid)]


@pytest.mark.parametrize(("genets", "refused"), [(8, False), (3, True)])
def test_clones_are_thinned_to_one_each_and_refused_if_too_few_remain(tmp_path, genets, refused):
    files = checked(tmp_path, stretch(unlinked()[:, np.arange(24) % genets]))
    assert (sizes(files), files.refusal) == ([(2 * genets, 0)], None)
    if refused:
        with pytest.raises(InputError, match=r"6 chromosomes are too few.*clones of others: 21"):
            api.fit(files)


def test_two_populations_leave_a_samples_file_that_parts_them(tmp_path, capsys):
    write_vcf(vcf := tmp_path / "sample.vcf", [stretch(unlinked(fst=0.15))])
    out = tmp_path / "out"
    assert "all.groups.tsv" in refusal(capsys, "run", "--vcf", vcf, "--outdir", out)
    (out / "all.groups.tsv").write_text("edited")
    assert "all.groups2.tsv" in refusal(capsys, "run", "--vcf", vcf, "--outdir", out)
    assert (out / "all.groups.tsv").read_text() == "edited"
    second = extracted(tmp_path, vcf, samples=out / "all.groups2.tsv", population="all_2")
    assert (sizes(second), second.refusal) == ([(16, 0)], None)
    groups = [row["population"] for row in read_rows(out / "all.groups2.tsv")]
    assert groups == ["all_1"] * 16 + ["all_2"] * 8


def test_one_of_each_duplicate_or_close_pair_is_left_out(tmp_path, caplog):
    calls = unlinked()
    errors = np.random.default_rng(4).random((SNPS, 2)) < 0.005
    calls[:, 1] = calls[:, 0] ^ errors
    calls[:, 4] = calls[:, [2, 3], 0]
    # Individuals 5 and 6 share one chromosome over half of the genome, as half-siblings do.
    calls[::2, 6, 0] = calls[::2, 5, 0]
    with caplog.at_level("INFO"):
        files = checked(tmp_path, stretch(calls))
    assert sizes(files) == [(44, 0)]
    assert files.notes == [
        "Individuals left out as duplicates or clones of others: 1.",
        "Individuals left out as first-degree relatives of others: 1.",
    ]
    assert "They are: sample05." in caplog.text
    (contig,) = files.read()
    assert len(contig.segregating().positions) == len(contig.positions) == files.counts["used"]


@pytest.mark.parametrize(("spacing", "chromosomes"), [(8000, 48), (20_000, 46)])
def test_siblings_are_judged_only_on_long_genomes(tmp_path, spacing, chromosomes):
    calls = unlinked()
    shared = np.random.default_rng(5).random((SNPS, 2)) < 0.5
    calls[:, 1] = np.where(shared, calls[:, 0], calls[:, 1])
    assert sizes(checked(tmp_path, stretch(calls, spacing=spacing))) == [(chromosomes, 0)]


def test_duplicate_inbred_lines_are_left_out(tmp_path):
    calls = unlinked()[:, [0, *range(23)]][:, :, [0, 0]]
    assert sizes(checked(tmp_path, stretch(calls))) == [(23, 23)]


@pytest.mark.parametrize(
    ("calls", "message"),
    [
        (unlinked(fst=0.15), "groups of 16 and 8 with an FST of 0.1"),
        (unlinked(fst=0.4)[:, :, [0, 0]], "groups of 16 and 8"),
        (unlinked()[:, [0] * 30], "heterozygous in nearly everyone"),
    ],
)
def test_what_cannot_be_handled_is_refused(tmp_path, calls, message):
    files = checked(tmp_path, stretch(calls))
    assert re.search(message, files.refusal)
    assert "sample0" not in " ".join([*files.notes, files.refusal])


def test_a_stretch_of_excess_heterozygosity_is_masked(tmp_path):
    calls = unlinked(30)
    calls[[100, *range(1000, 1020, 2)]] = [0, 1]
    files = checked(tmp_path, stretch(calls, spacing=300))
    (contig,) = files.read()
    assert intervals.complement(contig.accessible, 0, contig.end).tolist() == [[300_000, 305_401]]
    assert files.counts["excess_heterozygosity"] == 19


@pytest.mark.parametrize("called", [1, 19, 20, 25, 100, 3000])
def test_the_limit_on_heterozygotes_is_a_binomial_tail(called):
    fewest = _fewest_excessive(called)
    assert stats.binom.sf(fewest - 1, called, 0.5) <= 1e-6 < stats.binom.sf(fewest - 2, called, 0.5)


def test_findings_do_not_depend_on_how_the_files_were_split(tmp_path):
    calls = np.concatenate([unlinked(seed=seed) for seed in range(3)])
    calls[:, 1] = calls[:, 0]
    whole = stretch(calls)
    expected = checked(tmp_path, whole)
    write_vcf(tmp_path / "a", [whole.select(slice(150, None))])
    write_vcf(tmp_path / "b", [whole.select(slice(150))])
    found = extracted(tmp_path, tmp_path / "a", tmp_path / "b", name="split")
    assert found.notes == expected.notes != []
    assert_same(list(found.read()), list(expected.read()))


def bottleneck():
    demography = msprime.Demography()
    demography.add_population(name="sampled", initial_size=10_000)
    demography.add_population_parameters_change(100, initial_size=200)
    demography.add_population_parameters_change(400, initial_size=5000)
    return demography


def admixture():
    demography = msprime.Demography()
    for name in ("sampled", "left", "right", "root"):
        demography.add_population(name=name, initial_size=4000)
    demography.add_admixture(
        5, derived="sampled", ancestral=["left", "right"], proportions=[0.5] * 2
    )
    demography.add_population_split(2500, derived=["left", "right"], ancestral="root")
    return demography


@pytest.mark.parametrize("demography", [bottleneck(), admixture()])
@pytest.mark.parametrize("contigs", [1, 8])
def test_neutral_genomes_pass_untouched(tmp_path, demography, contigs):
    stretches = []
    for seed in range(1, contigs + 1):
        trees = msprime.sim_ancestry(
            {"sampled": 30},
            demography=demography,
            sequence_length=3e6,
            recombination_rate=1e-8,
            random_seed=seed,
        )
        trees = msprime.sim_mutations(trees, rate=1.25e-8, model="binary", random_seed=seed)
        calls = trees.genotype_matrix().reshape(-1, 30, 2)
        stretches.append(
            stretch(calls, contig=str(seed), positions=trees.sites_position.astype(int))
        )
    files = checked(tmp_path, *stretches)
    assert (sizes(files), files.notes, files.refusal) == ([(60, 0)] * contigs, [], None)
