#!/usr/bin/env python3
"""Write the report."""

import argparse
from pathlib import Path

from sweepflow import options
from sweepflow.command import run_script
from sweepflow.input_options import add_contig_aliases

FUNCTION = "sweepflow.steps.plot:plot"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results",
        type=Path,
        nargs="+",
        metavar="RESULTS",
        help="folders from call, and any failures.json of their run",
    )
    options.add_out(parser, "the report, as one HTML file")
    options.add_genes(parser)
    add_contig_aliases(parser)
    parser.add_argument(
        "--figures",
        type=Path,
        metavar="DIR",
        help="also write each figure as SVG and PDF, bedGraph tracks and a table for MultiQC",
    )
    parser.add_argument(
        "--command", metavar="TEXT", help="the command that made the results, for the methods"
    )


if __name__ == "__main__":
    run_script(__name__)
