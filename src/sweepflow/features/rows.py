"""Named arrays with one row for each frame, and a table that says what each row is."""

import itertools
import operator
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, Literal, Self, TypeVar

import numpy as np
from pydantic import Field, PositiveInt

from sweepflow.core.errors import InputError
from sweepflow.core.frames import OK
from sweepflow.core.records import JsonRecord
from sweepflow.core.wording import listing
from sweepflow.extraction.genome import Extracted
from sweepflow.features.definition import Definition
from sweepflow.features.frames import Frames, Stack, join
from sweepflow.simulation.batches import Simulated

AnyRows = TypeVar("AnyRows", bound="Rows")

# Rows are stored, read and scored in parts of about so many bytes, or of one contig.
_PART_BYTES = 2**24


class Observed(JsonRecord):
    """Where windows of a genome came from. shard: which it is, and of how many."""

    purpose: Literal["observed"]
    shard: tuple[PositiveInt, PositiveInt] = (1, 1)
    data: Extracted = Extracted()


Origin = Annotated[Observed | Simulated, Field(discriminator="purpose")]


@dataclass(frozen=True, eq=False)
class Rows:
    """What features, training sets and scores have in common.

    arrays: the first axis is the rows. A ragged array has dtype object and an array in each row.
        Those that are made from genotypes are `Frames`.
    columns: for observed windows `chrom`, `start`, `end` and `status`. For simulations `label`
        (empty if unknown), `stream` and `index`, which identify a replicate, and its parameters.
        A null's rows are the windows of simulated chromosomes, and also have all but `chrom`.
    origins: of all that were joined to make them, which have one purpose.
    source: their name in messages.
    """

    kind: ClassVar[str]

    definition: Definition
    arrays: Mapping[str, np.ndarray] = field(repr=False)
    columns: dict[str, np.ndarray] = field(repr=False)
    origins: tuple[Origin, ...] = field(repr=False)
    source: str = field(default="the frames", kw_only=True)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def purpose(self) -> str:
        return self.origins[0].purpose

    @property
    def observed(self) -> list[Observed]:
        return [each for each in self.origins if isinstance(each, Observed)]

    @property
    def simulated(self) -> list[Simulated]:
        return [each for each in self.origins if isinstance(each, Simulated)]

    @property
    def usable(self) -> np.ndarray:
        """Whether each row can be given a class."""
        return self.columns.get("status", np.full(len(self), OK)) == OK

    @property
    def bytes(self) -> int:
        """The size of the arrays."""
        stored = self.arrays.windows if isinstance(self.arrays, Frames) else self.arrays
        rows = (each if each.dtype == object else [each] for each in stored.values())
        return sum(array.nbytes for each in rows for array in each)

    def take(self, rows: np.ndarray) -> Self:
        def taken(table: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
            return {name: values[rows] for name, values in table.items()}

        arrays = self.arrays.take(rows) if isinstance(self.arrays, Frames) else taken(self.arrays)
        return replace(self, arrays=arrays, columns=taken(self.columns))

    def identities(self) -> np.ndarray:
        """A string for each simulated row, which is the same only for the same replicate."""
        parts = [self.columns[name].tolist() for name in ("label", "stream", "index")]
        return np.array([f"{a} {b} {c:012d}" for a, b, c in zip(*parts, strict=True)], dtype=str)


class Features(Rows):
    """What a classifier reads, of a genome's windows or of simulations; see `frame_arrays`."""

    kind = "features"


class TrainingSet(Features):
    """Equal classes, with a column `split`: training, validation or test."""

    kind = "training"


def by_window_size(parts: Iterable[AnyRows]) -> dict[int | None, list[AnyRows]]:
    groups: dict[int | None, list[AnyRows]] = {}
    for part in sorted(parts, key=lambda part: part.definition.window_size or 0):
        groups.setdefault(part.definition.window_size, []).append(part)
    return groups


class Agreement:
    """Checks that parts have the definition of the first, and gathers where they came from."""

    def __init__(self, first: Rows) -> None:
        self._first = first.definition, first.purpose, first.source
        self.origins: list[Origin] = []
        self.sources: dict[str, None] = {}

    def add(self, part: Rows) -> None:
        definition, purpose, source = self._first
        differences = definition.differences(part.definition)
        if part.purpose != purpose:
            differences.append(f"{purpose} against {part.purpose} rows")
        if differences:
            raise InputError(
                f"{source} and {part.source} cannot be used together: "
                f"{'; '.join(differences)}. Make both with the same scenario."
            )
        # Two extractions can be alike, but only the parts of one share the very same record.
        same = operator.is_ if part.observed else operator.eq
        self.origins += [
            at for at in part.origins if not any(same(at, each) for each in self.origins)
        ]
        self.sources[part.source] = None


def concatenate(parts: Iterable[AnyRows]) -> AnyRows:
    """Join rows of one definition, keeping the arrays and columns that all of them have."""
    rest = iter(parts)
    first, second = next(rest), next(rest, None)
    if second is None:
        return first
    agreement, columns = Agreement(first), Stack()

    def arrays() -> Iterator[Mapping[str, np.ndarray]]:
        for part in itertools.chain([first, second], rest):
            agreement.add(part)
            columns.add(part.columns)
            yield part.arrays

    joined, source = join(arrays()), listing(agreement.sources, 3)
    origins = tuple(agreement.origins)
    return replace(first, arrays=joined, columns=columns.joined(), origins=origins, source=source)


def regrouped(parts: Iterable[AnyRows]) -> Iterator[AnyRows]:
    """Small parts joined into fewer, each of which the memory can hold."""
    waiting: list[AnyRows] = []
    size = 0
    for part in parts:
        waiting.append(part)
        if (size := size + part.bytes) >= _PART_BYTES:
            yield concatenate(waiting)
            waiting, size = [], 0
    if waiting:
        yield concatenate(waiting)
