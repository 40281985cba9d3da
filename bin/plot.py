#!/usr/bin/env python3
"""Write the report."""

import argparse
from pathlib import Path

from sweepflow import options
from sweepflow.command import run_script

FUNCTION = "sweepflow.steps.plot:plot"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", type=Path, nargs="+", metavar="RESULTS", help="folders from call"
    )
    options.add_out(parser, "the report, as one HTML file")


if __name__ == "__main__":
    run_script(__name__)
