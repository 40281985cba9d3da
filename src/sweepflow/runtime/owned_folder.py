"""A folder in which a command records what it wrote, so that it later replaces that and no more.

A record is a text file with a relative path on each line.
"""

import contextlib
import errno
import fcntl
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from sweepflow.core.errors import InputError
from sweepflow.runtime.output import is_same_file, write_text

logger = logging.getLogger(__name__)

# Each command has its own, so that two may share a folder.
RUN_RECORD, CALLS_RECORD = "sweepflow_run.txt", "sweepflow_calls.txt"
FIGURES_RECORD = "sweepflow_files.txt"
_LOCK, _UNFINISHED = ".sweepflow.lock", ".unfinished-results"
# A process does not conflict with its own locks, and drops them on closing any copy of the file.
_held: set[Path] = set()


def files_within(folder: Path) -> set[str]:
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def files_at(folder: Path, names: Iterable[str]) -> set[str]:
    """Those of the names that are files within the folder, and not reached through a link."""
    top = folder.resolve()
    return {
        name
        for name in names
        if "\0" not in name and not name.startswith("/")
        if (top / name).resolve() == top / name and (top / name).is_file()
    }


def write_record(path: Path, names: Collection[str]) -> None:
    write_text(path, "".join(f"{name}\n" for name in sorted(names)))


def recorded_files(folder: Path, record: str) -> set[str]:
    """The files that a record lists and that are still there, with the record itself.

    A record that it lists counts too, since `plot`, `call` or `explain` may have written it again.
    """
    if not files_at(folder, [record]):
        return set()
    lines = (folder / record).read_text(encoding="utf-8", errors="replace").splitlines()
    parent = PurePosixPath(record).parent
    names = files_at(folder, (str(parent / line) for line in lines))
    for name in [PurePosixPath(each) for each in names]:
        if name.name in (CALLS_RECORD, FIGURES_RECORD) and parent in name.parent.parents:
            names |= recorded_files(folder, str(name))
    return names | {record}


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[Path]:
    """Keep every other command out of a folder, and yield an empty one within it to work in.

    The system drops the lock when its process ends, however that happens.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: it is a file. Give the name of a folder.")
    made = [each for each in (folder, *folder.absolute().parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    lock, unfinished = folder.resolve() / _LOCK, folder / _UNFINISHED
    busy = InputError(
        f"{folder}: another run is writing to it. Wait until that ends, or choose another folder."
    )
    if lock in _held:
        raise busy
    with lock.open("a") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EAGAIN):
                raise busy from None
            logger.warning("%s: this file system has no locks, so keep other runs out.", folder)
        if os.fstat(file.fileno()).st_nlink == 0:
            # Its last holder removed it in between, so a third run could make another.
            raise busy
        _held.add(lock)
        try:
            # Whatever is here was left by a run that was killed.
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            yield unfinished
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
            lock.unlink(missing_ok=True)
            _held.remove(lock)
            file.close()
            for each in made:
                with contextlib.suppress(OSError):
                    each.rmdir()


@dataclass(frozen=True)
class OwnedFolder:
    """earlier: gives the files in it that the command may replace.

    inputs: those of the command, which are never deleted or changed.
    """

    path: Path
    record: str
    earlier: Callable[[], set[str]]
    inputs: Collection[Path] = ()

    def _is_input(self, name: str) -> bool:
        return any(is_same_file(self.path / name, each) for each in self.inputs)

    def check(self, names: Iterable[str], *, unchanged: Collection[str] = ()) -> None:
        """Refuse names that are taken. unchanged: inputs that would be written as they are."""
        earlier = self.earlier()
        for name in sorted(set(names).difference(unchanged)):
            target = self.path / name
            if os.path.lexists(target) and self._is_input(name):
                raise InputError(
                    f"{target}: the results would replace this input. Copy it elsewhere first, or "
                    "choose another folder."
                )
            blocked = [target] if os.path.lexists(target) and name not in earlier else []
            for parent in (self.path / each for each in PurePosixPath(name).parents[:-1]):
                blocked += [parent] * (parent.is_symlink() or parent.is_file())
            if blocked:
                raise InputError(
                    f"{self.path}: it already holds {blocked[-1].relative_to(self.path)}, which is "
                    "not on record as written there by this command, and so is not replaced. Move "
                    "it away, or choose another folder."
                )

    def stale(self, names: Iterable[str]) -> set[str]:
        """The earlier files that go when those of these names come."""
        return {at for at in self.earlier() - {*names, self.record} if not self._is_input(at)}

    def publish(self, staged: Path, *, unchanged: Collection[str] = ()) -> None:
        """Move the files of `staged` in, and remove the earlier ones."""
        names = files_within(staged)
        self.check(names, unchanged=unchanged)
        earlier, stale = self.earlier() - {self.record}, self.stale(names)
        # If this is cut short, all that is left of both runs is still on record.
        write_record(self.path / self.record, names | earlier)
        for name in sorted(stale):
            (self.path / name).unlink()
            for parent in PurePosixPath(name).parents[:-1]:
                with contextlib.suppress(OSError):
                    (self.path / parent).rmdir()
        for name in sorted(names):
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(staged / name, self.path / name)
        write_record(self.path / self.record, names | earlier - stale)

    def set_aside(self, staged: Path) -> Path:
        """Keep finished results that cannot be published, in a new folder within this one."""
        kept = Path(tempfile.mkdtemp(dir=self.path, prefix="finished-"))
        staged.replace(kept)
        return kept

    @contextlib.contextmanager
    def replaced(self) -> Iterator[Path]:
        """Yield an empty folder, whose files replace the earlier ones if the block succeeds."""
        with claimed(self.path) as staged:
            yield staged
            self.publish(staged)
