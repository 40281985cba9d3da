"""Running independent pieces of work in processes that never outlive this one.

The pools of the standard library hang if a worker is killed while it sends a result, and their
workers live on after a killed parent.
"""

import contextlib
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from sweepflow.errors import WorkerKilled
from sweepflow.progress import progress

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
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _serve(function: Callable[[Any], Any], connection: Connection) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            task = connection.recv()
            outcome: tuple[Any, Exception | None]
            try:
                outcome = function(task), None
            except Exception as error:
                error.add_note(traceback.format_exc())
                outcome = None, error
            connection.send(outcome)


@contextlib.contextmanager
def _worker(function: Callable[[Any], Any]) -> Iterator[Connection]:
    # Forking is not safe once TensorFlow has started its threads.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(function, theirs), daemon=True)
    # Ctrl-C is for the parent to report, and a worker inherits what is blocked as it starts.
    # Starting the tracker unblocks it, so that comes first.
    resource_tracker.ensure_running()
    with ours, theirs, contextlib.ExitStack() as stack:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            process.start()
            stack.callback(process.join)
            stack.callback(process.kill)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        theirs.close()
        yield ours


def _pooled(
    function: Callable[[Task], Result], tasks: Sequence[Task], workers: int
) -> Iterator[Result]:
    with contextlib.ExitStack() as stack:
        idle: list[Any] = [stack.enter_context(_worker(function)) for _ in range(workers)]
        busy: dict[Any, int] = {}
        finished: dict[int, tuple[Result, Exception | None]] = {}
        handed_out = 0
        for wanted in range(len(tasks)):
            try:
                while True:
                    while idle and handed_out < min(wanted + _TASKS_AHEAD * workers, len(tasks)):
                        idle[-1].send(tasks[handed_out])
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
