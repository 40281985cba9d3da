#!/usr/bin/env python3
"""Draw equal numbers of the five classes, and split them for training."""

import argparse
from pathlib import Path

from sweepflow import options
from sweepflow.command import run_script

FUNCTION = "sweepflow.steps.balance:balance"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "features", type=Path, nargs="+", metavar="FEATURES", help="features of simulations"
    )
    options.add_out(parser, "the training, validation and test sets")
    options.add_seed(parser)


if __name__ == "__main__":
    run_script(__name__)
