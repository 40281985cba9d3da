#!/usr/bin/env python3
"""Read one population from VCF or BCF files into packed genotypes."""

import argparse
from pathlib import Path

from sweepflow.command import run_script

FUNCTION = "sweepflow.steps.extract:extract"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the genotypes")


if __name__ == "__main__":
    run_script(__name__)
