"""The mask, exclusions, ancestral bases and genetic map: read once, and matched to the VCF."""

import itertools
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO, Generic, TypeVar

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.errors import InputError, SharedInputError
from sweepflow.core.wording import listing
from sweepflow.extraction.alleles import BASE_CODES
from sweepflow.extraction.kernels import UNKNOWN_BASE
from sweepflow.extraction.options import SideOptions
from sweepflow.formats.bed import read_bed
from sweepflow.formats.contig_names import (
    Aliases,
    check_extent,
    describe_matches,
    match_contigs,
    no_shared_contig,
)
from sweepflow.formats.fasta import Entry, accessible_bases, is_fasta, read_fasta
from sweepflow.formats.genetic_map import UNNAMED, map_of_stretch, read_genetic_map
from sweepflow.formats.text import leading_lines, open_text

NO_BASES = np.empty((0, 2), dtype=np.int64)
# A map that spans less than the first share of the data is refused, and than the second noted.
_LEAST_MAPPED, _WELL_MAPPED = 0.1, 0.9

Value = TypeVar("Value")


@dataclass(frozen=True)
class _Part(Generic[Value]):
    """What one file has on one contig. end: of its last row or, if it is `whole`, of the contig."""

    path: Path
    value: Value
    end: int
    whole: bool = False


@dataclass
class _Files(Generic[Value]):
    """The files of one option. parts and stated are by the files' own names for the contigs."""

    kind: str
    paths: Sequence[Path]
    parts: dict[str, _Part[Value]] = field(default_factory=dict)
    stated: dict[str, list[str]] = field(default_factory=dict)

    def add(self, name: str, part: _Part[Value]) -> None:
        if name in self.parts:
            raise InputError(
                f"{self.parts[name].path} and {part.path} both have {name}. Give one {self.kind} "
                "for each contig."
            )
        self.parts[name] = part

    def match(self, lengths: Mapping[str, int], aliases: Aliases) -> dict[str, str]:
        """Their name for each of the VCF's contigs, which must be of the same assembly."""
        matched = match_contigs(lengths, self.parts, given=aliases, stated=self.stated)
        if self.paths and not matched:
            source = listing(map(str, self.paths), 3)
            raise SharedInputError(no_shared_contig(source, self.parts, lengths))
        for name, own in matched.items():
            part = self.parts[own]
            if part.whole and lengths[name] not in (0, part.end):
                raise _other_length(part, own, f"{lengths[name]:,}")
            check_extent(part.path, own, part.end, lengths[name])
        return matched


def _other_length(part: _Part[Any], name: str, found: str) -> InputError:
    return SharedInputError(
        f"{part.path}: {name} has {part.end:,} bases, but the VCF has {found}. Give the whole "
        "contig, from the same assembly as the VCF."
    )


def _names_in_file_name(path: Path, others: Sequence[Path]) -> list[str]:
    """The parts of a file's name that could be a contig: those that the next file lacks.

    Of a single file, a bare number is not taken for one.
    """
    # The numbers of pipes, and of Galaxy's data sets, say nothing.
    if not path.is_file() or path.match("dataset_*.dat"):
        return []
    words = re.split(r"([._\s-]+)", path.name)
    spans = itertools.combinations(range(0, len(words) + 2, 2), 2)
    names = {"".join(words[first : last - 1]) for first, last in spans}
    if not others:
        return [name for name in names if not name.isdecimal()]
    return list(names.difference(re.split(r"[._\s-]+", others[0].name)))


@dataclass(frozen=True)
class Tracks:
    """The side files under the VCF's names, for the contigs that were read. None: not given."""

    mask: dict[str, np.ndarray] | None
    exclusions: dict[str, np.ndarray]
    ancestral_offsets: dict[str, int] | None
    maps: dict[str, np.ndarray]
    scratch: BinaryIO
    notes: list[str]

    @property
    def has_mask(self) -> bool:
        return self.mask is not None

    def kept(self, contig: str) -> np.ndarray | None:
        """The bases that the mask keeps, or None without a mask."""
        return None if self.mask is None else self.mask.get(contig, NO_BASES)

    def excluded(self, contig: str) -> np.ndarray:
        return self.exclusions.get(contig, NO_BASES)

    def ancestral_bases(self, contig: str, positions: np.ndarray) -> np.ndarray | None:
        """The codes of the bases at sorted positions, or None without an ancestral FASTA."""
        if self.ancestral_offsets is None:
            return None
        if contig not in self.ancestral_offsets or len(positions) == 0:
            return np.full(len(positions), UNKNOWN_BASE, dtype=np.uint8)
        self.scratch.seek(self.ancestral_offsets[contig] + positions[0])
        letters = np.frombuffer(self.scratch.read(positions[-1] + 1 - positions[0]), np.uint8)
        return BASE_CODES[letters[positions - positions[0]]]

    def genetic_map(self, contig: str, start: int, end: int) -> np.ndarray:
        if contig not in self.maps:
            return np.empty((0, 2))
        return map_of_stretch(self.maps[contig], start, end)


class SideFiles:
    """Every file is read here, once, and checked against the VCF's header.

    notes: which columns and units were read.
    """

    def __init__(
        self,
        options: SideOptions,
        lengths: Mapping[str, int],
        aliases: Aliases,
        is_wanted: Callable[[str], bool],
        scratch: BinaryIO,
    ) -> None:
        """lengths: of the header's contigs, or 0. is_wanted: whether a sequence may be needed."""
        self._aliases, self._is_wanted, self._scratch = aliases, is_wanted, scratch
        self._notes: dict[str, None] = {}
        self._mask: _Files[np.ndarray] = _Files("mask", options.mask)
        self._exclusions = [_Files[np.ndarray]("exclusions", [path]) for path in options.exclude]
        self._ancestral: _Files[int] = _Files("ancestral FASTA", options.ancestral)
        self._maps: _Files[np.ndarray] = _Files("genetic map", options.genetic_map)
        self._unnamed_maps: list[str] = []
        for files in self._exclusions:
            self._read_intervals(files, files.paths[0], None)
        self._read_maps(options)
        for path in options.mask:
            self._read_intervals(self._mask, path, options.mask_keep)
        for path in options.ancestral:
            with open_text(path) as file:
                for entry in read_fasta(path, leading_lines(file), file):
                    self._add_sequence(self._ancestral, path, entry, self._spool)
        if lengths:
            for files in (self._mask, *self._exclusions):
                files.match(lengths, aliases)
            self._ancestral.match(lengths, aliases)
            self._match_maps(lengths, None)

    @property
    def notes(self) -> list[str]:
        return list(self._notes)

    def _read_intervals(self, files: _Files[np.ndarray], path: Path, keep: str | None) -> None:
        excluded = files is not self._mask
        with open_text(path) as file:
            leading = leading_lines(file)
            if not is_fasta(leading):
                bed = read_bed(path, itertools.chain(leading, file), excluded=excluded, keep=keep)
                for name, bases in bed.bases.items():
                    files.add(name, _Part(path, bases, bed.ends[name]))
                self._notes[f"{files.kind.capitalize()}: {bed.note}."] = None
            elif excluded or keep:
                option = "--exclude takes" if excluded else "--mask-keep is for"
                raise InputError(f"{path}: {option} a BED file. Give a FASTA as --mask, alone.")
            else:
                for entry in read_fasta(path, leading, file):
                    self._add_sequence(files, path, entry, accessible_bases)
                self._notes["Mask: the bases A, C, G, T and P of a FASTA file."] = None

    def _spool(self, sequence: bytes) -> int:
        offset = self._scratch.seek(0, os.SEEK_END)
        self._scratch.write(sequence)
        return offset

    def _add_sequence(
        self, files: _Files[Value], path: Path, entry: Entry, keep: Callable[[bytes], Value]
    ) -> None:
        # 0 is a code of the 1000 Genomes masks; other masks mark their good bases with a digit.
        if any(digit in entry.sequence for digit in b"123"):
            raise InputError(
                f"{path}: {entry.name} has digits, which are neither bases nor the codes of a "
                "1000 Genomes mask. Write it with letters, or give a mask as BED."
            )
        wanted = all(map(self._is_wanted, [entry.name, *entry.aliases]))
        value = keep(entry.sequence if wanted else b"")
        files.add(entry.name, _Part(path, value, len(entry.sequence), whole=True))
        files.stated[entry.name] = entry.aliases

    def _read_maps(self, options: SideOptions) -> None:
        paths = options.genetic_map
        contigs = [name.strip() for name in (options.map_contigs or "").split(",") if name.strip()]
        if contigs and len(contigs) != len(paths):
            raise InputError(
                f"--map-contigs names {len(contigs)} contigs for {len(paths)} files of "
                "--genetic-map. Give one for each file, in their order."
            )
        for index, path in enumerate(paths):
            found = read_genetic_map(path, options.map_columns)
            note = found.note if len(paths) == 1 else found.note.partition(";")[0]
            self._notes[f"Genetic map: {note}."] = None
            if contigs and len(found.points) > 1:
                raise InputError(f"{path}: it has several contigs. Leave out --map-contigs.")
            for name, points in found.points.items():
                if contigs:
                    name = contigs[index]
                elif name == UNNAMED:
                    name = f"the file {path.name}"
                    self._unnamed_maps.append(name)
                    others = [other for other in paths if other != path]
                    self._maps.stated[name] = _names_in_file_name(path, others)
                self._maps.add(name, _Part(path, points, int(points[-1, 0]) + 1))

    def _match_maps(
        self, lengths: Mapping[str, int], read: Collection[str] | None
    ) -> dict[str, str]:
        """A map without a column of contigs goes by its file's name, or is of the only contig."""
        maps = self._maps
        by_name = match_contigs(lengths, maps.parts, given=self._aliases, stated=maps.stated)
        nameless = [name for name in self._unnamed_maps if name not in by_name.values()]
        if nameless and len(maps.parts) == 1:
            contigs = list(filter(self._is_wanted, lengths) if read is None else read)
            if len(contigs) == 1:
                return replace(maps, stated={nameless[0]: contigs}).match(lengths, self._aliases)
            if read is None:
                # The header may list contigs that have no records.
                return {}
        if nameless and (len(nameless) == len(maps.parts) or len(by_name) < len(lengths)):
            raise SharedInputError(
                f"{maps.parts[nameless[0]].path}: it has no column of contigs, and its name does "
                f"not say which of {listing(read or lengths, 5)} it is for. Give --map-contigs a "
                "contig for each file, or choose one with --region."
            )
        return maps.match(lengths, self._aliases)

    def admit(self, lengths: Mapping[str, int], read: Collection[str]) -> None:
        """A lone map without contigs turns out to be ambiguous at the VCF's second contig."""
        if len(read) == 2 and len(self._unnamed_maps) == len(self._maps.parts) == 1 and lengths:
            self._match_maps(lengths, read)

    def on(self, lengths: Mapping[str, int], spans: Mapping[str, tuple[int, int]]) -> Tracks:
        """lengths: of all the VCF's contigs, or 0. spans: of the records on those read."""
        notes = []

        def renamed(
            files: _Files[Value], matched: Mapping[str, str], loss: str
        ) -> dict[str, Value]:
            matched = {name: own for name, own in matched.items() if name in spans}
            notes.extend(describe_matches(files.kind, matched))
            if files.paths and loss and (absent := [name for name in spans if name not in matched]):
                notes.append(
                    f"Contigs that are not in the {files.kind}, {loss}: {listing(absent)}."
                )
            for name, own in matched.items():
                if (part := files.parts[own]).whole and part.end <= spans[name][1]:
                    raise _other_length(part, own, f"a record at {spans[name][1] + 1:,}")
            return {name: files.parts[own].value for name, own in matched.items()}

        def matching(files: _Files[Value], loss: str = "") -> dict[str, Value]:
            return renamed(files, files.match(lengths, self._aliases), loss)

        mask = matching(self._mask, "so nothing on them is accessible")
        exclusions: dict[str, np.ndarray] = {}
        for files in self._exclusions:
            matched = files.match(lengths, self._aliases)
            if unknown := sorted(files.parts.keys() - matched.values()):
                notes.append(f"Contigs of the exclusions that the VCF lacks: {listing(unknown)}.")
            for name, bases in renamed(files, matched, "").items():
                exclusions[name] = intervals.merge(
                    np.vstack([exclusions.get(name, NO_BASES), bases])
                )
        offsets = matching(self._ancestral, "so have no ancestral alleles")
        maps = renamed(self._maps, self._match_maps(lengths, spans), "so have no map")
        return Tracks(
            mask if self._mask.paths else None,
            exclusions,
            offsets if self._ancestral.paths else None,
            maps,
            self._scratch,
            notes + self._check_coverage(maps, spans),
        )

    def _check_coverage(
        self, maps: Mapping[str, np.ndarray], spans: Mapping[str, tuple[int, int]]
    ) -> list[str]:
        """Beyond its ends a map is only its mean rate, so it has to lie where the data do."""
        total = sum(spans[name][1] - spans[name][0] for name in maps)
        covered = sum(np.ptp(np.clip(maps[name][[0, -1], 0], *spans[name])) for name in maps)
        if covered < _LEAST_MAPPED * total:
            name = max(maps, key=lambda name: spans[name][1] - spans[name][0])
            (first, last), (start, end) = maps[name][[0, -1], 0] + 1, np.add(spans[name], 1)
            raise SharedInputError(
                f"{listing(map(str, self._maps.paths), 3)}: the genetic map spans only "
                f"{covered / total:.0%} of the data. On {name} it runs from {first:,.0f} to "
                f"{last:,.0f}, and the records from {start:,} to {end:,}. Give a map of the same "
                "assembly, with positions in bp."
            )
        if covered < _WELL_MAPPED * total:
            return [f"The map spans {covered / total:.0%} of the data; the rest has its mean rate."]
        return []
