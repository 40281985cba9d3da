"""Records sorted into stretches on disk, so that neither their order nor their number matters."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

import numpy as np

from sweepflow.extraction.records import RECORD, PackedBatch, allele_type

# A stretch of this many bases times individuals is in memory at once.
_BASES_TIMES_INDIVIDUALS = 2**29
_LONGEST_STRETCH = 2**21
_MOST_UNPHASED = 0.001

# The offset and the number of items of each array written to the scratch file.
Extents = list[tuple[int, int]]


@dataclass
class StoredContig:
    """What is known of a contig from its records alone. For the votes, see `pack_calls`."""

    ploidy_votes: np.ndarray
    phase_votes: np.ndarray
    last_position: int = 0
    records: dict[int, Extents] = field(default_factory=dict)
    alleles: dict[int, Extents] = field(default_factory=dict)

    @property
    def haploid(self) -> np.ndarray:
        """bool (individuals,): who has mostly haploid calls. Those with none follow the rest."""
        votes = self.ploidy_votes
        return np.where(votes == 0, np.sign(votes).sum() > 0, votes > 0)

    @property
    def phased(self) -> bool:
        return bool(self.phase_votes[0] <= _MOST_UNPHASED * self.phase_votes.sum())


class RecordStore:
    def __init__(self, scratch: BinaryIO, individuals: int) -> None:
        self._scratch = scratch
        self._allele_type = allele_type(individuals)
        self._stretch = min(_BASES_TIMES_INDIVIDUALS // individuals, _LONGEST_STRETCH)
        self.contigs: dict[str, StoredContig] = {}

    def add(self, batch: PackedBatch) -> None:
        if batch.contig not in self.contigs:
            self.contigs[batch.contig] = StoredContig(
                np.zeros(len(batch.ploidy_votes), dtype=np.int32), np.zeros(2, dtype=np.int64)
            )
        contig = self.contigs[batch.contig]
        contig.ploidy_votes += batch.ploidy_votes
        contig.phase_votes += batch.phase_votes
        contig.last_position = max(contig.last_position, int(batch.records["position"].max()))
        self._write(batch.records, contig.records)
        self._write(batch.alleles, contig.alleles)

    def _write(self, items: np.ndarray, index: dict[int, Extents]) -> None:
        stretches = items["position"] // self._stretch
        in_one = len(items) and stretches.min() == stretches.max()
        for stretch in stretches[:1] if in_one else np.unique(stretches):
            chosen = items if in_one else items[stretches == stretch]
            offset = self._scratch.seek(0, os.SEEK_END)
            index.setdefault(int(stretch), []).append((offset, len(chosen)))
            self._scratch.write(chosen.tobytes())

    def _read(self, extents: Extents, dtype: np.dtype) -> np.ndarray:
        content = bytearray()
        for offset, count in extents:
            self._scratch.seek(offset)
            content += self._scratch.read(count * dtype.itemsize)
        return np.frombuffer(content, dtype=dtype)

    def stretches(self, name: str) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The records and alleles of each stretch of a contig. Within one they are not sorted."""
        contig = self.contigs[name]
        for stretch in sorted(contig.records):
            yield (
                self._read(contig.records[stretch], RECORD),
                self._read(contig.alleles.get(stretch, []), self._allele_type),
            )
