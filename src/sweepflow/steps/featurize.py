"""The `featurize` step."""

import itertools
import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sweepflow.architectures import ARRAYS, choose_architecture
from sweepflow.coalescent.batches import Batch
from sweepflow.coalescent.observe import lay_template, mispolarise
from sweepflow.errors import InputError
from sweepflow.features import Definition, Features, concatenate
from sweepflow.fitting.layout import lay_out, usual_chromosomes
from sweepflow.fitting.phase import choose_phase, unsuited_reason
from sweepflow.fitting.survey import survey
from sweepflow.formats.archive import archive_kind
from sweepflow.formats.diploshic_sets import labelled_ms_files, stream_of
from sweepflow.formats.feature_file import write_features
from sweepflow.formats.fvec import FeatureVectors, write_fvec
from sweepflow.formats.genotype_file import GenotypeFiles
from sweepflow.formats.model_file import read_model
from sweepflow.formats.ms import read_ms
from sweepflow.formats.output import protect_inputs
from sweepflow.formats.simulation_file import read_blocks, read_origin
from sweepflow.formats.text import rereadable
from sweepflow.frames import CENTRAL_WINDOW, SWEEP_CLASSES, WINDOWS_PER_FRAME
from sweepflow.genotypes import Genotypes
from sweepflow.progress import progress
from sweepflow.replicate import Replicate
from sweepflow.scenario.files import load_scenario, load_templates, parse_scenario, scenario_files
from sweepflow.scenario.model import Observation, Scenario
from sweepflow.statistics.frame_features import frame_arrays, replicate_features

logger = logging.getLogger(__name__)

LEAST_CHROMOSOMES = 4
MOST_WINDOWS = 2_000_000


def featurize(
    *,
    inputs: Sequence[Path],
    out: Path,
    scenario: str | Path | None = None,
    observation: Path | None = None,
    model: Path | None = None,
    window_size: int | None = None,
    architecture: str | None = None,
    phased: bool = False,
    out_format: str = "features",
    label: str | None = None,
    sweep_window: int | None = None,
    shard: int = 1,
    shards: int = 1,
) -> None:
    given = load_scenario(scenario) if scenario else None
    stored = read_model(model) if model else None
    definition = stored.definition if stored else Definition()
    definition = given.feature_definition() if given else definition
    definition = replace(definition, window_size=window_size or definition.window_size)
    chosen = choose_architecture(architecture, stored.architecture if stored else None, model)
    wanted = () if out_format == "fvec" else ARRAYS[chosen]
    if shard > shards:
        raise InputError(f"there is no shard {shard} of {shards}. Keep --shard within --shards.")
    if architecture and out_format == "fvec":
        logger.warning("--architecture has no effect, since an .fvec file has a fixed layout.")

    with rereadable(inputs) as inputs:
        kinds = {None if path.is_dir() else archive_kind(path) for path in inputs}
        files = _ms_files(inputs, kinds, label, sweep_window)
        read = [*inputs, *(entry[0] for entry in files), model]
        protect_inputs({"--out": out}, read + scenario_files(given, scenario, observation))
        if observation and not (files and given):
            logger.warning("--observation has no effect: it is for ms files, with --scenario.")
        if phased and not definition.phased:
            polarised = kinds != {"genotypes"} or _is_polarised(GenotypeFiles(inputs))
            definition = definition.with_phase(phased=True, polarised=polarised)
        turns = (index % shards == shard - 1 for index in itertools.count())
        if kinds == {"simulations"}:
            asked = given.feature_definition() if given else Definition()
            asked = replace(asked, window_size=window_size or asked.window_size)
            parts = [_of_simulations(path, definition, asked, wanted, turns) for path in inputs]
            features = concatenate(parts, inputs)
        elif kinds not in ({"genotypes"}, {None}):
            raise InputError(
                f"{inputs[0]}: featurize reads files from extract, files from simulate or ms "
                "files, one kind at a time."
            )
        elif definition.window_size is None:
            raise InputError(
                f"{inputs[0]}: no window size. Give --scenario, --model or --window-size."
            )
        elif kinds == {"genotypes"}:
            features = _of_genotypes(inputs, definition, given, wanted, shard, shards)
        else:
            templates = load_templates(given, str(scenario), observation) if given else []
            seen = given.observation if given else Observation()
            parts = [_of_ms(*entry, definition, seen, templates, wanted, turns) for entry in files]
            features = concatenate(parts, [entry[0] for entry in files])

    if out_format == "fvec":
        features = features.take(features.usable)
        places = [features.columns.get(name) for name in ("chrom", "start", "end")]
        write_fvec(
            out, FeatureVectors(features.definition.names, features.arrays["normalised"], *places)
        )
    else:
        write_features(out, features)


def featurize_batch(batch: Batch, wanted: Collection[str]) -> Features:
    """What `simulate` and then `featurize` give, without the file between them."""
    definition = batch.simulator.scenario.feature_definition()
    return replicate_features(batch.replicates(), definition, wanted, batch.origin())


def _is_polarised(files: GenotypeFiles) -> bool:
    """Refuses genotypes that are not phased."""
    phase = choose_phase(files.source, survey(files).pieces, None, None, asked=True)
    return phase.polarised_fraction > 0


def _check_sample(source: Path, chromosomes: int) -> None:
    if chromosomes < LEAST_CHROMOSOMES:
        raise InputError(
            f"{source}: {chromosomes} chromosomes are too few for the statistics, which compare "
            f"individuals. Give at least {LEAST_CHROMOSOMES}."
        )


def _ms_files(
    inputs: Sequence[Path], kinds: set[str | None], label: str | None, sweep_window: int | None
) -> list[tuple[Path, str | None, int | None]]:
    """Each with its class and its sweep's window. Only single ms files take those from options."""
    singles = [path for path in inputs if kinds == {None} and not path.is_dir()]
    if (label or sweep_window is not None) and not singles:
        raise InputError(
            f"{inputs[0]}: --class and --sweep-window are for single ms files. Leave them out."
        )
    if sweep_window is not None:
        fitting = (
            SWEEP_CLASSES if sweep_window == CENTRAL_WINDOW else ("linked_hard", "linked_soft")
        )
        if label not in fitting:
            raise InputError(f"--sweep-window {sweep_window} needs --class {' or '.join(fitting)}.")
    return [
        entry
        for path in (inputs if kinds == {None} else [])
        for entry in ([(path, label, sweep_window)] if path in singles else labelled_ms_files(path))
    ]


def _own_share(
    path: Path, replicates: Iterable[Replicate], turns: Iterator[bool]
) -> Iterator[Replicate]:
    """The replicates of this shard. turns: whether each next one is."""
    own = itertools.compress(replicates, turns)
    if (first := next(own, None)) is None:
        raise InputError(f"{path}: it has no replicate for this shard. Give fewer --shards.")
    return itertools.chain([first], own)


def _of_simulations(
    path: Path,
    wished: Definition,
    asked: Definition,
    wanted: Collection[str],
    turns: Iterator[bool],
) -> Features:
    """All simulations have phase and ancestral alleles, so they serve the statistics `wished`.

    asked: what the options say of the frames, which simulations cannot change.
    """
    origin = read_origin(path)
    scenario = parse_scenario(origin["scenario"], path)
    _check_sample(path, scenario.sample_size)
    replicates = (each for block in read_blocks(path) for each in block)
    definition = scenario.feature_definition()
    asked = replace(asked, statistics=definition.statistics, derived_counts=None)
    if differences := definition.differences(asked):
        raise InputError(
            f"{path}: it was simulated otherwise than --scenario or --window-size says: "
            f"{'; '.join(differences)}. Leave those out, or give them to `sweepflow simulate`."
        )
    if wished.phased and not definition.phased:
        definition = replace(definition, statistics=wished.statistics)
    shown = progress(_own_share(path, replicates, turns), "Featurizing", "replicates")
    return replicate_features(shown, definition, wanted, origin)


def _of_ms(
    path: Path,
    label: str | None,
    sweep_window: int | None,
    definition: Definition,
    seen: Observation,
    templates: Sequence[Genotypes],
    wanted: Collection[str],
    turns: Iterator[bool],
) -> Features:
    window_size, least = definition.window_size or 0, definition.minimum_minor_count or 1
    window = CENTRAL_WINDOW if label in SWEEP_CLASSES else sweep_window
    parameters = {"position": np.nan if window is None else (window + 0.5) * window_size}
    origin = {"purpose": "training", "stream": stream_of(path)}
    generator = np.random.default_rng(int(origin["stream"], 16))
    sizes = set()

    def replicates() -> Iterator[Replicate]:
        for index, genotypes in enumerate(read_ms(path, WINDOWS_PER_FRAME * window_size)):
            _check_sample(path, genotypes.chromosomes)
            sizes.add(genotypes.chromosomes)
            if templates:
                template = templates[int(generator.integers(len(templates)))]
                if (template.chromosomes, template.end) != (genotypes.chromosomes, genotypes.end):
                    raise InputError(
                        f"{path}: the scenario's mask and missing calls are for "
                        f"{template.chromosomes} chromosomes and frames of {template.end:,} bp. "
                        "Simulate that many, and keep the scenario's window size."
                    )
                # The file was not simulated with the template's map.
                genotypes = lay_template(
                    genotypes, replace(template, genetic_map=genotypes.genetic_map), generator
                )
            if seen.polarised_fraction:
                shares = (seen.polarised_fraction, seen.mispolarised_fraction)
                genotypes = mispolarise(genotypes, *shares, generator)
            yield Replicate(genotypes.common(least), label or "", index, parameters)

    shown = progress(_own_share(path, replicates(), turns), path.name, "replicates")
    features = replicate_features(shown, definition, wanted, origin)
    return replace(
        features,
        definition=replace(
            features.definition, chromosomes=sizes.pop(), minimum_minor_count=least, mapped=False
        ),
    )


def _of_genotypes(
    paths: Sequence[Path],
    definition: Definition,
    scenario: Scenario | None,
    wanted: Collection[str],
    shard: int,
    shards: int,
) -> Features:
    files = GenotypeFiles(paths)
    window_size, least = definition.window_size or 0, definition.minimum_minor_count or 1
    lengths = np.array([contig.end - contig.start for contig in files.contigs])
    if lengths.sum() > MOST_WINDOWS * window_size:
        raise InputError(
            f"{paths[0]}: it has over {MOST_WINDOWS:,} windows of {window_size:,} bp, which is the "
            "limit. Give a larger --window-size."
        )
    skipped = scenario.observation.skipped_contigs if scenario else {}
    scanned = [contig for contig in files.contigs if contig.name not in skipped]
    chromosomes = usual_chromosomes(scanned or files.contigs)
    _check_sample(paths[0], chromosomes)
    # Shards are runs of contigs of about equal length. One without any still has the columns.
    owners = (np.cumsum(lengths) - lengths / 2) * shards // max(lengths.sum(), 1) + 1
    names = [files.contigs[index].name for index in np.flatnonzero(owners == shard)]
    origin: dict[str, Any] = {
        "purpose": "observed",
        "shard": [shard, shards],
        "data": {
            "population": files.population,
            "records": files.counts,
            "calls": files.calls,
            "notes": files.notes,
        },
    }
    definition = replace(
        definition.of_arrays(wanted),
        chromosomes=chromosomes,
        minimum_minor_count=least,
        mapped=bool(definition.mapped),
    )

    parts = []
    contigs = (
        files.read(names)
        if names
        else (c.within(0, 1) for c in files.read([files.contigs[0].name]))
    )
    for genotypes in progress(contigs, "Featurizing", "contigs", len(names)):
        reason = skipped.get(genotypes.contig)
        if reason is None and genotypes.chromosomes != chromosomes:
            reason = "other_sample_size"
        elif reason is None and definition.mapped and not len(genotypes.genetic_map):
            reason = "not_in_genetic_map"
        reason = reason or unsuited_reason(genotypes, definition)
        if not definition.mapped:
            genotypes = replace(genotypes, genetic_map=np.empty((0, 2)))
        layout = lay_out(genotypes, window_size, least)
        edges = np.clip(layout.inner_edges, genotypes.start, genotypes.end)
        status = layout.status if reason is None else np.full(len(layout.status), reason)
        columns = {"chrom": np.full(len(status), genotypes.contig), "start": edges[:-1]}
        columns |= {"end": edges[1:], "status": status}
        arrays = frame_arrays(layout.genotypes, layout.edges, wanted, definition)
        parts.append(Features(definition, arrays, columns, origin))
    features = concatenate(parts)
    return features if names else features.take(np.arange(0))
