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
_CONFIG = """
executor.queueSize = 2
trace.fields = 'process,tag,status,attempt,memory,time'
// The strict parser of 25.04 looks for a profile's name only in the last config file.
profiles { test {} }
"""


@dataclass(frozen=True)
class Run:
    output: str
    tasks: list[dict[str, str]]

    def executed(self, tag=None):
        """The processes of the tasks that were not taken from the cache."""
        return {
            task["process"].rpartition(":")[2]
            for task in self.tasks
            if task["status"] != "CACHED" and tag in (None, task["tag"])
        }


def read_table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def nextflow(folder, *arguments, script=PROJECT, fails=False, **environment):
    """Run in `folder`. Values stay text, as under the strict parser."""
    program = shutil.which("nextflow", path=SEARCH_PATH)
    if program is None:
        pytest.fail("Nextflow is not on PATH. `make test` installs it.")
    trace, config = folder / "trace.tsv", folder / "test.config"
    trace.unlink(missing_ok=True)
    config.write_text(_CONFIG)
    command = [program, "run", script, "-c", config, "-ansi-log", "false", "-with-trace", trace]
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
