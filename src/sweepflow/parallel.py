"""Running independent pieces of work in a pool of processes."""

import collections
import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

from sweepflow.progress import progress

Task = TypeVar("Task")
Result = TypeVar("Result")


def ordered_map(
    function: Callable[[Task], Result], tasks: Sequence[Task], threads: int, description: str
) -> Iterator[Result]:
    """The results in the order of the tasks, with a progress bar. A worker's failure is raised."""
    workers = min(threads, len(tasks))
    results = map(function, tasks) if workers <= 1 else _pooled(function, tasks, workers)
    return iter(progress(results, description, "batches", len(tasks)))


def _pooled(
    function: Callable[[Task], Result], tasks: Sequence[Task], workers: int
) -> Iterator[Result]:
    # Forking is not safe once TensorFlow has started its threads.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
    # Submitting only a little ahead keeps finished results from piling up in memory.
    pending: collections.deque[Future[Result]] = collections.deque()
    try:
        for task in tasks:
            pending.append(pool.submit(function, task))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
