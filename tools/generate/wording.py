"""What the generated files word alike."""

from sweepflow.core.options import REQUIRED, Option

NOTICE = "Made from the declared options by `make generate`. Edit those, and not this file."


def sentence(option: Option) -> str:
    first = option.help.split()[0]
    # Only a plain word gets a capital; a format's name, such as fvec, keeps its spelling.
    keeps = first in map(str, option.choices) or not first.isalpha()
    return (option.help if keeps else option.help[0].upper() + option.help[1:]) + "."


def default_of(option: Option) -> object:
    """None if it has none."""
    return None if option.default is REQUIRED or option.default == () else option.default


def how_to_list(option: Option) -> str:
    """Where several values are typed as one text."""
    return f" Separate several with {'commas' if option.separator else 'spaces'}."
