"""The command line: `sweepflow STEP` and the scripts in bin/ both end up here."""

import argparse
import importlib
import inspect
import logging
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from sweepflow import __version__
from sweepflow.errors import InputError

STEPS = (
    "extract",
    "fit",
    "simulate",
    "featurize",
    "balance",
    "train",
    "predict",
    "call",
    "explain",
    "plot",
)
COMMANDS = ("run", "demo", *STEPS, "populations", "toy", "versions")


def _describe(script: ModuleType, parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.description = inspect.getdoc(script)
    parser.allow_abbrev = False
    script.add_options(parser)
    parser.set_defaults(function=script.FUNCTION)
    return parser


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sweepflow", description="Find hard and soft selective sweeps in a population's VCF."
    )
    parser.add_argument("--version", action="version", version=f"sweepflow {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        script = importlib.import_module(f"sweepflow_scripts.{name}")
        _describe(script, commands.add_parser(name, help=str(script.__doc__).splitlines()[0]))
    return parser


def _protect_inputs(options: dict[str, Any]) -> None:
    inputs = {
        Path(each).resolve()
        for name, value in options.items()
        for each in (value if isinstance(value, list) else [value])
        if each and name != "out" and (isinstance(each, Path) or name in ("scenario", "demography"))
    }
    if "out" in options and options["out"].resolve() in inputs:
        raise InputError(f"{options['out']}: --out would replace this input. Give another name.")


def _execute(parser: argparse.ArgumentParser, arguments: Sequence[str] | None) -> None:
    """Call the command's function with its options as keyword arguments."""
    options = vars(parser.parse_args(arguments))
    # The library is imported only now, which keeps --help instant.
    module, name = options.pop("function").split(":")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("sweepflow").setLevel(logging.INFO)
    # Schedulers stop a job with SIGTERM; leaving by an exception removes unfinished files.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        _protect_inputs(options)
        getattr(importlib.import_module(module), name)(**options)
    except InputError as error:
        parser.exit(2, f"sweepflow: error: {error}\n")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        parser.exit(2, f"sweepflow: error: {where}{error.strerror or error}.\n")
    except KeyboardInterrupt:
        parser.exit(128 + signal.SIGINT, "sweepflow: interrupted.\n")


def main(arguments: Sequence[str] | None = None) -> None:
    _execute(build_parser(), arguments)


def run_script(module_name: str) -> None:
    """Run a script of bin/, which has `add_options` and names its `FUNCTION`."""
    _execute(_describe(sys.modules[module_name], argparse.ArgumentParser()), None)
