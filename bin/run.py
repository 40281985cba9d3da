#!/usr/bin/env python3
"""Run the whole analysis on this machine, from VCF to report."""

from sweepflow.core.errors import PartialFailure
from sweepflow.core.wording import listing
from sweepflow.pipeline.command import Log, run_script
from sweepflow.pipeline.settings import RunSettings

Settings = RunSettings


def main(settings: Settings) -> None:
    from sweepflow.pipeline.run import run
    from sweepflow.report.terminal import closing_summary, failure_lines
    from sweepflow.results.folder import FAILURES

    results = run(settings)
    where = "above" if settings.check else f"in the summary, and in {settings.outdir / FAILURES}"
    if not settings.check:
        print(closing_summary(results, settings.outdir), *Log.warnings, sep="\n")
    elif results.failures:
        print(*failure_lines(results.failures), sep="\n")
    if results.failures:
        raise PartialFailure(
            f"these populations could not be analysed: {listing(results.failures, 30)}. "
            f"The causes are {where}."
        )


if __name__ == "__main__":
    run_script(main, Settings)
