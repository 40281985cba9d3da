#!/usr/bin/env python3
"""Train a classifier, calibrate it and test it."""

import argparse
from pathlib import Path

from sweepflow import options
from sweepflow.architectures import DEFAULT_ARCHITECTURE
from sweepflow.command import run_script

FUNCTION = "sweepflow.steps.train:train"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "training",
        type=Path,
        metavar="TRAINING",
        help="a file from balance, or a folder of diploSHIC's five .fvec files",
    )
    options.add_out(parser, "the model")
    options.add_architecture(parser, DEFAULT_ARCHITECTURE)
    options.add_design(parser)
    parser.add_argument(
        "--test",
        type=Path,
        metavar="FILE",
        help="features, or such a folder, to test on instead of a part of TRAINING",
    )
    parser.add_argument(
        "--metrics", type=Path, metavar="FILE", help="write the test's results as JSON"
    )
    options.add_seed(parser)


if __name__ == "__main__":
    run_script(__name__)
