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

from threadpoolctl import threadpool_limits

from sweepflow.core.errors import WorkerKilled
from sweepflow.runtime.progress import Progress, progress

Task = TypeVar("Task")
Result = TypeVar("Result")

# Handing out only a little ahead keeps finished results from piling up in memory.
_TASKS_AHEAD = 4
# Within `kept_workers`: the idle ones, each with what ends it.
_kept: list[list[tuple[Connection, contextlib.ExitStack]]] = []


def ordered_map(
    function: Callable[[Task], Result], tasks: Sequence[Task], threads: int, description: str = ""
) -> Iterator[Result]:
    """The results in the order of the tasks, with their progress. A worker's failure is raised."""
    workers = min(threads, len(tasks))
    results = map(function, tasks) if workers <= 1 else _pooled(function, tasks, workers)
    return progress(results, description, "batches", len(tasks)) if description else results


@contextlib.contextmanager
def aside(function: Callable[[int], object], threads: int) -> Iterator[None]:
    """Call this beside the block or, with one thread, after it. It is told its threads."""
    if threads == 1:
        yield
        function(1)
        return
    with _workers(1) as [connection]:
        # With more threads it starts workers of its own, beside which these would only take memory.
        while threads > 2 and _kept and _kept[0]:
            _kept[0].pop()[1].close()
        with _noticing_kills():
            connection.send((function, threads - 1))
        yield
        with _noticing_kills():
            _, failure = connection.recv()
    if failure:
        raise failure


@contextlib.contextmanager
def kept_workers() -> Iterator[None]:
    """Within this block workers wait for more work, since each takes a second or two to start.

    This process then multiplies matrices on one thread as they do, since more round otherwise.
    """
    _kept.append(_kept[0] if _kept else [])
    try:
        with threadpool_limits(1):
            yield
    finally:
        idle = _kept.pop()
        for _, ending in () if _kept else idle:
            ending.close()


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _serve(descriptor: int) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    Progress.is_shown = False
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
            del function, task, outcome


@contextlib.contextmanager
def _worker() -> Iterator[Connection]:
    ours, theirs = multiprocessing.Pipe()
    code = f"import sys; sys.path = sys.argv[1:]; import {__name__} as pool"
    command = [sys.executable, "-c", f"{code}; pool._serve({theirs.fileno()})", *sys.path]
    with ours, theirs, contextlib.ExitStack() as stack:
        # Ctrl-C is for the parent to report, and a worker inherits what is blocked as it starts.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            # NumPy would take every core for each of them.
            settings = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, pass_fds=[theirs.fileno()], env=settings
            )
            stack.callback(stack.enter_context(process).kill)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        theirs.close()
        yield ours


@contextlib.contextmanager
def _workers(count: int) -> Iterator[list[Connection]]:
    """They are kept only if the block ends well, since they might otherwise still be busy."""
    idle, taken = _kept[0] if _kept else [], []
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            if idle:
                connection, ending = idle.pop()
            else:
                connection = (ending := contextlib.ExitStack()).enter_context(_worker())
            taken.append((connection, stack.enter_context(ending)))
        yield [connection for connection, _ in taken]
        if _kept:
            _kept[0].extend((connection, ending.pop_all()) for connection, ending in taken)


@contextlib.contextmanager
def _noticing_kills() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        raise WorkerKilled(
            "a worker process was killed, most likely for lack of memory. Give the job more "
            "memory, or lower --threads."
        ) from error


def _pooled(
    function: Callable[[Task], Result], tasks: Sequence[Task], workers: int
) -> Iterator[Result]:
    with _workers(workers) as connections:
        idle: list[Any] = list(connections)
        busy: dict[Any, int] = {}
        finished: dict[int, tuple[Result, Exception | None]] = {}
        handed_out = 0
        for wanted in range(len(tasks)):
            with _noticing_kills():
                while True:
                    while idle and handed_out < min(wanted + _TASKS_AHEAD * workers, len(tasks)):
                        idle[-1].send((function, tasks[handed_out]))
                        busy[idle.pop()], handed_out = handed_out, handed_out + 1
                    if wanted in finished:
                        break
                    for connection in wait(list(busy)):
                        idle.append(connection)
                        finished[busy.pop(connection)] = idle[-1].recv()
            result, failure = finished.pop(wanted)
            if failure:
                raise failure
            yield result
