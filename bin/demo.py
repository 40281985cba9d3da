#!/usr/bin/env python3
"""Plant two sweeps in a small simulated genome, and find them."""

from sweepflow.pipeline.command import run_script
from sweepflow.pipeline.settings import Destination
from sweepflow.runtime.options import Seed, Threads


class Settings(Destination, Seed, Threads):
    pass


def main(settings: Settings) -> None:
    from sweepflow.pipeline.demo import demo

    demo(settings.outdir, settings.seed, settings.threads, overwrite=settings.overwrite)


if __name__ == "__main__":
    run_script(main, Settings)
