"""A default run on a file of your own: its cost on one core and two, and that of what follows it.

    python -m validation.benchmarks.whole_run [--earlier CHECKOUT] --vcf FILE [options of run]

It needs two idle cores.
"""

import argparse
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from validation.benchmarks.measuring import SWEEPFLOW, run_command, show, show_against
from validation.helpers import read_rows

_SEEDS = (1, 7)
_PLAIN_LOOP = (sys.executable, "-c", "for _ in range(10**8): pass")


def _machines_gain() -> float:
    """From a second core, on work that shares nothing. Two virtual cores may be one real one."""
    alone = run_command(_PLAIN_LOOP).wall
    with ThreadPoolExecutor(2) as pool:
        return 2 * alone / max(used.wall for used in pool.map(run_command, [_PLAIN_LOOP] * 2))


def _follow_ups(folder: Path, other: Path) -> None:
    [window, *_] = (row for row in read_rows(folder / "windows.tsv") if row["status"] == "ok")
    place = f"{window['chrom']}:{window['end']}"
    for command in (
        ["call", folder, "--fdr", 0.2, "--outdir", other],
        ["explain", folder, "--window", place, "--outdir", other / "why"],
        ["plot", other, "--out", other / "report.html"],
    ):
        show(f"{command[0]}, afterwards", f"{run_command([*SWEEPFLOW, *command]).wall:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--earlier", type=Path, help="a checkout of another release, to run beside")
    options, inputs = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as name:
        words = [*inputs, "--outdir", outdir := Path(name, "results"), "--overwrite"]
        one, two = (run_command([*SWEEPFLOW, "run", *words, "--threads", at]) for at in (1, 2))
        show("one core", f"{one.cpu:.0f} CPU-s, {one.wall:.0f} s, {one.peak_memory / 1e9:.2f} GB")
        show_against(f"two cores, {two.wall:.0f} s", one.wall / two.wall, "×", least=1.6)
        show("two plain loops at once", f"{_machines_gain():.2f}×")
        for seed in _SEEDS:
            said = run_command(
                [*SWEEPFLOW, "run", *words, "--threads", 1, "--check", "--seed", seed]
            )
            [figures] = re.findall(r"about (\S+) CPU-minutes, of .* (\S+) GB", said.messages)
            ratios = float(figures[0]) * 60 / one.cpu, float(figures[1]) * 1e9 / one.peak_memory
            for what, ratio in zip(("time", "memory"), ratios, strict=True):
                work = f"--check with seed {seed}: {ratio:.2f} of the {what}"
                show_against(work, max(ratio, 1 / ratio), "× off", most=1.5)
        _follow_ups(next(outdir.glob("*/summary.json")).parent, Path(name, "again"))
        if earlier := options.earlier:
            command = [sys.executable, earlier / "bin/run.py", *inputs, "--threads", 1]
            settings = {"PYTHONPATH": str(earlier / "src")}
            # The first compiles its kernels.
            for count, words in enumerate((["--check"], [])):
                outdir = Path(name, f"earlier{count}")
                theirs = run_command([*command, *words, "--outdir", outdir], environment=settings)
            show_against(
                f"the earlier, {theirs.cpu:.0f} CPU-s", one.cpu / theirs.cpu, "×", most=0.5
            )


if __name__ == "__main__":
    main()
