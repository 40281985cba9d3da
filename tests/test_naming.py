"""Credible sets, genes and gene sets, from candidates whose answers can be worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from report_inputs import write_results

from sweepflow.calling.gene_sets import gene_set_table
from sweepflow.calling.genes import chances_of_being_true
from sweepflow.calling.position import Position
from sweepflow.core.errors import InputError
from sweepflow.core.variants import label_text
from sweepflow.formats.gene_sets import GeneSets, read_gene_sets, write_gene_sets
from sweepflow.formats.genes import Annotation, Gene
from sweepflow.ranking.store import Ranked, Ranking, Subject
from sweepflow.results.naming import Catalogue, named
from sweepflow.results.store import read_results, write_population
from sweepflow.results.table import Table
from validation.helpers import read_rows

GENES = {
    "1": [
        Gene(100_000, 120_000, "AWAY", "+"),
        Gene(3_010_000, 3_020_000, "=HOLDS", "+", "G2", "has the best variant"),
        Gene(3_040_000, 3_090_000, "WIDE", "-"),
        Gene(5_500_000, 5_520_000, "MASKED", "+"),
    ],
    "2": [Gene(0, 2_000_000, "ALL", "+")],
    "other": [Gene(0, 10, "ELSEWHERE", "+")],
}


def ranked(start, chances, p_fixed=0.0):
    count = len(chances)
    labels = label_text([f"rs{at}\tA\tC\t{'G' * 200_000}".encode() for at in range(count)])
    positions, twos = start + 15_000 + 30_000 * np.arange(count), np.full(count, 2)
    absent = 1 - p_fixed - sum(chances)
    return Ranked(
        positions,
        labels,
        twos,
        twos / 4,
        0 * twos,
        np.nan * twos,
        np.array(chances),
        p_fixed,
        absent,
    )


@pytest.fixture(scope="module")
def population(tmp_path_factory):
    """Regions at chr1:3.0 and chr2:0.9 Mb, and a candidate at chr1:0.5 Mb."""
    folder = tmp_path_factory.mktemp("calls")
    [plain] = read_results(
        write_results(folder, unscanned=[("chr1", 54, 57, "masked")])
    ).populations
    q_values = np.where(plain.scanned, 1, np.nan)
    q_values[[30, 69]] = plain.sweeps["q_value"]
    windows = plain.windows.columns | {"q_value": q_values}
    candidates = plain.candidates.columns | {"peak_window": plain.candidates["start"]}
    plain = replace(plain, windows=Table(windows), candidates=Table(candidates))
    keys = [("chr1", 3_000_000), ("chr2", 900_000), ("chr1", 500_000)]
    found = [ranked(3_000_000, [0.8, 0.04, 0.15]), ranked(900_000, [0.1], 0.8), ranked(0, [0.1])]
    ranking = Ranking(Subject(population="all", window_size=100_000, candidates=keys), found)
    with pytest.raises(InputError, match="lacks the candidate at chr1:3,000,001"):
        named(plain, [replace(ranking, subject=ranking.subject.changed(population="other"))], None)
    write_population(folder, named(plain, [ranking], Catalogue(Annotation(folder, GENES), {})))
    assert read_rows(folder / "genes.tsv")[1]["gene"] == "'=HOLDS"
    return read_results(folder)["all"]


def test_a_credible_set_is_the_fewest_variants_that_reach_nine_in_ten(population):
    rows = population.variants.rows()
    assert [(at["region"], at["id"], at["in_credible_set"]) for at in rows] == [
        (1, "rs0", True),
        (1, "rs2", True),
        (1, "rs1", False),
        (2, "rs0", False),
    ]
    assert (rows[0]["position"], rows[0]["gene"], len(rows[0]["allele"])) == (
        3_015_001,
        "=HOLDS",
        200_000,
    )
    assert population.candidates["variant_status"].tolist() == [
        "named",
        "probably_fixed",
        "probably_absent",
    ]
    best = population.sweeps.rows()[0]
    assert (best["variant"], best["credible_set"], best["p_credible_set"]) == ("rs0", 2, 0.95)


def test_every_gene_has_its_probability_and_q_value(population):
    genes = {row["gene"]: row for row in population.genes.rows()}
    assert list(genes) == ["ALL", "=HOLDS", "WIDE", "AWAY", "MASKED", "ELSEWHERE"]
    assert population.sweeps["genes"].tolist() == ["=HOLDS,WIDE", "ALL"]
    # Of two regions at q = 0.001 and 0.02, the second is false with a chance of 0.039.
    chances = [genes[name]["probability"] for name in ("ALL", "=HOLDS", "WIDE")]
    assert chances == pytest.approx([0.961, 0.8, 0.195], abs=0.003)
    assert 0 < genes["AWAY"]["probability"] < 0.001
    q_values = [row["q_value"] for row in genes.values()]
    np.testing.assert_array_equal(q_values, [0.02, 0.001, 0.001, 1, np.nan, np.nan])
    assert genes["=HOLDS"]["description"] == "has the best variant"


def test_local_rates_add_up_to_the_false_regions_that_q_values_expect():
    q_values = np.array([0.01, 0.01, 0.02, 0.1, 0.1, 0.2, 1, np.nan])
    chances = chances_of_being_true(q_values)
    assert np.all(np.diff(chances[:-1]) <= 0) and chances[-2] == 0 and np.isnan(chances[-1])
    assert np.sum(1 - chances[:6]) == pytest.approx(6 * 0.2)


def test_gene_sets_agree_with_moving_the_regions_at_random(tmp_path):
    generator, genes = np.random.default_rng(1), {}
    for contig in "ab":
        starts = np.sort(
            np.append(generator.integers(10**6, size=25), 500_000 + 900 * np.arange(20))
        )
        lengths = generator.choice([500, 40_000], len(starts), p=[0.8, 0.2])
        spans = enumerate(zip(starts.tolist(), (starts + lengths).tolist(), strict=True))
        genes[contig] = [Gene(start, end, f"{contig}{at}", "+") for at, (start, end) in spans]
    starts = np.tile(np.delete(np.arange(0, 10**6, 10**5), [2, 3]), 2)
    scanned = {"chrom": np.repeat(["a", "b"], 8), "start": starts, "end": starts + 10**5}
    everything = genes["a"] + genes["b"]
    members = {f"set{size}": generator.choice(90, size, replace=False) for size in (3, 10, 30)}
    members["cluster"] = [
        at for at, gene in enumerate(everything) if 500_000 <= gene.start < 520_000
    ]

    def placed(halves):
        windows = generator.integers(16, size=halves.shape)
        return scanned["chrom"][windows], starts[windows] + generator.integers(
            10**5, size=halves.shape
        )

    def holding(contigs, middles, halves):
        bounds = np.array([gene[:2] for gene in everything]).T
        near = (bounds[0] < (middles + halves)[..., None]) & (
            bounds[1] > (middles - halves)[..., None]
        )
        return near & (np.repeat(["a", "b"], 45) == contigs[..., None])

    halves = generator.integers(2000, 60_000, 12)
    contigs, middles = placed(halves)
    regions = [
        (c, Position(m - h, m, m + h - 1)) for c, m, h in zip(contigs, middles, halves, strict=True)
    ]
    listed = {name: [everything[at].name for at in rows] for name, rows in members.items()}
    sets = GeneSets(tmp_path, listed, dict.fromkeys(listed, ""))
    table = {
        row["gene_set"]: row for row in Table(gene_set_table(sets, genes, scanned, regions)).rows()
    }

    observed, moved = holding(contigs, middles, halves), []
    for half in halves[observed.any(axis=1)]:
        trials = holding(*placed(np.full(40_000, half)), half)
        moved.append(trials[trials.any(axis=1)][:8000])
    for name, rows in members.items():
        hits, null = (
            observed[:, rows].any(axis=1).sum(),
            np.array(moved)[..., rows].any(axis=2).sum(axis=0),
        )
        assert (table[name]["genes"], table[name]["regions"]) == (len(rows), hits)
        assert table[name]["expected"] == pytest.approx(null.mean(), abs=0.05)
        assert table[name]["p_value"] == pytest.approx(np.mean(null >= hits), abs=0.02)
    assert min(row["p_value"] for row in table.values()) < 0.9
    assert set(gene_set_table(sets, genes, scanned, [])["p_value"]) == {1}


@pytest.mark.parametrize(
    "text",
    [
        "one\tfirst, best\tAWAY\tWIDE\ntwo set\t\tg2\n",
        '\ufeff# sets\r\none\t"first, best"\tAWAY\tWIDE\t\r\n\r\ntwo set\t\tG2\t\t\r\n',
        'one,"first, best",AWAY,WIDE\ntwo set,,=HOLDS,\n',
        "My sets;;;\nname;description;genes;\none;first, best;AWAY;WIDE\ntwo set;;G2;\n",
        "one\tfirst, best\tAWAY\none\tfirst, best\tWIDE,1.0\tAWAY\ntwo set\t\tG2\tunknown",
    ],
)
def test_gene_sets_are_read_as_people_save_them(tmp_path, text):
    (tmp_path / "sets").write_bytes(text.encode())
    write_gene_sets(tmp_path / "again", read_gene_sets(tmp_path / "sets"))
    for sets in map(read_gene_sets, (tmp_path / "sets", tmp_path / "again")):
        members = {name: rows.tolist() for name, rows in sets.members(GENES["1"]).items()}
        assert members == {"one": [0, 2], "two set": [1]}
        assert sets.descriptions["one"] == "first, best"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("one\tAWAY\none\tWIDE\n", "no gene sets in it"),
        ("one\tAWAY\tWIDE\ntwo\tALL\tWIDE\n", "second column holds genes"),
        (
            "one\tNA\t1017\t595\n",
            r"none of its genes \(1017, 595\) is among those of --genes \(AWAY",
        ),
    ],
)
def test_sets_that_would_be_misread_are_refused(tmp_path, text, message):
    (tmp_path / "sets").write_text(text)
    with pytest.raises(InputError, match=message):
        Catalogue.read(Annotation(tmp_path, GENES), tmp_path / "sets", {})
