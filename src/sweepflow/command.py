"""The command line: `sweepflow STEP` and the scripts in bin/ both end up here."""

import argparse
import importlib
import inspect
import io
import logging
import signal
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from sweepflow import __version__
from sweepflow.errors import Failure, InputError, WorkerKilled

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


class _Once(argparse.Action):
    """Stores an option's value. argparse itself would drop all but the last in silence."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: Any, value: Any, option: str | None = None
    ) -> None:
        earlier = vars(namespace).setdefault("given", {}).setdefault(self.dest, value)
        if earlier != value:
            # Adding a number or a choice to the end of a command is a usual way to change it.
            if not (self.choices or isinstance(value, int | float)):
                parser.error(f"{option} is given twice, as {earlier} and as {value}. It takes one.")
            print(f"{option} is given twice, so {value} replaces {earlier}.", file=sys.stderr)
        setattr(namespace, self.dest, value)


def _describe(script: ModuleType, parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.description = inspect.getdoc(script)
    parser.allow_abbrev = False
    parser.register("action", None, _Once)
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


def _stop(number: int, _frame: object) -> None:
    """Schedulers stop a job with SIGTERM; leaving by an exception removes unfinished files."""
    raise KeyboardInterrupt(number)


def _execute(parser: argparse.ArgumentParser, arguments: Sequence[str] | None) -> None:
    """Call the command's function with its options as keyword arguments."""
    options = vars(parser.parse_args(arguments))
    options.pop("given", None)
    # The library is imported only now, which keeps --help instant.
    module, name = options.pop("function").split(":")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A cluster's locale may lack a letter of a population's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("sweepflow").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, _stop)
    try:
        getattr(importlib.import_module(module), name)(**options)
    except Failure as error:
        parser.exit(error.status, f"sweepflow: error: {error}\n")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        parser.exit(InputError.status, f"sweepflow: error: {where}{error.strerror or error}.\n")
    except MemoryError:
        parser.exit(WorkerKilled.status, "sweepflow: error: out of memory. Give the job more.\n")
    except KeyboardInterrupt as stop:
        parser.exit(128 + (stop.args or [signal.SIGINT])[0], "sweepflow: interrupted.\n")


def main(arguments: Sequence[str] | None = None) -> None:
    _execute(build_parser(), arguments)


def run_script(module_name: str) -> None:
    """Run a script of bin/, which has `add_options` and names its `FUNCTION`."""
    _execute(_describe(sys.modules[module_name], argparse.ArgumentParser()), None)
