"""Named arrays with one row for each frame, and a table that says what each row is."""

from collections.abc import Iterable, Mapping, Sequence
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
from sweepflow.features.frames import Frames
from sweepflow.simulation.batches import Simulated

AnyRows = TypeVar("AnyRows", bound="Rows")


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


def concatenate(parts: Sequence[AnyRows]) -> AnyRows:
    """Join rows of one definition, keeping the arrays and columns that all of them have."""
    first = parts[0]
    origins: list[Origin] = []
    for part in parts:
        differences = first.definition.differences(part.definition)
        if part.purpose != first.purpose:
            differences.append(f"{first.purpose} against {part.purpose} rows")
        if differences:
            raise InputError(
                f"{first.source} and {part.source} cannot be used together: "
                f"{'; '.join(differences)}. Make both with the same scenario."
            )
        origins += [each for each in part.origins if part.observed or each not in origins]
    if len(parts) == 1:
        return first

    def joined(tables: list[Mapping[str, np.ndarray]]) -> dict[str, np.ndarray]:
        shared = [name for name in tables[0] if all(name in table for table in tables)]
        return {name: np.concatenate([table[name] for table in tables]) for name in shared}

    frames = [part.arrays for part in parts if isinstance(part.arrays, Frames)]
    return replace(
        first,
        arrays=Frames.join(frames)
        if len(frames) == len(parts)
        else joined([part.arrays for part in parts]),
        columns=joined([part.columns for part in parts]),
        origins=tuple(origins),
        source=listing(dict.fromkeys(part.source for part in parts), 3),
    )
