#!/usr/bin/env python3
"""Run the whole analysis on this machine, from VCF to report."""

import argparse

from sweepflow import options
from sweepflow.architectures import DEFAULT_ARCHITECTURE
from sweepflow.command import run_script
from sweepflow.input_options import add_input_options

FUNCTION = "sweepflow.steps.run:run"


def add_options(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument(
        "--population",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="which to analyse (default: all in --samples that are large enough)",
    )
    options.add_outdir(parser)
    options.add_overwrite(parser)
    options.add_genes(parser)
    options.add_window_size(parser, several=True)
    parser.add_argument(
        "--one-model",
        action="store_true",
        help="let the first window size's model, or --model, serve every size",
    )
    options.add_scenario(parser, "train on it instead of fitting one")
    options.add_model(parser, "use it instead of training one")
    options.add_architecture(parser, DEFAULT_ARCHITECTURE)
    options.add_design(parser)
    options.add_replicates(parser)
    options.add_phase(parser)
    options.add_knowledge(parser)
    options.add_error_control(parser)
    options.add_seed(parser)
    options.add_threads(parser)
    parser.add_argument(
        "--check", action="store_true", help="only check the input and estimate the cost"
    )


if __name__ == "__main__":
    run_script(__name__)
