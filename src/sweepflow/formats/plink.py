"""PLINK's binary genotypes, with their tables of variants and of samples."""

import contextlib
import functools
import itertools
import operator
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO

import numpy as np
import pgenlib
import zstandard

from sweepflow.core.errors import InputError, SharedInputError
from sweepflow.formats.batch import CALLS_AT_ONCE, Batch
from sweepflow.formats.contig_names import ContigNames
from sweepflow.formats.plink_names import tables_of
from sweepflow.formats.regions import Regions, Selection
from sweepflow.formats.text import open_text
from sweepflow.formats.vcf_file import declared_contigs
from sweepflow.runtime.compiled import kernel
from sweepflow.runtime.options import Shards

_RECORDS_PER_BATCH, _CALLS_PER_BATCH = 2**15, 2**26
# The columns of tables without a header.
_BIM, _FAM = ["CHROM", "ID", "CM", "POS", "ALT", "REF"], ["FID", "IID", "PAT", "MAT", "SEX"]
_MALE = ("1", "M", "m")
_ANCESTRAL, _END = re.compile(r"(?:^|;)AA=([^;]*)"), re.compile(r"(?:^|;)END=(\d+)")
_REMEDY = "Write the files again with `plink2 --make-pgen`."

# Some rows of a table, by column.
Columns = dict[str, list[str]]


@kernel(allocates=False)
def _code_as_bcf(alleles: np.ndarray, phased: np.ndarray, haploid: np.ndarray) -> None:
    """In place. alleles: (records, 2 * columns), with -9 for missing. haploid: some columns."""
    for record in range(len(alleles)):
        row, flags = alleles[record], phased[record]
        for column in range(len(flags)):
            row[2 * column] = max(2 * row[2 * column] + 2, 0)
            row[2 * column + 1] = max(2 * row[2 * column + 1] + 2, 0) + flags[column]
        for column in haploid:
            if row[2 * column] >> 1 == row[2 * column + 1] >> 1:
                row[2 * column + 1] = -2


def _header(file: TextIO, mark: str) -> tuple[str, list[str] | None, Iterator[str]]:
    """The comments above a table, its headings if they start as `mark` does, and its rows."""
    comments = ""
    for line in file:
        if re.match(mark, line, re.IGNORECASE):
            return comments, line[1:].upper().split(), filter(str.strip, file)
        if line.strip() and not line.startswith("#"):
            return comments, None, filter(str.strip, itertools.chain([line], file))
        comments += line
    return comments, None, iter(())


class PlinkFile:
    """A .pgen or .bed file whose samples have been read. The attributes are as in `VcfFile`."""

    is_indexed = False

    def __init__(self, path: Path) -> None:
        self.path = path
        self.contigs_passed: set[str] = set()
        if path.suffix not in (".pgen", ".bed"):
            raise InputError(f"{path}: --plink takes the file that ends in .pgen or .bed.")
        path.open("rb").close()
        self._variants, samples = (self._beside(each) for each in tables_of(path))
        with self._reporting_damage(samples), open_text(samples) as file:
            _, headings, lines = _header(file, "#[FI]ID")
            cells = [line.split() for line in lines]
            # A .fam file may have any number of phenotypes.
            headings = headings or _FAM + [""] * (len(cells[0]) - len(_FAM) if cells else 0)
            rows = [dict(zip(headings, each, strict=True)) for each in cells]
            self.samples = [row["IID"] for row in rows]
            if len(set(self.samples)) < len(rows):
                self.samples = [f"{row.get('FID', 0)}_{row['IID']}" for row in rows]
        if not rows or len(set(self.samples)) < len(rows):
            raise InputError(f"{samples}: it needs a line for each sample, with a name of its own.")
        self._males = np.array([row.get("SEX") in _MALE for row in rows])
        with self._variant_table() as (comments, _):
            self.lengths, self.lengths_are_true = declared_contigs(comments)

    def _beside(self, candidates: Sequence[Path]) -> Path:
        if found := next((each for each in candidates if each.is_file()), None):
            return found
        raise InputError(f"{self.path}: there is no {candidates[0].name}. Put that file beside it.")

    @contextlib.contextmanager
    def _reporting_damage(self, path: Path) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (LookupError, ValueError, zstandard.ZstdError) as error:
            raise SharedInputError(
                f"{path}: a line lacks a column, has a space within one, or has text for a "
                f"number. {_REMEDY}"
            ) from error
        except RuntimeError as error:
            cause = error.args[0].decode() if isinstance(error.args[0], bytes) else error.args[0]
            raise SharedInputError(
                f"{self.path}: it is cut short, or does not belong to the tables of variants and "
                f"samples beside it ({' '.join(cause.split()).rstrip('.')}). {_REMEDY}"
            ) from error

    @contextlib.contextmanager
    def _variant_table(self, rows: int = 1) -> Iterator[tuple[str, Iterator[Columns]]]:
        """Its comments, and so many of its rows at a time."""
        path = self._variants
        with (
            self._reporting_damage(path),
            zstandard.open(path, "rt") if path.suffix == ".zst" else open_text(path) as file,
        ):
            comments, headings, lines = _header(file, "#CHROM")
            yield comments, _in_columns(lines, headings or _BIM, rows)

    def _open(self, columns: np.ndarray) -> pgenlib.PgenReader:
        """pgenlib has to know each variant's number of alleles beforehand."""
        with self._variant_table(_RECORDS_PER_BATCH) as (_, parts):
            alternatives = itertools.chain.from_iterable(part["ALT"] for part in parts)
            commas = np.fromiter(map(operator.methodcaller("count", ","), alternatives), np.uint16)
            offsets = np.append(0, np.cumsum(commas + 2, dtype=np.int64)) if commas.any() else None
            return pgenlib.PgenReader(
                bytes(self.path),
                raw_sample_ct=len(self.samples),
                variant_ct=len(commas),
                sample_subset=columns.astype(np.uint32),
                allele_idx_offsets=offsets if offsets is None else offsets.astype(np.uintp),
            )

    def batches(
        self, samples: Sequence[str], regions: Regions | None, part: Shards
    ) -> Iterator[Batch]:
        """The calls of each must be taken before the next."""
        place = {name: index for index, name in enumerate(self.samples)}
        subset, columns = np.unique([place[name] for name in samples], return_inverse=True)
        size = min(_CALLS_PER_BATCH // len(subset) + 1, _RECORDS_PER_BATCH)
        # PLINK writes chr1 as 1, but leaves the header of the VCF as it was.
        declared = ContigNames(self.lengths)
        with self._open(subset) as reader, self._variant_table(size) as (_, parts):
            for name, indexes, rows in _by_contig(parts):
                self.contigs_passed.add(contig := declared.find(name) or name)
                if regions or part.shards > 1:
                    kept = list(map(Selection(contig, regions, part).has, *_spans(rows)))
                    rows = {at: list(itertools.compress(cells, kept)) for at, cells in rows.items()}
                    indexes = indexes[kept]
                if len(indexes):
                    batch = _described(Batch(contig, columns.tolist(), len(subset)), rows)
                    batch.calls = self._calls(reader, indexes, self._haploid(name)[subset])
                    yield batch

    def _haploid(self, contig: str) -> np.ndarray:
        """Whose homozygous calls stand for haploid ones, as they do in PLINK's own VCF files."""
        name = contig.upper().removeprefix("CHR")
        return self._males & (name == "X") | (name in ("Y", "M", "MT"))

    def _calls(
        self, reader: pgenlib.PgenReader, indexes: np.ndarray, haploid: np.ndarray
    ) -> Iterator[tuple[int, np.ndarray]]:
        step, columns = CALLS_AT_ONCE // len(haploid) + 1, np.flatnonzero(haploid)
        alleles = np.empty((min(step, len(indexes)), 2 * len(haploid)), dtype=np.int32)
        phased = np.empty((len(alleles), len(haploid)), dtype=np.uint8)
        with self._reporting_damage(self.path):
            for first in range(0, len(indexes), step):
                some = indexes[first : first + step].astype(np.uint32)
                reader.read_alleles_and_phasepresent_list(some, alleles, phased)
                _code_as_bcf(alleles[: len(some)], phased, columns)
                yield len(some), np.frombuffer(alleles.data.toreadonly(), dtype=np.int32)


def _in_columns(lines: Iterator[str], headings: list[str], rows: int) -> Iterator[Columns]:
    while some := list(itertools.islice(lines, rows)):
        cells = " ".join(some).split()
        if len(cells) != len(some) * len(headings):
            raise ValueError("a row has other columns than the header")
        yield {name: cells[place :: len(headings)] for place, name in enumerate(headings)}


def _by_contig(parts: Iterator[Columns]) -> Iterator[tuple[str, np.ndarray, Columns]]:
    """Runs of rows on one contig, with their indexes in the file."""
    read = 0
    for part in parts:
        first = 0
        for contig, run in itertools.groupby(part["CHROM"]):
            own = slice(first, first := first + len(list(run)))
            indexes = np.arange(read + own.start, read + own.stop)
            yield contig, indexes, {name: cells[own] for name, cells in part.items()}
        read += first


def _spans(rows: Columns) -> tuple[list[int], list[int]]:
    starts = [int(text) - 1 for text in rows["POS"]]
    ends = list(map(operator.add, starts, map(len, rows["REF"])))
    for index, text in enumerate(rows.get("INFO", ())):
        if "END=" in text and (match := _END.search(text)):
            ends[index] = int(match[1])
    return starts, ends


def _described(batch: Batch, rows: Columns) -> Batch:
    """With all but its calls."""
    batch.starts, batch.ends = _spans(rows)
    batch.ploidies = np.full(len(batch.starts), 2)
    # A .bim file has 0 for an allele that was never seen.
    absent = (".", "0") if list(rows) == _BIM else (".",)

    @functools.cache
    def alleles(reference: str, others: str) -> tuple[str, ...]:
        listed = [] if others in absent else others.split(",")
        return "N" if reference in absent else reference, *listed

    batch.ids = [*rows["ID"]]
    batch.alleles = list(map(alleles, rows["REF"], rows["ALT"]))
    filters = enumerate(rows.get("FILTER", ()))
    batch.filtered = [index for index, text in filters if text not in ("PASS", ".")]
    if "AA=" in " ".join(infos := rows.get("INFO", ())):
        batch.ancestral = [match and match[1] for match in map(_ANCESTRAL.search, infos)]
    return batch
