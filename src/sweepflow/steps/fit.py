"""The `fit` step."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sweepflow.coalescent.replicates import Simulator
from sweepflow.errors import InputError
from sweepflow.extraction.dataset import describe_counts
from sweepflow.fitting.phase import choose_phase
from sweepflow.fitting.scenario import Data, TooLittleData, adapt_scenario, fit_scenario
from sweepflow.fitting.survey import survey
from sweepflow.formats.genotype_file import GenotypeFiles
from sweepflow.formats.model_file import read_model
from sweepflow.formats.output import protect_inputs
from sweepflow.genotypes import Genotypes
from sweepflow.models.model import Model
from sweepflow.scenario.files import (
    holds_templates_of,
    load_scenario,
    parse_scenario,
    save_scenario,
    scenario_files,
)
from sweepflow.scenario.knowledge import Knowledge, KnownOptions
from sweepflow.scenario.model import Scenario

logger = logging.getLogger(__name__)

LEAST_CHROMOSOMES = 10
# How far the data's θ and ρ may lie outside the range that a model was trained on.
_TOLERATED_FACTORS = {"mutation_rate": 2.0, "recombination_rate": 5.0}


@dataclass(frozen=True)
class Given:
    """What a fit is told beside the genotypes, with its files read."""

    seed: int
    scenario: Scenario | None = None
    model: Model | None = None
    model_path: Path | None = None
    any_window_size: bool = False
    phased: bool = False
    mispolarisation: float | None = None


def fit(
    *,
    genotypes: Sequence[Path],
    out: Path,
    seed: int,
    observation: Path | None = None,
    window_size: int | None = None,
    scenario: str | Path | None = None,
    model: Path | None = None,
    any_window_size: bool = False,
    phased: bool = False,
    mispolarisation: float | None = None,
    **stated: Any,
) -> None:
    """stated: the arguments of `KnownOptions`."""
    files, known = GenotypeFiles(genotypes), KnownOptions(**stated)
    start = load_scenario(scenario) if scenario else None
    trained = read_model(model) if model else None
    inputs = [*genotypes, model, known.path, *scenario_files(start, scenario)]
    if start and observation and holds_templates_of(observation, start):
        inputs.append(observation)
    templates_path = observation or out.with_suffix(".observation")
    protect_inputs({"--out": out, "the new observation file": templates_path}, inputs)
    if any_window_size and not model:
        logger.warning("--any-window-size has no effect without --model.")
    given = Given(seed, start, trained, model, any_window_size, phased, mispolarisation)
    fitted, templates = fit_population(files, window_size, given, known.of(files.population))
    save_scenario(out, fitted, templates, templates_path)


def fit_population(
    files: GenotypeFiles, window_size: int | None, given: Given, knowledge: Knowledge
) -> tuple[Scenario, list[Genotypes]]:
    """The scenario and its templates."""
    source = f"{files.source} (population {files.population})"
    if files.refusal:
        raise InputError(files.refusal)
    try:
        if not any(contig.snps for contig in files.contigs):
            raise TooLittleData(
                f"{source}: no record is a usable SNP ({describe_counts(files.counts)}). SNPs need "
                "single bases as alleles, PASS or . as FILTER, and two alleles in this population."
            )
        fitted, templates = _fit(files, source, window_size, given, knowledge)
    except TooLittleData as error:
        masked, used = files.counts["masked"], files.counts["used"]
        if masked <= used:
            raise
        raise InputError(
            f"{source}: {masked / (masked + used):.0%} of the "
            "SNPs were masked, which leaves too little to scan. --mask takes the bases to keep, "
            "and --exclude those to leave out. Give the file to the other option, or check its "
            "assembly."
        ) from error
    for note in fitted.notes:
        logger.info(note)
    return fitted, templates


def _fit(
    files: GenotypeFiles, source: str, window_size: int | None, told: Given, knowledge: Knowledge
) -> tuple[Scenario, list[Genotypes]]:
    given, trained, phased, mispolarisation = (
        told.scenario,
        told.model,
        told.phased,
        told.mispolarisation,
    )
    surveyed = survey(files)
    if (chromosomes := surveyed.pieces[0].chromosomes) < LEAST_CHROMOSOMES:
        raise InputError(
            f"{source}: {chromosomes} chromosomes are too few to find sweeps. Give at least "
            f"{LEAST_CHROMOSOMES}, which is {LEAST_CHROMOSOMES // 2} diploid individuals."
        )
    least, map_rate = surveyed.minimum_minor_count(), surveyed.mean_map_rate()
    if given:
        least = max(least, given.observation.minimum_minor_count)
    if trained:
        window_size = window_size or trained.definition.window_size
        least = max(least, trained.definition.minimum_minor_count or 1)
        if map_rate and not trained.definition.mapped:
            logger.warning("The genetic map is not used, since the model was trained without one.")
            map_rate = None
    if map_rate and knowledge.recombination_is_mean:
        # The map knows these contigs better than the species' mean does.
        knowledge = replace(knowledge, recombination_rate=None)
    if given and given.observation.phased:
        phased = True
    if given and given.observation.polarised_fraction and mispolarisation is None:
        mispolarisation = given.observation.mispolarised_fraction
    definition = trained.definition if trained else None
    phase = choose_phase(source, surveyed.pieces, definition, mispolarisation, asked=phased)
    data = Data(source, surveyed, least, map_rate, phase, told.seed)
    if given:
        fitted, templates = adapt_scenario(data, given, window_size, knowledge)
    else:
        fitted, templates = fit_scenario(data, window_size, knowledge)
    if trained and told.any_window_size and trained.definition.window_size != fitted.window_size:
        # θ and ρ per window are then bound to differ too.
        definition = replace(trained.definition, window_size=None)
        trained = replace(trained, definition=definition, origin={})
    if trained:
        _check_suits(trained, fitted, told.model_path, source)
    Simulator.of(fitted)
    return fitted, templates


def _per_window(scenario: Scenario, rate: str) -> tuple[float, float]:
    size = scenario.effective_size()
    return getattr(scenario, rate).scaled(4 * size * scenario.window_size).bounds


def _check_suits(model: Model, fitted: Scenario, path: object, source: str) -> None:
    differences = model.definition.differences(fitted.feature_definition())
    if model.origin.get("scenario") and not differences:
        trained = parse_scenario(model.origin["scenario"], path)
        for (rate, factor), name in zip(_TOLERATED_FACTORS.items(), ("theta", "rho"), strict=True):
            (low, high), needed = _per_window(trained, rate), _per_window(fitted, rate)
            if (
                not low / factor
                <= (middle := (needed[0] * needed[1]) ** 0.5 or needed[1] / 2)
                <= high * factor
            ):
                differences.append(
                    f"{name} per window {low:.3g} to {high:.3g} against {middle:.3g}"
                )
    if differences:
        raise InputError(
            f"the model {path} does not match {source}: {'; '.join(differences)}. Leave out "
            "--model to train one for these data."
        )
