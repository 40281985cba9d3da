"""Records of genotypes as flat arrays, in which the readers of all formats give them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

# Calls are handed over so many at a time, which stay in the processor's cache.
CALLS_AT_ONCE = 100_000


@dataclass
class Batch:
    """Records of one contig, in the file's order.

    columns: where each sample that was asked for stands among the `column_count` that were read.
    starts, ends: 0-based and open; the end is INFO/END where there is one.
    ids: as in the file, or None for a full stop. alleles: REF and then each ALT.
    filtered: the indexes of the records whose FILTER is neither PASS nor absent.
    ploidies: the largest in each record, or 0 without GT.
    calls: a few records at a time, each record's int32 (column_count, ploidy) after the other's.
        They are coded as in BCF: 2 * (allele + 1), plus 1 if phased; 0 or 1 is missing, and a
        negative number is padding. With each array comes the number of its records.
    ancestral: INFO/AA, where it was asked for.
    fields: the FORMAT fields that were asked for; for each record (column_count, values) or None.
    """

    contig: str
    columns: list[int]
    column_count: int
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    ids: list[str | None] = field(default_factory=list)
    alleles: list[tuple[str, ...]] = field(default_factory=list)
    filtered: list[int] = field(default_factory=list)
    ploidies: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    calls: Iterable[tuple[int, np.ndarray]] = ()
    ancestral: list[object] = field(default_factory=list)
    fields: dict[str, list[np.ndarray | None]] = field(default_factory=dict)
