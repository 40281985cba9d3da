"""The mask, exclusions, ancestral bases and genetic map, under the VCF's names for the contigs."""

import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

import numpy as np

from sweepflow.errors import InputError
from sweepflow.extraction.kernels import UNKNOWN_BASE
from sweepflow.extraction.records import BASE_CODES
from sweepflow.formats.bed import read_bed
from sweepflow.formats.contig_names import ContigNames, natural_order
from sweepflow.formats.fasta import accessible_bases, is_fasta, read_fasta
from sweepflow.formats.genetic_map import UNNAMED, map_of_stretch, read_genetic_map
from sweepflow.formats.text import listing

NO_BASES = np.empty((0, 2), dtype=np.int64)


class SideFiles:
    """Tables are read at once, so that their faults show before the VCF is read.

    FASTA files are read by `match`, when it is known which contigs are needed.
    """

    def __init__(
        self,
        *,
        mask: Path | None,
        exclude: Path | None,
        ancestral: Path | None,
        genetic_map: Path | None,
        scratch: BinaryIO,
    ) -> None:
        self._mask, self._exclude = mask, exclude
        self._ancestral, self._genetic_map = ancestral, genetic_map
        self._scratch = scratch
        if exclude and is_fasta(exclude):
            raise InputError(f"{exclude}: --exclude takes a BED file. Give a FASTA as --mask.")
        if ancestral and not is_fasta(ancestral):
            raise InputError(f"{ancestral}: this is not FASTA. Give the ancestral bases as FASTA.")
        self._kept = read_bed(mask) if mask and not is_fasta(mask) else {}
        self._excluded = read_bed(exclude) if exclude else {}
        self._maps = read_genetic_map(genetic_map) if genetic_map else {}
        self._ancestral_offsets: dict[str, int] = {}
        self._lengths: Mapping[str, int] = {}
        self._last_positions: Mapping[str, int] = {}
        self.has_mask = mask is not None
        self.notes: list[str] = []

    def match(self, lengths: Mapping[str, int], last_positions: Mapping[str, int]) -> None:
        """lengths: of all the VCF's contigs, or 0. last_positions: on those that were read."""
        self._lengths, self._last_positions = lengths, last_positions
        if self._mask:
            if self._kept:
                self._kept = self._renamed(self._mask, self._kept)
            else:
                sequences = self._sequences(self._mask)
                self._kept = {name: accessible_bases(sequence) for name, sequence in sequences}
            self._note_absent(self._kept, "the mask, so nothing on them is accessible")
        if self._exclude:
            self._excluded = self._renamed(self._exclude, self._excluded)
        if self._ancestral:
            for name, sequence in self._sequences(self._ancestral):
                self._ancestral_offsets[name] = self._scratch.seek(0, os.SEEK_END)
                self._scratch.write(sequence)
            self._note_absent(self._ancestral_offsets, "the ancestral FASTA, so are not polarised")
        if self._genetic_map:
            if UNNAMED not in self._maps:
                self._maps = self._renamed(self._genetic_map, self._maps)
            elif len(last_positions) == 1:
                self._maps = dict.fromkeys(last_positions, self._maps[UNNAMED])
            else:
                raise InputError(
                    f"{self._genetic_map}: it has no column of contigs, but the VCF has "
                    f"{len(last_positions):,}. Add that column, or choose one with --region."
                )
            self._note_absent(self._maps, "the genetic map")

    def _note_absent(self, present: Collection[str], where: str) -> None:
        if absent := sum(name not in present for name in self._last_positions):
            self.notes.append(f"Contigs that are not in {where}: {absent:,}.")

    def _require_shared(self, path: Path, names: Collection[str]) -> ContigNames:
        lookup = ContigNames(names)
        if not any(map(lookup.find, self._lengths)):
            raise InputError(
                f"{path}: it shares no contig with the VCF. It has {listing(names, 5)}, and the "
                f"VCF has {listing(sorted(self._lengths, key=natural_order), 5)}. Use the "
                "same assembly and names in both."
            )
        return lookup

    def _renamed(self, path: Path, table: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        lookup = self._require_shared(path, table)
        return {name: table[own] for name in self._last_positions if (own := lookup.find(name))}

    def _sequences(self, path: Path) -> Iterator[tuple[str, bytes]]:
        """The sequences of the contigs that were read, which must be of the same assembly."""
        lookup = ContigNames(self._lengths)
        names = []
        for own_name, sequence in read_fasta(path):
            names.append(own_name)
            name = lookup.find(own_name)
            if name is None or name not in self._last_positions:
                continue
            length, last = self._lengths[name], self._last_positions[name] + 1
            if len(sequence) < last or length not in (0, len(sequence)):
                found = f"a record at {last:,}" if len(sequence) < last else f"{length:,}"
                raise InputError(
                    f"{path}: {own_name} has {len(sequence):,} bases, but the VCF has {found}. "
                    "Give the whole contig, from the same assembly as the VCF."
                )
            # 0 is a code of the 1000 Genomes masks; other masks mark their good bases with a digit.
            if any(digit in sequence for digit in b"123"):
                raise InputError(
                    f"{path}: {own_name} has digits, which are neither bases nor the codes of a "
                    "1000 Genomes mask. Write it with letters, or give a mask as BED."
                )
            yield name, sequence
        self._require_shared(path, names)

    def kept(self, contig: str) -> np.ndarray | None:
        """The bases that the mask keeps, or None without a mask."""
        return self._kept.get(contig, NO_BASES) if self.has_mask else None

    def excluded(self, contig: str) -> np.ndarray:
        return self._excluded.get(contig, NO_BASES)

    def ancestral_bases(self, contig: str, positions: np.ndarray) -> np.ndarray | None:
        """The codes of the bases at sorted positions, or None without an ancestral FASTA."""
        if self._ancestral is None:
            return None
        if contig not in self._ancestral_offsets or len(positions) == 0:
            return np.full(len(positions), UNKNOWN_BASE, dtype=np.uint8)
        self._scratch.seek(self._ancestral_offsets[contig] + positions[0])
        letters = np.frombuffer(self._scratch.read(positions[-1] + 1 - positions[0]), np.uint8)
        return BASE_CODES[letters[positions - positions[0]]]

    def genetic_map(self, contig: str, start: int, end: int) -> np.ndarray:
        if contig not in self._maps:
            return np.empty((0, 2))
        return map_of_stretch(self._maps[contig], start, end)
