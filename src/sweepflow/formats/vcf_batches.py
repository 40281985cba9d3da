"""The records of a VCF in batches of flat arrays. This loop is the cost of reading a VCF."""

import itertools
from collections.abc import Iterator, Sequence

import cyvcf2
import numpy as np

from sweepflow.core.errors import SharedInputError
from sweepflow.formats.batch import CALLS_AT_ONCE, Batch
from sweepflow.formats.regions import Regions
from sweepflow.formats.vcf_file import VcfFile
from sweepflow.runtime.options import Shards

_CALLS_PER_BATCH = 4_000_000
_MOST_RECORDS_PER_BATCH = 4096


def _fill(
    file: VcfFile,
    batch: Batch,
    calls: list[bytes],
    records: Iterator[cyvcf2.Variant],
    *,
    reads_ancestral: bool,
) -> cyvcf2.Variant | None:
    """Add records until they run out, or until one is on another contig; that one is returned."""
    contig, starts, ends = batch.contig, batch.starts, batch.ends
    ids, alleles, ancestral = batch.ids, batch.alleles, batch.ancestral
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
        ids.append(record.ID)
        alleles.append((record.REF, *record.ALT))
        if reads_ancestral:
            ancestral.append(record.INFO.get(b"AA"))
        for name, kind, values in fields:
            values.append(record.format(name, kind))
    return None


def _joined(calls: list[bytes], step: int) -> Iterator[tuple[int, np.ndarray]]:
    for first in range(0, len(calls), step):
        some = calls[first : first + step]
        yield len(some), np.frombuffer(b"".join(some), dtype=np.int32)


def read_batches(
    file: VcfFile,
    samples: Sequence[str],
    regions: Regions | None,
    part: Shards,
    *,
    fields: Sequence[str],
    reads_ancestral: bool,
) -> Iterator[Batch]:
    with file.records(samples, regions, part) as (records, columns, width):
        size = min(_CALLS_PER_BATCH // width // (1 + len(fields)) + 1, _MOST_RECORDS_PER_BATCH)
        first = None
        batch = Batch("", columns, width)

        def place() -> str:
            return f" after {batch.contig}:{batch.starts[-1] + 1}" if batch.starts else ""

        while True:
            calls: list[bytes] = []
            with file.reporting_errors(place):
                # htslib makes a record without a contig of the first blank line.
                if first is None or not first.CHROM:
                    first = next((record for record in records if record.CHROM), None)
                if first is None:
                    return
                batch = Batch(first.CHROM, columns, width, fields={name: [] for name in fields})
                chosen = itertools.chain([first], itertools.islice(records, size))
                first = _fill(file, batch, calls, chosen, reads_ancestral=reads_ancestral)
            batch.ploidies = np.fromiter(map(len, calls), dtype=np.int64) // (4 * width)
            batch.calls = _joined(calls, CALLS_AT_ONCE // width + 1)
            yield batch
