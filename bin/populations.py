#!/usr/bin/env python3
"""List the populations that `run` would analyse, as JSON."""

import argparse

from sweepflow import options
from sweepflow.command import run_script
from sweepflow.input_options import add_samples, add_vcf

FUNCTION = "sweepflow.steps.populations:populations"


def add_options(parser: argparse.ArgumentParser) -> None:
    add_vcf(parser, "VCF or BCF files, of which only the headers are read")
    add_samples(parser)
    parser.add_argument(
        "--population", nargs="+", action="extend", metavar="NAME", help="check and list only these"
    )
    options.add_out(parser, "each population's name, and that of its folder of results")


if __name__ == "__main__":
    run_script(__name__)
