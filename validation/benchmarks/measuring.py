"""Timing functions and commands, and printing each figure beside its target."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

SWEEPFLOW = (sys.executable, "-c", "from sweepflow_scripts import main; main()")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# A child's peak memory starts from its parent's, so a small process stands in between.
_LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=sys.stderr).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([status, used.ru_utime + used.ru_stime, time.perf_counter() - start, peak]))
"""


class Usage(NamedTuple):
    """Seconds and bytes. CPU time includes the command's own children."""

    cpu: float
    wall: float
    peak_memory: int
    messages: str


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def run_command(
    command: Sequence[object],
    *,
    status: int = 0,
    environment: Mapping[str, str] | None = None,
    **options: Any,
) -> Usage:
    """Run a command that must end with `status`. Other options are those of `subprocess.run`."""
    words = [str(word) for word in command]
    finished = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCHER, *words],
        env={**os.environ, **_ONE_THREAD, **(environment or {})},
        capture_output=True,
        text=True,
        check=True,
        **options,
    )
    found, cpu, wall, peak_memory = json.loads(finished.stdout)
    if found != status:
        raise RuntimeError(f"{' '.join(words)} ended with status {found}:\n{finished.stderr}")
    return Usage(cpu, wall, peak_memory, finished.stderr)


def show(work: str, figure: str) -> None:
    print(f"  {work:<58}{figure}", flush=True)


def show_against(
    work: str, value: float, unit: str, *, least: float | None = None, most: float | None = None
) -> None:
    met = (least is None or value >= least) and (most is None or value <= most)
    target = f"at least {least:g}" if least is not None else f"at most {most:g}"
    show(work, f"{value:.3g}{unit}  (target {target}{unit}: {'met' if met else 'MISSED'})")


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    named = details.exists() and re.search(r"model name\s*: (.*)", details.read_text())
    return named[1] if named else platform.machine()


def run_parts(description: str | None, parts: Mapping[str, Callable[[], None]]) -> None:
    """The command line of a benchmark. Each part is headed by its docstring's first line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", choices=parts, action="append", help="run just this part")
    chosen = parser.parse_args().only or parts
    print(f"{_processor()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with threadpool_limits(1):
        for name in chosen:
            print(f"\n{name}: {str(parts[name].__doc__).splitlines()[0]}", flush=True)
            parts[name]()
