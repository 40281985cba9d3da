#!/usr/bin/env python3
"""Show which inputs made a model give regions, windows or simulations their class."""

import argparse
from pathlib import Path

from sweepflow import options
from sweepflow.command import run_script

FUNCTION = "sweepflow.steps.explain:explain"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "features",
        type=Path,
        nargs="+",
        metavar="FEATURES",
        help="files from featurize; with only simulations, each class's average is explained",
    )
    parser.add_argument(
        "--model",
        type=Path,
        action="append",
        required=True,
        metavar="FILE",
        help="the trained model; repeat it for calls at several window sizes",
    )
    options.add_outdir(parser)
    parser.add_argument(
        "--calls", type=Path, metavar="DIR", help="a folder from call: explain its regions"
    )
    parser.add_argument(
        "--window", action="append", metavar="CHROM:POSITION", help="explain the window there"
    )
    parser.add_argument(
        "--replicate", action="append", metavar="NAME", help="explain a simulation, such as hard_0"
    )
    parser.add_argument(
        "--method",
        choices=("integrated-gradients", "gradient", "permutation"),
        help="default: integrated-gradients for networks, and permutation for extra-trees",
    )


if __name__ == "__main__":
    run_script(__name__)
