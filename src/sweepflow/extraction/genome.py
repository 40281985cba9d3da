"""The files that `extract` writes: the genotypes of one population, with what was done to them."""

import contextlib
import copy
import itertools
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt

from sweepflow.core import intervals
from sweepflow.core.errors import InputError, SeveralPopulations
from sweepflow.core.genotypes import LONGEST_CONTIG, MOST_CHROMOSOMES, Genotypes, word_count
from sweepflow.core.records import JsonRecord
from sweepflow.core.variants import Variants, pack_variants, unpack_variants
from sweepflow.core.wording import listing
from sweepflow.formats.contig_names import natural_order
from sweepflow.runtime.archive import Archive, ArchiveWriter, open_archive
from sweepflow.runtime.blocks import pack_block, unpack_block

_BLOCK_BYTES = 2**23
_PIECES_PER_BLOCK = 500


@dataclass(frozen=True)
class ContigSummary:
    """start and end are 0-based and open. `chromosomes` includes the haploid ones."""

    name: str
    start: Annotated[int, Field(ge=0, le=LONGEST_CONTIG)]
    end: Annotated[int, Field(ge=0, le=LONGEST_CONTIG)]
    snps: NonNegativeInt
    chromosomes: Annotated[int, Field(ge=1, le=MOST_CHROMOSOMES)]
    haploid_chromosomes: NonNegativeInt


class _Entry(BaseModel, extra="forbid"):
    summary: ContigSummary
    places: list[tuple[int, int]] = Field(min_length=1)
    individuals: str


class _Header(BaseModel, extra="forbid"):
    source: str
    population: str
    samples: list[str]
    contigs: list[_Entry]
    counts: dict[str, int]
    calls: dict[str, int] = {}
    notes: list[str]
    side_files: dict[str, list[str]] | None = None
    refusal: str | None
    groups: dict[str, str] = {}


class Extracted(JsonRecord):
    """What results keep of an extraction; see `Genome`."""

    population: str = "all"
    records: dict[str, int] = {}
    calls: dict[str, int] = {}
    notes: list[str] = []
    side_files: dict[str, list[str]] | None = None


def summed(counts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for each in counts:
        total.update(each)
    return dict(total)


class GenotypeWriter:
    """Writes contigs piece by piece, so that none is ever whole in memory."""

    def __init__(self, archive: ArchiveWriter) -> None:
        self._archive = archive
        self._waiting: list[tuple[Genotypes, Variants]] = []
        self._waiting_bytes = 0
        self._blocks = 0
        self._contigs: list[dict[str, Any]] = []

    def add_contig(self, pieces: Iterable[tuple[Genotypes, Variants]], individuals: str) -> None:
        """pieces: one or more, in order, each with the whole contig's start and end.

        individuals: a digest of who is in it, by which parts in several files are compared.
        """
        places, snps = [], 0
        for piece, variants in pieces:
            places.append((self._blocks, len(self._waiting)))
            snps += len(piece.positions)
            self._waiting.append((piece, variants))
            self._waiting_bytes += piece.alleles.nbytes + piece.other_positions.nbytes
            self._waiting_bytes += variants.labels.nbytes + variants.alleles.nbytes
            if self._waiting_bytes >= _BLOCK_BYTES or len(self._waiting) >= _PIECES_PER_BLOCK:
                self._flush()
        haploid = int(np.sum(piece.ploidy == 1))
        summary = ContigSummary(
            piece.contig, piece.start, piece.end, snps, piece.chromosomes, haploid
        )
        self._contigs.append(
            {"summary": asdict(summary), "places": places, "individuals": individuals}
        )

    def _flush(self) -> None:
        if self._waiting:
            snps, variants = zip(*self._waiting, strict=True)
            self._archive.add(pack_block(snps), prefix=f"{self._blocks}/")
            self._archive.add(pack_variants(variants), prefix=f"variants{self._blocks}/")
            self._waiting, self._waiting_bytes = [], 0
            self._blocks += 1

    def finish(
        self,
        *,
        source: str,
        population: str,
        samples: Sequence[str],
        counts: dict[str, int],
        calls: dict[str, int],
        notes: Sequence[str],
        side_files: Mapping[str, Sequence[str]],
        refusal: str | None,
        groups: Mapping[str, str],
    ) -> None:
        self._flush()
        self._archive.metadata |= {
            "source": source,
            "population": population,
            "samples": list(samples),
            "contigs": self._contigs,
            "counts": counts,
            "calls": calls,
            "notes": list(notes),
            "side_files": dict(side_files),
            "refusal": refusal,
            "groups": dict(groups),
        }


@dataclass(frozen=True)
class _Part:
    """What one file holds of a contig. places: the block of each piece, and its index there."""

    path: Path
    summary: ContigSummary
    places: list[tuple[int, int]]
    individuals: str


def _summarise(parts: list[_Part]) -> ContigSummary:
    for left, right in itertools.pairwise(parts):
        both = f"{left.path} and {right.path}"
        if right.summary.start < left.summary.end:
            raise InputError(
                f"{both} overlap on {left.summary.name}. Give each stretch once, or give all the "
                "VCF files to one `sweepflow extract`."
            )
        if left.individuals != right.individuals:
            raise InputError(
                f"{both} differ in the individuals kept on {left.summary.name}, or in their "
                "ploidy. Give all the VCF files to one `sweepflow extract`."
            )
    snps = sum(part.summary.snps for part in parts)
    return replace(parts[0].summary, end=parts[-1].summary.end, snps=snps)


def _join(summary: ContigSummary, pieces: Iterable[Genotypes]) -> Genotypes:
    alleles = np.empty((summary.snps, word_count(summary.chromosomes)), dtype=np.uint64)
    # Zeros that are never written to take no memory, which halves it for complete data.
    missing = np.zeros(alleles.shape, dtype=np.uint64)
    light: list[Genotypes] = []
    row = 0
    for piece in pieces:
        rows = slice(row, row := row + len(piece.positions))
        alleles[rows] = piece.alleles
        if piece.missing.any():
            missing[rows] = piece.missing
        light.append(replace(piece, alleles=alleles, missing=missing))
    found = (row, light[0].start, light[-1].end, light[0].chromosomes)
    if found != (summary.snps, summary.start, summary.end, summary.chromosomes):
        raise ValueError(f"{summary.name} is not of the size that it declares")
    if len(light) == 1:
        return light[0]

    def joined(name: str) -> np.ndarray:
        return np.concatenate([getattr(piece, name) for piece in light])

    points = joined("genetic_map")
    return replace(
        light[0],
        end=summary.end,
        positions=joined("positions"),
        polarised=joined("polarised"),
        phased=all(piece.phased for piece in light),
        accessible=intervals.merge(joined("accessible")),
        accessibility_known=all(piece.accessibility_known for piece in light),
        other_positions=joined("other_positions"),
        genetic_map=points[np.diff(points[:, 0], prepend=-np.inf) > 0],
    )


class Genome:
    """The genotypes of one population, read contig by contig from the files of `extract`.

    source: the names of the VCF files, for messages.
    population: "all" where there was no samples file.
    contigs: in natural order.
    counts: the records read, by what became of them; "used" are the SNPs.
    calls: likewise, the calls in the records that pass their filters. Release 0.1.0 counted none.
    notes: what was detected and handled. They name no samples.
    side_files: their names, by their option. Release 0.1.0 kept none.
    refusal: why these genotypes cannot be scanned, if so.
    contrasts: the populations that it is set against; see `against`.
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        headers = []
        self._parts: dict[str, list[_Part]] = {}
        for path in paths:
            with open_archive(path, "genotypes") as archive:
                headers.append(header := _Header.model_validate(archive.metadata))
                if (header.population, header.samples) != (
                    headers[0].population,
                    headers[0].samples,
                ):
                    raise InputError(
                        f"{paths[0]} and {path} hold different populations or samples. Give the "
                        "files of one population, extracted with the same samples."
                    )
                for entry in header.contigs:
                    part = _Part(path, entry.summary, entry.places, entry.individuals)
                    self._parts.setdefault(entry.summary.name, []).append(part)
                needed = sum(
                    8 * each.summary.snps * word_count(each.summary.chromosomes)
                    for each in header.contigs
                )
                if needed > archive.unpacked_size():
                    raise ValueError("it declares more SNPs than it holds")
        for parts in self._parts.values():
            parts.sort(key=lambda part: part.summary.start)
        self._paths = list(paths)
        self.contrasts: list[Genome] = []
        self.source = listing(dict.fromkeys(header.source for header in headers), 3)
        self.population: str = headers[0].population
        self.contigs = [
            _summarise(self._parts[name]) for name in sorted(self._parts, key=natural_order)
        ]
        self.counts = summed(header.counts for header in headers)
        self.calls = summed(header.calls for header in headers)
        self.notes: list[str] = list(dict.fromkeys(n for each in headers for n in each.notes))
        self.side_files = headers[0].side_files
        self.refusal: str | None = next((each.refusal for each in headers if each.refusal), None)
        self._groups = next((each.groups for each in headers if each.refusal), {})

    @classmethod
    def among(cls, paths: Sequence[Path], contrasts: Sequence[str]) -> "Genome":
        """From the files of one population and of the contrasts that are named, in any order."""
        files: dict[str | None, list[Path]] = {}
        for path in paths if contrasts else ():
            with open_archive(path, "genotypes") as archive:
                name = archive.metadata["population"]
            files.setdefault(name if name in contrasts else None, []).append(path)
        for name in (*contrasts, None) if contrasts else ():
            if name not in files:
                whose = f"its contrast {name}" if name else "the population that is to be scanned"
                raise InputError(f"{listing(map(str, paths))}: give the genotypes of {whose} too.")
        return cls(files.get(None, paths)).against([cls(files[name]) for name in contrasts])

    def against(self, contrasts: Sequence["Genome"]) -> Self:
        """The first is what the scan compares it with. A second serves only PBS."""
        own = copy.copy(self)
        own.contrasts = list(contrasts)
        return own

    def named(self, names: Container[str]) -> Self:
        return self.only(at for at, each in enumerate(self.contigs) if each.name in names)

    def only(self, indexes: Iterable[int]) -> Self:
        """With some of its contigs, to be sent to another process."""
        part = copy.copy(self)
        part.contigs = [self.contigs[index] for index in indexes]
        part._parts = {each.name: self._parts[each.name] for each in part.contigs}
        part.contrasts = [each.named(part._parts) for each in self.contrasts]
        return part

    def raise_refusal(self) -> None:
        if self.refusal and self._groups:
            raise SeveralPopulations(self.refusal, self._groups)
        if self.refusal:
            raise InputError(self.refusal)

    def extracted(self) -> Extracted:
        return Extracted(
            population=self.population,
            records=self.counts,
            calls=self.calls,
            notes=self.notes,
            side_files=self.side_files,
        )

    def read(self, names: Iterable[str] | None = None) -> Iterator[Genotypes]:
        """Whole contigs, one at a time: all in natural order, or those named in the order given."""
        return (snps for snps, _ in self._read(names, with_variants=False))

    def read_with_variants(self, names: Iterable[str]) -> Iterator[tuple[Genotypes, Variants]]:
        read = self._read(names, with_variants=True)
        return ((snps, Variants.joined(variants)) for snps, variants in read)

    def _read(
        self, names: Iterable[str] | None, *, with_variants: bool
    ) -> Iterator[tuple[Genotypes, list[Variants]]]:
        summaries = {contig.name: contig for contig in self.contigs}
        chosen = list(summaries if names is None else names)
        if unknown := [name for name in chosen if name not in summaries]:
            raise InputError(
                f"{listing(map(str, self._paths))}: there is no contig {unknown[0]}. "
                f"Choose from {listing(summaries)}."
            )
        with contextlib.ExitStack() as stack:
            blocks = _BlockReader(stack)
            for name in chosen:
                places = [(part.path, *at) for part in self._parts[name] for at in part.places]
                variants: list[Variants] = []
                pieces = blocks.pieces(places, variants if with_variants else None)
                yield _join(summaries[name], pieces), variants


class _BlockReader:
    """Keeps the last file open and its last block unpacked, since scaffolds share blocks."""

    def __init__(self, stack: contextlib.ExitStack) -> None:
        self._stack = stack
        self._archive: tuple[Path, Archive] | None = None
        self._block: tuple[Path, int, list[Genotypes], dict[str, np.ndarray]] | None = None

    def pieces(
        self, places: Iterable[tuple[Path, int, int]], variants: list[Variants] | None
    ) -> Iterator[Genotypes]:
        """places: each one's file, block and index there. variants: gains theirs."""
        for path, block, index in places:
            if self._archive is None or self._archive[0] != path:
                self._stack.close()
                self._archive = path, self._stack.enter_context(open_archive(path, "genotypes"))
            if self._block is None or self._block[:2] != (path, block):
                arrays = self._archive[1].arrays
                records = {} if variants is None else arrays(f"variants{block}/")
                self._block = path, block, unpack_block(arrays(f"{block}/")), records
            piece, records = self._block[2][index], self._block[3]
            if variants is not None:
                own = unpack_variants(records, index, piece) if records else Variants.unnamed(piece)
                variants.append(own)
            yield piece
