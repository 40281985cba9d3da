"""The errors that users see, each as one message."""


class Failure(Exception):
    """status: what a command exits with."""

    status = 1


class InputError(Failure, ValueError):
    """Bad input. The message names the file, the cause and the remedy."""

    status = 2


class SharedInputError(InputError):
    """Found while one population is read, but bound to stop every other too."""


class PartialFailure(Failure):
    """Some populations have their results, and others could not be analysed."""

    status = 3


class WorkerKilled(Failure):
    """Its status is that of a process killed for memory, which Nextflow retries with more."""

    status = 137
