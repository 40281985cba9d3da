"""The records of a VCF in batches of flat arrays. This loop is the cost of reading a VCF."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import cyvcf2
import numpy as np

from sweepflow.core.errors import SharedInputError
from sweepflow.formats.regions import Regions
from sweepflow.formats.vcf_file import VcfFile

_CALLS_PER_BATCH = 200_000
_MOST_RECORDS_PER_BATCH = 4096


@dataclass
class Batch:
    """Records of one contig, in the file's order.

    starts, ends: 0-based and open; the end is INFO/END where there is one.
    alleles: REF and then each ALT.
    filtered: the indexes of the records whose FILTER is neither PASS nor absent.
    calls: for each record the bytes of int32 (columns, largest ploidy), or none without GT.
        They are coded as in BCF: 2 * (allele + 1), plus 1 if phased; 0 or 1 is missing, and
        a negative number is padding.
    ancestral: INFO/AA, where it was asked for.
    fields: the FORMAT fields that were asked for; for each record (columns, values) or None.
    """

    contig: str
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    alleles: list[tuple[str, ...]] = field(default_factory=list)
    filtered: list[int] = field(default_factory=list)
    calls: list[bytes] = field(default_factory=list)
    ancestral: list[object] = field(default_factory=list)
    fields: dict[str, list[np.ndarray | None]] = field(default_factory=dict)


def _fill(
    file: VcfFile,
    batch: Batch,
    records: Iterator[cyvcf2.Variant],
    *,
    reads_ancestral: bool,
) -> cyvcf2.Variant | None:
    """Add records until they run out, or until one is on another contig; that one is returned."""
    contig, starts, ends = batch.contig, batch.starts, batch.ends
    alleles, calls, ancestral = batch.alleles, batch.calls, batch.ancestral
    fields = [(name.encode(), file.formats[name], values) for name, values in batch.fields.items()]
    for record in records:
        if contig != record.CHROM:
            return record
        # This gives htslib's own array, in half the time that `record.genotype.array()` takes.
        genotypes = record.format(b"GT", "Integer")
        if genotypes is not None:
            calls.append(genotypes.tobytes())
        elif record.FORMAT:
            calls.append(b"")
        else:
            raise SharedInputError(
                f"{file.path}: the record at {contig}:{record.POS} lacks its sample columns, so "
                "the file is cut short or malformed. Correct it, or copy it again."
            )
        if record.FILTER is not None:
            batch.filtered.append(len(starts))
        starts.append(record.start)
        ends.append(record.end)
        alleles.append((record.REF, *record.ALT))
        if reads_ancestral:
            ancestral.append(record.INFO.get(b"AA"))
        for name, kind, values in fields:
            values.append(record.format(name, kind))
    return None


def read_batches(
    file: VcfFile,
    samples: Sequence[str],
    regions: Regions | None,
    *,
    fields: Sequence[str],
    reads_ancestral: bool,
) -> Iterator[tuple[Batch, list[int], int]]:
    """Each batch, with the column of each sample in it and the number of columns."""
    with file.records(samples, regions) as (records, columns, width):
        size = min(_CALLS_PER_BATCH // width + 1, _MOST_RECORDS_PER_BATCH)
        first = None
        batch = Batch("")

        def place() -> str:
            return f" after {batch.contig}:{batch.starts[-1] + 1}" if batch.starts else ""

        while True:
            with file.reporting_errors(place):
                # htslib makes a record without a contig of the first blank line.
                if first is None or not first.CHROM:
                    first = next((record for record in records if record.CHROM), None)
                if first is None:
                    return
                batch = Batch(first.CHROM, fields={name: [] for name in fields})
                chosen = itertools.chain([first], itertools.islice(records, size))
                first = _fill(file, batch, chosen, reads_ancestral=reads_ancestral)
            yield batch, columns, width
