#!/usr/bin/env python3
"""Print the versions of sweepflow and its dependencies, and a digest of its code, as JSON."""

import argparse

from sweepflow.command import run_script

FUNCTION = "sweepflow.steps.versions:versions"


def add_options(parser: argparse.ArgumentParser) -> None:
    """It has none."""


if __name__ == "__main__":
    run_script(__name__)
