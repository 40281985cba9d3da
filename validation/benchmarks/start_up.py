"""How long a step takes to start in a fresh task, from an installation that it cannot write to."""

import importlib
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from validation.benchmarks.measuring import SWEEPFLOW, run_command, show, show_against

# Permissions do not bind root, so its tasks give up the capability to override them.
_BOUND = ("setpriv", "--bounding-set=-dac_override") if os.geteuid() == 0 else ()
_REPEATS = 3
# Each worker process would add a start-up of its own to the CPU time.
_FEW_REPLICATES = ["--scenario", "paper-constant", "--replicates", 1, "--threads", 1]
_STEPS: dict[str, list[object]] = {
    "simulate": [*_FEW_REPLICATES, "--out", "simulations"],
    "featurize": ["simulations", "--out", "features"],
}


def _install(folder: Path) -> Path:
    """A copy of the package without compiled code."""
    for package in ("sweepflow", "sweepflow_scripts"):
        shutil.copytree(
            importlib.import_module(package).__path__[0],
            folder / package,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
    return folder


def _make_read_only(folder: Path) -> None:
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o555 if path.is_dir() else 0o444)
    run_command([*_BOUND, "test", "-w", folder], status=1)


def _new_folder(parent: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=parent))


def _task(installation: Path, home: Path) -> dict[str, float]:
    """The CPU seconds of each step on five replicates, in a new working folder."""
    folder = _new_folder(installation.parent)
    environment = {"PYTHONPATH": str(installation), "HOME": str(home)}
    environment |= {"XDG_CACHE_HOME": str(home / ".cache"), "NUMBA_CACHE_DIR": ""}
    return {
        step: run_command(
            [*_BOUND, *SWEEPFLOW, step, *options], environment=environment, cwd=folder
        ).cpu
        for step, options in _STEPS.items()
    }


def _show_tasks(case: str, tasks: list[dict[str, float]]) -> None:
    for step in _STEPS:
        seconds = statistics.median(task[step] for task in tasks)
        show_against(f"{step}, {case}", seconds, " s", most=3)


def start_up() -> None:
    """CPU time of a step on five replicates, from a read-only installation."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)

        used = _install(scratch / "used")
        first = _task(used, _new_folder(scratch))
        if not any(used.rglob("*.nbi")):
            raise RuntimeError("the steps did not run from the copy of the package")
        show("compiling both steps, once", f"{sum(first.values()):.1f} s")
        _make_read_only(used)
        tasks = [_task(used, _new_folder(scratch)) for _ in range(_REPEATS)]
        _show_tasks("run once while writable, new home folder", tasks)

        unused = _install(scratch / "unused")
        _make_read_only(unused)
        home = _new_folder(scratch)
        _task(unused, home)
        tasks = [_task(unused, home) for _ in range(_REPEATS)]
        _show_tasks("never run while writable, later tasks", tasks)
