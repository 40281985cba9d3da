"""Obvious population structure: groups found in one part of the data that hold in another."""

from dataclasses import dataclass

import numpy as np

_MOST_INDIVIDUALS = 400
_SMALLEST_GROUP = 3
_SMALLEST_SHARE = 0.1


@dataclass(frozen=True)
class Split:
    """smaller: bool (individuals,), who is nearer to the smaller group.

    fst: the lower of the two that were measured away from where the groups were found.
    """

    smaller: np.ndarray
    fst: float


def _two_groups(dosages: np.ndarray) -> np.ndarray:
    """The cut of the first principal component that leaves the least variance within groups."""
    called = dosages >= 0
    means = np.sum(dosages, axis=1, where=called) / np.maximum(called.sum(axis=1), 1)
    centred = np.where(called, dosages - means[:, np.newaxis], 0)
    scores = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -1]
    order = np.argsort(scores, kind="stable")
    sizes = np.arange(1, len(scores))
    between = np.cumsum(scores[order])[:-1] ** 2 / (sizes * (len(scores) - sizes))
    group = np.zeros(len(scores), dtype=bool)
    group[order[: np.argmax(between) + 1]] = True
    return group if 2 * group.sum() <= len(group) else ~group


def hudson_fst(dosages: np.ndarray, group: np.ndarray) -> float:
    """One less the ratio of differences within and between groups, over pairs of individuals.

    An individual is never compared with itself, so inbreeding and haploidy do not raise it.
    """
    sides = [dosages[:, group], dosages[:, ~group]]
    usable = np.all([np.sum(side >= 0, axis=1) >= 2 for side in sides], axis=0)
    frequencies, within = [], 0.0
    for side in (each[usable] for each in sides):
        called = np.sum(side >= 0, axis=1)
        frequency = np.sum(side, axis=1, where=side >= 0) / (2 * called)
        with_itself = np.sum(side == 1, axis=1) / 2
        all_pairs = 2 * frequency * (1 - frequency) * called**2
        within += np.sum((all_pairs - with_itself) / (called * (called - 1))) / 2
        frequencies.append(frequency)
    between = np.sum(frequencies[0] + frequencies[1] - 2 * frequencies[0] * frequencies[1])
    return float(1 - within / between) if between else 0.0


def _nearer(dosages: np.ndarray, inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """Whether each individual is nearer to the mean dosages of some columns than of others."""
    means = [
        np.sum(side, axis=1, where=side >= 0) / np.maximum(np.sum(side >= 0, axis=1), 1)
        for side in (inside, outside)
    ]
    difference, called = (means[0] - means[1]).astype(np.float32), dosages >= 0
    return difference @ (dosages * called) > (difference * (means[0] + means[1]) / 2) @ called


def strongest_split(dosages: np.ndarray, kept: np.ndarray) -> Split | None:
    """dosages: int8 (SNPs, individuals) in the genome's order, with -1 for missing.

    kept: the indexes of those to find groups among. The others join the nearer group.
    Any sample can be cut into groups that differ where the cut was made, most of all at a sweep.
    So groups are found in the first third of the SNPs and measured in the last, and the reverse.
    """
    chosen = kept[:: (len(kept) - 1) // _MOST_INDIVIDUALS + 1]
    smallest = max(_SMALLEST_GROUP, _SMALLEST_SHARE * len(chosen))
    if len(chosen) < 2 * smallest:
        return None
    first, _, last = np.array_split(dosages[:, chosen], 3)
    groups = _two_groups(first), _two_groups(last)
    if min(group.sum() for group in groups) < smallest:
        return None
    fst = min(hudson_fst(last, groups[0]), hudson_fst(first, groups[1]))
    return Split(_nearer(dosages, *(dosages[:, chosen[at]] for at in (groups[0], ~groups[0]))), fst)
