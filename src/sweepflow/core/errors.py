"""The errors that users see, each as one message."""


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


class WorkerKilled(Failure):
    """Its status is that of a process killed for memory, which Nextflow retries with more."""

    status = 137
