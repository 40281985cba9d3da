"""The error that users see."""


class InputError(ValueError):
    """Bad input. The message names the file, the cause and the remedy; commands exit with 2."""
