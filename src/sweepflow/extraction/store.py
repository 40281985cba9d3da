"""Records sorted into stretches on disk, so that neither their order nor their number matters."""

import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

import numpy as np

from sweepflow.core.variants import label_lines, label_text
from sweepflow.extraction import kernels
from sweepflow.extraction.records import RECORD, PackedBatch, allele_type

# A stretch of this many bases times individuals is in memory at once.
_BASES_TIMES_INDIVIDUALS = 2**29
_LONGEST_STRETCH = 2**21
_MOST_UNPHASED = 0.001

# The offset and the number of items of each array written to the scratch file.
Extents = list[tuple[int, int]]


@dataclass
class StoredContig:
    """What is known of a contig from its records alone; see `kernels.Packing`.

    by_ploidy: (individuals, 2), their haploid and their diploid calls.
    """

    by_ploidy: np.ndarray
    phase_votes: np.ndarray
    set_range: np.ndarray | None = None
    first_position: int = 2**62
    last_position: int = 0
    records: dict[int, Extents] = field(default_factory=dict)
    alleles: dict[int, Extents] = field(default_factory=dict)
    labels: dict[int, Extents] = field(default_factory=dict)

    @property
    def haploid(self) -> np.ndarray:
        """bool (individuals,): who has mostly haploid calls. Those with none follow the rest."""
        votes = self.by_ploidy[:, kernels.HAPLOID] - self.by_ploidy[:, kernels.DIPLOID]
        return np.where(votes == 0, np.sign(votes).sum() > 0, votes > 0)

    @property
    def phased_in_blocks(self) -> bool:
        """Phasing a whole contig may leave the caller's short sets on a few of the calls."""
        if self.set_range is None:
            return False
        in_sets = 2 * self.phase_votes[kernels.IN_SET] > self.phase_votes[kernels.PHASED]
        return bool(in_sets and np.any(self.set_range[:, 0] < self.set_range[:, 1]))

    @property
    def phased(self) -> bool:
        unphased, phased = self.phase_votes[[kernels.UNPHASED, kernels.PHASED]]
        return bool(unphased <= _MOST_UNPHASED * (unphased + phased)) and not self.phased_in_blocks


class RecordStore:
    """tallies, dropped: as in `kernels.Packing`, over all contigs."""

    def __init__(self, scratch: BinaryIO, individuals: int) -> None:
        self._scratch = scratch
        self._allele_type = allele_type(individuals)
        self._stretch = min(_BASES_TIMES_INDIVIDUALS // individuals, _LONGEST_STRETCH)
        self.contigs: dict[str, StoredContig] = {}
        self.tallies = np.zeros((individuals, kernels.TALLIES), dtype=np.int64)
        self.dropped = np.zeros(len(kernels.CALL_CAUSES), dtype=np.int64)
        self._reading = np.zeros((individuals, 2))

    def read_chances(self) -> np.ndarray:
        """Each individual's chance that reads show both alleles of a heterozygote; 1 if unknown."""
        return (self._reading[:, 1] + 1) / (self._reading[:, 0] + 1)

    def add(self, batch: PackedBatch) -> None:
        if batch.contig not in self.contigs:
            self.contigs[batch.contig] = StoredContig(
                np.zeros((len(batch.tallies), 2), dtype=np.int32), np.zeros_like(batch.phase_votes)
            )
        contig = self.contigs[batch.contig]
        self.tallies += batch.tallies
        self.dropped += batch.dropped
        self._reading += batch.reading
        contig.by_ploidy += batch.tallies[:, [kernels.HAPLOID, kernels.DIPLOID]]
        contig.phase_votes += batch.phase_votes
        if batch.phase_votes[kernels.IN_SET]:
            both = np.stack([at for at in (batch.set_range, contig.set_range) if at is not None])
            contig.set_range = np.column_stack([both[..., 0].min(axis=0), both[..., 1].max(axis=0)])
        contig.first_position = min(contig.first_position, int(batch.records["position"].min()))
        contig.last_position = max(contig.last_position, int(batch.records["position"].max()))
        self._write(batch.records, contig.records)
        self._write(batch.alleles, contig.alleles)
        stretches = batch.alleles["position"][batch.alleles["opens"]] // self._stretch
        for stretch in (met := np.unique(stretches).tolist()):
            text = batch.labels
            if len(met) > 1:
                text = label_text(label_lines(text)[stretches == stretch])
            extent = self._scratch.seek(0, os.SEEK_END), self._scratch.write(text.data)
            contig.labels.setdefault(stretch, []).append(extent)

    def _write(self, items: np.ndarray, index: dict[int, Extents]) -> None:
        stretches = items["position"] // self._stretch
        if np.any(stretches[1:] < stretches[:-1]):
            order = np.argsort(stretches, kind="stable")
            items, stretches = items[order], stretches[order]
        offset = self._scratch.seek(0, os.SEEK_END)
        self._scratch.write(items.view(np.uint8).data)
        bounds = np.flatnonzero(np.diff(stretches, prepend=-1, append=-1)).tolist()
        for first, end in itertools.pairwise(bounds):
            extent = offset + first * items.itemsize, end - first
            index.setdefault(int(stretches[first]), []).append(extent)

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

    def labels(self, name: str) -> Iterator[np.ndarray]:
        """For each of those stretches, the lines of the alleles that open a record."""
        contig = self.contigs[name]
        for stretch in sorted(contig.records):
            yield label_lines(self._read(contig.labels.get(stretch, []), np.dtype(np.uint8)))
