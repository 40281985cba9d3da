"""A command's real options, by their names with underscores."""

import argparse
import importlib


def options_of(command):
    parser = argparse.ArgumentParser(add_help=False)
    importlib.import_module(f"sweepflow_scripts.{command}").add_options(parser)
    return {
        action.option_strings[0].removeprefix("--").replace("-", "_"): action
        for action in parser._actions
        if action.option_strings
    }
