#!/usr/bin/env python3
"""Print the versions of sweepflow and its dependencies, and a digest of its code, as JSON."""

import json
from pathlib import Path

from sweepflow.core.options import Options
from sweepflow.pipeline.command import run_script


class Settings(Options):
    pass


def main(settings: Settings) -> None:
    from sweepflow.runtime.versions import installation

    print(json.dumps(installation(Path(__file__).parent), indent=1))


if __name__ == "__main__":
    run_script(main, Settings)
