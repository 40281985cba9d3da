"""Starting real Nextflow from a test, and reading what it did."""

import csv
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[1]
SEARCH_PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


@dataclass(frozen=True)
class Run:
    output: str
    tasks: list[dict[str, str]]

    def executed(self, tag=None):
        """The processes of the tasks that were not taken from the cache."""
        names = [task["name"] for task in self.tasks if task["status"] != "CACHED"]
        return {
            name.split()[0].rpartition(":")[2] for name in names if not tag or f"({tag})" in name
        }


def read_table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def nextflow(folder, *arguments, script=PROJECT, fails=False, **environment):
    """Run in `folder`. Values stay text, as under the strict parser."""
    program = shutil.which("nextflow", path=SEARCH_PATH)
    if program is None:
        pytest.fail("Nextflow is not on PATH. `make test` installs it.")
    trace = folder / "trace.tsv"
    trace.unlink(missing_ok=True)
    command = [program, "run", script, "-qs", "2", "-ansi-log", "false", "-with-trace", trace]
    defaults = {"PATH": SEARCH_PATH, "NXF_DISABLE_PARAMS_TYPE_DETECTION": "true"}
    done = subprocess.run(
        [*command, *map(str, arguments)],
        cwd=folder,
        env=os.environ | defaults | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode != 0) == fails, done.stdout
    return Run(done.stdout, read_table(trace) if trace.exists() else [])
