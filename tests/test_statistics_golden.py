"""The statistics against diploSHIC 1.1.0's own output for six replicates."""

from pathlib import Path

import numpy as np
import pytest

from sweepflow.features.names import STATISTICS
from sweepflow.features.statistics.normalise import normalise_frames
from sweepflow.features.statistics.windows import window_statistics
from sweepflow.formats.ms import read_ms
from validation.verification import twins
from validation.verification.comparison import frame_edges

GOLDEN = Path(__file__).with_name("golden")
LENGTH = 110_000
EDGES = frame_edges(LENGTH)


def read_table(path):
    return path.read_text().splitlines()[0].split("\t"), np.loadtxt(path, skiprows=1)


@pytest.fixture(scope="module")
def replicates():
    return list(read_ms(GOLDEN / "replicates.ms.gz", LENGTH))


@pytest.fixture(scope="module")
def as_diploshic(replicates):
    """Our values (replicates, statistics, windows), with diploSHIC's zero diagonal in ZnS."""
    values = np.array([window_statistics(each, EDGES).T for each in replicates])
    snps = np.array([np.histogram(each.positions, EDGES)[0] for each in replicates])
    values[:, STATISTICS.index("diplo_ZnS")] *= (snps - 1) / snps
    return values


def test_the_other_deliberate_differences_do_not_arise_in_these_replicates(replicates):
    for genotypes in replicates:
        assert np.histogram(genotypes.positions, EDGES)[0].min() > 0
        assert twins.dosages(genotypes.haplotypes()).std(axis=1).min() > 0


@pytest.mark.parametrize("name", STATISTICS)
def test_raw_values(as_diploshic, name):
    header, table = read_table(GOLDEN / "diploid.raw.tsv")
    expected = table[:, header.index(name)].reshape(6, 11)
    np.testing.assert_allclose(as_diploshic[:, STATISTICS.index(name)], expected, rtol=1e-5)


@pytest.mark.parametrize("name", STATISTICS)
def test_normalised_values(as_diploshic, name):
    header, table = read_table(GOLDEN / "diploid.fvec")
    expected = table[:, [header.index(f"{name}_win{window}") for window in range(11)]]
    found = normalise_frames(as_diploshic)[:, STATISTICS.index(name)]
    np.testing.assert_allclose(found, expected, rtol=1e-5)
