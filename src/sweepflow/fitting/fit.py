"""From a population's genotypes, and what else is known of it, to a simulator of it."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from sweepflow.core.errors import InputError, SeveralPopulations
from sweepflow.core.frames import WINDOWS_PER_SEGMENT
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.priors import significant
from sweepflow.core.wording import describe_counts, listing
from sweepflow.extraction.genome import Genome
from sweepflow.features.definition import Definition
from sweepflow.fitting import notes, refusals, scales
from sweepflow.fitting.frames import Sample
from sweepflow.fitting.options import FitOptions
from sweepflow.fitting.plausibility import check_rates
from sweepflow.fitting.refusals import TooLittleData
from sweepflow.fitting.scenario import Data, fit_scenario
from sweepflow.fitting.suitability import Trained, check_suits
from sweepflow.fitting.survey import Survey, survey
from sweepflow.observation.model import Observation
from sweepflow.observation.options import PhaseOptions
from sweepflow.observation.phase import Phase, choose_phase
from sweepflow.runtime.blocks import pack_block
from sweepflow.scenario.files import checksum_of
from sweepflow.scenario.knowledge import Knowledge, Known
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.replicates import Simulator

logger = logging.getLogger(__name__)

# Each costs a fit and half a null. The largest come first.
_MOST_OTHER_KINDS = 4


def fit(
    genome: Genome,
    options: FitOptions,
    *,
    window_size: int | None = None,
    scenario: Scenario | None = None,
    model: Trained | None = None,
    any_window_size: bool = False,
    knowledge: Knowledge | None = None,
) -> Simulator:
    """scenario: to adapt instead of fitting one. model: to check, and keep the window size of.

    knowledge: what the options state, if their file has been read already.
    """
    knowledge = knowledge or Known(options).of(genome.population)
    source = f"{genome.source} (population {genome.population})"
    try:
        genome.raise_refusal()
    except SeveralPopulations:
        # Lineages that never recombine fall into groups too.
        refusals.check_recombines(source, survey(genome)[0])
        raise
    if model and options.max_age is not None:
        raise InputError(f"{model.source}: it has learned its ages already. Leave out --max-age.")
    trained = model.definition if model else None
    sizes = (each.window_size for each in (trained, scenario) if each and each.window_size)
    window_size = window_size or next(sizes, None)
    try:
        if not any(contig.snps for contig in genome.contigs):
            raise TooLittleData(
                f"{source}: no record is a usable SNP ({describe_counts(genome.counts)}). SNPs "
                "need single bases as alleles, PASS or . as FILTER, and two alleles in this "
                "population."
            )
        main, *others = survey(genome)
        refusals.check_sample(source, main, genome.notes)
        if window_size is None:
            refusals.check_scale(source, main)
        seen, phase = _seen(source, main, options, scenario, trained)
        fitter = _Fitter(genome, window_size or scales.choose_window_size(main), seen, options)
        if seen.mean_map_rate and knowledge.recombination_is_mean:
            # The map knows these contigs better than the species' mean does.
            knowledge = replace(knowledge, recombination_rate=None)
        fitted, templates = fitter.fit(source, main, scenario, knowledge, 0)
    except TooLittleData as error:
        masked, used = genome.counts["masked"], genome.counts["used"]
        if masked <= used:
            raise
        raise InputError(
            f"{source}: {masked / (masked + used):.0%} of the SNPs were masked, which leaves too "
            "little to scan. --mask takes the bases to keep, and --exclude those to leave out. "
            "Give the file to the other option, or check its assembly."
        ) from error
    if model:
        check_suits(model, fitted, source, any_window_size=any_window_size)
    said = [*fitted.notes, *knowledge.notes(), *phase.notes(), *notes.found_causes(fitted)]
    fitted = fitted.changed(notes=list(dict.fromkeys(said)))
    fitted, templates = fitter.with_others(fitted, templates, main, others, scenario)
    seen = fitted.observation.changed(checksum=checksum_of(pack_block(templates)))
    simulator = Simulator.of(fitted.changed(observation=seen), templates)
    for note in fitted.notes:
        logger.info(note)
    return simulator


def _seen(
    source: str,
    main: Survey,
    options: FitOptions,
    given: Scenario | None,
    trained: Definition | None,
) -> tuple[Observation, Phase]:
    """What all kinds of contig have in common, since one classifier reads them all."""
    least, map_rate = main.minimum_minor_count(), main.mean_map_rate
    # A trained model decides; else haploids use phase, and diploids when it is asked for.
    phased = options.phased or (trained.phased if trained else not main.diploids)
    mistaken = options.mispolarisation
    if given:
        seen = given.observation
        least, phased = max(least, seen.minimum_minor_count), phased or seen.phased
        if seen.polarised_fraction and mistaken is None:
            mistaken = seen.mispolarised_fraction
    if trained:
        least = max(least, trained.minimum_minor_count or 1)
        if map_rate and not trained.mapped:
            logger.warning("The genetic map is not used, since the model was trained without one.")
            map_rate = None
    ancestral = not trained or trained.polarised or bool(trained.derived_counts)
    asked = PhaseOptions(phased=phased, mispolarisation=mistaken)
    phase = choose_phase(source, main.phasings, asked, ancestral=ancestral)
    observation = Observation(
        minimum_minor_count=least,
        minimum_spacing=main.minimum_spacing(),
        mean_map_rate=map_rate and significant(map_rate),
        contigs=[],
        skipped_contigs={},
        file=None,
        **asdict(phase),
    )
    return observation, phase


@dataclass(frozen=True)
class _Fitter:
    genome: Genome
    window_size: int
    seen: Observation
    options: FitOptions

    def fit(
        self, source: str, kind: Survey, given: Scenario | None, knowledge: Knowledge, number: int
    ) -> tuple[Scenario, list[Genotypes]]:
        """The scenario of one kind of contig, and its templates. number: 0 for the main kind."""
        size, seen = self.window_size, self.seen
        contigs = self.genome.read(name for name, span in kind.spans.items() if span > 3 * size)
        mapped = (each for each in contigs if len(each.genetic_map) or not seen.mean_map_rate)
        sample = Sample.of(mapped, size, seen.minimum_minor_count, self.options.seed)
        least = 1 if given and not number else scales.LEAST_WINDOWS
        refusals.check_windows(source, kind, sample.windows, size, least)
        if has_decay := sample.windows >= scales.LEAST_WINDOWS:
            refusals.check_recombines(source, kind)
        if not number:
            check_rates(source, knowledge, kind, None if given else seen.mean_map_rate, has_decay)
        if given:
            own = {name: getattr(seen, name) for name in seen.model_fields_set}
            fitted = given.changed(
                sample_size=kind.chromosomes,
                window_size=size,
                segment_windows=max(given.segment_windows, WINDOWS_PER_SEGMENT),
                observation=given.observation.changed(**own, checksum=None),
                other_kinds=[],
                **knowledge.fields(),
            )
        else:
            fitted = fit_scenario(Data(kind, sample, size, seen, self.options.seed), knowledge)
        if (oldest := self.options.max_age) is not None:
            ages = scales.ages_up_to(oldest, fitted.effective_size())
            fitted = fitted.changed(sweeps=fitted.sweeps.changed(age=ages))
        return fitted, sample.templates(number)

    def with_others(
        self,
        fitted: Scenario,
        templates: list[Genotypes],
        main: Survey,
        others: Sequence[Survey],
        given: Scenario | None,
    ) -> tuple[Scenario, list[Genotypes]]:
        """Each other kind gets a scenario on the same scale, or is skipped with its cause."""
        kinds: list[Scenario] = []
        skipped: dict[str, str] = {}
        causes = []
        scale = Knowledge(mutation_rate=fitted.effective_rate("mutation", 0.5))
        for kind in others:
            names, source = list(kind.spans), listing(kind.spans, 5)
            own = given and given.kinds[given.kind_of(names[:1])[0]]
            if own is given and given:
                ratio = max(significant(kind.diversity / main.diversity), 0.01)
                own = fitted.changed(size_factor=fitted.size_factor.scaled(ratio))
            try:
                if len(kinds) == _MOST_OTHER_KINDS:
                    raise InputError(f"{source}: run it alone with --region, to give it a null.")
                refusals.check_sample(source, kind, [])
                knowledge = Knowledge() if given else scale
                own, more = self.fit(source, kind, own, knowledge, len(kinds) + 1)
            except InputError as error:
                skipped |= dict.fromkeys(names, kind.difference)
                causes.append(str(error).split(". ")[0].removesuffix(".") + ".")
                continue
            seen = own.observation.changed(contigs=names)
            own = own.changed(observation=seen, rates_known=fitted.rates_known, notes=[])
            kinds, templates = [*kinds, own], templates + more
        seen = fitted.observation.changed(skipped_contigs=skipped)
        fitted = fitted.changed(other_kinds=kinds, observation=seen)
        said = fitted.notes + notes.other_kinds(fitted, causes[:10])
        return fitted.changed(notes=list(dict.fromkeys(said))), templates
