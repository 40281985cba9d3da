"""What extraction asks of a file of genotypes, and the formats that can answer."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from sweepflow.extraction.calls import CallRules
from sweepflow.extraction.options import FilterOptions, SampleOptions
from sweepflow.extraction.records import PackedBatch, packed_batches
from sweepflow.formats.regions import Regions
from sweepflow.formats.vcf_file import VcfFile


class Reader(Protocol):
    """A file whose header has been read.

    lengths: of the contigs that it declares, or 0. lengths_are_true: they are the assembly's.
    contigs_passed: those that it is known to have, beyond the ones declared.
    """

    @property
    def path(self) -> Path: ...
    @property
    def samples(self) -> Sequence[str]: ...
    @property
    def lengths(self) -> Mapping[str, int]: ...
    @property
    def lengths_are_true(self) -> bool: ...
    @property
    def contigs_passed(self) -> Collection[str]: ...

    def batches(
        self, samples: Sequence[str], regions: Regions | None, options: FilterOptions
    ) -> Iterator[PackedBatch]:
        """Its records in any order, with the individuals in that of `samples`.

        Options that it cannot apply are refused at once, and not with the first record.
        """


class VcfReader(VcfFile):
    def batches(
        self, samples: Sequence[str], regions: Regions | None, options: FilterOptions
    ) -> Iterator[PackedBatch]:
        rules = CallRules.of(self, options.min_depth, options.min_gq)
        return packed_batches(rules, samples, regions, reads_ancestral=not options.ancestral)


def open_readers(options: SampleOptions) -> list[Reader]:
    return [VcfReader(path) for path in options.vcf]
