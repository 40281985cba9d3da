import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sweepflow.core import intervals

pairs = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=6)


def bases(rows):
    return {base for start, end in rows for base in range(start, end)}


@given(pairs, pairs, st.integers(0, 40), st.integers(0, 40))
def test_operations_agree_with_sets_of_bases(first, second, start, end):
    one, other = intervals.merge(np.array(first)), intervals.merge(np.array(second))
    assert bases(one) == bases(first)
    assert (np.diff(one.ravel()) > 0).all()
    assert bases(intervals.subtract(one, other)) == bases(first) - bases(second)
    assert bases(intervals.clip(one, start, end)) == bases(first) & set(range(start, end))
    assert bases(intervals.complement(one, start, end)) == set(range(start, end)) - bases(first)
    positions = np.arange(-2, 43)
    assert intervals.contains(one, positions).tolist() == [p in bases(first) for p in positions]
    before = [sum(base < position for base in bases(first)) for position in positions]
    assert intervals.bases_before(one, positions).tolist() == before
