"""The files that `split` writes: one population's records, from all of the input or from a part."""

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from sweepflow.core.errors import InputError
from sweepflow.core.records import JsonRecord
from sweepflow.core.wording import listing
from sweepflow.extraction import kernels
from sweepflow.extraction.records import RECORD, PackedBatch, allele_type
from sweepflow.runtime.archive import ArchiveWriter, open_archive, packed, unpacked

_BLOCK_BYTES = 2**21
_RAGGED = ("records", "alleles", "labels")
_FIELDS = [field.name for field in dataclasses.fields(PackedBatch)]


class Source(JsonRecord):
    """A file of genotypes, or one of so many shards of it; see `Reader`.

    digest: tells files of one name apart.
    """

    name: str
    digest: str
    shard: tuple[PositiveInt, PositiveInt]
    lengths: dict[str, NonNegativeInt]
    lengths_are_true: bool
    contigs_passed: list[str]


class Header(JsonRecord):
    """samples, notes: see `Population`. fault: why its reading ended early, if it did."""

    population: str
    samples: list[str]
    notes: list[str]
    region: list[str]
    sources: list[Source]
    fault: str | None
    blocks: NonNegativeInt


class RecordsWriter:
    def __init__(self, archive: ArchiveWriter) -> None:
        self._archive, self._blocks, self._bytes = archive, 0, 0
        self._waiting: list[PackedBatch] = []

    def add(self, batch: PackedBatch) -> None:
        self._waiting.append(batch)
        self._bytes += sum(vars(batch)[name].nbytes for name in _RAGGED) + 2 * batch.tallies.nbytes
        if self._bytes >= _BLOCK_BYTES:
            self._flush()

    def _flush(self) -> None:
        parts = {name: [getattr(batch, name) for batch in self._waiting] for name in _FIELDS}
        arrays = {name: np.array(parts[name]) for name in _FIELDS if name not in _RAGGED}
        for name in _RAGGED:
            arrays[name] = np.concatenate([each.view(np.uint8) for each in parts[name]])
            arrays[f"{name}_lengths"] = np.array([len(each) for each in parts[name]])
        self._archive.add({f"block{self._blocks}": packed(arrays, level=-1)})
        self._waiting, self._bytes, self._blocks = [], 0, self._blocks + 1

    def finish(self, **header: object) -> None:
        if self._waiting:
            self._flush()
        self._archive.metadata |= Header.model_validate(header | {"blocks": self._blocks}).as_json()


def _batches(arrays: dict[str, np.ndarray], individuals: int) -> Iterator[PackedBatch]:
    """A ValueError if the arrays do not agree, since kernels trust their sizes."""
    fields: dict[str, Sequence] = {name: list(arrays[name]) for name in _FIELDS[5:]}
    fields |= {name: arrays[name].tolist() for name in ("contig", "numbered")}
    for name, dtype in zip(
        _RAGGED, (RECORD, allele_type(individuals), np.dtype("u1")), strict=True
    ):
        fields[name] = np.split(arrays[name].view(dtype), np.cumsum(arrays[f"{name}_lengths"])[:-1])
    if arrays["tallies"].shape[1:] != (individuals, kernels.TALLIES):
        raise ValueError("its records are of other individuals than it names")
    for values in zip(*(fields[name] for name in _FIELDS), strict=True):
        batch = PackedBatch(*values)
        if np.count_nonzero(batch.labels == ord("\n")) != batch.alleles["opens"].sum():
            raise ValueError("it has other names than records")
        yield batch


class Records:
    """One population's records, from files that together hold every shard of their sources."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._files = []
        for path in paths:
            with open_archive(path, "records") as archive:
                self._files.append((path, Header.model_validate(archive.metadata)))
        first = self._files[0][1]
        for path, header in self._files:
            if any(
                vars(header)[at] != vars(first)[at] for at in ("population", "samples", "region")
            ):
                raise InputError(
                    f"{paths[0]} and {path} hold different populations, samples or regions. Give "
                    "the files of one population, which were split with the same options."
                )
        self.population, self.samples, self.region = first.population, first.samples, first.region
        self.notes = first.notes
        self.sources = [source for _, header in self._files for source in header.sources]
        self._check_shards()

    def _check_shards(self) -> None:
        shards: dict[tuple[str, str], list[tuple[int, int]]] = {}
        for source in self.sources:
            shards.setdefault((source.name, source.digest), []).append(source.shard)
        for (name, _), found in shards.items():
            counts = np.bincount([shard for shard, _ in found if shard <= len(found)])[1:]
            if {count for _, count in found} != {len(counts)} or np.ptp(counts):
                raise InputError(
                    f"{listing((str(path) for path, _ in self._files), 3)}: some shards of {name} "
                    "are missing, or given twice. Give each once."
                )

    def batches(self) -> Iterator[PackedBatch]:
        if fault := next((header.fault for _, header in self._files if header.fault), None):
            raise InputError(fault)
        for path, header in self._files:
            with open_archive(path, "records") as archive:
                for index in range(header.blocks):
                    yield from _batches(unpacked(archive.array(f"block{index}")), len(self.samples))
