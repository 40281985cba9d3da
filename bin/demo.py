#!/usr/bin/env python3
"""Plant two sweeps in a small simulated genome, and find them."""

import argparse

from sweepflow import options
from sweepflow.command import run_script

FUNCTION = "sweepflow.steps.demo:demo"


def add_options(parser: argparse.ArgumentParser) -> None:
    options.add_outdir(parser)
    options.add_overwrite(parser)
    options.add_seed(parser)
    options.add_threads(parser)


if __name__ == "__main__":
    run_script(__name__)
