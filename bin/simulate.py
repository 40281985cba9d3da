#!/usr/bin/env python3
"""Simulate frames with and without sweeps."""

import argparse

from sweepflow import options
from sweepflow.command import run_script
from sweepflow.frames import CLASSES

FUNCTION = "sweepflow.steps.simulate:simulate"


def add_options(parser: argparse.ArgumentParser) -> None:
    options.add_scenario(parser, "what to simulate", required=True)
    options.add_observation(parser)
    options.add_out(parser, "the replicates")
    options.add_replicates(parser)
    parser.add_argument("--class", dest="label", choices=CLASSES, help="default: all five")
    parser.add_argument(
        "--null",
        action="store_true",
        help="make the replicates that `call` tests against, instead of those for training",
    )
    parser.add_argument(
        "--format",
        dest="out_format",
        choices=("simulations", "ms", "vcf"),
        default="simulations",
        help="ms and vcf come with a table of the drawn parameters, FILE.parameters.tsv",
    )
    parser.add_argument(
        "--sample-size", type=options.whole_number(2), metavar="N", help="in chromosomes"
    )
    options.add_window_size(parser)
    options.add_knowledge(parser)
    options.add_seed(parser)
    options.add_shards(parser, "replicates")
    options.add_threads(parser)


if __name__ == "__main__":
    run_script(__name__)
