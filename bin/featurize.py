#!/usr/bin/env python3
"""Compute the features of genotypes, simulations or ms files."""

import argparse
from pathlib import Path

from sweepflow import options
from sweepflow.command import run_script
from sweepflow.frames import CLASSES, WINDOWS_PER_FRAME

FUNCTION = "sweepflow.steps.featurize:featurize"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        type=Path,
        nargs="+",
        metavar="INPUT",
        help="files from extract or simulate, ms files, or a folder of ms files that are named "
        "as for diploSHIC: neut, hard_0 … soft_10",
    )
    options.add_out(parser, "the features")
    options.add_scenario(parser, "take the window size and filters from it")
    options.add_observation(parser)
    options.add_model(parser, "make the features that it reads")
    options.add_window_size(parser)
    options.add_architecture(parser, "features for all of them")
    parser.add_argument(
        "--phased",
        action="store_true",
        help="make the statistics of haplotypes, even if the scenario does not ask for them",
    )
    parser.add_argument(
        "--format",
        dest="out_format",
        choices=("features", "fvec"),
        default="features",
        help="fvec is diploSHIC's table",
    )
    parser.add_argument("--class", dest="label", choices=CLASSES, help="the class of ms files")
    parser.add_argument(
        "--sweep-window",
        type=options.whole_number(0, WINDOWS_PER_FRAME - 1),
        metavar="I",
        help="the window, 0 to 10, that holds the sweep in ms files of a linked class",
    )
    options.add_shards(parser, "contigs or replicates")


if __name__ == "__main__":
    run_script(__name__)
