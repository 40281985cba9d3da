"""Fitting a whole scenario to one population. docs/method.md explains each part."""

import contextlib
import math
from dataclasses import asdict, dataclass

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.frames import OK, WINDOWS_PER_FRAME, WINDOWS_PER_SEGMENT
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import Epoch, SizeHistory
from sweepflow.fitting import scales
from sweepflow.fitting.background import Windows, choose_templates, neutral_looking
from sweepflow.fitting.plausibility import check_mutation, check_recombination
from sweepflow.fitting.rates import Matcher, Recombination, around
from sweepflow.fitting.scales import significant
from sweepflow.fitting.size_history import Spectrum, fit_histories
from sweepflow.observation.layout import Layout, lay_out
from sweepflow.observation.model import Observation
from sweepflow.observation.phase import Phase
from sweepflow.observation.survey import Survey
from sweepflow.scenario.knowledge import Knowledge
from sweepflow.scenario.model import Scenario, Variation
from sweepflow.scenario.priors import Prior

# Only products of rates and sizes shape genotypes. With no rate known, the mutation rate is set to
# this, or lower where it would make the population too small for the diffusion to hold.
_ASSUMED_MUTATION_RATE, _LEAST_ASSUMED_SIZE = 1.25e-8, 10_000
# How often simulations lose SNPs in ways that the data do not show, without a mask and with one.
_LOSSES = {
    False: {"thinned_fraction": 0.3, "thinned_edge_fraction": 0.7, "added_gap_fraction": 0.1},
    True: {"thinned_fraction": 0.15, "thinned_edge_fraction": 0.35, "added_gap_fraction": 0.1},
}
# The share of frames without a sweep that have a stretch under background selection, and the
# variance in the log density of SNPs that such a stretch in every frame would add.
_BACKGROUND_FRACTIONS, _BACKGROUND_VARIANCE = (0.05, 0.3), 0.115
# Data are a chip's or RAD's if SNPs are this far apart, and ρ is this many times π.
_SPARSE_SPACING, _SPARSE_RATIO = 1000, 4
_WIDEST_DEPARTURE = 1.5


class TooLittleData(InputError):
    """A mask may be to blame."""


@dataclass(frozen=True)
class Data:
    """A population's surveyed genotypes, and the rarest allele that is kept in them."""

    source: object
    survey: Survey
    minimum_minor_count: int
    mean_map_rate: float | None
    phase: Phase
    seed: int

    def layouts(self, window_size: int, least_windows: int) -> list[Layout]:
        pieces = [p for p in self.survey.pieces if len(p.genetic_map) or not self.mean_map_rate]
        layouts = [
            lay_out(piece, window_size, self.minimum_minor_count)
            for piece in pieces
            if piece.end - piece.start > 3 * window_size
        ]
        windows = sum(int(np.sum(layout.status == OK)) for layout in layouts)
        if windows < least_windows:
            longest = max(piece.end - piece.start for piece in self.survey.pieces)
            raise TooLittleData(
                f"{self.source}: too little sequence to scan. {self.survey.snps():,} SNPs lie on "
                f"{self.survey.bases():,} usable bp, and the longest contig spans {longest:,} bp. "
                f"That gives {windows} windows of {window_size:,} bp with enough of a frame "
                f"around them, where {least_windows} are needed. A sweep is recognised against "
                "its flanks, so give a longer stretch of whole-genome calls; RAD loci are too "
                "sparse."
            )
        return layouts

    def observation(self) -> Observation:
        return Observation(
            minimum_minor_count=self.minimum_minor_count,
            mean_map_rate=self.mean_map_rate and significant(self.mean_map_rate),
            skipped_contigs=self.survey.skipped,
            **asdict(self.phase),
        )

    def notes(self) -> list[str]:
        notes = self.phase.notes()
        if self.minimum_minor_count > 1:
            notes.append(
                f"Rare alleles look filtered or lost, so SNPs with fewer than "
                f"{self.minimum_minor_count} copies are left out of data and simulations alike."
            )
        if skipped := self.survey.skipped:
            listed = ", ".join(f"{name} ({why})" for name, why in list(skipped.items())[:10])
            notes.append(
                f"Contigs that differ in kind from the rest are not scanned: {listed}. To scan "
                "one against its own null, run it alone with --region."
            )
        return notes


def adapt_scenario(
    data: Data, scenario: Scenario, window_size: int | None, knowledge: Knowledge
) -> tuple[Scenario, list[Genotypes]]:
    """A given scenario, with the data's sample and observed as the data were."""
    window_size = window_size or scenario.window_size
    layouts = data.layouts(window_size, 1)
    if knowledge.demography or knowledge.mutation_rate:
        _checked_spectrum(data, layouts, knowledge)
    if knowledge.recombination_rate:
        # A given scenario may be used on too few windows to measure their LD.
        with contextlib.suppress(TooLittleData):
            matcher = _draft(data, window_size, knowledge)
            rate = matcher.rough_rate(matcher.draft.mutation_rate.bounds[0] / 2)
            check_recombination(data.source, knowledge, None, rate, matcher.effective_size)
    templates = choose_templates(layouts, np.random.default_rng(data.seed))
    losses = scenario.observation.model_dump(include=set(_LOSSES[data.survey.masked]))
    adapted = scenario.changed(
        sample_size=templates[0].chromosomes,
        window_size=window_size,
        segment_windows=max(scenario.segment_windows, WINDOWS_PER_SEGMENT),
        observation=data.observation().changed(**losses),
        notes=list(dict.fromkeys(scenario.notes + knowledge.notes() + data.notes())),
        **knowledge.fields(),
    )
    return adapted, templates


def fit_scenario(
    data: Data, window_size: int | None, knowledge: Knowledge
) -> tuple[Scenario, list[Genotypes]]:
    """The scenario and its templates. The window size is chosen unless it is given."""
    span = sum(piece.end - piece.start for piece in data.survey.pieces)
    diversity = data.survey.diversity(data.minimum_minor_count)
    # A mask takes differences from every window, whereas gaps take whole windows.
    per_base = max(diversity * (data.survey.bases() / span if data.survey.masked else 1), 1e-9)
    matcher = _draft(data, window_size or scales.choose_window_size(per_base, span), knowledge)
    rate = matcher.rough_rate(matcher.draft.mutation_rate.bounds[0] / 2)
    if window_size is None:
        rho = 4 * matcher.effective_size * rate
        _refuse_sparse(data, diversity, rho)
        chosen = scales.choose_window_size(per_base, span, rho)
        if chosen != matcher.draft.window_size:
            matcher = _draft(data, chosen, knowledge)
        _refuse_short(data, span, chosen)
    recombination = matcher.recombination(rate)
    check_recombination(
        data.source, knowledge, data.mean_map_rate, recombination.rate, matcher.effective_size
    )
    return _widen(data, matcher, recombination, knowledge), list(matcher.templates)


def _refuse_short(data: Data, span: int, window_size: int) -> None:
    """A null that is fitted within one frame cannot show a sweep that fills the frame."""
    needed = scales.LEAST_FRAMES * WINDOWS_PER_FRAME * window_size
    if span < needed:
        raise TooLittleData(
            f"{data.source}: too little sequence to scan. It spans {span:,} bp, and its diversity "
            f"needs windows of {window_size:,} bp. One sweep could cover it all and leave no "
            f"background to fit, so give at least {needed:,} bp, or a --scenario "
            "from a longer stretch of the same population."
        )


def _refuse_sparse(data: Data, diversity: float, rho: float) -> None:
    spacing = data.survey.bases() / data.survey.snps()
    if spacing > _SPARSE_SPACING and rho > _SPARSE_RATIO * diversity:
        raise InputError(
            f"{data.source}: the SNPs are too sparse, as from a SNP chip or RAD sequencing. There "
            f"is one per {spacing:,.0f} bp, and LD decays so fast between them that rho is "
            f"{rho / diversity:.0f} times pi. Give whole-genome calls; if these are, set "
            "--window-size."
        )


def _epochs(history: SizeHistory, factor: float = 1.0) -> list[Epoch]:
    return [
        Epoch(generations_ago=significant(start * factor), size=max(significant(size * factor), 2))
        for start, size in zip(history.starts, history.sizes, strict=True)
    ]


def _checked_spectrum(
    data: Data, layouts: list[Layout], knowledge: Knowledge
) -> tuple[Windows, Spectrum]:
    """The background, if a given history and mutation rate could have given it."""
    windows = neutral_looking(layouts)
    called = np.concatenate([layout.genotypes.allele_counts()[1] for layout in layouts])
    spectrum = Spectrum.of(windows, called, data.minimum_minor_count)
    fitting_rate = None
    if knowledge.demography:
        fitting_rate = spectrum.mutation_rate(SizeHistory.from_epochs(knowledge.demography.epochs))
    diversity = windows.diversity.sum() / windows.bases.sum()
    check_mutation(data.source, knowledge, diversity, fitting_rate)
    return windows, spectrum


def _draft(data: Data, window_size: int, knowledge: Knowledge) -> Matcher:
    """All that the frequency spectrum gives: the histories and the mutation rate."""
    generator = np.random.default_rng(data.seed)
    layouts = data.layouts(window_size, scales.LEAST_WINDOWS)
    windows, spectrum = _checked_spectrum(data, layouts, knowledge)
    if knowledge.demography:
        histories = [knowledge.demography.epochs]
        best = SizeHistory.from_epochs(histories[0])
        mutation_rate = knowledge.mutation_rate or spectrum.mutation_rate(best)
    else:
        diversity = windows.diversity.sum() / windows.bases.sum()
        assumed = min(_ASSUMED_MUTATION_RATE, significant(diversity / (4 * _LEAST_ASSUMED_SIZE)))
        mutation_rate = knowledge.mutation_rate or assumed
        fitted = fit_histories(spectrum, mutation_rate, diversity / (4 * mutation_rate), generator)
        histories, best = [_epochs(history) for history in fitted], fitted[0]
    templates = choose_templates(layouts, generator)
    draft = Scenario(
        sample_size=templates[0].chromosomes,
        window_size=window_size,
        histories=histories,
        mutation_rate=Prior(fixed=mutation_rate),
        recombination_rate=Prior(fixed=0),
        sweeps=scales.default_sweeps(window_size, 0, best.effective_size()),
        observation=data.observation(),
    )
    return Matcher(windows, draft, templates, best.effective_size(), data.seed)


def _within_factor(value: float, log_factor: float) -> Prior:
    factor = math.exp(log_factor)
    return Prior(log_uniform=(significant(value / factor), significant(value * factor)))


def _departure(draft: Scenario, ratio: float) -> list[Variation]:
    """Variation between whole frames that reaches from a given mean rate to the fitted one.

    A species' mean need not hold in these few megabases, nor on the scale of this history.
    """
    spread = round(min(abs(math.log(ratio)), _WIDEST_DEPARTURE), 3)
    return [Variation(block=4 * draft.frame_length, spread=Prior(fixed=spread))]


def _widen(
    data: Data, matcher: Matcher, recombination: Recombination, knowledge: Knowledge
) -> Scenario:
    """The final scenario: in the units that the known rates fix, with the fit's uncertainty."""
    draft, size = matcher.draft, matcher.draft.window_size
    known_rate = knowledge.recombination_rate or data.mean_map_rate
    # A known recombination rate fixes the scale of time, if nothing else has.
    scale_known = bool(knowledge.mutation_rate or knowledge.demography)
    factor = recombination.rate / known_rate if known_rate and not scale_known else 1.0
    histories = draft.histories
    if factor != 1:
        histories = [_epochs(SizeHistory.from_epochs(epochs), factor) for epochs in histories]
    # About two standard errors of a mean over the windows, in units of their scatter.
    error = 2 / math.sqrt(len(matcher.observed) / 2)
    mutation_spread = matcher.mutation_spread(recombination)
    mutation_rate = _within_factor(draft.mutation_rate.bounds[0] / factor, 0.1 + 0.3 * error)
    rate = known_rate or recombination.rate
    recombination_rate = _within_factor(rate, 0.2 + 0.4 * recombination.regions + 0.7 * error)
    mutation_variation = [
        Variation(block=block, spread=around(0.7 * mutation_spread + 0.05, 0.05 + 0.2 * error))
        for block in (size, 5 * size)
    ]
    if knowledge.mutation_rate and knowledge.demography:
        mutation_variation += _departure(draft, matcher.density_ratio(recombination))
    recombination_variation = recombination.layers(size, 0.2 + 0.3 * error)
    if known_rate and scale_known:
        recombination_variation += _departure(draft, recombination.rate / known_rate)
    # All the scatter that genealogies do not explain could be from selection, and not mutation.
    background = mutation_spread**2 / _BACKGROUND_VARIANCE + error
    return draft.changed(
        notes=[
            f"Fitted to {len(matcher.observed):,} windows of {size:,} bp.",
            *knowledge.notes(),
            *data.notes(),
        ],
        segment_windows=WINDOWS_PER_SEGMENT,
        background_fraction=round(float(np.clip(background, *_BACKGROUND_FRACTIONS)), 3),
        rates_known=scale_known or bool(known_rate),
        histories=histories,
        size_factor=_within_factor(1, 0 if knowledge.demography else 0.2),
        mutation_rate=knowledge.mutation_rate or mutation_rate,
        recombination_rate=knowledge.recombination_rate or recombination_rate,
        mutation_variation=mutation_variation,
        recombination_variation=recombination_variation,
        sweeps=scales.default_sweeps(size, rate, matcher.effective_size * factor),
        observation=data.observation().changed(**_LOSSES[data.survey.masked]),
    )
