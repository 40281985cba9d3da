"""The folder in which a run keeps its finished steps, so that a stopped one can be resumed."""

import contextlib
import hashlib
import logging
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import JsonValue

from sweepflow.core.errors import InputError
from sweepflow.core.records import JsonRecord
from sweepflow.core.wording import listing
from sweepflow.pipeline.settings import RunSettings
from sweepflow.results.folder import WORK
from sweepflow.runtime.archive import reporting_damage
from sweepflow.runtime.output import whole_folder, write_json
from sweepflow.runtime.versions import installation

logger = logging.getLogger(__name__)

_RECORD = "run.json"
# A larger input is known by its size and time, since reading it all could take an hour.
_LARGEST_DIGESTED = 2**28
_CHANGE_NO_RESULT = ("outdir", "overwrite", "resume", "threads")


class _Run(JsonRecord):
    """All that a run's results depend on. inputs: None for a pipe, which cannot be compared."""

    options: dict[str, JsonValue]
    inputs: dict[str, str | None]
    installation: dict[str, str]

    @classmethod
    def of(cls, settings: RunSettings, inputs: Sequence[Path]) -> "_Run":
        options: dict[str, JsonValue] = {
            each.flag: [*map(str, value)] if each.several else str(value)
            for each, value in settings.given()
            if each.name not in _CHANGE_NO_RESULT
        }
        states = {str(path): _state(path) for path in inputs if path.exists()}
        return cls(options=options, inputs=states, installation=installation())

    def changes_since(self, earlier: "_Run") -> list[str]:
        def unlike(now: dict, then: dict) -> list[str]:
            return [at for at in now | then if now.get(at) is None or now[at] != then.get(at)]

        programs = unlike(self.installation, earlier.installation)
        inputs = unlike(self.options, earlier.options) or unlike(self.inputs, earlier.inputs)
        return inputs + ["the installation of sweepflow"] * bool(programs)


def _state(path: Path) -> str | None:
    if not path.is_file():
        return None
    if (found := path.stat()).st_size > _LARGEST_DIGESTED:
        return f"{found.st_size} {found.st_mtime_ns}"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_resumed(settings: RunSettings) -> bool:
    return settings.resume and (settings.outdir / WORK / _RECORD).exists()


@contextlib.contextmanager
def work_folder(settings: RunSettings, inputs: Sequence[Path]) -> Iterator[Path]:
    """It goes when the run succeeds, or is refused, and stays when anything else stops it."""
    folder, run = settings.outdir / WORK, _Run.of(settings, inputs)
    if is_resumed(settings):
        with reporting_damage(folder / _RECORD):
            earlier = _Run.model_validate_json((folder / _RECORD).read_bytes())
        if changes := run.changes_since(earlier):
            raise InputError(
                f"{settings.outdir}: the stopped run cannot be resumed, since these have changed "
                f"or are pipes: {listing(changes, 10)}. Put them back as they were, or leave out "
                "--resume to start again."
            )
        logger.info("Resuming the run that was stopped.")
    else:
        if folder.exists():
            _discard(folder, inputs)
        with whole_folder(folder) as scratch:
            write_json(scratch / _RECORD, run.as_json())
    try:
        yield folder
    except BaseException as error:
        if isinstance(error, InputError) and not isinstance(error.__cause__, MemoryError):
            _remove(folder)
        else:
            logger.warning(
                "The finished steps are in %s. To go on from them, add --resume.", folder
            )
        raise
    _remove(folder)


def _discard(folder: Path, inputs: Sequence[Path]) -> None:
    is_ours = (folder / _RECORD).exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not is_ours or any(path.resolve().is_relative_to(folder.resolve()) for path in inputs):
        raise InputError(f"{folder}: a run needs this name for its work. Move yours away.")
    logger.warning("Starting again, since a run was stopped here and --resume is not given.")
    _remove(folder)


def _remove(folder: Path) -> None:
    """The record goes last, so that what a kill leaves is still known for a run's."""
    for inner in folder.glob("*/"):
        shutil.rmtree(inner)
    shutil.rmtree(folder)
