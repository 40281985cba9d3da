"""Running independent pieces of work in processes that never outlive this one.

The pools of the standard library hang if a worker is killed while it sends a result, and their
workers live on after a killed parent. Forking is not safe once TensorFlow has started, and their
other way to start a worker would run the user's own script again.
"""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from sweepflow.core.errors import WorkerKilled
from sweepflow.runtime.progress import progress

Task = TypeVar("Task")
Result = TypeVar("Result")

# Handing out only a little ahead keeps finished results from piling up in memory.
_TASKS_AHEAD = 4


def ordered_map(
    function: Callable[[Task], Result], tasks: Sequence[Task], threads: int, description: str
) -> Iterator[Result]:
    """The results in the order of the tasks, with a progress bar. A worker's failure is raised."""
    workers = min(threads, len(tasks))
    results = map(function, tasks) if workers <= 1 else _pooled(function, tasks, workers)
    return iter(progress(results, description, "batches", len(tasks)))


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _serve(descriptor: int) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with Connection(descriptor) as connection, contextlib.suppress(EOFError, ConnectionError):
        while True:
            function, task = connection.recv()
            outcome: tuple[Any, Exception | None]
            try:
                outcome = function(task), None
            except Exception as error:
                error.add_note(traceback.format_exc())
                outcome = None, error
            connection.send(outcome)


@contextlib.contextmanager
def _worker() -> Iterator[Connection]:
    ours, theirs = multiprocessing.Pipe()
    code = f"import sys; sys.path = sys.argv[1:]; import {__name__} as pool"
    command = [sys.executable, "-c", f"{code}; pool._serve({theirs.fileno()})", *sys.path]
    with ours, theirs, contextlib.ExitStack() as stack:
        # Ctrl-C is for the parent to report, and a worker inherits what is blocked as it starts.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[theirs.fileno()])
            stack.callback(stack.enter_context(process).kill)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        theirs.close()
        yield ours


def _pooled(
    function: Callable[[Task], Result], tasks: Sequence[Task], workers: int
) -> Iterator[Result]:
    with contextlib.ExitStack() as stack:
        idle: list[Any] = [stack.enter_context(_worker()) for _ in range(workers)]
        busy: dict[Any, int] = {}
        finished: dict[int, tuple[Result, Exception | None]] = {}
        handed_out = 0
        for wanted in range(len(tasks)):
            try:
                while True:
                    while idle and handed_out < min(wanted + _TASKS_AHEAD * workers, len(tasks)):
                        idle[-1].send((function, tasks[handed_out]))
                        busy[idle.pop()], handed_out = handed_out, handed_out + 1
                    if wanted in finished:
                        break
                    for connection in wait(list(busy)):
                        idle.append(connection)
                        finished[busy.pop(connection)] = idle[-1].recv()
            except (EOFError, OSError) as error:
                raise WorkerKilled(
                    "a worker process was killed, most likely for lack of memory. Give the job "
                    "more memory, or lower --threads."
                ) from error
            result, failure = finished.pop(wanted)
            if failure:
                raise failure
            yield result
