#!/usr/bin/env python3
"""Give each window its class probabilities."""

import argparse
from pathlib import Path

from sweepflow import options
from sweepflow.command import run_script

FUNCTION = "sweepflow.steps.predict:predict"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "features", type=Path, nargs="+", metavar="FEATURES", help="features, or .fvec files"
    )
    options.add_model(parser, "from train", required=True)
    options.add_any_window_size(parser)
    options.add_out(parser, "the scores")
    parser.add_argument(
        "--format",
        dest="out_format",
        choices=("scores", "tsv"),
        help="`call` reads scores (default: tsv if --out ends in .tsv, otherwise scores)",
    )


if __name__ == "__main__":
    run_script(__name__)
