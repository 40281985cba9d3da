"""From a population's genotypes, and what else is known of it, to a simulator of it."""

import logging
from dataclasses import asdict, replace

from sweepflow.core.errors import InputError, SeveralPopulations
from sweepflow.core.priors import significant
from sweepflow.core.wording import describe_counts
from sweepflow.extraction.genome import Genome
from sweepflow.features.definition import Definition
from sweepflow.fitting import notes, refusals, scales
from sweepflow.fitting.kinds import Fitter
from sweepflow.fitting.options import FitOptions
from sweepflow.fitting.refusals import TooLittleData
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


def fit(
    genome: Genome,
    options: FitOptions,
    *,
    window_size: int | None = None,
    scenario: Scenario | None = None,
    model: Trained | None = None,
    any_window_size: bool = False,
    knowledge: Knowledge | None = None,
    threads: int = 1,
) -> Simulator:
    """scenario: to adapt instead of fitting one. model: to check, and keep the window size of.

    knowledge: what the options state, if their file has been read already.
    """
    knowledge = knowledge or Known(options).of(
        genome.population, *(at.population for at in genome.contrasts[:1])
    )
    source = f"{genome.source} (population {genome.population})"
    try:
        genome.raise_refusal()
    except SeveralPopulations:
        # Lineages that never recombine fall into groups too.
        refusals.check_recombines(source, survey(genome)[0])
        raise
    for contrast in genome.contrasts:
        if contrast.refusal:
            raise InputError(
                f"its contrast {contrast.population} cannot be used: {contrast.refusal}"
            )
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
        size = window_size or scales.choose_window_size(main, contrasted=bool(genome.contrasts))
        fitter = Fitter(genome, size, seen, options, threads)
        if seen.mean_map_rate and knowledge.recombination_is_mean:
            # The map knows these contigs better than the species' mean does.
            knowledge = replace(knowledge, recombination_rate=None)
        fitted, templates = fitter.fit(source, main, scenario, knowledge, 0)
        fitted, templates = fitter.with_contrast(
            source, fitted, templates, main, scenario, knowledge.pair, 0
        )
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
    said += notes.contrast(fitted)
    if options.generation_time and not fitted.rates_known:
        logger.warning("There can be no dates in years without a rate. Give --mutation-rate too.")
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
