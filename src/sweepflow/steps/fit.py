"""The `fit` step."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sweepflow.coalescent.history import SizeHistory
from sweepflow.coalescent.replicates import Simulator
from sweepflow.errors import InputError
from sweepflow.fitting.phase import choose_phase
from sweepflow.fitting.scenario import Data, adapt_scenario, fit_scenario
from sweepflow.fitting.survey import survey
from sweepflow.formats.genotype_file import GenotypeFiles
from sweepflow.formats.model_file import read_model
from sweepflow.models.model import Model
from sweepflow.scenario.files import load_scenario, parse_scenario, save_scenario
from sweepflow.scenario.knowledge import Knowledge
from sweepflow.scenario.model import Scenario

logger = logging.getLogger(__name__)

LEAST_CHROMOSOMES = 10
# How far the data's θ and ρ may lie outside the range that a model was trained on.
_TOLERATED_FACTORS = {"mutation_rate": 2.0, "recombination_rate": 5.0}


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
    species: str | None = None,
    demography: str | None = None,
    mutation_rate: float | None = None,
    recombination_rate: float | None = None,
) -> None:
    files = GenotypeFiles(genotypes)
    source = f"{files.source} (population {files.population})"
    given = load_scenario(scenario) if scenario else None
    trained = read_model(model) if model else None
    knowledge = Knowledge.from_options(
        species, demography, mutation_rate, recombination_rate, files.population
    )
    if files.refusal:
        raise InputError(files.refusal)
    if not any(contig.snps for contig in files.contigs):
        causes = ", ".join(f"{count:,} {cause}" for cause, count in files.counts.items() if count)
        raise InputError(
            f"{source}: no record is a usable SNP ({causes}). Check the filters and the mask."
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
        map_rate = map_rate if trained.definition.mapped else None
    if map_rate and recombination_rate is None:
        # The map knows these contigs better than the species' mean does.
        knowledge = replace(knowledge, recombination_rate=None)
    if given and given.observation.phased:
        phased = True
    if given and given.observation.polarised_fraction and mispolarisation is None:
        mispolarisation = given.observation.mispolarised_fraction
    definition = trained.definition if trained else None
    phase = choose_phase(source, surveyed.pieces, definition, mispolarisation, asked=phased)
    data = Data(source, surveyed, least, map_rate, phase, seed)
    if given:
        fitted, templates = adapt_scenario(data, given, window_size, knowledge)
    else:
        fitted, templates = fit_scenario(data, window_size, knowledge)
    if trained and any_window_size and trained.definition.window_size != fitted.window_size:
        # θ and ρ per window are then bound to differ too.
        definition = replace(trained.definition, window_size=None)
        trained = replace(trained, definition=definition, origin={})
    if trained:
        _check_suits(trained, fitted, model, source)
    Simulator.of(fitted)
    save_scenario(out, fitted, templates, observation)
    for note in fitted.notes:
        logger.info(note)


def _per_window(scenario: Scenario, rate: str) -> tuple[float, float]:
    size = SizeHistory.from_epochs(scenario.histories[0]).effective_size()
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
