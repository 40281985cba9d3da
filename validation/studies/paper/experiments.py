"""The experiments, each of which trains classifiers on one scenario and tests them."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sweepflow.core.frames import CLASSES
from sweepflow.core.genotypes import Genotypes, pack_bits
from sweepflow.features.definition import Definition
from sweepflow.features.featurize import replicate_features
from sweepflow.features.rows import Features, concatenate
from sweepflow.models.balancing import balance
from sweepflow.models.classifier import score
from sweepflow.models.evaluation import evaluate
from sweepflow.models.model import Model
from sweepflow.models.options import TrainingOptions
from sweepflow.models.registry import ARCHITECTURES
from sweepflow.models.training import train
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.batches import Simulated, simulate
from sweepflow.simulation.options import SimulationOptions
from sweepflow.simulation.replicate import Replicate
from sweepflow.simulation.replicates import Simulator
from validation.studies.simulations import TEST_SEED, variant

SAMPLES = (20, 40, 60, 80, 100)
HISTORIES = ("fixed", "constant", "mosquito")
SWITCH_RATES = (0.001, 0.01, 0.1)
PHASED_ELEVEN = (
    *("pi", "thetaW", "tajD", "thetaH", "fayWuH"),
    *("HapCount", "H1", "H12", "H2/H1", "ZnS", "Omega"),
)
# The architecture of each, and the features that it reads.
CLASSIFIERS = {
    "CNN": ("diploshic", "unphased"),
    "Extra-Trees": ("extra-trees", "unphased"),
    "CNN, phased": ("diploshic", "phased"),
    "Extra-Trees, phased": ("extra-trees", "phased"),
    "multiscale": ("multiscale", "unphased"),
}
DESIGNS: dict[str, dict[str, Any]] = {
    "statistics shuffled": {},
    "filters over all statistics": {"ordered": False},
    "one branch": {"branches": 1},
}

Sets = dict[str, Features]


@dataclass(frozen=True)
class Sizes:
    """Replicates per class."""

    training: int
    test: int
    threads: int


def experiment_name(history: str, selection: str = "moderate", chromosomes: int = 60) -> str:
    """history: constant, mosquito, or fixed for a constant size with sweeps that just fixed."""
    return f"{history}-{selection}-{chromosomes}"


def switched(genotypes: Genotypes, rate: float, generator: np.random.Generator) -> Genotypes:
    """With this chance at each heterozygous call, an individual's haplotypes swap from there on."""
    pairs = genotypes.haplotypes().reshape(len(genotypes.positions), -1, 2)
    errors = (pairs[..., 0] != pairs[..., 1]) & (generator.random(pairs.shape[:2]) < rate)
    swapped = np.where(np.logical_xor.accumulate(errors)[..., None], pairs[..., ::-1], pairs)
    return replace(genotypes, alleles=pack_bits(swapped.reshape(len(pairs), -1) == 1))


def _with_statistics(features: Features, names: tuple[str, ...]) -> Features:
    rows = [features.definition.names.index(name) for name in names]
    return replace(
        features,
        definition=replace(features.definition, statistics=" ".join(names)),
        arrays={"normalised": features.arrays["normalised"][:, rows]},
    )


def _featurize(batch: Iterable[Replicate], origin: Simulated, switch_rate: float) -> Sets:
    replicates, unphased = list(batch), Definition.of(origin.scenario)
    if switch_rate:
        generator = np.random.default_rng([CLASSES.index(replicates[0].label), replicates[0].index])
        replicates = [
            replace(each, genotypes=switched(each.genotypes, switch_rate, generator))
            for each in replicates
        ]
    phased = unphased.with_phase(phased=True, polarised=True)
    return {
        "unphased": replicate_features(
            replicates, unphased, ARCHITECTURES["multiscale"].arrays, origin
        ),
        "phased": _with_statistics(
            replicate_features(replicates, phased, (), origin), PHASED_ELEVEN
        ),
    }


def _simulate(
    scenario: Scenario, replicates: int, seed: int, threads: int, switch_rate: float = 0
) -> Sets:
    made = simulate(Simulator.of(scenario), SimulationOptions(replicates=replicates, seed=seed))
    work = functools.partial(_featurize, origin=made.origin, switch_rate=switch_rate)
    parts = list(made.map(work, threads))
    return {kind: concatenate([part[kind] for part in parts]) for kind in parts[0]}


def _tested(models: dict[str, Model], test: Sets) -> dict[str, Any]:
    return {
        name: evaluate(test[kind], score(models[name], test[kind])).as_json()
        for name, (_, kind) in CLASSIFIERS.items()
    }


def _mean_images(features: Features) -> dict[str, dict[str, list[float]]]:
    images = {}
    for label in ("neutral", "soft", "hard"):
        mean = features.arrays["normalised"][features.columns["label"] == label].mean(axis=0)
        images[label] = dict(zip(features.definition.names, mean.tolist(), strict=True))
    return images


def _classifiers(history: str, selection: str, chromosomes: int, sizes: Sizes) -> dict[str, Any]:
    fixed = history == "fixed"
    scenario = variant("constant" if fixed else history, selection, chromosomes, just_fixed=fixed)
    training = _simulate(scenario, sizes.training, 1, sizes.threads)
    test = _simulate(scenario, sizes.test, TEST_SEED, sizes.threads)
    models = {
        name: train(
            balance(training[kind], 1), TrainingOptions(architecture=architecture), test[kind]
        )
        for name, (architecture, kind) in CLASSIFIERS.items()
    }
    results: dict[str, Any] = {
        "metrics": {name: model.metrics.as_json() for name, model in models.items()}
    }
    if (selection, chromosomes) == ("moderate", 60) and fixed:
        results["images"] = _mean_images(training["unphased"])
        growth = _simulate(variant("mosquito"), sizes.test, TEST_SEED, sizes.threads)
        results["under_growth"] = _tested(models, growth)
    if (history, selection, chromosomes) == ("constant", "moderate", 60):
        results["switched"] = {
            rate: _tested(models, _simulate(scenario, sizes.test, TEST_SEED, sizes.threads, rate))
            for rate in SWITCH_RATES
        }
    return results


def _designs(sizes: Sizes) -> dict[str, Any]:
    """Accuracies of the CNN's variants. They have the data of `constant-moderate-60`."""
    training, test = (
        _simulate(variant("constant"), replicates, seed, sizes.threads)["unphased"]
        for replicates, seed in ((sizes.training, 1), (sizes.test, TEST_SEED))
    )
    accuracies = {}
    for name, design in DESIGNS.items():
        order = training.definition.names
        if name == "statistics shuffled":
            order = tuple(np.random.default_rng(1).permutation(order).tolist())
        examples, held_out = (_with_statistics(each, order) for each in (training, test))
        model = train(
            balance(examples, 1), TrainingOptions(architecture="diploshic"), held_out, **design
        )
        accuracies[name] = model.metrics.accuracy
    return accuracies


_SETTINGS = [
    *((history, "moderate", size) for history in HISTORIES for size in SAMPLES),
    *((history, each, 60) for history in ("constant", "mosquito") for each in ("weak", "strong")),
]
EXPERIMENTS: dict[str, Callable[[Sizes], dict[str, Any]]] = {
    experiment_name(*setting): functools.partial(_classifiers, *setting) for setting in _SETTINGS
} | {"designs": _designs}
