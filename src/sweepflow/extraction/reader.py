"""What extraction asks of a file of genotypes, and the formats that can answer."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from sweepflow.core.errors import SharedInputError
from sweepflow.extraction.calls import CallRules
from sweepflow.extraction.options import ReadOptions, SampleOptions
from sweepflow.formats.batch import Batch
from sweepflow.formats.plink import PlinkFile
from sweepflow.formats.regions import Regions
from sweepflow.formats.vcf_batches import read_batches
from sweepflow.formats.vcf_file import VcfFile
from sweepflow.runtime.options import Shards


class Reader(Protocol):
    """A file whose header has been read.

    lengths: of the contigs that it declares, or 0. lengths_are_true: they are the assembly's.
    contigs_passed: those that it is known to have, beyond the ones declared.
    is_indexed: whether a shard of it is read without going through the rest.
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
    @property
    def is_indexed(self) -> bool: ...

    def rules(self, options: ReadOptions) -> CallRules | None:
        """For its fields beside the genotypes. It refuses options that it cannot apply."""

    def read(
        self, samples: Sequence[str], regions: Regions | None, part: Shards, options: ReadOptions
    ) -> Iterator[Batch]:
        """Its records in any order."""


class VcfReader(VcfFile):
    def rules(self, options: ReadOptions) -> CallRules:
        return CallRules.of(self, options.min_depth, options.min_gq)

    def read(
        self, samples: Sequence[str], regions: Regions | None, part: Shards, options: ReadOptions
    ) -> Iterator[Batch]:
        fields, ancestral = self.rules(options).fields, self.has_ancestral
        return read_batches(self, samples, regions, part, fields=fields, reads_ancestral=ancestral)


class PlinkReader(PlinkFile):
    def rules(self, options: ReadOptions) -> None:
        if options.min_depth or options.min_gq:
            raise SharedInputError(
                f"{self.path}: PLINK's files have no depths or qualities, so --min-depth and "
                "--min-gq cannot be applied. Leave them out, or give the VCF."
            )

    def read(
        self, samples: Sequence[str], regions: Regions | None, part: Shards, options: ReadOptions
    ) -> Iterator[Batch]:
        return self.batches(samples, regions, part)


def open_readers(options: SampleOptions) -> list[Reader]:
    return [*map(VcfReader, options.vcf), *map(PlinkReader, options.plink)]
