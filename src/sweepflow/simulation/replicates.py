"""Replicates of a scenario: drawing their parameters, then simulating and observing them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CENTRAL_WINDOW, CLASSES, SWEEP_CLASSES
from sweepflow.core.genotypes import Genotypes, word_count
from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.observation.observe import (
    draw_template,
    observe,
)
from sweepflow.scenario.model import Scenario, Variation
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.step_functions import product
from sweepflow.simulation.coalescent.trajectory import Sweep
from sweepflow.simulation.replicate import SWEEP_PARAMETERS, Replicate

# Independent streams of replicates. The null takes no part in training, nor the fit in either.
PURPOSES = ("training", "null", "fit")

# A replicate at these limits takes several seconds, or 400 MB for its genotypes.
_MOST_EVENTS = 20_000_000
_MOST_GENOTYPE_WORDS = 50_000_000


@dataclass(frozen=True)
class Simulator:
    """Makes the replicates of one scenario, each from its own seed.

    observes: False leaves `observe` to a reader of the replicates, since not every format can
        hold what it does.
    """

    scenario: Scenario
    histories: Sequence[SizeHistory]
    templates: Sequence[Genotypes]
    profiles: Sequence[RateMap]
    observes: bool = True

    @classmethod
    def of(cls, scenario: Scenario, templates: Sequence[Genotypes] = ()) -> "Simulator":
        """Refuses a scenario that is too large to simulate."""
        histories = [SizeHistory.from_epochs(epochs) for epochs in scenario.histories]
        profiles = [
            _profile(steps, scenario.frame_length)
            for steps in (scenario.mutation_profile, scenario.recombination_profile)
        ]
        simulator = cls(scenario, histories, templates, profiles)
        mutations, crossovers = simulator.events(1.0)
        words = mutations * word_count(scenario.sample_size)
        if (
            mutations + crossovers > _MOST_EVENTS
            or mutations > scenario.frame_length / 2
            or words > _MOST_GENOTYPE_WORDS
        ):
            raise InputError(
                f"the scenario is too large to simulate: a frame of {scenario.frame_length:,} bp "
                f"would hold up to {mutations:,.0f} SNPs ({words * 8e-6:,.0f} MB) and "
                f"{crossovers:,.0f} crossovers. The limits are a SNP at every second base, "
                f"{_MOST_GENOTYPE_WORDS * 8e-6:,.0f} MB and {_MOST_EVENTS:,} events. Check that "
                "rates are per base and generation, or choose a smaller window_size."
            )
        return simulator

    def events(self, quantile: float) -> tuple[float, float]:
        """The mean mutations and crossovers in a neutral frame, at a quantile of the priors."""
        scenario = self.scenario
        generations = self.histories[0].tree_length(scenario.sample_size)
        exposure = generations * scenario.frame_length * scenario.size_factor.quantile(quantile)
        return (
            exposure * scenario.mutation_rate.quantile(quantile),
            exposure * scenario.recombination_rate.quantile(quantile),
        )

    def replicates(
        self, label: str, indexes: Sequence[int], seed: int, purpose: str = "training"
    ) -> Iterator[Replicate]:
        return (self.replicate(label, index, seed, purpose) for index in indexes)

    def replicate(self, label: str, index: int, seed: int, purpose: str = "training") -> Replicate:
        scenario, length = self.scenario, self.scenario.frame_length
        stream = (PURPOSES.index(purpose), CLASSES.index(label), index)
        generator = np.random.Generator(
            np.random.SFC64(np.random.SeedSequence(seed, spawn_key=stream))
        )
        history_index = int(generator.integers(len(self.histories)))
        parameters = {
            "history": float(history_index),
            "size_factor": scenario.size_factor.draw(generator),
            "mutation_rate": scenario.mutation_rate.draw(generator),
            "recombination_rate": scenario.recombination_rate.draw(generator),
        }
        history = self.histories[history_index]
        history = SizeHistory(history.starts, history.sizes * parameters["size_factor"])
        template = draw_template(self.templates, generator)

        mutation, recombination = self.profiles
        if template is not None and scenario.observation.mean_map_rate:
            relative = template.genetic_map / [1, scenario.observation.mean_map_rate]
            recombination = product(recombination, RateMap.from_cumulative(relative, length))
        sweep = None if label == "neutral" else self._draw_sweep(label, index, purpose, generator)
        genotypes = simulate_locus(
            sample_size=scenario.sample_size,
            length=length,
            history=history,
            mutation_rate=_vary(
                mutation, parameters["mutation_rate"], scenario.mutation_variation, generator
            ),
            recombination_rate=_vary(
                recombination,
                parameters["recombination_rate"],
                scenario.recombination_variation,
                generator,
            ),
            sweep=sweep,
            seed=generator,
        )
        parameters |= {name: getattr(sweep, name, np.nan) for name in SWEEP_PARAMETERS}
        seen = scenario.observation
        if self.observes:
            training = purpose == "training"
            genotypes = observe(genotypes, seen, template, generator, for_training=training)
        else:
            genotypes = genotypes.common(seen.minimum_minor_count)
        return Replicate(genotypes, label, index, parameters)

    def _draw_sweep(
        self, label: str, index: int, purpose: str, generator: np.random.Generator
    ) -> Sweep:
        priors, window_size = self.scenario.sweeps, self.scenario.window_size
        # Taking the linked windows in turn spreads any run of replicates evenly over them.
        linked_window = priors.linked_windows[index % len(priors.linked_windows)]
        window = CENTRAL_WINDOW if label in SWEEP_CLASSES else linked_window
        position = min(window + priors.offset.draw(generator), window + 1 - 1e-9) * window_size
        if label not in SWEEP_CLASSES and generator.random() < priors.distant_fraction:
            distance = priors.distance.draw(generator)
            position = (
                -distance if window < CENTRAL_WINDOW else self.scenario.frame_length + distance
            )
        incomplete = generator.random() < priors.incomplete_fraction
        # The null's sweeps stand for those whose shoulders could mislead, which are the strong.
        strength = 1 - generator.random() * (0.5 if purpose == "null" else 1)
        return Sweep(
            position=position,
            selection_coefficient=priors.selection_coefficient.quantile(strength),
            age=0.0 if incomplete else priors.age.draw(generator),
            start_frequency=priors.start_frequency.draw(generator) if "soft" in label else 0.0,
            final_frequency=priors.final_frequency.draw(generator) if incomplete else 1.0,
        )


def _profile(steps: list[tuple[int, float]], length: int) -> RateMap:
    starts, factors = zip(*(steps or [(0, 1.0)]), strict=True)
    return RateMap(np.array([*starts, length]), np.array(factors))


def _vary(
    profile: RateMap, rate: float, layers: list[Variation], generator: np.random.Generator
) -> RateMap:
    rates, length = RateMap(profile.edges, rate * profile.rates), profile.edges[-1]
    for layer in layers:
        inner = np.arange(1 + generator.integers(layer.block), length, layer.block)
        spread = layer.spread.draw(generator)
        factors = generator.lognormal(-(spread**2) / 2, spread, len(inner) + 1)
        rates = product(rates, RateMap(np.concatenate([[0], inner, [length]]), factors))
    return rates
