#!/usr/bin/env python3
"""Read one population from VCF or BCF files into packed genotypes."""

import argparse
from pathlib import Path

from sweepflow.command import run_script
from sweepflow.input_options import add_input_options

FUNCTION = "sweepflow.steps.extract:extract"


def add_options(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument(
        "--population", metavar="NAME", help="which to read, if --samples lists several"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the genotypes")


if __name__ == "__main__":
    run_script(__name__)
