"""What each record says about each population, before records are compared with each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sweepflow.core.genotypes import word_count
from sweepflow.core.variants import label_text
from sweepflow.extraction import kernels
from sweepflow.extraction.alleles import (
    ALONE,
    CODE,
    NUMBERED,
    PADDED,
    ancestral_code,
    first_base_codes,
    is_sequence,
    later_bases,
)
from sweepflow.extraction.calls import CallRules, both_alleles_read, depths, phase_sets
from sweepflow.extraction.kernels import REFERENCE_BASE, UNKNOWN_BASE
from sweepflow.formats.batch import Batch

# length: the bases that a record vouches for, which is 1 except for the blocks of a gVCF.
# called: the individuals with a call. copy: it stands for a further SNP of a record.
RECORD = np.dtype(
    [("position", "<i8"), ("length", "<u4"), ("called", "<u2"), ("cause", "u1"), ("copy", "?")]
)


def allele_type(individuals: int) -> np.dtype:
    """What an ALT allele puts at one base. bits: its carriers and missing places; see `kernels`.

    changes: whether someone carries it, and it is not REF's base.
    number: the allele's in its record, in its one row that is a variant to be ranked; else 0.
    opens: whether it is the first such row of its record.
    """
    codes = [(name, "u1") for name in ("reference", "base", "ancestral")]
    bits = ("bits", "<u8", (2, word_count(2 * individuals)))
    roles = [("changes", "?"), ("number", "<u2"), ("opens", "?")]
    return np.dtype([("position", "<i8"), bits, *codes, *roles], align=True)


@dataclass(frozen=True)
class PackedBatch:
    """records: of `RECORD`; those that carry a SNP allele are USED for now.

    alleles: of `allele_type`. labels: as in `Variants`, of the records that those open.
    numbered: whether any are digits and not bases.
    reading: see `both_alleles_read`. For the rest, see `kernels.Packing`.
    """

    contig: str
    records: np.ndarray
    alleles: np.ndarray
    labels: np.ndarray
    numbered: bool
    tallies: np.ndarray
    dropped: np.ndarray
    phase_votes: np.ndarray
    set_range: np.ndarray
    reading: np.ndarray


@dataclass(frozen=True)
class Polyploid:
    """A call that ends a population's reading. individual: its index there. position: 1-based."""

    individual: int
    contig: str
    position: int


class _Described:
    """What all populations have in common of a batch. codes: of each allele, as rows of bits are.

    first_rows: see `kernels.Packing`. owners: each allele's record. records: all but their calls.
    """

    def __init__(self, batch: Batch) -> None:
        descriptions = list(map(first_base_codes, batch.alleles))
        counts = np.fromiter(map(len, descriptions), dtype=np.int64)
        self.batch, self.codes = batch, np.frombuffer(b"".join(descriptions), dtype=np.uint8)
        self.first_rows = np.append(0, np.cumsum(counts))
        self.owners = np.repeat(np.arange(len(counts)), counts)
        self._references = self.codes[self.first_rows[:-1]]
        alone, self.numbered = (self._references & flag != 0 for flag in (ALONE, NUMBERED))
        self.records = np.zeros(len(counts), dtype=RECORD)
        # Position 0 stands for a telomere, which is no base.
        self.records["position"] = starts = np.maximum(np.array(batch.starts), 0)
        self.records["length"] = np.where(alone, np.maximum(np.array(batch.ends) - starts, 1), 1)
        # Older callers write no GT where everyone has the reference base.
        bare = alone & (batch.ploidies == 0)
        self.causes = np.where(bare, kernels.INVARIANT, kernels.NO_GENOTYPES).astype(np.uint8)
        self.causes[batch.filtered] = kernels.FILTERED

    def changes(self) -> np.ndarray:
        """int64 (7, bases): the first of each ALT, and those that it changes later. Each has the
        ALT's row, its record and the offset in that; the codes of REF, of the ALT and of the
        ancestral allele there; and the `number` of `allele_type`."""
        numbers, batch = np.arange(len(self.codes)) - self.first_rows[self.owners], self.batch
        rows = np.flatnonzero(numbers)
        for row in rows[self.codes[rows] == UNKNOWN_BASE].tolist():
            numbers[row] *= is_sequence(batch.alleles[self.owners[row]][numbers[row]])
        owners = self.owners[rows]
        found = np.stack(
            [rows, owners, 0 * rows, self._references[owners] & CODE, self.codes[rows]]
        )
        if later := [
            (self.first_rows[owner] + index, owner, offset, reference, base)
            for owner in np.flatnonzero(self._references & PADDED).tolist()
            for index, offset, reference, base in later_bases(batch.alleles[owner])
        ]:
            found = np.hstack([found, np.transpose(later)])
        ancestral = np.full(found.shape[1], UNKNOWN_BASE)
        if batch.ancestral:
            values = [batch.ancestral[owner] for owner in found[1].tolist()]
            digits = self.numbered[found[1]].tolist()
            ancestral[:] = list(map(ancestral_code, values, found[2].tolist(), digits))
        return np.vstack([found, ancestral, numbers[found[0]] * (found[2] == 0)])

    @cached_property
    def labels(self) -> np.ndarray:
        """The line of `Variants` of each record that has an ALT."""
        lines, batch = np.empty(len(self.records), dtype=object), self.batch
        listed = np.flatnonzero(np.diff(self.first_rows) > 1)
        lines[listed] = [
            "\t".join((batch.ids[at] or ".", *batch.alleles[at])).encode() for at in listed.tolist()
        ]
        return lines


def _at_their_snps(records: np.ndarray, owners: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The records, each moved to its first SNP, with a copy at every further one."""
    owners, offsets = np.unique([owners, offsets], axis=1)
    moved = records[owners]
    moved["position"] += offsets
    moved["copy"] = np.diff(owners, prepend=-1) == 0
    return np.concatenate([np.delete(records, owners), moved])


def _of_population(
    described: _Described, changes: np.ndarray, packing: kernels.Packing, population: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Its records, its alleles and their labels."""
    bits = packing.bits[:, slice(*packing.words[population : population + 2])]
    causes, carried = packing.causes[population], kernels.count_bits(bits) > 0
    carried[described.first_rows[:-1]] = False
    causes[described.owners[carried]] = kernels.NOT_SNP
    # Where an ancestral ALT is in no call, it is REF that has become fixed.
    lost = (changes[4] == changes[5]) & (changes[4] < UNKNOWN_BASE) & (changes[2] == 0)
    lost &= causes[changes[1]] == kernels.INVARIANT
    rows, owners, offsets, references, bases, ancestral, numbers = changes[
        :, carried[changes[0]] | lost
    ]
    snps = (bases < UNKNOWN_BASE) & carried[rows]
    causes[owners[snps]] = kernels.USED

    records = described.records.view(np.uint8).copy().view(RECORD)
    records["called"], records["cause"] = packing.called[population], causes
    individuals = packing.bounds[population + 1] - packing.bounds[population]
    alleles = np.zeros(len(rows), dtype=allele_type(individuals))
    alleles["position"] = records["position"][owners] + offsets
    alleles["reference"], alleles["base"], alleles["ancestral"] = references, bases, ancestral
    alleles["bits"][:, kernels.CARRIED] = bits[rows]
    alleles["bits"][:, kernels.MISSING] = bits[described.first_rows[owners]]
    alleles["changes"], alleles["number"] = carried[rows] & (bases != REFERENCE_BASE), numbers
    variants = np.flatnonzero(numbers)
    opening = variants[np.diff(owners[variants], prepend=-1) > 0]
    alleles["opens"][opening] = True
    if offsets.any():
        records = _at_their_snps(records, owners[snps], offsets[snps])
    return records, alleles, label_text(described.labels[owners[opening]].tolist())


def pack(
    batch: Batch, rules: CallRules | None, sizes: Sequence[int]
) -> Iterator[PackedBatch | Polyploid]:
    """For each population in turn. sizes: theirs, in the order of the batch's columns."""
    described, reads = _Described(batch), depths(batch)
    individuals, count = len(batch.columns), len(batch.starts)
    words = np.cumsum([0, *(word_count(2 * size) for size in sizes)])
    packing = kernels.Packing(
        column_count=batch.column_count,
        columns=np.array(batch.columns),
        bounds=np.cumsum([0, *sizes]),
        words=words,
        ploidies=batch.ploidies,
        verdicts=rules.verdicts(batch, reads) if rules else np.zeros((0, 0), dtype=np.uint8),
        sets=phase_sets(batch),
        first_rows=described.first_rows,
        causes=np.tile(described.causes, (len(sizes), 1)),
        called=np.zeros((len(sizes), count), dtype=np.uint16),
        bits=np.zeros((len(described.codes), words[-1]), dtype=np.uint64),
        tallies=np.zeros((individuals, kernels.TALLIES), dtype=np.int64),
        dropped=np.zeros((len(sizes), len(kernels.CALL_CAUSES)), dtype=np.int64),
        phase_votes=np.zeros((len(sizes), 3), dtype=np.int64),
        set_range=np.tile([2**62, -1], (individuals, 1)),
        polyploid=np.full(individuals, count),
    )
    with_calls = (described.causes != kernels.FILTERED) & (batch.ploidies > 0)
    packing.tallies[:, kernels.DIPLOID], first = with_calls.sum(), 0
    for records, calls in batch.calls:
        kernels.pack_calls(packing, calls, first, records)
        first += records

    changes, reading = described.changes(), both_alleles_read(batch, reads)
    for population in range(len(sizes)):
        own = slice(*packing.bounds[population : population + 2])
        if (record := packing.polyploid[own].min()) < count:
            individual = int(packing.polyploid[own].argmin())
            yield Polyploid(individual, batch.contig, batch.starts[record] + 1)
            continue
        yield PackedBatch(
            batch.contig,
            *_of_population(described, changes, packing, population),
            bool(described.numbered.any()),
            packing.tallies[own],
            packing.dropped[population],
            packing.phase_votes[population],
            packing.set_range[own],
            reading[own],
        )
