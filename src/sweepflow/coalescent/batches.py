"""Cutting a set of replicates into batches, the unit of work for processes and shards."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sweepflow.coalescent.replicates import Simulator
from sweepflow.errors import InputError
from sweepflow.frames import CLASSES
from sweepflow.replicate import Replicate

# The null's replicates for each one per class in training. Its tail matters most for neutral ones.
_NULL_SHARES = {"neutral": 1.5, "linked_hard": 0.35, "linked_soft": 0.15}
_MOST_PER_BATCH = 100


@dataclass(frozen=True)
class Batch:
    simulator: Simulator
    label: str
    indexes: range
    seed: int
    purpose: str

    def replicates(self) -> Iterator[Replicate]:
        return self.simulator.replicates(self.label, self.indexes, self.seed, self.purpose)

    def origin(self) -> dict[str, Any]:
        """`stream` is the same wherever the same class and index give the same replicate."""
        scenario = self.simulator.scenario
        # The name of the observation file changes no replicate; its checksum stands for it.
        scenario = scenario.changed(observation=scenario.observation.changed(file=None))
        content = scenario.model_dump_json(exclude={"notes"})
        stream = hashlib.sha256(f"{content} {self.seed} {self.purpose}".encode()).hexdigest()[:12]
        fields = scenario.model_dump(mode="json", exclude_none=True)
        return {"purpose": self.purpose, "seed": self.seed, "stream": stream, "scenario": fields}


def plan_batches(
    simulator: Simulator,
    replicates: int,
    seed: int,
    *,
    purpose: str = "training",
    label: str | None = None,
    shard: int = 1,
    shards: int = 1,
) -> list[Batch]:
    """The batches of one shard, counted from 1. Every shard has its part of every class."""
    shares = _NULL_SHARES if purpose == "null" else dict.fromkeys(CLASSES, 1.0)
    # A batch's genotypes stay within about 50 MB.
    snps = simulator.events(1.0)[0] + 1
    size = int(min(max(4e8 / snps / simulator.scenario.sample_size, 1), _MOST_PER_BATCH))
    batches = []
    for name, share in ({label: 1.0} if label else shares).items():
        count = math.ceil(replicates * share)
        indexes = range(count * (shard - 1) // shards, min(count * shard // shards, count))
        for first in range(0, len(indexes), size):
            batches.append(Batch(simulator, name, indexes[first : first + size], seed, purpose))
    if not batches:
        raise InputError(
            f"shard {shard} of {shards} has no replicates. Keep --shard within --shards, and "
            "--shards within --replicates."
        )
    return batches
