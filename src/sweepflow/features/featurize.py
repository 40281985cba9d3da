"""The features of a genome, or of simulations."""

import functools
import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sweepflow.core.contrast import JointCounts
from sweepflow.core.errors import InputError
from sweepflow.core.frames import CENTRAL_WINDOW, WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.extraction.contrast import joint_counts, read_together, with_contrast
from sweepflow.extraction.genome import Genome
from sweepflow.features.arrays import frame_arrays
from sweepflow.features.definition import Definition
from sweepflow.features.frames import Frames, Stack, join
from sweepflow.features.names import CHANNELS, CONTRAST_CHANNELS
from sweepflow.features.rows import Features, Observed, concatenate, regrouped
from sweepflow.features.tracks import track_sums
from sweepflow.observation.layout import lay_out, usual_chromosomes, window_status
from sweepflow.observation.options import PhaseOptions
from sweepflow.observation.phase import Phasing, choose_phase, unsuited_reason
from sweepflow.runtime.options import Shards
from sweepflow.runtime.parallel import ordered_map
from sweepflow.scenario.model import Scenario
from sweepflow.scenario.options import NEEDS_DENSITY
from sweepflow.simulation.batches import Simulated, Simulations
from sweepflow.simulation.replicate import Replicate

LEAST_CHROMOSOMES = 4
MOST_WINDOWS = 2_000_000
# Contigs go to a process together until they have so many windows.
_WINDOWS_PER_TASK = 2000


@dataclass(frozen=True)
class Request:
    """Which features to make. Simulations of our own keep their own window size and filters.

    arrays: those that are wanted beside the usual ones; see `frame_arrays`.
    trained: the definition of a model that is to read them, which a scenario's comes before.
    phased: make the statistics of haplotypes, even if neither asks for them.
    """

    arrays: Collection[str]
    scenario: Scenario | None = None
    trained: Definition | None = None
    window_size: int | None = None
    phased: bool = False

    @property
    def definition(self) -> Definition:
        found = Definition.of(self.scenario) if self.scenario else self.trained or Definition()
        return replace(found, window_size=self.window_size or found.window_size)

    def needed_window_size(self, source: object) -> int:
        if (size := self.definition.window_size) is None:
            raise InputError(
                f"{source}: no window size. Give --scenario, --model or --window-size."
            )
        return size


def featurize(
    source: Genome | Sequence[Simulations],
    request: Request,
    part: Shards | None = None,
    threads: int = 1,
) -> Features:
    """part: the shard to make, of a genome's contigs or of the replicates."""
    return concatenate(_small_parts(source, request, part or Shards(), threads))


def featurize_in_parts(
    source: Genome | Sequence[Simulations],
    request: Request,
    part: Shards | None = None,
    threads: int = 1,
) -> Iterator[Features]:
    """As `featurize`, for what may outgrow the memory. A contig is never divided."""
    return regrouped(_small_parts(source, request, part or Shards(), threads))


def _small_parts(
    source: Genome | Sequence[Simulations], request: Request, part: Shards, threads: int
) -> Iterator[Features]:
    shard, shards = part.shard, part.shards
    if isinstance(source, Genome):
        yield from _of_genome(source, request, shard, shards, threads)
        return
    turns = (index % shards == shard - 1 for index in itertools.count())
    for simulations in source:
        definition = _definition_for(simulations, request)
        work = functools.partial(
            replicate_features,
            definition=definition,
            wanted=request.arrays,
            origin=simulations.origin,
            source=simulations.source,
        )
        own = itertools.compress(simulations, turns)
        yield from simulations.map(work, threads) if shards == 1 else [work(own)]


def _made(
    definition: Definition, chromosomes: int, wanted: Collection[str], source: str
) -> Definition:
    """The definition of what `frame_arrays` gives for such a sample."""
    if chromosomes < LEAST_CHROMOSOMES:
        raise InputError(
            f"{source}: {chromosomes} chromosomes are too few for the statistics, which compare "
            f"individuals. Give at least {LEAST_CHROMOSOMES}."
        )
    least, mapped = definition.minimum_minor_count or 1, bool(definition.mapped)
    known = replace(definition, chromosomes=chromosomes, minimum_minor_count=least, mapped=mapped)
    if known.contrast_chromosomes and "cells" not in wanted:
        raise InputError(f"{source}: {NEEDS_DENSITY}")
    channels = CONTRAST_CHANNELS if known.contrast_chromosomes else CHANNELS
    return replace(known, channels=channels).of_arrays(wanted)


def _definition_for(simulations: Simulations, request: Request) -> Definition:
    """All simulations have phase and ancestral alleles, so they serve any statistics."""
    wished = request.definition
    if request.phased and not wished.phased:
        wished = wished.with_phase(phased=True, polarised=True)
    if simulations.origin.scenario is None:
        if wished.contrast_chromosomes:
            raise InputError(f"{simulations.source}: it has one population, and the scenario two.")
        return replace(wished, mapped=False)
    own, asked = (
        Definition.of(simulations.origin.scenario),
        replace(request, trained=None).definition,
    )
    if differences := own.differences(
        replace(
            asked,
            statistics=own.statistics,
            derived_counts=None,
            contrast_chromosomes=own.contrast_chromosomes,
        )
    ):
        raise InputError(
            f"{simulations.source}: it was simulated otherwise than --scenario or --window-size "
            f"says: {'; '.join(differences)}. Leave those out, or give them to "
            "`sweepflow simulate`."
        )
    return replace(own, statistics=wished.statistics) if wished.phased and not own.phased else own


def replicate_features(
    replicates: Iterable[Replicate],
    definition: Definition,
    wanted: Collection[str],
    origin: Simulated,
    source: str = "the simulations",
) -> Features:
    """One row for each replicate, or for each window that can be scanned in those of a null."""
    rest, columns, scenario = iter(replicates), Stack(), origin.scenario
    if (first := next(rest, None)) is None:
        raise InputError(f"{source}: it has no replicate for this shard. Give fewer --shards.")
    chromosomes = scenario.sample_size if scenario else first.genotypes.chromosomes
    definition = _made(definition, chromosomes, wanted, source)
    diversities = scenario.relative_diversities() if scenario else [1.0]

    def arrays(replicate: Replicate) -> Frames:
        genotypes, kind = replicate.genotypes, int(replicate.parameters.get("kind", 0))
        size = definition.window_size or genotypes.end // WINDOWS_PER_FRAME
        edges = size * np.arange(genotypes.end // size + 1)
        identity = {"label": replicate.label, "stream": origin.stream, "index": replicate.index}
        row = identity | replicate.parameters
        centres = None
        if origin.purpose == "null":
            columns.add(_null_windows(row, genotypes, edges))
        else:
            centre = int(replicate.parameters.get("frame_start", 0)) // size + CENTRAL_WINDOW
            centres = range(centre, centre + 1)
            columns.add({name: np.array([value]) for name, value in row.items()})
        return frame_arrays(genotypes, edges, wanted, definition, centres, diversities[kind])

    frames = join(map(arrays, itertools.chain([first], rest)))
    return Features(definition, frames, columns.joined(), (origin,), source=source)


def _null_windows(
    row: dict[str, Any], genotypes: Genotypes, edges: np.ndarray
) -> dict[str, np.ndarray]:
    """The columns of a replicate's windows. A sweep's position is from the chromosome's start."""
    inner, status = (
        edges[CENTRAL_WINDOW:-CENTRAL_WINDOW],
        window_status(genotypes, genotypes, edges),
    )
    row = {name: value for name, value in row.items() if not name.startswith("second_")}
    row["position"] += row.pop("frame_start", 0)
    columns = {name: np.full(len(status), value) for name, value in row.items()}
    return columns | {"start": inner[:-1], "end": inner[1:], "status": status}


def _unscanned_reason(
    contig: Genotypes, definition: Definition, wanted: Collection[str], own: Scenario | None
) -> str | None:
    """own: its scenario, if it is of another kind."""
    if contig.chromosomes != (own.sample_size if own else definition.chromosomes):
        return "other_sample_size"
    if other := contig.contrast:
        second = (
            own.contrast.sample_size if own and own.contrast else definition.contrast_chromosomes
        )
        if not other.snps.end:
            return "not_in_contrast"
        if other.snps.chromosomes != second:
            return "other_sample_size"
        if definition.phased and not other.snps.phased:
            return "not_phased"
    if definition.mapped and not len(contig.genetic_map):
        return "not_in_genetic_map"
    polarised = definition.polarised or bool(definition.derived_counts and "counts" in wanted)
    return unsuited_reason(contig, phased=definition.phased, polarised=polarised)


def _of_genome(
    genome: Genome, request: Request, shard: int, shards: int, threads: int
) -> Iterator[Features]:
    definition, source = request.definition, genome.source
    if request.phased and not definition.phased:
        phase = choose_phase(source, [*map(Phasing.of, genome.read())], PhaseOptions(phased=True))
        definition = definition.with_phase(phased=True, polarised=phase.polarised_fraction > 0)
    window_size = request.needed_window_size(source)
    if bool(definition.contrast_chromosomes) != bool(genome.contrasts):
        raise InputError(
            f"{source}: the genotypes of a contrast need the scenario that was fitted with it, and "
            "that scenario or its model needs them. Give both."
        )
    lengths = np.array([contig.end - contig.start for contig in genome.contigs])
    if lengths.sum() > MOST_WINDOWS * window_size:
        raise InputError(
            f"{source}: it has over {MOST_WINDOWS:,} windows of {window_size:,} bp, which is the "
            "limit. Give a larger --window-size."
        )
    scenario, every = request.scenario, [contig.name for contig in genome.contigs]
    skipped = scenario.observation.skipped_contigs if scenario else {}
    kinds = dict(zip(every, scenario.kind_of(every), strict=True)) if scenario else {}
    scanned = [at for at in genome.contigs if at.name not in skipped and not kinds.get(at.name)]
    chromosomes = usual_chromosomes(scanned or genome.contigs)
    definition = _made(definition, chromosomes, request.arrays, source)
    # Shards are runs of contigs of about equal length. One without any still has the columns.
    owners = (np.cumsum(lengths) - lengths / 2) * shards // max(lengths.sum(), 1) + 1
    own = np.flatnonzero(owners == shard)
    tasks = np.cumsum(lengths[own] // window_size + WINDOWS_PER_FRAME) // _WINDOWS_PER_TASK
    groups = np.split(own, np.flatnonzero(np.diff(tasks)) + 1) if len(own) else [np.zeros(1, int)]
    origin = Observed(purpose="observed", shard=(shard, shards), data=genome.extracted())
    work = functools.partial(_of_contigs, request=request, definition=definition, origin=origin)
    for part in ordered_map(work, [*map(genome.only, groups)], threads, "Featurizing the genome"):
        part = replace(part, origins=(origin,), source=f"population {genome.population}")
        yield part if len(own) else part.take(np.arange(0))


def _read(genome: Genome) -> Iterator[tuple[Genotypes, list[JointCounts]]]:
    """Each contig, and the `others` of `track_sums`."""
    if not genome.contrasts:
        return ((contig, []) for contig in genome.read())
    return (
        (
            with_contrast(own, second),
            [joint_counts(at, third) for third in rest for at in (own, second)],
        )
        for own, second, *rest in read_together(genome)
    )


def _of_contigs(
    genome: Genome, request: Request, definition: Definition, origin: Observed
) -> Features:
    scenario, names, parts = request.scenario, [contig.name for contig in genome.contigs], []
    skipped = scenario.observation.skipped_contigs if scenario else {}
    kinds = scenario.kind_of(names) if scenario else [0] * len(names)
    diversities = scenario.relative_diversities() if scenario else [1.0]
    size = request.needed_window_size(genome.source)
    for (genotypes, others), kind in zip(_read(genome), kinds, strict=True):
        own = scenario.kinds[kind] if scenario and kind else None
        reason = skipped.get(genotypes.contig) or _unscanned_reason(
            genotypes, definition, request.arrays, own
        )
        if not definition.mapped:
            genotypes = replace(genotypes, genetic_map=np.empty((0, 2)))
        layout = lay_out(genotypes, size, definition.minimum_minor_count or 1)
        edges = np.clip(layout.inner_edges, genotypes.start, genotypes.end)
        status = layout.status if reason is None else np.full(len(layout.status), reason)
        columns = {"chrom": np.full(len(status), genotypes.contig), "start": edges[:-1]}
        columns |= {"end": edges[1:], "status": status}
        arrays = frame_arrays(
            layout.genotypes, layout.edges, request.arrays, definition, diversity=diversities[kind]
        )
        arrays.windows.update(
            track_sums(layout.genotypes, layout.edges, others, phased=definition.phased)
        )
        parts.append(Features(definition, arrays, columns, (origin,)))
    return concatenate(parts)
