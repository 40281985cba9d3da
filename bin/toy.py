#!/usr/bin/env python3
"""Simulate a tiny VCF with one strong sweep, for testing an installation."""

from pathlib import Path

from sweepflow.core.options import Options
from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import output_folder


class Settings(Options):
    outdir: Path = output_folder()


def main(settings: Settings) -> None:
    from sweepflow.pipeline.toy import toy

    toy(settings.outdir)


if __name__ == "__main__":
    run_script(main, Settings)
