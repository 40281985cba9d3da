"""Size histories from a Demes file, a stdpopsim model or a table, and a species' mean rates."""

import itertools
import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.history import Epoch
from sweepflow.formats.histories import REMEDY, Scales, read_sizes
from sweepflow.formats.text import open_text

if TYPE_CHECKING:
    import demes
    import msprime
    import stdpopsim

logger = logging.getLogger(__name__)

_DEMES_KEY = r"""^[^#\n]*\b(demes|time_units)["']?\s*:"""
_RATE_STEPS = 500
# A table with more sizes than this has its like neighbours merged.
_MOST_EPOCHS = 500
# Neighbouring steps of a coalescence-rate history are merged while log size stays this close.
_MERGED_CHANGE = 0.05
# Further back than this chance that two lineages are still apart, the last size is kept.
_LEAST_SURVIVAL = 1e-6
# Lineages in populations with no contact cannot coalesce, which is an infinite size.
_LARGEST_SIZE = 1e10


@dataclass(frozen=True)
class Pair:
    """Two populations of a model, without its others; see `SecondPopulation`.

    histories: each follows its chief ancestors. migration: the means since the split.
    """

    histories: tuple[list[Epoch], list[Epoch]]
    split: float
    migration: tuple[float, float]


@dataclass(frozen=True)
class Demography:
    """One population's size history, newest epoch first, with a sentence on where it is from.

    The rates are per base and generation and the generation time is in years, where the model was
    calibrated with them.
    """

    epochs: list[Epoch]
    description: str
    mutation_rate: float | None = None
    recombination_rate: float | None = None
    generation_time: float | None = None
    pair: Pair | None = None


@dataclass(frozen=True)
class HistorySource:
    """name: of a file or of a stdpopsim model. deme: the population after a colon.

    text: the file's, which is read only once so that it may be a pipe.
    """

    name: str
    deme: str | None
    text: str | None

    @classmethod
    def open(cls, source: str) -> "HistorySource":
        name, deme = source, None
        if ":" in source and not Path(source).exists():
            name, _, deme = source.rpartition(":")
        if not Path(name).exists() or Path(name).is_dir():
            return cls(name, deme, None)
        with open_text(Path(name)) as file:
            return cls(name, deme, file.read())

    def read(
        self,
        *,
        species: str | None,
        population: str | None,
        generation_time: float | None,
        mutation_rate: float | None,
        columns: str | None,
        contrast: str | None = None,
    ) -> Demography:
        """See `read_demography`. contrast: a second population, which a model may have too."""
        name, deme, text = self.name, self.deme, self.text
        if text is not None and not re.search(_DEMES_KEY, text, re.MULTILINE):
            usual = _find_species(species).generation_time if species else None
            scales = Scales(generation_time, usual, mutation_rate, columns)
            sizes = read_sizes(name, text.split("\n"), scales)
            if deme is not None and list(sizes.by_population) == [""]:
                raise InputError(f"{name}: it holds only one population. Leave out ':{deme}'.")
            sampled = _choose_population(name, list(sizes.by_population), deme, population)
            whose = f" of {sampled}" * (len(sizes.by_population) > 1)
            description = f"the sizes{whose} in {Path(name).name} ({sizes.method})"
            return Demography(_table_epochs(sizes.by_population[sampled]), description)
        if columns:
            raise InputError(f"{name}: it is not a table. Leave out --demography-columns.")
        if text is None:
            return _from_catalogue(name, species, deme, population, contrast)
        return _from_demes(text, name, deme, population, contrast)


def read_demography(
    source: str,
    *,
    species: str | None = None,
    population: str | None = None,
    generation_time: float | None = None,
    mutation_rate: float | None = None,
    columns: str | None = None,
) -> Demography:
    """Read a Demes file, a table of sizes, or a stdpopsim model such as HomSap/Africa_1T12.

    With `species`, the model's id alone will do. The sampled population is the one in a suffix
    (`model.yaml:CEU`), or else `population` if the model has it, or else the only living one.
    Each size in a table holds from its row's generation back to the next. A table in years needs
    a `generation_time` or a species, and MSMC's a `mutation_rate`. `columns` gives a table its
    headings, such as "years,size".
    """
    return HistorySource.open(source).read(
        species=species,
        population=population,
        generation_time=generation_time,
        mutation_rate=mutation_rate,
        columns=columns,
    )


def species_constants(species: str) -> tuple[float, float, float]:
    """In stdpopsim: the mean mutation and crossover rates, and the years of a generation."""
    found = _find_species(species)
    rates = found.genome.mean_mutation_rate, found.genome.mean_recombination_rate
    return float(rates[0]), float(rates[1]), float(found.generation_time)


def _find_species(name: str) -> "stdpopsim.Species":
    import stdpopsim

    catalogue = list(stdpopsim.all_species())
    for species in catalogue:
        if name.lower() in (species.id.lower(), species.name.lower()):
            return species
    known = ", ".join(species.id for species in catalogue)
    raise InputError(f"stdpopsim has no species '{name}'. Choose one of: {known}.")


def _from_catalogue(
    name: str, given: str | None, deme: str | None, population: str | None, contrast: str | None
) -> Demography:
    match = re.fullmatch(r"(?:([A-Z][a-z]{2}[A-Z][a-z]{2})/)?(\w+)", name)
    species = match and (match[1] or given)
    if not match or not species:
        raise InputError(
            f"{name}: no such file. Give a Demes file, a table of sizes, or a stdpopsim model "
            "with its species, such as HomSap/OutOfAfrica_3G09."
        )
    found = _find_species(species)
    if given and _find_species(given) is not found:
        raise InputError(f"{name} is a model of {found.id}, but --species is {given}. Give one.")
    models = {model.id: model for model in found.demographic_models}
    if match[2] not in models:
        remedy = f"Choose one of: {', '.join(models)}." if models else REMEDY
        raise InputError(f"{name}: no such file, nor a stdpopsim model of {found.id}. {remedy}")
    model = models[match[2]]
    living = [
        each.name
        for each in model.model.populations
        if each.allow_samples and not each.default_sampling_time
    ]
    sampled = _choose_population(name, living, deme, population)
    title = f"stdpopsim's {found.id}/{model.id}"
    constants = model.mutation_rate, model.recombination_rate, model.generation_time
    pair = (
        _pair(model.model.to_demes(), sampled, contrast)
        if contrast and contrast in {*living} - {sampled}
        else None
    )
    return Demography(*_history(model.model, sampled, title), *constants, pair)


def _from_demes(
    text: str, name: str, deme: str | None, population: str | None, contrast: str | None
) -> Demography:
    import demes
    import msprime
    from ruamel.yaml import YAMLError

    try:
        graph = demes.loads(text)
        model = msprime.Demography.from_demes(graph)
    except (YAMLError, ValueError, KeyError, TypeError) as error:
        cause = " ".join(str(error).split())
        raise InputError(
            f"{name}: not a usable Demes model ({cause}). Check it with `demes parse`, and use "
            "constant or exponential epochs without selfing or cloning."
        ) from None
    living = [each.name for each in graph.demes if each.end_time == 0]
    sampled = _choose_population(name, living, deme, population)
    years = float(graph.generation_time) if graph.time_units == "years" else None
    pair = (
        _pair(graph.in_generations(), sampled, contrast)
        if contrast and contrast in {*living} - {sampled}
        else None
    )
    return Demography(*_history(model, sampled, Path(name).name), generation_time=years, pair=pair)


def _line_of(graph: "demes.Graph", name: str) -> list[tuple[str, float, float]]:
    """A deme and its chief ancestors, each with the times from and to which it is followed back."""
    line, time = [], 0.0
    while True:
        deme = graph[name]
        line.append((name, time, time := deme.start_time))
        if not deme.ancestors:
            return line
        name = deme.ancestors[int(np.argmax(deme.proportions))]


def _pair(graph: "demes.Graph", first: str, second: str) -> Pair | None:
    """None if they have no common ancestor."""
    lines = [_line_of(graph, name) for name in (first, second)]
    overlaps = [
        (one[0], other[0], max(one[1], other[1]), min(one[2], other[2]))
        for one, other in itertools.product(*lines)
    ]
    joined = [start for one, other, start, end in overlaps if one == other and start < end]
    if not joined:
        return None
    split, migrants, histories = min(joined), [0.0, 0.0], (list[Epoch](), list[Epoch]())
    for (one, other, start, end), flow in itertools.product(overlaps, graph.migrations):
        if {flow.source, flow.dest} == {one, other}:
            duration = min(end, flow.start_time, split) - max(start, flow.end_time)
            migrants[flow.dest == other] += flow.rate * max(duration, 0) / split
    for line, epochs in zip(lines, histories, strict=True):
        for name, start, _ in line:
            for epoch in reversed([at for at in graph[name].epochs if at.start_time > start]):
                time = max(epoch.end_time, start)
                sizes = graph[name].size_at(time), epoch.start_size
                final = None if sizes[0] == sizes[1] else sizes[1]
                epochs.append(Epoch(generations_ago=time, size=sizes[0], final_size=final))
    return Pair(histories, split, (migrants[0], migrants[1]))


def _choose_population(
    name: str, living: list[str], deme: str | None, population: str | None
) -> str:
    if not living:
        raise InputError(f"{name}: no population is sampled at the present. Use another model.")
    if deme is None and population not in living and len(living) == 1:
        return living[0]
    wanted = population if deme is None else deme
    if wanted is not None and wanted in living:
        return wanted
    cause = "has several populations" if wanted is None else f"has no living population '{wanted}'"
    raise InputError(
        f"{name}: the model {cause}. Name one of {', '.join(living)}, as in {name}:{living[0]}."
    )


def _history(model: "msprime.Demography", sampled: str, title: str) -> tuple[list[Epoch], str]:
    if model.num_populations > 1:
        return _coalescence_rate_epochs(model, sampled, title), (
            f"the coalescence-rate history of {sampled} in {title}: one population in which two "
            f"lineages coalesce as two from {sampled} do, in place of splits and migration"
        )
    epochs = []
    for epoch in model.debug().epochs:
        sizes = epoch.populations[0]
        epochs.append(
            Epoch(
                generations_ago=float(epoch.start_time),
                size=float(sizes.start_size),
                final_size=float(sizes.end_size) if sizes.growth_rate else None,
            )
        )
    return epochs, f"the sizes in {title}"


def _coalescence_rate_epochs(model: "msprime.Demography", sampled: str, title: str) -> list[Epoch]:
    """Constant epochs, at whose ends two lineages are as likely to be apart as in the model."""
    debugger = model.debug()
    events = debugger.epoch_start_time
    oldest_total = sum(each.start_size for each in debugger.epochs[-1].populations)
    grid = np.geomspace(1, events[-1] + 40 * oldest_total, _RATE_STEPS).round()
    # Rounding merges events that differ only by floating-point error.
    times = np.union1d(events.round(6), grid)
    # msprime's chance of still being apart leaks about 1e-7 a generation, which would shrink a
    # large population. Its rates are ratios of such chances, and are not affected.
    steps = np.union1d(times, (times[:-1] + times[1:]) / 2)
    rates, _ = debugger.coalescence_rate_trajectory(
        steps, {sampled: 2}, double_step_validation=False
    )
    log_sizes = -np.log(2 * np.fmax(rates[1::2], 0.5 / _LARGEST_SIZE))
    hazards = np.diff(times) / (2 * np.exp(log_sizes))
    kept = 1 + np.count_nonzero(np.exp(-np.cumsum(hazards)) > _LEAST_SURVIVAL)
    if kept > len(hazards) and rates[-1] < 0.5 / _LARGEST_SIZE:
        raise InputError(
            f"{title}: some ancestors of {sampled} never meet in one population. Give the "
            "model's oldest populations a common ancestor."
        )
    return _merged_epochs(times[: kept + 1], log_sizes[:kept])


def _merged_epochs(times: np.ndarray, log_sizes: np.ndarray) -> list[Epoch]:
    """Steps between the times, joined while they are alike. The chance of coalescing is kept."""
    durations = np.diff(times)
    hazards = durations / (2 * np.exp(log_sizes))
    firsts = [0]
    for step, log_size in enumerate(log_sizes):
        if abs(log_size - log_sizes[firsts[-1]]) > _MERGED_CHANGE:
            firsts.append(step)
    sizes = np.add.reduceat(durations, firsts) / (2 * np.add.reduceat(hazards, firsts))
    return [
        Epoch(generations_ago=float(time), size=float(f"{size:.5g}"))
        for time, size in zip(times[firsts], sizes, strict=True)
    ]


def _table_epochs(rows: np.ndarray) -> list[Epoch]:
    """From (rows, 2) of generations ago and diploids, in either order."""
    # A staircase drawn for a plot lists each time twice, and the older side's size comes last.
    sizes = dict((rows[::-1] if rows[0, 0] > rows[-1, 0] else rows).tolist())
    times = sorted(sizes)
    if len(times) > _MOST_EPOCHS:
        edges = np.array([0, *times[1:], 2 * times[-1]])
        return _merged_epochs(edges, np.log([sizes[time] for time in times]))
    return [
        Epoch(generations_ago=time if index else 0.0, size=sizes[time])
        for index, time in enumerate(times)
    ]
