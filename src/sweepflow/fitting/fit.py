"""From a population's genotypes, and what else is known of it, to a simulator of it."""

import logging
from dataclasses import replace

from sweepflow.core.errors import InputError
from sweepflow.core.wording import describe_counts
from sweepflow.extraction.genome import Genome
from sweepflow.extraction.populations import LEAST_SCANNED_CHROMOSOMES
from sweepflow.features.definition import Definition
from sweepflow.fitting.options import FitOptions
from sweepflow.fitting.scales import ages_up_to
from sweepflow.fitting.scenario import Data, TooLittleData, adapt_scenario, fit_scenario
from sweepflow.fitting.suitability import Trained, check_suits
from sweepflow.observation.options import PhaseOptions
from sweepflow.observation.phase import choose_phase
from sweepflow.observation.survey import survey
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
) -> Simulator:
    """scenario: to adapt instead of fitting one. model: to check, and keep the window size of.

    knowledge: what the options state, if their file has been read already.
    """
    knowledge = knowledge or Known(options).of(genome.population)
    source = f"{genome.source} (population {genome.population})"
    if genome.refusal:
        raise InputError(genome.refusal)
    if model and options.max_age is not None:
        raise InputError(f"{model.source}: it has learned its ages already. Leave out --max-age.")
    window_size = window_size or (model.definition.window_size if model else None)
    try:
        data = _surveyed(genome, source, options, scenario, model.definition if model else None)
        if data.mean_map_rate and knowledge.recombination_is_mean:
            # The map knows these contigs better than the species' mean does.
            knowledge = replace(knowledge, recombination_rate=None)
        if scenario:
            fitted, templates = adapt_scenario(data, scenario, window_size, knowledge)
        else:
            fitted, templates = fit_scenario(data, window_size, knowledge)
    except TooLittleData as error:
        masked, used = genome.counts["masked"], genome.counts["used"]
        if masked <= used:
            raise
        raise InputError(
            f"{source}: {masked / (masked + used):.0%} of the SNPs were masked, which leaves too "
            "little to scan. --mask takes the bases to keep, and --exclude those to leave out. "
            "Give the file to the other option, or check its assembly."
        ) from error
    if options.max_age is not None:
        ages = ages_up_to(options.max_age, fitted.effective_size())
        fitted = fitted.changed(sweeps=fitted.sweeps.changed(age=ages))
    if model:
        check_suits(model, fitted, source, any_window_size=any_window_size)
    seen = fitted.observation.changed(checksum=checksum_of(pack_block(templates)))
    simulator = Simulator.of(fitted.changed(observation=seen), templates)
    for note in fitted.notes:
        logger.info(note)
    return simulator


def _surveyed(
    genome: Genome,
    source: str,
    options: FitOptions,
    given: Scenario | None,
    trained: Definition | None,
) -> Data:
    if not any(contig.snps for contig in genome.contigs):
        raise TooLittleData(
            f"{source}: no record is a usable SNP ({describe_counts(genome.counts)}). SNPs need "
            "single bases as alleles, PASS or . as FILTER, and two alleles in this population."
        )
    surveyed = survey(genome)
    if (chromosomes := surveyed.pieces[0].chromosomes) < (needed := LEAST_SCANNED_CHROMOSOMES):
        raise InputError(
            f"{source}: {chromosomes} chromosomes are too few to find sweeps. Give at least "
            f"{needed}, which is {needed // 2} diploid individuals."
        )
    least, map_rate = surveyed.minimum_minor_count(), surveyed.mean_map_rate()
    # A trained model decides; else haploids use phase, and diploids when it is asked for.
    haploid = not any((piece.ploidy == 2).any() for piece in surveyed.pieces)
    phased = options.phased or (trained.phased if trained else haploid)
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
    phase = choose_phase(source, surveyed.pieces, asked, ancestral=ancestral)
    return Data(source, surveyed, least, map_rate, phase, options.seed)
