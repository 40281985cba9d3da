"""A table of results."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sweepflow.calling.windows import NO_CLASS
from sweepflow.core.wording import listing

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False)
class Table:
    """`table[name]` is a column, and its length is that of its rows. NaN is unknown."""

    columns: dict[str, np.ndarray]

    def __getitem__(self, name: str) -> np.ndarray:
        return self.columns[name]

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.to_pandas().equals(other.to_pandas())

    def __repr__(self) -> str:
        return f"Table({len(self):,} rows of {listing(self.columns)})"

    def take(self, rows: np.ndarray | slice) -> "Table":
        return Table({name: column[rows] for name, column in self.columns.items()})

    def rows(self) -> list[dict[str, Any]]:
        cells = zip(*(column.tolist() for column in self.columns.values()), strict=True)
        return [dict(zip(self.columns, row, strict=True)) for row in cells]

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self.columns).replace({"class": {NO_CLASS: np.nan}})


def stacked(tables: Mapping[str, Table], key: str) -> Table:
    """All the rows, with each one's table named in a first column."""
    columns = {key: np.repeat(list(tables), [len(table) for table in tables.values()])}
    for name in dict.fromkeys(name for table in tables.values() for name in table.columns):
        parts = [at.columns.get(name, np.full(len(at), np.nan)) for at in tables.values()]
        columns[name] = np.concatenate(parts)
    return Table(columns)
