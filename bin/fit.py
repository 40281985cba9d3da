#!/usr/bin/env python3
"""Fit a scenario to extracted genotypes."""

import argparse
from pathlib import Path

from sweepflow import options
from sweepflow.command import run_script

FUNCTION = "sweepflow.steps.fit:fit"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "genotypes", type=Path, nargs="+", metavar="GENOTYPES", help="files from extract"
    )
    options.add_out(parser, "the scenario, as YAML")
    options.add_observation(parser, written=True)
    options.add_window_size(parser)
    options.add_scenario(parser, "adapt it to the data instead of fitting")
    options.add_model(parser, "check that it suits the data, and keep its window size")
    options.add_any_window_size(parser)
    options.add_phase(parser)
    options.add_knowledge(parser)
    options.add_seed(parser)


if __name__ == "__main__":
    run_script(__name__)
