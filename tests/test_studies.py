"""The parts of the studies that could be wrong without showing it."""

import numpy as np
import pytest
from populations import neutral_contig

from validation.studies.interpretation.measures import band_agreement
from validation.studies.pages import fill_page, table
from validation.studies.paper.experiments import switched
from validation.studies.simulations import variant


def test_switch_errors_keep_genotypes_and_come_at_their_rate():
    genotypes = neutral_contig(1)
    before = genotypes.haplotypes()
    after = switched(genotypes, 0.1, np.random.default_rng(1)).haplotypes()
    assert (after[:, ::2] + after[:, 1::2] == before[:, ::2] + before[:, 1::2]).all()
    switches = []
    for first in range(0, 30, 2):
        heterozygous = before[:, first] != before[:, first + 1]
        switches += np.diff((after != before)[heterozygous, first]).tolist()
    assert np.mean(switches) == pytest.approx(0.1, abs=0.01)


def test_the_variants_have_the_papers_ranges():
    assert variant("constant", "weak").scaled_values()["alpha"] == pytest.approx((25, 250))
    strong = variant("mosquito", "strong", 20, just_fixed=True)
    assert strong.scaled_values()["alpha"] == pytest.approx((25_000, 250_000))
    assert (strong.sample_size, strong.sweeps.age.bounds) == (20, (0, 0))


def test_band_agreement_by_hand():
    sets = [np.array([[1, 4], [10, 10]]), np.array([[3, 6]])]
    assert band_agreement(sets) == pytest.approx((2 / 6 + 0 + 2 / 6) / 3)


def test_a_table_replaces_only_the_one_at_its_marker(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Text.\n\n<!-- a -->\n| old |\n|---|\n\n| other |\n")
    fill_page(page, {"a": table(["x"], [[1]])}, {})
    assert page.read_text() == "Text.\n\n<!-- a -->\n| x |\n|---|\n| 1 |\n\n| other |\n"
