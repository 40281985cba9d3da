"""Worker processes give their results in order, and never outlive the command."""

import math
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from sweepflow.runtime.parallel import ordered_map

pytestmark = pytest.mark.slow

# Only a hang takes this long.
PATIENCE = 120


def test_results_come_in_order_and_a_failure_is_raised():
    tasks = [*range(3000, 0, -100)]
    assert list(ordered_map(math.factorial, tasks, 2, "")) == list(map(math.factorial, tasks))
    with pytest.raises(ValueError, match="negative"):
        list(ordered_map(math.factorial, [3, -1, 4], 2, ""))


def status_of(process):
    """The fields of /proc/PID/stat after the name, or none if it has ended."""
    try:
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return []
    return [] if fields[0] == "Z" else fields


def children_of(parent):
    processes = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
    return [each for each in processes if status_of(each)[1:2] == [str(parent)]]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


@pytest.mark.parametrize(
    ("victim", "number", "status", "message"),
    [
        ("worker", signal.SIGKILL, 137, "a worker process was killed"),
        ("parent", signal.SIGKILL, -9, None),
        ("parent", signal.SIGTERM, 143, "interrupted"),
        ("group", signal.SIGINT, 130, "interrupted"),
    ],
)
def test_a_stop_gives_one_message_and_no_orphans(tmp_path, victim, number, status, message):
    # A single batch of this scenario would outlast the test's patience.
    options = "--scenario paper-mosquito --window-size 200000 --sample-size 4 --threads 2"
    code = "import signal; signal.signal(2, signal.default_int_handler)\n"
    code += "from sweepflow_scripts import main; main()"
    command = [sys.executable, "-c", code, "simulate", *options.split(), "--out", tmp_path / "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as parent:
        try:

            def busy_workers():
                busy = [at for at in children_of(parent.pid) if int(status_of(at)[11]) > 200]
                return len(busy) == 2 and busy

            workers, children = wait_for(busy_workers), children_of(parent.pid)
            os.kill(
                {"worker": workers[0], "parent": parent.pid, "group": -parent.pid}[victim], number
            )
            lines = parent.communicate(timeout=PATIENCE)[1].splitlines()[1:]
        finally:
            parent.kill()
    assert parent.returncode == status
    assert [message in line for line in lines] == ([True] if message else [])
    wait_for(lambda: not any(map(status_of, children)))
    assert not (tmp_path / "out").exists()
