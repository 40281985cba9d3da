"""How much of the data is retained along a contig, which tells gaps from losses of diversity.

Both have few SNPs. A gap loses records of every kind alike, and begins at once. A sweep spares the
rare alleles somewhat and the records that are not SNPs altogether, and deepens step by step. One
hidden Markov model weighs all that. Lengths are in accessible bases.
"""

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.runtime.compiled import kernel

# The states: each of these levels of diversity with all records retained, and then the gaps.
_DIVERSITIES, _RETAINED = 2.0 ** np.arange(1, -9, -1), np.array([0.06, 0.002])
# The powers of diversity with which common SNPs, rare ones and other records thin out.
_POWERS, _RARE_FREQUENCY = np.array([1, 0.45, 0.25]), 0.08
# In units of log probability: halving or doubling diversity, and the edge of a gap, without a
# mask and with one. In ordinary diversity those make a gap of a void of 45 and of 200 records.
_STEP, _EDGE = 2.5, {False: 8.0, True: 15.0}
# Linked records come in clusters, so their number counts for less than that of independent ones.
_WEIGHT = 0.5
_RECORDS_PER_BLOCK = 50


@kernel()
def _likeliest_states(
    lengths: np.ndarray, kinds: np.ndarray, rates: np.ndarray, logs: np.ndarray, costs: np.ndarray
) -> np.ndarray:
    """Viterbi's path, for spacings that each end in a record. logs: (states, kinds of record)."""
    states = len(rates)
    origins = np.empty((len(lengths), states), dtype=np.uint8)
    before, after = -costs[1], np.empty(states)
    for index in range(len(lengths)):
        for state in range(states):
            best, origin = before[state], state
            for other in range(states):
                if before[other] - costs[state, other] > best:
                    best, origin = before[other] - costs[state, other], other
            origins[index, state] = origin
            after[state] = best + logs[state, kinds[index]] - rates[state] * lengths[index]
        before, after = after, before
    path, state = np.empty(len(lengths), dtype=np.uint8), int(np.argmax(before - costs[1]))
    for index in range(len(lengths) - 1, -1, -1):
        path[index], state = state, origins[index, state]
    return path


def _costs(edge: float) -> np.ndarray:
    """(states, states). A gap is the less likely, the lower the diversity at its edge."""
    depths, levels = -np.log2(_DIVERSITIES), len(_DIVERSITIES)
    costs = _STEP * (1 - np.eye(levels + len(_RETAINED)))
    costs[:levels, :levels] = _STEP * abs(depths - depths[:, None])
    costs[levels:, :levels] = edge + _STEP * np.maximum(depths, 0)
    # What keeps a few records is the more like a sweep.
    costs[levels, :levels] += _STEP
    costs[:levels, levels:] = costs[levels:, :levels].T
    return costs


def retention(genotypes: Genotypes) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the contig's records and of its ends, and the share retained between."""
    records = np.concatenate([genotypes.positions, genotypes.other_positions])
    order = np.argsort(records, kind="stable")
    order = order[intervals.contains(genotypes.accessible, records[order])]
    if len(order) <= _RECORDS_PER_BLOCK:
        return np.array([genotypes.start - 1, genotypes.end]), np.ones(1)
    rare = genotypes.minor_counts() <= max(_RARE_FREQUENCY * genotypes.chromosomes, 1)
    kinds = np.append(rare, np.full(len(genotypes.other_positions), 2, dtype=np.uint8))[order]
    marks = np.concatenate([[genotypes.start - 1], records[order], [genotypes.end]])
    places = intervals.bases_before(genotypes.accessible, marks)
    spacing = max(np.median(np.diff(places[1:-1:_RECORDS_PER_BLOCK])) / _RECORDS_PER_BLOCK, 1)
    densities = np.vstack([_DIVERSITIES[:, None] ** _POWERS, np.tile(_RETAINED[:, None], 3)])
    shares = np.bincount(kinds, minlength=3) / len(kinds)
    # Where only common SNPs were kept, a sweep leaves a void too.
    edge = _EDGE[genotypes.accessibility_known] + 2 * _STEP * max(2 * shares[0] - 1, 0)
    rates = densities @ shares
    path = _likeliest_states(
        np.diff(places) / spacing,
        np.append(kinds, 0),
        _WEIGHT * rates,
        np.log(densities) - (1 - _WEIGHT) * np.log(rates)[:, None],
        _costs(edge),
    )
    return marks, np.append(np.ones(len(_DIVERSITIES)), _RETAINED)[path]


def find_gaps(genotypes: Genotypes) -> np.ndarray:
    """The stretches that retain too little to be scanned, as a set of intervals."""
    marks, retained = retention(genotypes)
    bounds = np.flatnonzero(np.diff(retained < 1, prepend=False, append=False)).reshape(-1, 2)
    return intervals.merge(marks[bounds] + [1, 0])
