"""Features: named arrays with one row for each frame, and a table that says what each row is."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from sweepflow.errors import InputError
from sweepflow.statistics.names import POLARISED_STATISTICS, STATISTICS, statistic_names

OK = "ok"


@dataclass(frozen=True)
class Definition:
    """What features were computed from. None is unknown, as in an .fvec file.

    mapped: whether the local recombination rate is among them.
    derived_counts: whether the SNPs' `counts` are of derived alleles where those are known.
    """

    chromosomes: int | None = None
    window_size: int | None = None
    minimum_minor_count: int | None = None
    mapped: bool | None = None
    statistics: str = " ".join(STATISTICS)
    derived_counts: bool | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.statistics.split())

    @property
    def phased(self) -> bool:
        return "HapCount" in self.names

    @property
    def polarised(self) -> bool:
        return self.names == POLARISED_STATISTICS

    def with_phase(self, *, phased: bool, polarised: bool) -> "Definition":
        names = statistic_names(phased=phased, polarised=polarised)
        return replace(self, statistics=" ".join(names), derived_counts=polarised)

    def of_arrays(self, names: Collection[str]) -> "Definition":
        """Which allele is counted matters only where there are counts."""
        derived = bool(self.derived_counts) or self.polarised
        return replace(self, derived_counts=derived if "counts" in names else None)

    def _kind(self) -> str:
        if self.names != statistic_names(phased=self.phased, polarised=self.polarised):
            return self.statistics
        if not self.phased:
            return "unphased"
        return f"phased {'with' if self.polarised else 'without'} ancestral alleles"

    def differences(self, other: "Definition") -> list[str]:
        """Phrases such as "chromosomes 60 against 40", for what is known to differ."""
        pairs = {name: (value, getattr(other, name)) for name, value in asdict(self).items()}
        pairs["statistics"] = (self._kind(), other._kind())
        return [
            f"{name.replace('_', ' ')} {ours} against {theirs}"
            for name, (ours, theirs) in pairs.items()
            if ours != theirs and None not in (ours, theirs)
        ]


@dataclass(frozen=True, eq=False)
class Features:
    """Observed or simulated frames. Scores are features too, with `probabilities` among them.

    arrays: the first axis is the rows. A ragged array has dtype object and an array in each row.
    columns: for observed windows `chrom`, `start`, `end` and `status`. For simulations `label`
        (empty if unknown), `stream` and `index`, which identify a replicate, and its parameters.
    origin: `purpose` (observed, training or null), and what is known of the `scenario`, the
        `seed`, and the `data` that were extracted. See also `pieces`.
    """

    definition: Definition
    arrays: dict[str, np.ndarray]
    columns: dict[str, np.ndarray]
    origin: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def observed(self) -> bool:
        return "chrom" in self.columns

    @property
    def usable(self) -> np.ndarray:
        """Whether each row can be given a class."""
        return self.columns["status"] == OK if self.observed else np.ones(len(self), dtype=bool)

    @property
    def bytes(self) -> int:
        """The size of the arrays."""
        rows = (each if each.dtype == object else [each] for each in self.arrays.values())
        return sum(array.nbytes for each in rows for array in each)

    @property
    def pieces(self) -> list[dict[str, Any]]:
        """The `shard` and `data` of each file from `featurize` whose windows these are."""
        own = {"shard": self.origin.get("shard", [1, 1]), "data": self.origin.get("data", {})}
        return self.origin.get("pieces", [own])

    def take(self, rows: np.ndarray) -> Self:
        return replace(
            self,
            arrays={name: array[rows] for name, array in self.arrays.items()},
            columns={name: column[rows] for name, column in self.columns.items()},
        )

    def identities(self) -> np.ndarray:
        """A string for each simulated row, which is the same only for the same replicate."""
        parts = [self.columns[name].tolist() for name in ("label", "stream", "index")]
        return np.array([f"{a} {b} {c:012d}" for a, b, c in zip(*parts, strict=True)], dtype=str)


def summed(counts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for each in counts:
        total.update(each)
    return dict(total)


def by_window_size(parts: Mapping[Path, Features]) -> dict[int | None, Features]:
    """The files' features, joined for each window size."""
    groups: dict[int | None, list[Path]] = {}
    for path, part in parts.items():
        groups.setdefault(part.definition.window_size, []).append(path)
    return {size: concatenate([parts[p] for p in paths], paths) for size, paths in groups.items()}


def concatenate(parts: Sequence[Features], sources: Sequence[object] = ()) -> Features:
    """Join features of one definition, keeping the arrays and columns that all of them have.

    sources: the files that the parts are, if they are whole files.
    """
    first = parts[0]
    for part, source in zip(parts, sources, strict=False):
        differences = first.definition.differences(part.definition)
        if part.origin["purpose"] != first.origin["purpose"]:
            differences.append(f"{first.origin['purpose']} against {part.origin['purpose']} rows")
        if differences:
            raise InputError(
                f"{sources[0]} and {source} cannot be used together: {'; '.join(differences)}. "
                "Make both with the same scenario."
            )
    if len(parts) == 1:
        return first

    def joined(tables: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
        shared = [name for name in tables[0] if all(name in table for table in tables)]
        return {name: np.concatenate([table[name] for table in tables]) for name in shared}

    pieces = [piece for part in parts for piece in part.pieces]
    return replace(
        first,
        origin=first.origin | ({"pieces": pieces} if sources and first.observed else {}),
        arrays=joined([part.arrays for part in parts]),
        columns=joined([part.columns for part in parts]),
    )
