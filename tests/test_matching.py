"""Fitting by simulation, on a model whose answer is known."""

import numpy as np
import pytest

from sweepflow.fitting.matching import Space, match

# A level with a curved effect, a cause that is there, and one that is not.
TRUTH = np.array([1.2, 0.4, 0])


def summaries(values, generator):
    level, present, absent = values.T
    means = [np.exp(level), 3 * level, 4 * present, level - 5 * present, 4 * absent, 0 * level]
    return np.transpose(means) + generator.normal(size=(len(values), len(means)))


def matched(frames, seed):
    generator = np.random.default_rng(seed)
    data = summaries(np.tile(TRUTH, (frames, 1)), generator)

    def simulate(members):
        values = np.repeat(members, 3, axis=0)
        return values, summaries(values, generator), data

    lows, optional = np.array([-5, 0, 0]), np.array([False, True, True])
    space = Space(np.zeros(3), np.diag([1, 3, 3]), lows, np.full(3, 5), optional, optional & False)
    return match(space, simulate, frames, 100, generator)


@pytest.mark.parametrize("seed", range(3))
def test_the_truth_is_found_and_a_needless_cause_is_dropped(seed):
    found = matched(200, seed)
    assert found.values[:2] == pytest.approx(TRUTH[:2], abs=0.06)
    assert found.values[2] == 0


def test_less_data_leave_more_doubt():
    few, many = (np.diag(matched(frames, 1).precision)[0] ** -0.5 for frames in (2, 200))
    assert few > 1.3 * many
