"""The options that say how work is seeded and shared out."""

import os

from sweepflow.core.errors import InputError
from sweepflow.core.options import Options, option

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
POSITIVE = (1, 2**32 - 1)


class Seed(Options):
    title = "The analysis"
    seed: int = option(1, "the same seed gives the same results", label="Random seed")


class Threads(Options):
    title = "The run"
    threads: int = option(CORES, "processes to use, which changes no result", limits=POSITIVE)


class Shards(Options):
    shards: int = option(1, "split the work into N, which changes no result", limits=POSITIVE)
    shard: int = option(1, "the shard to make, from 1 to N", "I", limits=POSITIVE)

    def validate(self) -> None:
        super().validate()
        if self.shard > self.shards:
            raise InputError(
                f"there is no shard {self.shard} of {self.shards}. Keep --shard within --shards."
            )
