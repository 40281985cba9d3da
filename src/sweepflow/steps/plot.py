"""The `plot` step."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.formats.output import write_text
from sweepflow.report.terminal import closing_summary


def plot(*, results: Sequence[Path], out: Path) -> None:
    import html

    write_text(out, f"<pre>{html.escape(closing_summary(results, out))}</pre>")
