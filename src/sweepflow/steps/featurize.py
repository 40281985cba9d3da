"""The `featurize` step."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sweepflow.architectures import ARRAYS, DEFAULT_ARCHITECTURE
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
from sweepflow.formats.simulation_file import read_blocks, read_origin
from sweepflow.frames import CENTRAL_WINDOW, SWEEP_CLASSES, WINDOWS_PER_FRAME
from sweepflow.genotypes import Genotypes
from sweepflow.progress import progress
from sweepflow.replicate import Replicate
from sweepflow.scenario.files import load_scenario, load_templates, parse_scenario
from sweepflow.scenario.model import Observation, Scenario
from sweepflow.statistics.frame_features import frame_arrays, replicate_features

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
    definition = given.feature_definition() if given else Definition()
    if model:
        stored = read_model(model)
        architecture, definition = stored.architecture, definition if given else stored.definition
    definition = replace(definition, window_size=window_size or definition.window_size)
    wanted = () if out_format == "fvec" else ARRAYS[architecture or DEFAULT_ARCHITECTURE]

    kinds = {None if path.is_dir() else archive_kind(path) for path in inputs}
    if phased and not definition.phased:
        polarised = kinds != {"genotypes"} or _is_polarised(GenotypeFiles(inputs))
        definition = definition.with_phase(phased=True, polarised=polarised)
    if kinds == {"simulations"}:
        features = concatenate(
            [_of_simulations(path, definition, wanted) for path in inputs], inputs
        )
    elif kinds not in ({"genotypes"}, {None}):
        raise InputError(
            f"{inputs[0]}: featurize reads files from extract, files from simulate or ms files, "
            "one kind at a time."
        )
    elif definition.window_size is None:
        raise InputError(f"{inputs[0]}: no window size. Give --scenario, --model or --window-size.")
    elif kinds == {"genotypes"}:
        features = _of_genotypes(inputs, definition, given, wanted, shard, shards)
    else:
        files = [
            entry
            for path in inputs
            for entry in (
                labelled_ms_files(path) if path.is_dir() else [(path, label, sweep_window)]
            )
        ]
        templates = load_templates(given, str(scenario), observation) if given else []
        seen = given.observation if given else Observation()
        parts = [_of_ms(*entry, definition, seen, templates, wanted) for entry in files]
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


def _of_simulations(path: Path, asked: Definition, wanted: Collection[str]) -> Features:
    """All simulations have phase and ancestral alleles, so they serve any statistics."""
    origin = read_origin(path)
    scenario = parse_scenario(origin["scenario"], path)
    _check_sample(path, scenario.sample_size)
    replicates = (each for block in read_blocks(path) for each in block)
    shown = progress(replicates, "Featurizing", "replicates")
    definition = scenario.feature_definition()
    if asked.phased and not definition.phased:
        definition = replace(definition, statistics=asked.statistics)
    return replicate_features(shown, definition, wanted, origin)


def _of_ms(
    path: Path,
    label: str | None,
    sweep_window: int | None,
    definition: Definition,
    seen: Observation,
    templates: Sequence[Genotypes],
    wanted: Collection[str],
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

    shown = progress(replicates(), path.name, "replicates")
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
    if shard > shards or lengths.sum() > MOST_WINDOWS * window_size:
        raise InputError(
            f"{paths[0]}: cannot make shard {shard} of {shards} with windows of {window_size:,} "
            f"bp. Keep --shard within --shards, and the genome within {MOST_WINDOWS:,} windows."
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
        "data": {"population": files.population, "records": files.counts, "notes": files.notes},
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
