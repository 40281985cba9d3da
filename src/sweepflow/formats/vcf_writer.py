"""Writing genotypes as VCF."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from pysam.libcbgzf import BGZFile

from sweepflow import __version__
from sweepflow.core.genotypes import Genotypes
from sweepflow.runtime.output import whole_file

_CALLS_PER_CHUNK = 2**21
_LETTERS = np.frombuffer(b"01.", dtype=np.uint8)


def _header(lengths: dict[str, int], individuals: int) -> bytes:
    # Names of equal length keep their order when `extract` sorts them.
    names = [f"sample{number:0{len(str(individuals))}}" for number in range(1, individuals + 1)]
    lines = [
        "##fileformat=VCFv4.2",
        f"##source=sweepflow {__version__}",
        *(f"##contig=<ID={name},length={length}>" for name, length in lengths.items()),
        '##INFO=<ID=AA,Number=1,Type=String,Description="Ancestral allele">',
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">',
        "\t".join(
            ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", *names]
        ),
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def _records(stretch: Genotypes) -> Iterator[bytes]:
    separators = np.full(stretch.chromosomes, ord("|" if stretch.phased else "/"), dtype=np.uint8)
    separators[np.cumsum(stretch.ploidy, dtype=np.int64) - 1] = ord("\t")
    separators[-1] = ord("\n")
    contig = stretch.contig.encode()
    step = _CALLS_PER_CHUNK // stretch.chromosomes + 1
    for first in range(0, len(stretch.positions), step):
        chunk = stretch.select(slice(first, first + step))
        calls = np.empty((len(chunk.positions), 2 * stretch.chromosomes), dtype=np.uint8)
        calls[:, 0::2] = _LETTERS[chunk.haplotypes()]
        calls[:, 1::2] = separators
        rows = zip(chunk.positions.tolist(), chunk.polarised.tolist(), calls, strict=True)
        yield b"".join(
            b"%b\t%d\t.\tA\tT\t.\tPASS\t%b\tGT\t%b"
            % (contig, position + 1, b"AA=A" if polarised else b".", row.tobytes())
            for position, polarised, row in rows
        )


def write_vcf(path: Path, stretches: Iterable[Genotypes]) -> None:
    """Write stretches of the same individuals, with bgzip if the name ends in .gz.

    Allele 0 is written as A and allele 1 as T. A contig's length is the end of its last stretch.
    """
    lengths: dict[str, int] = {}
    sizes = set()
    # The header needs every contig, so the records wait on disk.
    with whole_file(path) as scratch, tempfile.TemporaryFile(dir=scratch.parent) as records:
        for stretch in stretches:
            lengths[stretch.contig] = max(stretch.end, lengths.get(stretch.contig, 0))
            sizes.add(len(stretch.ploidy))
            records.writelines(_records(stretch))
        if len(sizes) != 1:
            raise ValueError("a VCF needs one or more stretches, all of the same individuals")
        records.seek(0)
        with (
            BGZFile(str(scratch), "wb", None)
            if path.suffix == ".gz"
            else scratch.open("wb") as file
        ):
            file.write(_header(lengths, sizes.pop()))
            shutil.copyfileobj(records, file)
