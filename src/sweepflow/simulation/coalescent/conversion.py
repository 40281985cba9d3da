"""Gene conversion, as detours from the walk along a chromosome.

The walk itself has only crossovers. Each tract's SNPs come from a copy of its genealogy that has
gone on, on average, for as many Morgans as a base is converted. So two distant bases lie apart by
their crossovers and both of their conversions, as they should, and a base escapes a sweep as often.
"""

import numpy as np

from sweepflow.runtime.compiled import kernel
from sweepflow.simulation.coalescent.hazards import Hazards
from sweepflow.simulation.coalescent.tree import Tree, copy_of
from sweepflow.simulation.coalescent.walk import walk

# The share of a detour that is taken before the tract, and not along it. With this one, LD decays
# within a tract's length as it does in msprime.
_BEFORE = 0.5


@kernel()
def walk_with_conversion(
    tree: Tree,
    hazards: Hazards,
    segments: np.ndarray,
    conversion: tuple[float, float],
    offset: float,
    offsets: np.ndarray,
    rows: np.ndarray,
    generator: np.random.Generator,
) -> int:
    """As `walk`. conversion: the tracts that begin per base and generation, and their length."""
    chance, count, first = conversion[0] * conversion[1], 0, 0
    if chance == 0 or len(segments) == 0:
        return walk(tree, hazards, segments, offset, offsets, rows, generator)
    detour, along = np.zeros((1, 5)), 2 * (1 - _BEFORE) * conversion[0]
    detour[0, 1], detour[0, 3] = 1, _BEFORE * chance
    while offset < segments[-1, 1] and count < len(offsets):
        end = min(offset + conversion[1] * (0.5 + generator.random()), segments[-1, 1])
        while segments[first, 1] <= offset:
            first += 1
        last = first
        while segments[last, 1] < end:
            last += 1
        tract, converted = segments[first : last + 1].copy(), copy_of(tree)
        tract[-1, 1] = end
        detour[0, 2] = tract[0, 2] + (offset - tract[0, 0]) * tract[0, 3]
        walk(converted, hazards, detour, 0.0, offsets, rows, generator)
        for index in range(len(tract)):
            tract[index, 2] += detour[0, 3] + along * (tract[index, 0] - offset)
            tract[index, 3] += along
        count += walk(converted, hazards, tract, offset, offsets[count:], rows[count:], generator)
        end = offsets[-1] if count == len(offsets) else end
        for index in range(len(tract)):
            tract[index, 1], tract[index, 4] = min(tract[index, 1], end), 0
            tract[index, 2], tract[index, 3] = segments[first + index, 2:4]
        walk(tree, hazards, tract, offset, offsets, rows, generator)
        offset = end
    return count
