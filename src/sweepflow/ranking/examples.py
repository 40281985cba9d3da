"""Simulated sweeps from which to learn the favoured variant."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from sweepflow.core.contrast import rows_of
from sweepflow.core.frames import CENTRAL_WINDOW, SWEEP_CLASSES, WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.observation.observe import mispolarise
from sweepflow.ranking.alleles import REACH, Alleles, Surroundings
from sweepflow.runtime.parallel import ordered_map
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.replicates import Simulator

# Where the favoured allele is: among those that segregate, in every chromosome, or not on record.
SEGREGATING, FIXED, ABSENT = range(FATES := 3)
# In windows, to each side of a sweep's or of a region: where the variant is sought.
SOUGHT = CENTRAL_WINDOW - REACH
# Only a sweep under way shows its variant, so their odds are raised by this factor.
ENRICHMENT = 4
# Of each sweep's thousand or so alleles: the best few by a glance, and a sample of the rest.
_BEST, _SAMPLED = 24, 16
# Few indels have an ancestral allele, even where all SNPs do.
_MOST_POLARISED = 0.9
_PER_TASK, _OTHER_KIND_SHARE = 50, 0.25


@dataclass(frozen=True)
class Examples:
    """features: (sweeps, alleles, sides, features). The favoured allele, if any, comes first.

    log_weights: (sweeps, alleles), of how many each stands for. outlines: see `outline`.
    """

    features: np.ndarray
    log_weights: np.ndarray
    outlines: np.ndarray
    fates: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*(np.concatenate([vars(at)[each.name] for at in parts]) for each in fields(cls)))


def surroundings(snps: Genotypes, scenario: Scenario) -> Surroundings:
    seen = scenario.observation
    contrasted = scenario.contrast is not None
    return Surroundings(snps, scenario.window_size, seen.phased, seen.mean_map_rate, contrasted)


def possible(alleles: Alleles, scenario: Scenario) -> np.ndarray:
    """Whether each segregates, at a frequency that a sample may show of a sweep under way."""
    least = scenario.sweeps.final_frequency.bounds[0] / 2
    return (alleles.frequencies >= least) & (alleles.counts[1] > 0)


def outline(snps: Genotypes, start: int, end: int) -> np.ndarray:
    """What [start, end) shows of a sweep that has ended: π and SNPs in tenths, from the lowest."""
    parts = (snps.positions - start) * 10 // (end - start)
    inside = (parts >= 0) & (parts < 10)
    sums = [np.bincount(parts[inside], at, 10) for at in (snps.heterozygosity()[inside], None)]
    return np.log1p(np.sort(sums)).ravel()


def _chosen(glances: np.ndarray, generator: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Some alleles, and how many each stands for: one from each of ever wider ranges of ranks."""
    order, count = np.argsort(-glances, kind="stable"), len(glances)
    if count <= _BEST + _SAMPLED:
        return order, np.ones(count)
    steps = np.arange(_SAMPLED + 1)
    wide = np.rint(np.geomspace(_BEST, count - _SAMPLED, _SAMPLED + 1)).astype(int) + steps
    edges = np.append(np.arange(_BEST), wide)
    return order[generator.integers(edges[:-1], edges[1:])], np.diff(edges)


def _example(simulator: Simulator, scenario: Scenario, index: int, seed: int) -> Examples:
    """simulator: leaves allele 1 the derived one. scenario: says how well that is known."""
    made = simulator.replicate(SWEEP_CLASSES[index % 2], index, seed, "variants")
    generator, seen = np.random.default_rng([seed, index]), scenario.observation
    start, end = scenario.window_size * (CENTRAL_WINDOW + np.array([-SOUGHT, SOUGHT + 1]))
    true = made.genotypes.within(start, end)
    share = min(seen.polarised_fraction, _MOST_POLARISED)
    told = mispolarise(true, seen.changed(polarised_fraction=share), generator)
    signs = (
        np.where(np.all(told.alleles == true.alleles, axis=1), 1, -1) * told.polarised * (share > 0)
    )
    alleles = replace(Alleles.of(true), derived=signs)
    if true.contrast:
        joint = true.contrast.joint
        others = np.append(joint.frequencies[1], np.nan)[rows_of(true.positions, joint.positions)]
        alleles = replace(alleles, elsewhere=others)
    alleles = alleles.with_opposites()
    rows = np.flatnonzero(possible(alleles, scenario))
    fixed = made.parameters["fixed"]
    at_site = alleles.positions[rows] == int(made.parameters["position"])
    favoured = at_site & (rows < len(signs))

    around, rivals = surroundings(made.genotypes, scenario), rows[~favoured]
    chosen, weights = _chosen(around.glance(alleles.take(rivals)), generator)
    found = around.features(alleles.take(np.append(rows[favoured], rivals[chosen])))
    features = np.zeros((1, 1 + _BEST + _SAMPLED, *found.shape[1:]), dtype=np.float16)
    log_weights = np.full(features.shape[:2], -np.inf, dtype=np.float32)
    features[0, : len(found)] = found
    log_weights[0, : len(found)] = np.log(np.append(np.ones(favoured.sum()), weights))
    fate = SEGREGATING if favoured.any() else FIXED if fixed else ABSENT
    return Examples(features, log_weights, outline(true, start, end)[None], np.array([fate]))


def _examples(task: tuple[Simulator, Scenario, range], seed: int) -> Examples:
    simulator, scenario, indexes = task
    return Examples.joined([_example(simulator, scenario, index, seed) for index in indexes])


def simulate_examples(simulator: Simulator, count: int, seed: int, threads: int) -> Examples:
    """count: of the main kind of contig. Each is a frame with a sweep in its central window."""
    tasks, begun, simulator = [], 0, simulator.of_windows(WINDOWS_PER_FRAME)
    for kind in (simulator, *simulator.others):
        scenario, share = kind.scenario, kind.scenario.sweeps.incomplete_fraction
        raised = ENRICHMENT * share / (ENRICHMENT * share + 1 - share)
        own = scenario.changed(
            sweeps=scenario.sweeps.changed(incomplete_fraction=raised),
            observation=scenario.observation.changed(polarised_fraction=0),
        )
        indexes = range(begun, begun := begun + int(count * _OTHER_KIND_SHARE ** bool(kind.kind)))
        tasks += [
            (replace(kind, scenario=own, others=()), scenario, indexes[first : first + _PER_TASK])
            for first in range(0, len(indexes), _PER_TASK)
        ]
    work = functools.partial(_examples, seed=seed)
    return Examples.joined([*ordered_map(work, tasks, threads, "Simulations for the variants")])
