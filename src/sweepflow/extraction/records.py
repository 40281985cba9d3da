"""What each record says about the chosen samples, before records are compared with each other."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sweepflow.errors import InputError
from sweepflow.extraction import kernels
from sweepflow.extraction.kernels import REFERENCE_BASE, UNKNOWN_BASE
from sweepflow.formats.regions import Regions
from sweepflow.formats.vcf_batches import Batch, read_batches
from sweepflow.formats.vcf_file import VcfFile
from sweepflow.genotypes import word_count

# length: the bases that a record vouches for, which is 1 except for the blocks of a gVCF.
RECORD = np.dtype([("position", "<i8"), ("length", "<u4"), ("cause", "u1")])

BASE_CODES = np.full(256, UNKNOWN_BASE, dtype=np.uint8)
BASE_CODES[list(b"ACGTacgt")] = [0, 1, 2, 3] * 2

_PLACEHOLDERS = ("<NON_REF>", "<*>", "<X>", ".")
# Added to REF's code where no other allele is listed.
_ALONE = 8


def allele_type(individuals: int) -> np.dtype:
    """An ALT allele that someone carries. bits: its carriers and missing places; see `kernels`."""
    codes = [(name, "u1") for name in ("reference", "base", "ancestral")]
    bits = ("bits", "<u8", (2, word_count(2 * individuals)))
    return np.dtype([("position", "<i8"), bits, *codes], align=True)


@dataclass(frozen=True)
class PackedBatch:
    """records: of `RECORD`; those that carry a SNP allele are USED for now.

    alleles: of `allele_type`. For the votes, see `kernels.pack_calls`.
    """

    contig: str
    records: np.ndarray
    alleles: np.ndarray
    ploidy_votes: np.ndarray
    phase_votes: np.ndarray


def _base_code(text: str) -> int:
    return "ACGT".find(text[:1].upper() or "?") % (UNKNOWN_BASE + 1)


@functools.lru_cache(maxsize=4096)
def _allele_codes(alleles: tuple[str, ...]) -> bytes:
    """What each allele puts at the record's first base."""
    reference, *others = (allele.upper() for allele in alleles)
    first = _base_code(reference)
    codes = [first + _ALONE * all(allele in _PLACEHOLDERS for allele in others)]
    for allele in others:
        if allele[:1] == reference[:1] or (allele[:1] == "<" and allele not in _PLACEHOLDERS):
            # Indels and structural variants start after the base that they are written on.
            codes.append(REFERENCE_BASE)
        elif allele[1:] == reference[1:] and first != UNKNOWN_BASE:
            codes.append(_base_code(allele))
        else:
            codes.append(UNKNOWN_BASE)
    return bytes(codes)


def _ancestral_code(value: object) -> int:
    return _base_code(value) if isinstance(value, str) else UNKNOWN_BASE


def _rejected_calls(batch: Batch, thresholds: dict[str, int], width: int) -> np.ndarray:
    """bool (records, columns). A call that lacks the value is kept."""
    rejected = np.zeros((len(batch.starts) if batch.fields else 0, width), dtype=bool)
    for name, arrays in batch.fields.items():
        present = [index for index, array in enumerate(arrays) if array is not None]
        if present:
            columns = [array for array in arrays if array is not None]
            content = b"".join([array.tobytes() for array in columns])
            if len(content) > len(present) * width * columns[0].itemsize:
                content = b"".join([array[:, 0].tobytes() for array in columns])
            values = np.frombuffer(content, dtype=columns[0].dtype).reshape(-1, width)
            # An absent value is NaN or a large negative integer.
            rejected[present] |= (values >= 0) & (values < thresholds[name])
    return rejected


def _thresholds(file: VcfFile, min_depth: int, min_gq: int) -> dict[str, int]:
    numeric = {name for name, kind in file.formats.items() if kind in ("Integer", "Float")}
    for name, option, value in (("DP", "--min-depth", min_depth), ("GQ", "--min-gq", min_gq)):
        if value and name not in numeric:
            raise InputError(
                f"{file.path}: it has no numeric FORMAT/{name}, so {option} cannot be applied. "
                "Leave the option out."
            )
    # GATK gives the quality of calls at invariant sites as RGQ.
    wanted = {"DP": max(min_depth, 1), "GQ": min_gq, "RGQ": min_gq}
    return {name: value for name, value in wanted.items() if value and name in numeric}


def _lengths(items: list[bytes]) -> np.ndarray:
    return np.fromiter(map(len, items), dtype=np.int64, count=len(items))


def _pack(
    file: VcfFile, batch: Batch, samples: Sequence[str], columns: list[int], rejected: np.ndarray
) -> PackedBatch:
    width = rejected.shape[1]
    descriptions = list(map(_allele_codes, batch.alleles))
    codes = np.frombuffer(b"".join(descriptions), dtype=np.uint8)
    first_rows = np.concatenate([[0], np.cumsum(_lengths(descriptions))])
    widths = _lengths(batch.calls) // (4 * width)
    alone = codes[first_rows[:-1]] >= _ALONE

    causes = np.full(len(widths), kernels.NO_GENOTYPES, dtype=np.uint8)
    # Older callers write no GT where everyone has the reference base.
    causes[alone & (widths == 0)] = kernels.INVARIANT
    causes[batch.filtered] = kernels.FILTERED
    bits = np.zeros((len(codes), word_count(2 * len(samples))), dtype=np.uint64)
    ploidy_votes, phase_votes = np.zeros(len(samples), np.int64), np.zeros(2, np.int64)
    calls = np.frombuffer(b"".join(batch.calls), dtype=np.int32)
    record, individual = kernels.pack_calls(
        calls, widths, width, np.array(columns), rejected, first_rows, causes, bits,
        ploidy_votes, phase_votes,
    )  # fmt: skip
    if record >= 0:
        raise InputError(
            f"{file.path}: sample {samples[individual]} is polyploid at {batch.contig}:"
            f"{batch.starts[record] + 1}, and sweepflow models only haploids and diploids. "
            "Leave the polyploids out with --samples."
        )

    carried = np.bitwise_or.reduce(bits, axis=1) != 0
    carried[first_rows[:-1]] = False
    rows = np.flatnonzero(carried)
    owners = np.searchsorted(first_rows, rows, side="right") - 1
    causes[owners] = kernels.NOT_SNP
    causes[owners[codes[rows] < UNKNOWN_BASE]] = kernels.USED
    changes_base = codes[rows] != REFERENCE_BASE
    rows, owners = rows[changes_base], owners[changes_base]

    records = np.empty(len(causes), dtype=RECORD)
    # Position 0 stands for a telomere, which is no base.
    records["position"] = starts = np.maximum(np.array(batch.starts), 0)
    records["length"] = np.where(alone, np.maximum(np.array(batch.ends) - starts, 1), 1)
    records["cause"] = causes
    alleles = np.zeros(len(rows), dtype=allele_type(len(samples)))
    alleles["position"] = starts[owners]
    alleles["reference"] = codes[first_rows[owners]] % _ALONE
    alleles["base"] = codes[rows]
    alleles["bits"][:, kernels.CARRIED] = bits[rows]
    alleles["bits"][:, kernels.MISSING] = bits[first_rows[owners]]
    alleles["ancestral"] = UNKNOWN_BASE
    if batch.ancestral:
        known = {value: _ancestral_code(value) for value in set(batch.ancestral)}
        alleles["ancestral"] = [known[batch.ancestral[owner]] for owner in owners.tolist()]
    return PackedBatch(batch.contig, records, alleles, ploidy_votes, phase_votes)


def packed_batches(
    file: VcfFile,
    samples: Sequence[str],
    regions: Regions | None,
    *,
    min_depth: int,
    min_gq: int,
    reads_ancestral: bool,
) -> Iterator[PackedBatch]:
    """The file's records, with the individuals in the order of `samples`."""
    thresholds = _thresholds(file, min_depth, min_gq)
    for batch, columns, width in read_batches(
        file,
        samples,
        regions,
        fields=list(thresholds),
        reads_ancestral=reads_ancestral and "AA" in file.infos,
    ):
        yield _pack(file, batch, samples, columns, _rejected_calls(batch, thresholds, width))
