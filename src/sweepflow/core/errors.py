"""The errors that users see, each as one message."""

import errno
import os

# What a disk or a network's file system answers when it fails.
FAILED_READS = {errno.EIO, errno.ESTALE, errno.ENOTCONN, errno.ESHUTDOWN, errno.EHOSTDOWN}
_OF_STORAGE = FAILED_READS | {
    *(errno.ETIMEDOUT, errno.EAGAIN, errno.EBUSY, errno.ENOLCK, errno.ECONNRESET),
    *(errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.ENOMEM),
    *(errno.EHOSTUNREACH, errno.ENETDOWN, errno.ENETUNREACH),
}


class Failure(Exception):
    """status: what a command exits with."""

    status = 1


class InputError(Failure, ValueError):
    """Bad input. The message names the file, the cause and the remedy."""

    status = 2


class SharedInputError(InputError):
    """Found while one population is read, but bound to stop every other too."""


class SeveralPopulations(InputError):
    """groups: each sample's, by a name that can stand in a samples file."""

    def __init__(self, message: str, groups: dict[str, str]) -> None:
        super().__init__(message)
        self.groups = groups


class PartialFailure(Failure):
    """Some populations have their results, and others could not be analysed."""

    status = 3


class StorageFailure(Failure):
    """The disk or the network failed, and not the input. Nextflow retries this status."""

    status = os.EX_IOERR

    def __init__(self, where: object, cause: object) -> None:
        super().__init__(where, cause)

    def __str__(self) -> str:
        where, cause = self.args
        return (
            f"{f'{where}: ' if where else ''}reading or writing failed ({cause}). This is a fault "
            "of the disk or the network, and not of your input. Try again, with --resume for a run."
        )


def failure_of(error: OSError) -> Failure:
    """A path that is absent or forbidden is bad input. A fault of the storage may pass."""
    if error.errno in _OF_STORAGE:
        return StorageFailure(error.filename, error.strerror)
    where = f"{error.filename}: " if error.filename else ""
    return InputError(f"{where}{error.strerror or error}.")


class WorkerKilled(Failure):
    """Its status is that of a process killed for memory, which Nextflow retries with more."""

    status = 137
