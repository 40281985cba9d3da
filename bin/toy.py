#!/usr/bin/env python3
"""Simulate a tiny VCF with one strong sweep, for testing an installation."""

import argparse

from sweepflow import options
from sweepflow.command import run_script

FUNCTION = "sweepflow.steps.toy:toy"


def add_options(parser: argparse.ArgumentParser) -> None:
    options.add_outdir(parser)


if __name__ == "__main__":
    run_script(__name__)
