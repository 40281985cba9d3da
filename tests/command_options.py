"""A command's options, by their names with underscores."""

from sweepflow_scripts import script

from sweepflow.core.options import declared


def options_of(command):
    found = declared(script(command).Settings)
    return {each.name.rstrip("_"): each for each in found if not each.positional}
