"""The options that say how work is seeded and shared out."""

import contextlib
import math
import os
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.core.options import Options, option


def available_cores(system: Path = Path("/")) -> int:
    """Those that this process may run on, or fewer if a control group limits its share of them."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    listing = system / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else ():
        _, controllers, own = line.split(":", 2)
        # Version 2 names no controllers. A container sees its own group at the top.
        names = ["cpu.cfs_quota_us", "cpu.cfs_period_us"] if controllers else ["cpu.max"]
        for group in (Path(own), *Path(own).parents):
            folder = system / "sys/fs/cgroup" / controllers / str(group).lstrip("/")
            with contextlib.suppress(OSError, ValueError):
                quota, period = map(
                    int, " ".join((folder / at).read_text() for at in names).split()
                )
                cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores


CORES = available_cores()
POSITIVE = (1, 2**32 - 1)


class Seed(Options):
    title = "The analysis"
    seed: int = option(1, "the same seed gives the same results", label="Random seed")


class Threads(Options):
    title = "The run"
    threads: int = option(CORES, "the cores to use, which changes no result", limits=POSITIVE)


class Shards(Options):
    shards: int = option(
        1, "the number of parts to split the work into, which changes no result", limits=POSITIVE
    )
    shard: int = option(1, "which of those parts to make, from 1", "I", limits=POSITIVE)

    def validate(self) -> None:
        super().validate()
        if self.shard > self.shards:
            raise InputError(
                f"there is no shard {self.shard} of {self.shards}. Keep --shard within --shards."
            )
