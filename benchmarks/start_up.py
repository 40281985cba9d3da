"""How long a step takes to start in a fresh task, from an installation that it cannot write to."""

import os
import shutil
import statistics
import tempfile
from pathlib import Path

import sweepflow_scripts

import sweepflow
from benchmarks.measuring import SWEEPFLOW, run_command, show, show_against

# Permissions do not bind root, whose tasks therefore run as this unprivileged user.
_NOBODY = 65534
_REPEATS = 3
_STEPS = {
    "simulate": ["--scenario", "paper-constant", "--replicates", 1, "--out", "simulations"],
    "featurize": ["simulations", "--out", "features"],
}


def _install(folder: Path) -> Path:
    """A copy of the package without compiled code."""
    for package in (sweepflow, sweepflow_scripts):
        shutil.copytree(
            package.__path__[0],
            folder / package.__name__,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
    return folder


def _make_read_only(folder: Path) -> None:
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o555 if path.is_dir() else 0o444)


def _open_folder(parent: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=parent))
    folder.chmod(0o777)
    return folder


def _task(installation: Path, home: Path, *, as_owner: bool = False) -> dict[str, float]:
    """The CPU seconds of each step on five replicates, in a new working folder."""
    folder = _open_folder(installation.parent)
    environment = {"PYTHONPATH": str(installation), "HOME": str(home)}
    environment |= {"XDG_CACHE_HOME": str(home / ".cache"), "NUMBA_CACHE_DIR": ""}
    user = _NOBODY if os.geteuid() == 0 and not as_owner else None
    return {
        step: run_command(
            [*SWEEPFLOW, step, *options], environment=environment, cwd=folder, user=user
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
        scratch.chmod(0o755)

        used = _install(scratch / "used")
        first = _task(used, _open_folder(scratch), as_owner=True)
        if not any(used.rglob("*.nbi")):
            raise RuntimeError("the steps did not run from the copy of the package")
        show("compiling both steps, once", f"{sum(first.values()):.1f} s")
        _make_read_only(used)
        tasks = [_task(used, _open_folder(scratch)) for _ in range(_REPEATS)]
        _show_tasks("run once by its owner, new home folder", tasks)

        unused = _install(scratch / "unused")
        _make_read_only(unused)
        home = _open_folder(scratch)
        _task(unused, home)
        tasks = [_task(unused, home) for _ in range(_REPEATS)]
        _show_tasks("never run by its owner, the user's later tasks", tasks)
