"""Sets of replicates, in batches, which are the unit of work for processes and shards."""

import functools
import hashlib
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CLASSES, WINDOWS_PER_FRAME, WINDOWS_PER_SEGMENT
from sweepflow.core.records import JsonRecord
from sweepflow.runtime.options import Shards
from sweepflow.runtime.parallel import ordered_map
from sweepflow.scenario.model import Scenario, StoredScenario
from sweepflow.simulation.options import SimulationOptions
from sweepflow.simulation.replicate import Replicate
from sweepflow.simulation.replicates import Simulator

Result = TypeVar("Result")
Batch = Callable[[], Iterable[Replicate]]

# The null's replicates for each one per class in training. Its tail matters most for neutral ones.
_NULL_SHARES = {"neutral": 1.0, "hard": 0.25, "soft": 0.25}
# Another kind of contig's replicates for each of the main kind's. A network learns most from those.
_OTHER_KIND_SHARES = {"training": 0.25, "null": 0.5}
_MOST_PER_BATCH = 100


class Simulated(JsonRecord):
    """Where replicates came from. Of another program's, the seed and scenario are not known.

    stream: is the same wherever the same class and index give the same replicate.
    """

    purpose: Literal["training", "null"]
    seed: int | None = None
    stream: str | None = None
    scenario: StoredScenario | None = None


@dataclass(frozen=True)
class Simulations:
    """Replicates that are simulated or read only as they are used, and so take little memory.

    count: of them all, where it is known beforehand. source: their name in messages.
    """

    origin: Simulated
    batches: Sequence[Batch] = field(repr=False)
    count: int | None = None
    source: str = "the simulations"

    def __iter__(self) -> Iterator[Replicate]:
        return itertools.chain.from_iterable(batch() for batch in self.batches)

    def map(
        self, function: Callable[[Iterable[Replicate]], Result], threads: int
    ) -> Iterator[Result]:
        """What a function makes of each batch, in order."""
        description = (
            "Simulations for the error rate" if self.origin.purpose == "null" else "Simulations"
        )
        return ordered_map(functools.partial(_apply, function), self.batches, threads, description)


def _apply(function: Callable[[Iterable[Replicate]], Result], batch: Batch) -> Result:
    return function(batch())


def _origin(scenario: Scenario, seed: int, purpose: Literal["training", "null"]) -> Simulated:
    # The name of the observation file changes no replicate; its checksum stands for it.
    scenario = scenario.changed(observation=scenario.observation.changed(file=None))
    content = scenario.model_dump_json(exclude={"notes"})
    stream = hashlib.sha256(f"{content} {seed} {purpose}".encode()).hexdigest()[:12]
    return Simulated(purpose=purpose, seed=seed, stream=stream, scenario=scenario)


def simulate(
    simulator: Simulator,
    options: SimulationOptions,
    *,
    null: bool = False,
    frames: bool = False,
    label: str | None = None,
    part: Shards | None = None,
) -> Simulations:
    """Of all classes, or of one. null: to test against, from seeds that training never uses.

    frames: make single frames of the main kind of contig, whatever the scenario's length. A null
        is otherwise of segments.
    part: the shard to make. Every shard has its part of every class.
    """
    windows = simulator.scenario.segment_windows
    windows = WINDOWS_PER_FRAME if frames else max(windows, WINDOWS_PER_SEGMENT * null)
    simulator = simulator.of_windows(windows)
    origin = _origin(simulator.scenario, options.seed, "null" if null else "training")
    shares = _NULL_SHARES if null else dict.fromkeys(CLASSES, 1.0)
    shard, shards = (part.shard, part.shards) if part else (1, 1)
    # A batch's genotypes stay within about 50 MB.
    snps = simulator.events(1.0)[0] * windows / WINDOWS_PER_FRAME + 1
    size = int(min(max(4e8 / snps / simulator.scenario.sample_size, 1), _MOST_PER_BATCH))
    batches, total = [], 0
    for name, share in ({label: 1.0} if label else shares).items():
        wanted, begun = options.per_class(segments=windows > WINDOWS_PER_FRAME) * share, 0
        for kind in (simulator, *(() if frames else simulator.others)):
            count = math.ceil(wanted * (_OTHER_KIND_SHARES[origin.purpose] if kind.kind else 1))
            indexes = range(begun + count * (shard - 1) // shards, begun + count * shard // shards)
            begun, total = begun + count, total + len(indexes)
            make = functools.partial(
                kind.replicates, name, seed=options.seed, purpose=origin.purpose
            )
            for first in range(0, len(indexes), size):
                batches.append(functools.partial(make, indexes[first : first + size]))
    if not batches:
        raise InputError(
            f"shard {shard} of {shards} has no replicates. Keep --shards within --replicates."
        )
    return Simulations(origin, batches, total)
