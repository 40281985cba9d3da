"""FASTA files, read once and in order, so that no index is needed or written."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.errors import InputError

# P is "passed" in the masks of the 1000 Genomes Project, whose other codes are N, L, H, Z, Q and 0.
_ACCESSIBLE = np.isin(np.arange(256), list(b"ACGTPacgtp"))
_CHUNK = 2**22
# Ensembl's kind, assembly, name, start, end and strand, as in its ancestral sequences.
_ENSEMBL_PLACE = re.compile(r"\w+:[^:\s]*:([^:\s]+):(\d+):\d+:(-?1)")
_NCBI_CHROMOSOME = re.compile(r"\b(?:chromosome|linkage group):? ([\w.]+)(?=,|$)")


class Entry(NamedTuple):
    """name: the title up to its first space. aliases: the chromosome that the title names."""

    name: str
    aliases: list[str]
    sequence: bytes


def is_fasta(leading: list[str]) -> bool:
    """leading: see `leading_lines`."""
    return "".join(leading).lstrip().startswith(">")


def _entry(source: object, title: str, parts: list[bytes]) -> Entry:
    aliases = _NCBI_CHROMOSOME.findall(title.strip())
    if place := _ENSEMBL_PLACE.search(title):
        aliases = [place[1]]
        if place.groups()[1:] != ("1", "1"):
            raise InputError(
                f"{source}: {place[0]} is a part of a contig, or its reverse. Give whole contigs."
            )
    return Entry("".join(title.split()[:1]), aliases, b"".join(parts))


def read_fasta(source: object, leading: list[str], file: TextIO) -> Iterator[Entry]:
    """Each contig of a file whose `leading_lines` have been taken."""
    if not is_fasta(leading):
        raise InputError(f"{source}: this is not FASTA, which starts with '>'. Give a FASTA file.")
    title = leading[-1].strip()[1:]
    parts: list[bytes] = []
    while chunk := file.read(_CHUNK) + file.readline():
        for index, piece in enumerate(f"\n{chunk}".split("\n>")):
            if index:
                yield _entry(source, title, parts)
                (title, _, piece), parts = piece.partition("\n"), []
            parts.append(piece.encode().translate(None, b" \t\n"))
    yield _entry(source, title, parts)


def accessible_bases(sequence: bytes) -> np.ndarray:
    """The bases of a mask that are A, C, G, T or P, in either case; see `intervals`."""
    letters = np.frombuffer(sequence, dtype=np.uint8)
    edges = [np.empty(0, dtype=np.int64)]
    for start in range(0, len(letters), _CHUNK):
        passes = _ACCESSIBLE[letters[start : start + _CHUNK]]
        edges.append(start + np.flatnonzero(np.diff(passes, prepend=False, append=False)))
    return intervals.merge(np.concatenate(edges))
