#!/usr/bin/env python3
"""Check the model, and turn scores into ranked candidates and regions."""

import argparse
from pathlib import Path

from sweepflow import options
from sweepflow.command import run_script

FUNCTION = "sweepflow.steps.call:call"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "scores",
        type=Path,
        nargs="+",
        metavar="SCORES",
        help="files from predict: one population's, and those of `simulate --null`, at one or "
        "more window sizes",
    )
    options.add_outdir(parser)
    options.add_error_control(parser)


if __name__ == "__main__":
    run_script(__name__)
