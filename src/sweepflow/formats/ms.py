"""The text format of ms, which discoal, msprime and SLiM also write."""

import gzip
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.genotypes import MOST_CHROMOSOMES, Genotypes, pack_bits, unpack_bits
from sweepflow.formats.text import is_number, open_text
from sweepflow.runtime.output import whole_file


def base_positions(fractions: np.ndarray, length: int) -> np.ndarray:
    """Distinct 0-based bases for sorted positions in [0, 1], of which there are at most `length`.

    As in diploSHIC, x becomes the 1-based base floor(x * length), at least 1, and ties are pushed
    to the right. Those pushed beyond the end are pushed back.
    """
    rank = np.arange(len(fractions))
    bases = np.maximum(np.floor(fractions * length).astype(np.int64), 1) - 1
    return np.minimum(np.maximum.accumulate(bases - rank), length - len(fractions)) + rank


def _sections(lines: Iterable[str]) -> Iterator[list[str]]:
    """The lines before the first `//`, and then those of each replicate.

    ms may put numbers after the `//`. With words it is a comment, as SLiM prints before its output.
    """
    section: list[str] = []
    in_comment = False
    for line in lines:
        if line.startswith("//"):
            in_comment = not all(map(is_number, line[2:].split()))
            if not in_comment:
                yield section
                section = []
        elif line.startswith("segsites:") and in_comment:
            yield section
            section, in_comment = [line.strip()], False
        elif (line := line.strip()) and not in_comment:
            section.append(line)
    yield section


def _promised_sizes(preamble: list[str]) -> tuple[int | None, int | None]:
    """The chromosomes and replicates in the command line, which SLiM does not write."""
    words = preamble[0].split() if preamble else []
    counts = [word for word in words[1:3] if word.isdecimal() and len(word) < 10]
    if len(counts) == 2 and words[0][0] != "#":
        return int(words[1]), int(words[2])
    return None, None


def _parse(lines: list[str], length: int) -> tuple[np.ndarray, np.ndarray]:
    """A replicate's bases and uint8 (SNPs, chromosomes). A ValueError says what is wrong."""
    at = next((index for index, line in enumerate(lines) if line.startswith("segsites:")), None)
    if at is None or not (count := lines[at].removeprefix("segsites:").strip()).isdecimal():
        raise ValueError("has no count of segsites, so the file is cut short")
    sites = int(count)
    if sites == 0:
        return np.empty(0, dtype=np.int64), np.empty((0, 0), dtype=np.uint8)
    label, *words = lines[at + 1].split() if at + 1 < len(lines) else [""]
    # What follows the haplotypes, such as the command line of a file joined on, starts otherwise.
    rows = list(itertools.takewhile(lambda line: line[0].isdecimal(), lines[at + 2 :]))
    if label != "positions:" or len(words) != sites or {len(row) for row in rows} != {sites}:
        raise ValueError(f"does not have {sites} sites in every line, so the file is cut short")
    try:
        fractions = np.array(words, dtype=np.float64)
    except ValueError:
        raise ValueError("has a position that is not a number") from None
    if not np.all((fractions >= 0) & (fractions <= 1)):
        raise ValueError("has positions outside 0 to 1; write them as fractions of the locus")
    if sites > length:
        raise ValueError(f"has {sites:,} sites, more than the {length:,} bases of the locus")
    matrix = np.frombuffer("".join(rows).encode(), dtype=np.uint8) - np.uint8(ord("0"))
    if matrix.max() > 1:
        raise ValueError("has alleles other than 0 and 1")
    order = np.argsort(fractions, kind="stable")
    return base_positions(fractions[order], length), matrix.reshape(-1, sites).T[order]


def read_ms(path: Path, length: int) -> Iterator[Genotypes]:
    """The replicates of a locus of `length` bases. Sites that do not segregate are left out."""
    with open_text(path) as file:
        sections = _sections(file)
        chromosomes, promised = _promised_sizes(next(sections))
        number = 0
        # Replicates without sites have no rows, so they wait until the sample size is known.
        waiting: list[tuple[np.ndarray, np.ndarray]] = []
        for number, lines in enumerate(sections, start=1):
            try:
                positions, matrix = _parse(lines, length)
                chromosomes = chromosomes or matrix.shape[1]
                if len(positions) and matrix.shape[1] != chromosomes:
                    raise ValueError(
                        f"has {matrix.shape[1]} chromosomes and not {chromosomes}, so the file is "
                        "cut short or mixes simulations"
                    )
            except UnicodeDecodeError:
                raise
            except ValueError as error:
                raise InputError(f"{path}: replicate {number} {error}. Write it again.") from None
            if chromosomes > MOST_CHROMOSOMES:
                raise InputError(
                    f"{path}: it has {chromosomes:,} chromosomes, and the limit is "
                    f"{MOST_CHROMOSOMES:,}. Simulate a smaller sample."
                )
            waiting.append((positions, matrix))
            while chromosomes and waiting:
                positions, matrix = waiting.pop(0)
                alleles = pack_bits(matrix.reshape(len(positions), chromosomes))
                yield Genotypes.complete(
                    positions, alleles, chromosomes=chromosomes, length=length
                ).segregating()
    if number == 0 or waiting:
        raise InputError(f"{path}: it has no replicates with sites. Give output in ms format.")
    if promised and number < promised:
        raise InputError(
            f"{path}: its first line promises {promised:,} replicates, but it has {number:,}, "
            "so it is cut short. Simulate it again, or correct that line."
        )


def _format(replicate: Genotypes) -> bytes:
    length = replicate.end - replicate.start
    if len(replicate.positions) == 0:
        return b"\n//\nsegsites: 0\n"
    # The middle of a base is safe from rounding. Only position 1 would read back as the last base,
    # and diploSHIC refuses it, so that base moves one to the left.
    fractions = np.minimum(replicate.positions - replicate.start + 1.5, length - 0.25) / length
    number = f" %.{max(len(str(length)) + 1, 6)}f"
    positions = (number * len(fractions)) % tuple(fractions.tolist())
    rows = np.full((replicate.chromosomes, len(fractions) + 1), ord("\n"), dtype=np.uint8)
    rows[:, :-1] = unpack_bits(replicate.alleles, replicate.chromosomes).T + ord("0")
    return f"\n//\nsegsites: {len(fractions)}\npositions:{positions}\n".encode() + rows.tobytes()


def write_ms(
    path: Path, replicates: Iterable[Genotypes], *, count: int, chromosomes: int, comment: str
) -> None:
    """Write complete replicates, with gzip if the name ends in .gz.

    The first line is `sweepflow CHROMOSOMES COUNT LENGTH`, as discoal has it, and the comment
    takes the line of the seeds.
    """
    replicates = iter(replicates)
    first = list(itertools.islice(replicates, 1))
    length = first[0].end - first[0].start if first else 0
    head = f"sweepflow {chromosomes} {count} {length}\n{' '.join(comment.split())}\n"
    with whole_file(path) as scratch:
        compresses = path.suffix == ".gz"
        with gzip.GzipFile(scratch, "wb", 1, mtime=0) if compresses else scratch.open("wb") as file:
            file.write(head.encode())
            for replicate in itertools.chain(first, replicates):
                if replicate.missing.any():
                    raise ValueError("the ms format cannot hold missing calls")
                file.write(_format(replicate))
