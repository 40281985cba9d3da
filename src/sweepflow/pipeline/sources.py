"""Opening the several kinds of file that `featurize` takes."""

import contextlib
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CENTRAL_WINDOW, CLASSES, WINDOWS_PER_FRAME
from sweepflow.extraction.genome import Genome
from sweepflow.features.featurize import Request
from sweepflow.formats.text import rereadable
from sweepflow.observation.model import Observation
from sweepflow.observation.observe import templates_of
from sweepflow.runtime.archive import archive_kind
from sweepflow.scenario.files import load_templates
from sweepflow.simulation.batches import Simulations
from sweepflow.simulation.exchange import labelled_ms_files, ms_simulations
from sweepflow.simulation.store import read_simulations

logger = logging.getLogger(__name__)


def files_in_folders(paths: Sequence[Path]) -> list[Path]:
    return [file for path in paths if path.is_dir() for file, _, _ in labelled_ms_files(path)]


@contextlib.contextmanager
def open_sources(
    paths: Sequence[Path],
    request: Request,
    scenario: str | None,
    observation: Path | None,
    label: str | None,
    sweep_window: int | None,
) -> Iterator[Genome | list[Simulations]]:
    """scenario: where the request's was read from. That and the rest matter only to ms files."""
    with rereadable(paths) as paths:
        kinds = {None if path.is_dir() else archive_kind(path) for path in paths}
        if (label or sweep_window is not None) and (
            kinds != {None} or all(map(Path.is_dir, paths))
        ):
            raise InputError(
                f"{paths[0]}: --class and --sweep-window are for single ms files. Leave them out."
            )
        if sweep_window is not None:
            suitable = CLASSES[:2] if sweep_window == CENTRAL_WINDOW else CLASSES[2:4]
            if label not in suitable:
                raise InputError(
                    f"--sweep-window {sweep_window} needs --class {' or '.join(suitable)}."
                )
        if observation and not (kinds == {None} and scenario):
            logger.warning("--observation has no effect: it is for ms files, with --scenario.")
        if kinds == {"genotypes"}:
            yield Genome.among(paths, request.scenario.contrast_names if request.scenario else [])
        elif kinds == {"simulations"}:
            yield [read_simulations(path) for path in paths]
        elif kinds == {None}:
            length = WINDOWS_PER_FRAME * request.needed_window_size(paths[0])
            seen = Observation(minimum_minor_count=request.definition.minimum_minor_count or 1)
            masks = []
            if given := request.scenario:
                seen = given.observation
                masks = templates_of(load_templates(given, str(scenario), observation), 0)
            yield [
                ms_simulations(*file, length, seen, masks)
                for path in paths
                for file in (
                    labelled_ms_files(path) if path.is_dir() else [(path, label, sweep_window)]
                )
            ]
        else:
            raise InputError(
                f"{paths[0]}: featurize reads files from extract, files from simulate or ms "
                "files, one kind at a time."
            )
