"""FASTA files, plain or gzip, read in order so that no index is needed or written."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pysam

from sweepflow import intervals
from sweepflow.errors import InputError
from sweepflow.formats.text import open_text

# P is "passed" in the masks of the 1000 Genomes Project, whose other codes are N, L, H, Z, Q and 0.
_ACCESSIBLE = np.isin(np.arange(256), list(b"ACGTPacgtp"))
_CHUNK = 2**22


def is_fasta(path: Path) -> bool:
    with open_text(path) as file:
        return file.read(1024).lstrip().startswith(">")


def read_fasta(path: Path) -> Iterator[tuple[str, bytes]]:
    """The name, up to the first space, and the sequence of each contig."""
    if not is_fasta(path):
        raise InputError(f"{path}: this is not FASTA, which starts with '>'. Give a FASTA file.")
    verbosity = pysam.set_verbosity(0)
    try:
        with pysam.FastxFile(str(path.absolute()), persist=False) as file:
            for entry in file:
                yield entry.name or "", (entry.sequence or "").encode()
    except ValueError as error:
        raise InputError(f"{path}: the file is cut short or damaged. Copy it again.") from error
    finally:
        pysam.set_verbosity(verbosity)


def accessible_bases(sequence: bytes) -> np.ndarray:
    """The bases of a mask that are A, C, G, T or P, in either case; see `intervals`."""
    letters = np.frombuffer(sequence, dtype=np.uint8)
    edges = [np.empty(0, dtype=np.int64)]
    for start in range(0, len(letters), _CHUNK):
        passes = _ACCESSIBLE[letters[start : start + _CHUNK]]
        edges.append(start + np.flatnonzero(np.diff(passes, prepend=False, append=False)))
    return intervals.merge(np.concatenate(edges))
