"""Replicates in other programs' formats."""

import hashlib
import itertools
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CENTRAL_WINDOW, SWEEP_CLASSES, WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.formats.ms import read_ms, write_ms
from sweepflow.formats.table import write_table
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.observation.model import Observation
from sweepflow.observation.observe import draw_template, observe
from sweepflow.runtime.progress import progress
from sweepflow.simulation.batches import Simulated, Simulations
from sweepflow.simulation.replicate import Replicate
from sweepflow.simulation.replicates import Simulator

logger = logging.getLogger(__name__)

_MS_NAME = re.compile(r"(?:^|[._-])(?:(hard|soft)_(\d+)|neut(?:ral)?)(?:[._-]|$)")


def stream_of(path: Path) -> str:
    """A name for the replicates in someone else's file, by which copies of it are recognised."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def labelled_ms_files(folder: Path) -> list[tuple[Path, str, int | None]]:
    """The files in a folder that are named neut or hard_0 … soft_10, their classes and windows."""
    found: list[tuple[Path, str, int | None]] = []
    for path in sorted(folder.iterdir()):
        match = _MS_NAME.search(path.name)
        if not match or path.name.startswith(".") or path.suffix in (".fvec", ".log", ".tsv"):
            continue
        if match[1] is None:
            found.append((path, "neutral", None))
        elif (window := int(match[2])) < WINDOWS_PER_FRAME:
            found.append((path, ("" if window == CENTRAL_WINDOW else "linked_") + match[1], window))
        else:
            raise InputError(f"{path}: a frame has windows 0 to 10. Simulate 11 subwindows.")
    if not found:
        raise InputError(
            f"{folder}: no file is named like neut, hard_0 or soft_10. Rename them, or give each "
            "with --class."
        )
    return found


def ms_simulations(
    path: Path,
    label: str | None,
    window: int | None,
    length: int,
    seen: Observation,
    templates: Sequence[Genotypes],
) -> Simulations:
    """An ms file's frames of `length` bases, observed as our own replicates are.

    window: that of a linked sweep.
    """
    stream, window = stream_of(path), CENTRAL_WINDOW if label in SWEEP_CLASSES else window
    middle = np.nan if window is None else (window + 0.5) * (length // WINDOWS_PER_FRAME)

    def replicates() -> Iterator[Replicate]:
        generator = np.random.default_rng(int(stream, 16))
        for index, whole in enumerate(progress(read_ms(path, length), path.name, "replicates")):
            template = draw_template(templates, generator)
            if template and (template.chromosomes, template.end) != (whole.chromosomes, length):
                raise InputError(
                    f"{path}: the scenario's mask and missing calls are for "
                    f"{template.chromosomes} chromosomes and frames of {template.end:,} bp. "
                    "Simulate that many, and keep the scenario's window size."
                )
            genotypes = observe(whole, seen, template, generator, for_training=True)
            # The file was not simulated with the template's map.
            genotypes = replace(genotypes, genetic_map=whole.genetic_map)
            yield Replicate(genotypes, label or "", index, {"position": middle})

    return Simulations(Simulated(purpose="training", stream=stream), [replicates], source=str(path))


def for_ms_format(simulator: Simulator) -> Simulator:
    seen = simulator.scenario.observation
    losses = (seen.thinned_fraction, seen.thinned_edge_fraction, seen.added_gap_fraction)
    if simulator.templates or seen.polarised_fraction or any(losses):
        logger.info(
            "The ms format cannot hold masks, missing calls or unknown ancestral alleles, so these "
            "replicates are complete. `featurize --scenario` observes them as the data were."
        )
    return replace(simulator, observes=False)


def parameters_path(out: Path) -> Path:
    return Path(f"{out}.parameters.tsv")


def export_simulations(out: Path, simulations: Simulations, threads: int, *, vcf: bool) -> None:
    """Write ms, or VCF in which each replicate is a contig, and the parameters beside it."""
    rows, origin = [], simulations.origin

    def stretches() -> Iterator[Genotypes]:
        for each in itertools.chain.from_iterable(simulations.map(list, threads)):
            name = f"{each.label}_{each.index}"
            rows.append({"replicate": name, "class": each.label} | each.parameters)
            yield replace(each.genotypes, contig=name)

    if vcf:
        write_vcf(out, stretches())
    else:
        size = origin.scenario.sample_size if origin.scenario else 0
        count = simulations.count or 0
        write_ms(out, stretches(), count=count, chromosomes=size, comment=str(origin.seed))
    write_table(parameters_path(out), {name: [row[name] for row in rows] for name in rows[0]})
