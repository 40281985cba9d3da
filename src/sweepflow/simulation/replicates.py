"""Replicates of a scenario: drawing their parameters, then simulating and observing them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.frames import (
    CENTRAL_WINDOW,
    CLASSES,
    NEAREST_SWEEPS,
    SWEEP_CLASSES,
    WINDOWS_PER_FRAME,
)
from sweepflow.core.genotypes import Genotypes, word_count
from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.observation.decoys import Decoy, add_decoy, draw_decoy
from sweepflow.observation.observe import draw_template, observe, templates_of
from sweepflow.observation.pairs import apart, observe_pair
from sweepflow.scenario.model import Scenario, Variation
from sweepflow.simulation.coalescent.step_functions import product
from sweepflow.simulation.coalescent.trajectory import Sweep
from sweepflow.simulation.introgression import add_tracts
from sweepflow.simulation.pairs import draw_pair, paired, swept_in_second
from sweepflow.simulation.replicate import SWEEP_PARAMETERS, Replicate
from sweepflow.simulation.segments import (
    Piece,
    between_sweeps,
    chained_templates,
    linked_diversity,
    simulate_pieces,
    with_background_selection,
)

# Independent streams of replicates. The null takes no part in training, nor the fit in either.
PURPOSES = ("training", "null", "fit", "variants")

# With a contrast, the share of replicates without a sweep that have one in the second population.
_SWEPT_IN_SECOND = {"training": 0.5, "null": 0.15}

# A replicate at these limits takes several seconds, or 400 MB for its genotypes.
_MOST_EVENTS = 20_000_000
_MOST_GENOTYPE_WORDS = 50_000_000


@dataclass(frozen=True)
class Simulator:
    """Makes the replicates of one scenario, each from its own seed.

    observes: False leaves `observe` to a reader of the replicates, since not every format can
        hold what it does.
    others: those of the scenario's other kinds of contig. templates: those of all the kinds.
    """

    scenario: Scenario
    histories: Sequence[SizeHistory]
    templates: Sequence[Genotypes]
    profiles: Sequence[RateMap]
    observes: bool = True
    others: Sequence["Simulator"] = ()
    kind: int = 0

    @classmethod
    def of(
        cls, scenario: Scenario, templates: Sequence[Genotypes] = (), kind: int = 0
    ) -> "Simulator":
        """Refuses a scenario that is too large to simulate."""
        histories = [SizeHistory.from_epochs(epochs) for epochs in scenario.histories]
        profiles = [
            _profile(steps, scenario.frame_length)
            for steps in (scenario.mutation_profile, scenario.recombination_profile)
        ]
        others = [
            cls.of(other, templates, number)
            for number, other in enumerate(scenario.other_kinds, start=1)
        ]
        simulator = cls(scenario, histories, templates, profiles, others=others, kind=kind)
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

    def of_windows(self, windows: int) -> "Simulator":
        """One whose replicates are so many windows long."""
        others = [other.of_windows(windows) for other in self.others]
        return replace(self, scenario=self.scenario.changed(segment_windows=windows), others=others)

    @cached_property
    def _own_templates(self) -> list[Genotypes]:
        return templates_of(self.templates, self.kind)

    @cached_property
    def _second_templates(self) -> list[Genotypes]:
        return templates_of(self.templates, self.kind, second=True)

    def events(self, quantile: float) -> tuple[float, float]:
        """The mean mutations and crossovers in a neutral frame, at a quantile of the priors."""
        scenario = self.scenario
        generations = self.histories[0].tree_length(scenario.sample_size)
        if second := scenario.contrast:
            own = SizeHistory.from_epochs(second.history).tree_length(second.sample_size)
            generations += min(own, second.sample_size * second.split.quantile(quantile))
        exposure = generations * scenario.frame_length * scenario.size_factor.quantile(quantile)
        mutation = scenario.effective_rate("mutation", quantile)
        recombination = scenario.effective_rate("recombination", quantile)
        conversion = scenario.conversion_rate.quantile(quantile)
        return exposure * mutation, exposure * (recombination + conversion)

    def replicates(
        self, label: str, indexes: Sequence[int], seed: int, purpose: str = "training"
    ) -> Iterator[Replicate]:
        return (self.replicate(label, index, seed, purpose) for index in indexes)

    def replicate(self, label: str, index: int, seed: int, purpose: str = "training") -> Replicate:
        scenario, size = self.scenario, self.scenario.window_size
        flanks = scenario.segment_windows - WINDOWS_PER_FRAME
        stream = (PURPOSES.index(purpose), CLASSES.index(label), index)
        generator = np.random.Generator(
            np.random.SFC64(np.random.SeedSequence(seed, spawn_key=stream))
        )
        history_index = int(generator.integers(len(self.histories)))
        parameters = {
            "history": float(history_index),
            "size_factor": scenario.size_factor.draw(generator),
            "mutation_rate": scenario.mutation_rate.draw(generator)
            * scenario.mutation_factor.draw_unless_fixed(generator),
            "recombination_rate": scenario.recombination_rate.draw(generator)
            * scenario.recombination_factor.draw_unless_fixed(generator),
        }
        history = self.histories[history_index]
        history = SizeHistory(history.starts, history.sizes * parameters["size_factor"])
        # The frame lies anywhere in its segment, so that sweeps do too.
        start = size * int(generator.integers(flanks + 1)) if flanks else 0
        template, mutation, recombination = self._laid_around(start, generator)
        first = None if label == "neutral" else self._draw_sweep(label, index, generator)
        second = (
            self._draw_second(first, start, generator)
            if first and flanks and purpose == "training"
            else None
        )
        placed = [replace(each, position=each.position + start) for each in (first, second) if each]
        rates = self._rates(mutation, recombination, parameters, generator)
        conversion = (
            scenario.conversion_rate.draw_unless_fixed(generator),
            scenario.conversion_length,
        )
        if scenario.contrast:
            pieces = self._paired_pieces(history, placed, purpose, parameters, generator)
        else:
            pieces = self._pieces(history, placed, generator)
        genotypes, onsets = simulate_pieces(
            pieces, scenario.sample_size, *rates, conversion, generator
        )
        if share := scenario.introgressed_snps.draw_unless_fixed(generator):
            genotypes = add_tracts(genotypes, share, scenario.introgressed_length, generator)
        if self.kind or self.others:
            parameters["kind"] = self.kind
        parameters |= {name: getattr(first, name, np.nan) for name in SWEEP_PARAMETERS}
        parameters["onset"] = onsets[placed[0]] if first else np.nan
        if flanks:
            parameters |= {f"second_{at}": getattr(second, at, np.nan) for at in SWEEP_PARAMETERS}
            parameters["second_onset"] = onsets[placed[1]] if second else np.nan
            parameters["frame_start"] = start
        if purpose == "variants":
            # Observing may lose the site, after which it would pass for a fixed one.
            site = genotypes.within(int(placed[0].position), int(placed[0].position) + 1)
            varies = apart(site, scenario.sample_size)[0].minor_counts().any()
            parameters["fixed"] = not varies and placed[0].final_frequency > 0.5
        if self.observes:
            training = purpose == "training"
            decoy = self._draw_decoy(placed, parameters, generator) if training else None
            genotypes = self._observe(genotypes, template, decoy, generator, training=training)
        else:
            genotypes = genotypes.common(scenario.observation.minimum_minor_count)
        return Replicate(genotypes, label, index, parameters)

    def _rates(
        self,
        mutation: RateMap,
        recombination: RateMap,
        parameters: dict[str, float],
        generator: np.random.Generator,
    ) -> tuple[RateMap, RateMap]:
        """From those that are relative to the ones among the parameters."""
        scenario, mean = self.scenario, parameters["recombination_rate"]
        mutation = _vary(
            mutation, parameters["mutation_rate"], scenario.mutation_variation, generator
        )
        recombination = _vary(recombination, mean, scenario.recombination_variation, generator)
        if mean and (power := scenario.linked_selection.draw_unless_fixed(generator)):
            block = NEAREST_SWEEPS * scenario.window_size
            mutation = product(mutation, linked_diversity(recombination, mean, power, block))
        return mutation, recombination

    def _draw_decoy(
        self, sweeps: list[Sweep], parameters: dict[str, float], generator: np.random.Generator
    ) -> Decoy | None:
        """If the scenario has any, the parameters gain its kind and place, or NaN."""
        scenario, decoy, sites = self.scenario, None, [sweep.position for sweep in sweeps]
        if share := scenario.observation.decoy_fraction:
            if generator.random() < share:
                decoy = draw_decoy(scenario.segment_length, scenario.window_size, sites, generator)
            parameters |= {f"decoy_{name}": getattr(decoy, name, np.nan) for name in Decoy._fields}
        return decoy

    def _observe(
        self,
        genotypes: Genotypes,
        template: Genotypes | None,
        decoy: Decoy | None,
        generator: np.random.Generator,
        *,
        training: bool,
    ) -> Genotypes:
        scenario, seen, frame = self.scenario, self.scenario.observation, self.scenario.frame_length
        if second := scenario.contrast:
            templates = template, self._chained(self._second_templates, 0, generator)
            both = scenario.sample_size, (seen, second.observation), templates, decoy
            return observe_pair(
                genotypes, *both, generator, for_training=training, frame_length=frame
            )
        if decoy:
            ploidy = (template or genotypes).ploidy
            genotypes = add_decoy(genotypes, decoy, ploidy, generator).segregating()
        return observe(
            genotypes, seen, template, generator, for_training=training, frame_length=frame
        )

    def _chained(
        self, templates: list[Genotypes], cut: int, generator: np.random.Generator
    ) -> Genotypes | None:
        """Some of them end to end, as long as a segment after so many bases are cut off."""
        length = self.scenario.segment_length
        frames = range(-(-(cut + length) // self.scenario.frame_length))
        drawn = [each for _ in frames if (each := draw_template(templates, generator))]
        return chained_templates(drawn, cut, length) if drawn else None

    def _laid_around(
        self, start: int, generator: np.random.Generator
    ) -> tuple[Genotypes | None, RateMap, RateMap]:
        """A segment's template and its relative rates, with a whole frame of them at `start`."""
        scenario, frame, length = (
            self.scenario,
            self.scenario.frame_length,
            self.scenario.segment_length,
        )
        cut = -start % frame
        frames = -(-(cut + length) // frame)
        mutation, recombination = (
            RateMap.chained([each] * frames).within(cut, cut + length) for each in self.profiles
        )
        template = self._chained(self._own_templates, cut, generator)
        if template and scenario.observation.mean_map_rate:
            relative = template.genetic_map / [1, scenario.observation.mean_map_rate]
            recombination = product(recombination, RateMap.from_cumulative(relative, length))
        return template, mutation, recombination

    def _pieces(
        self, history: SizeHistory, sweeps: list[Sweep], generator: np.random.Generator
    ) -> list[Piece]:
        scenario = self.scenario
        if len(sweeps) == 2:
            return between_sweeps(history, *sweeps)
        if sweeps or not scenario.background_fraction:
            return [Piece(0, history, next(iter(sweeps), None))]
        frames = round(scenario.segment_windows / WINDOWS_PER_FRAME)
        count = generator.binomial(frames, scenario.background_fraction)
        middles = np.sort(generator.uniform(0, scenario.segment_length, count))
        return with_background_selection(history, middles, scenario.window_size, generator)

    def _paired_pieces(
        self,
        history: SizeHistory,
        sweeps: list[Sweep],
        purpose: str,
        parameters: dict[str, float],
        generator: np.random.Generator,
    ) -> list[Piece]:
        """The parameters gain each sweep's `contrast_frequency`: its allele's in the second."""
        scenario, alone = self.scenario, None
        assert scenario.contrast
        history, contrast = draw_pair(
            history, scenario.contrast, parameters["size_factor"], generator
        )

        def draw(position: float) -> Sweep:
            return self._sweep_at(position, generator, soft=generator.random() < 0.5)

        if not sweeps and generator.random() < _SWEPT_IN_SECOND.get(purpose, 0):
            site = generator.uniform(0, scenario.segment_length)
            alone = swept_in_second(history, contrast, site, draw, generator)
        plain = self._pieces(history, sweeps, generator)
        pieces = [alone] if alone else paired(plain, history, contrast, draw, generator)
        reached = {each.sweep: each.paths.frequencies[1, 0] for each in pieces if each.paths}
        for prefix, sweep in itertools.zip_longest(("", "second_"), sweeps):
            parameters[f"{prefix}contrast_frequency"] = reached[sweep] if sweep else np.nan
        return pieces

    def _draw_sweep(self, label: str, index: int, generator: np.random.Generator) -> Sweep:
        priors = self.scenario.sweeps
        # Taking the linked windows in turn spreads any run of replicates evenly over them.
        linked_window = priors.linked_windows[index % len(priors.linked_windows)]
        window = CENTRAL_WINDOW if label in SWEEP_CLASSES else linked_window
        position = self._place_in(window, generator)
        if label not in SWEEP_CLASSES and generator.random() < priors.distant_fraction:
            distance = priors.distance.draw(generator)
            position = (
                -distance if window < CENTRAL_WINDOW else self.scenario.frame_length + distance
            )
        return self._sweep_at(position, generator, soft="soft" in label)

    def _draw_second(
        self, first: Sweep, start: int, generator: np.random.Generator
    ) -> Sweep | None:
        """In the segment of the first, far enough from it, and not in the central window."""
        scenario, size = self.scenario, self.scenario.window_size
        windows, own = np.arange(scenario.segment_windows) - start // size, first.position // size
        if own not in windows or generator.random() >= scenario.sweeps.second_fraction:
            return None
        free = windows[(abs(windows - own) > NEAREST_SWEEPS + 1) & (windows != CENTRAL_WINDOW)]
        position = self._place_in(int(generator.choice(free)), generator)
        return self._sweep_at(position, generator, soft=generator.random() < 0.5)

    def _place_in(self, window: int, generator: np.random.Generator) -> float:
        offset = self.scenario.sweeps.offset.draw(generator)
        return min(window + offset, window + 1 - 1e-9) * self.scenario.window_size

    def _sweep_at(self, position: float, generator: np.random.Generator, *, soft: bool) -> Sweep:
        priors = self.scenario.sweeps
        incomplete = generator.random() < priors.incomplete_fraction
        return Sweep(
            position=position,
            selection_coefficient=priors.selection_coefficient.draw(generator),
            age=0.0 if incomplete else priors.age.draw(generator),
            start_frequency=priors.start_frequency.draw(generator) if soft else 0.0,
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
