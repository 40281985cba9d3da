"""The `sweepflow` command, which runs the script of this folder that its first word names."""

import argparse
import importlib
import sys
from collections.abc import Sequence
from types import ModuleType

from sweepflow import __version__
from sweepflow.pipeline.command import run_script

STEPS = (
    "split",
    "extract",
    "fit",
    "simulate",
    "featurize",
    "balance",
    "train",
    "predict",
    "rank",
    "call",
    "explain",
    "plot",
)
COMMANDS = ("run", "demo", *STEPS, "populations", "toy", "versions", "plan", "assemble")


def script(command: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{command}")


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words and words[0] in COMMANDS:
        found = script(words[0])
        return run_script(found.main, found.Settings, words[1:], f"sweepflow {words[0]}")
    parser = argparse.ArgumentParser(
        prog="sweepflow", description="Find hard and soft selective sweeps in a population's VCF."
    )
    parser.add_argument("--version", action="version", version=f"sweepflow {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        commands.add_parser(name, help=script(name).__doc__)
    parser.parse_args(words)
    parser.error("the command comes first")
