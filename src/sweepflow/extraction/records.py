"""What each record says about the chosen samples, before records are compared with each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.genotypes import word_count
from sweepflow.extraction import kernels
from sweepflow.extraction.alleles import (
    ALONE,
    CODE,
    NUMBERED,
    PADDED,
    ancestral_code,
    first_base_codes,
    later_bases,
)
from sweepflow.extraction.calls import CallRules, both_alleles_read, depths, phase_sets
from sweepflow.extraction.kernels import REFERENCE_BASE, UNKNOWN_BASE
from sweepflow.formats.regions import Regions
from sweepflow.formats.vcf_batches import Batch, read_batches

# length: the bases that a record vouches for, which is 1 except for the blocks of a gVCF.
# called: the individuals with a call. copy: it stands for a further SNP of a record.
RECORD = np.dtype(
    [("position", "<i8"), ("length", "<u4"), ("called", "<u2"), ("cause", "u1"), ("copy", "?")]
)


def allele_type(individuals: int) -> np.dtype:
    """An ALT allele that someone carries. bits: its carriers and missing places; see `kernels`."""
    codes = [(name, "u1") for name in ("reference", "base", "ancestral")]
    bits = ("bits", "<u8", (2, word_count(2 * individuals)))
    return np.dtype([("position", "<i8"), bits, *codes], align=True)


@dataclass(frozen=True)
class PackedBatch:
    """records: of `RECORD`; those that carry a SNP allele are USED for now.

    alleles: of `allele_type`. numbered: whether any are digits and not bases.
    reading: see `both_alleles_read`. For the rest, see `kernels.pack_calls`.
    """

    contig: str
    records: np.ndarray
    alleles: np.ndarray
    numbered: bool
    tallies: np.ndarray
    dropped: np.ndarray
    phase_votes: np.ndarray
    set_range: np.ndarray | None
    reading: np.ndarray


def _lengths(items: list[bytes]) -> np.ndarray:
    return np.fromiter(map(len, items), dtype=np.int64, count=len(items))


def _carried_bases(
    batch: Batch, codes: np.ndarray, first_rows: np.ndarray, carried: np.ndarray
) -> np.ndarray:
    """int64 (5, bases): row of bits, record, offset in it, and the codes of REF and of the base."""
    rows = np.flatnonzero(carried & (codes != REFERENCE_BASE))
    owners = np.searchsorted(first_rows, rows, side="right") - 1
    first = np.stack([rows, owners, 0 * rows, codes[first_rows[owners]] & CODE, codes[rows]])
    later = [
        (first_rows[owner] + index, owner, offset, reference, base)
        for owner in np.flatnonzero(codes[first_rows[:-1]] & PADDED).tolist()
        for index, offset, reference, base in later_bases(batch.alleles[owner])
        if carried[first_rows[owner] + index]
    ]
    return np.hstack([first, np.transpose(later)]) if later else first


def _at_their_snps(records: np.ndarray, owners: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The records, each moved to its first SNP, with a copy at every further one."""
    owners, offsets = np.unique([owners, offsets], axis=1)
    moved = records[owners]
    moved["position"] += offsets
    moved["copy"] = np.diff(owners, prepend=-1) == 0
    return np.concatenate([np.delete(records, owners), moved])


def _pack(
    rules: CallRules, batch: Batch, samples: Sequence[str], columns: list[int], width: int
) -> PackedBatch:
    descriptions = list(map(first_base_codes, batch.alleles))
    codes = np.frombuffer(b"".join(descriptions), dtype=np.uint8)
    first_rows = np.concatenate([[0], np.cumsum(_lengths(descriptions))])
    widths = _lengths(batch.calls) // (4 * width)
    alone, numbered = (codes[first_rows[:-1]] & flag != 0 for flag in (ALONE, NUMBERED))

    causes = np.full(len(widths), kernels.NO_GENOTYPES, dtype=np.uint8)
    # Older callers write no GT where everyone has the reference base.
    causes[alone & (widths == 0)] = kernels.INVARIANT
    causes[batch.filtered] = kernels.FILTERED
    reads = depths(batch)
    verdicts, sets = rules.verdicts(batch, reads, width), phase_sets(batch, width)
    called = np.zeros(len(widths), dtype=np.uint16)
    bits = np.zeros((len(codes), word_count(2 * len(samples))), dtype=np.uint64)
    tallies = np.zeros((len(samples), kernels.TALLIES), dtype=np.int64)
    dropped, phase_votes = np.zeros(len(kernels.CALL_CAUSES), np.int64), np.zeros(3, np.int64)
    set_range = np.tile([2**62, -1], (len(samples), 1))
    calls = np.frombuffer(b"".join(batch.calls), dtype=np.int32)
    record, individual = kernels.pack_calls(
        calls, widths, width, np.array(columns), verdicts, sets, first_rows,
        causes, called, bits, tallies, dropped, phase_votes, set_range,
    )  # fmt: skip
    if record >= 0:
        raise InputError(
            f"{rules.file.path}: sample {samples[individual]} is polyploid at {batch.contig}:"
            f"{batch.starts[record] + 1}, and sweepflow models only haploids and diploids. "
            "Leave the polyploids out with --samples."
        )

    carried = np.bitwise_or.reduce(bits, axis=1) != 0
    carried[first_rows[:-1]] = False
    causes[np.searchsorted(first_rows, np.flatnonzero(carried), side="right") - 1] = kernels.NOT_SNP
    rows, owners, offsets, references, bases = _carried_bases(batch, codes, first_rows, carried)
    snps = bases < UNKNOWN_BASE
    causes[owners[snps]] = kernels.USED

    records = np.zeros(len(causes), dtype=RECORD)
    # Position 0 stands for a telomere, which is no base.
    records["position"] = starts = np.maximum(np.array(batch.starts), 0)
    records["length"] = np.where(alone, np.maximum(np.array(batch.ends) - starts, 1), 1)
    records["called"], records["cause"] = called, causes
    if offsets.any():
        records = _at_their_snps(records, owners[snps], offsets[snps])
    alleles = np.zeros(len(rows), dtype=allele_type(len(samples)))
    alleles["position"] = starts[owners] + offsets
    alleles["reference"], alleles["base"] = references, bases
    alleles["bits"][:, kernels.CARRIED] = bits[rows]
    alleles["bits"][:, kernels.MISSING] = bits[first_rows[owners]]
    alleles["ancestral"] = UNKNOWN_BASE
    if batch.ancestral:
        values = [batch.ancestral[owner] for owner in owners.tolist()]
        digits = numbered[owners].tolist()
        alleles["ancestral"] = list(map(ancestral_code, values, offsets.tolist(), digits))
    in_sets = set_range if phase_votes[kernels.IN_SET] else None
    return PackedBatch(
        batch.contig,
        records,
        alleles,
        bool(numbered.any()),
        tallies,
        dropped,
        phase_votes,
        in_sets,
        both_alleles_read(reads, columns),
    )


def packed_batches(
    rules: CallRules, samples: Sequence[str], regions: Regions | None, *, reads_ancestral: bool
) -> Iterator[PackedBatch]:
    """The records of the rules' file, with the individuals in the order of `samples`."""
    for batch, columns, width in read_batches(
        rules.file,
        samples,
        regions,
        fields=rules.fields,
        reads_ancestral=reads_ancestral and rules.file.has_ancestral,
    ):
        yield _pack(rules, batch, samples, columns, width)
