"""Opening a VCF or BCF file: its header, its index, and its records in the regions asked for."""

import contextlib
import ctypes
import functools
import gzip
import itertools
import operator
import os
import re
import tempfile
import warnings
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import cyvcf2

from sweepflow.core.errors import FAILED_READS, InputError, SharedInputError, StorageFailure
from sweepflow.formats.regions import OPEN_END, TILE, Regions, Selection
from sweepflow.formats.text import GZIP_MAGIC, open_text
from sweepflow.runtime.options import Shards

_ERRORS_ONLY = 1
_STANDARD_ERROR = 2
# The empty block that ends every BGZF file (SAM specification, section 4.1.2).
_BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
_LONGEST_LINE = 2**24
_REMEDY = "Copy or write it again."
_RECORDS_LOOKED_AT, _CALLS_LOOKED_AT = 1000, 100_000
# The FORMAT fields that decide what becomes of a call, and how they are read if not declared.
_FIELD_TYPES = dict.fromkeys(("DP", "MIN_DP", "GQ", "RGQ", "GP", "DS", "LEN"), "Float")
_FIELD_TYPES |= dict.fromkeys(("FT", "PS", "PSL"), "String")


def _last_system_error() -> OSError:
    """htslib words a read that failed like a file that is cut short. Only C's errno differs."""
    try:
        return ctypes.pythonapi.PyErr_SetFromErrno(ctypes.py_object(OSError))
    except OSError as error:
        return error


class VcfFile:
    """A file whose header has been read, and whose end is in place. No record has been read.

    samples: in the file's order.
    lengths: of the contigs in the header, or 0 where it is not given.
    lengths_are_true: not if PLINK wrote them, which takes a contig to end at its last variant.
    contigs_passed: the contigs that reading in regions has come across.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.contigs_passed: set[str] = set()
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: this is a folder or a pipe. Give a VCF or BCF file.")
        with path.open("rb") as file:
            start = file.read(16)
        self._compressed = start.startswith(GZIP_MAGIC)
        self._blocked = self._compressed and start[12:14] == b"BC"
        self._binary = self._is_bcf()
        self._messages = -1
        with self._opened() as reader, self.reporting_errors():
            self.samples: list[str] = reader.samples
            self._check_end()
            header = [line.info() for line in reader.header_iter()]
            self._formats, self._infos = _types(header, "FORMAT"), _types(header, "INFO")
            self.lengths, self.lengths_are_true = declared_contigs(reader.raw_header)
        if not self.samples:
            raise InputError(f"{path}: it has no samples. Give a VCF with genotype columns.")

    @functools.cached_property
    def _undeclared(self) -> dict[str, str]:
        """The types of the fields that the first records have, since some callers declare none."""
        used: set[str] = set()
        count = min(_CALLS_LOOKED_AT // len(self.samples) + 1, _RECORDS_LOOKED_AT)
        # A fault in them is reported, with its place, when they are read.
        with self._opened() as reader, contextlib.suppress(InputError), self.reporting_errors():
            for record in itertools.islice(reader, count):
                used.update(record.FORMAT, ["AA"] * bool(record.INFO.get("AA")))
        kinds = _FIELD_TYPES | {"AA": "String"}
        return {name: kinds[name] for name in sorted(used & kinds.keys() - self._formats.keys())}

    @property
    def formats(self) -> dict[str, str]:
        """The types of the FORMAT fields."""
        return self._formats | self._undeclared

    @property
    def has_ancestral(self) -> bool:
        return "AA" in self._infos or "AA" in self._undeclared

    def _is_bcf(self) -> bool:
        try:
            with (gzip.open if self._compressed else open)(self.path, "rb") as file:
                start = file.read(16)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"{self.path}: it is cut short or damaged. {_REMEDY}") from error
        if not start.startswith((b"BCF", b"##fileformat=VCF")):
            found = f"it starts with {start!r}" if start else "it is empty"
            raise InputError(
                f"{self.path}: this is not VCF or BCF: {found}. Give a file whose very first "
                "characters are ##fileformat=VCF, plain or compressed with gzip or bgzip."
            )
        return start.startswith(b"BCF")

    def _check_end(self) -> None:
        """Catch the cuts that htslib reads without complaint."""
        with self.path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - len(_BGZF_END), 0))
            end = file.read()
            if self._blocked and end != _BGZF_END:
                raise InputError(
                    f"{self.path}: it is cut short: bgzip's end mark is missing. {_REMEDY}"
                )
            if not self._compressed and not self._binary and not end.endswith(b"\n"):
                file.seek(max(size - _LONGEST_LINE, 0))
                if file.read().rpartition(b"\n")[2].count(b"\t") < 8 + len(self.samples):
                    raise InputError(f"{self.path}: it is cut short in its last line. {_REMEDY}")

    @contextlib.contextmanager
    def reporting_errors(self, place: Callable[[], str] = str) -> Iterator[None]:
        """Turn what htslib prints or raises while this block reads into one InputError.

        htslib gives the cause only on standard error, and cyvcf2 ends an indexed region at a
        damaged block as if it were complete, so standard error is read here.
        place: gives the words that say how far the reading had come.
        """
        failure = None
        terminal = os.dup(_STANDARD_ERROR)
        os.dup2(self._messages, _STANDARD_ERROR)
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except InputError:
            raise
        except Exception as error:  # cyvcf2 raises the base class.
            failure = error
        finally:
            last_error = _last_system_error()
            os.dup2(terminal, _STANDARD_ERROR)
            os.close(terminal)
        size = os.fstat(self._messages).st_size
        printed = os.pread(self._messages, size, 0).decode(errors="replace")
        os.ftruncate(self._messages, os.lseek(self._messages, 0, os.SEEK_SET))
        # htslib passes over a header line that it cannot parse, such as a caller's command.
        causes = re.findall(r"\[E::(?!bcf_hdr_parse_line)\w+\] (.*)", printed)
        if (causes or failure) and last_error.errno in FAILED_READS:
            raise StorageFailure(self.path, last_error.strerror) from failure
        if causes and "read GT data" in causes[0] and self._has_leading_phase():
            raise SharedInputError(
                f"{self.path}: its calls start with a phase indicator, as in |0|1. VCF 4.4 allows "
                "that, but sweepflow reads it only from BCF. Convert the file with "
                "`bcftools view -Ob`, in a recent release such as 1.24."
            ) from failure
        if causes or failure:
            cause = causes[0].rstrip(".") if causes else "a line is blank, short or unreadable"
            raise SharedInputError(
                f"{self.path}: it is cut short or malformed{place()} ({cause}). {_REMEDY}"
            ) from failure

    def _has_leading_phase(self) -> bool:
        with open_text(self.path) as file:
            return any(line[0] != "#" and re.search(r"\t[|/][\d.]", line) for line in file)

    @contextlib.contextmanager
    def _opened(self) -> Iterator[cyvcf2.VCF]:
        cyvcf2.cyvcf2.set_htslib_log_level(_ERRORS_ONLY)
        with tempfile.TemporaryFile() as messages:
            self._messages = messages.fileno()
            with self.reporting_errors():
                # An absolute path is never taken for a URL or for standard input.
                reader = cyvcf2.VCF(str(self.path.absolute()))
            with contextlib.closing(reader):
                yield reader

    @functools.cached_property
    def is_indexed(self) -> bool:
        """An index that is older than its file, or ends elsewhere, may be an earlier file's."""
        suffixes = (".csi",) if self._binary else (".csi", ".tbi")
        indexes = (self.path.with_name(self.path.name + suffix) for suffix in suffixes)
        index = next((each for each in indexes if self._blocked and each.exists()), None)
        own = self.path.stat()
        if index is None or int(index.stat().st_mtime) < int(own.st_mtime):
            return False
        # Its last chunk ends by the end mark, of which some files have two, as a virtual offset.
        ends = [(own.st_size - n * len(_BGZF_END) << 16).to_bytes(8, "little") for n in range(3)]
        with contextlib.suppress(EOFError, gzip.BadGzipFile, zlib.error):
            content = gzip.decompress(index.read_bytes())
            return any(end in content for end in ends)
        return False

    @contextlib.contextmanager
    def records(
        self, samples: Sequence[str], regions: Regions | None, part: Shards
    ) -> Iterator[tuple[Iterator[cyvcf2.Variant], list[int], int]]:
        """The records that are selected, each sample's column in them, and how many there are.

        The records must be taken under `reporting_errors`.
        """
        undeclared = self._undeclared
        with self._opened() as reader:
            with self.reporting_errors():
                for name in _FIELD_TYPES.keys() & undeclared.keys():
                    kind = _FIELD_TYPES[name]
                    reader.add_to_header(
                        f'##FORMAT=<ID={name},Number=.,Type={kind},Description="">'
                    )
                # htslib skips the other columns quickly, but its list syntax reserves , ^ and -.
                plain = not any("," in name or name[0] in "^-" for name in samples)
                if plain and len(samples) < len(self.samples):
                    reader.set_samples(list(samples))
            column = {name: index for index, name in enumerate(reader.samples)}
            if regions is None and part.shards == 1:
                records = reader
            else:
                read = self._from_index if self.is_indexed else self._from_scan
                records = read(reader, regions, part)
            yield records, [column[name] for name in samples], len(column)
            # htslib adds the fields that it comes across to the header.
            met = _types([line.info() for line in reader.header_iter()], "FORMAT")
            if late := sorted(_FIELD_TYPES.keys() & met.keys() - self.formats.keys()):
                raise SharedInputError(
                    f"{self.path}: its later records have FORMAT/{late[0]}, which its header does "
                    "not declare. Add that line to the header, as with `bcftools reheader`."
                )

    def _from_index(
        self, reader: cyvcf2.VCF, regions: Regions | None, part: Shards
    ) -> Iterator[cyvcf2.Variant]:
        def query(contig: str, start: int, end: int) -> Iterator[cyvcf2.Variant]:
            # Calling the reader would choose between VCF and BCF by the file's name.
            place = f"{{{contig}}}:{start + 1}-{'' if end == OPEN_END else end}"
            return reader._bcf_region(place) if self._binary else reader(place)

        # htslib adds the contigs of the index to those of the header.
        self.contigs_passed.update(reader.seqnames)
        for contig in reader.seqnames:
            selection, reached = Selection(contig, regions, part), 0
            while stretch := selection.stretch_from(reached):
                (start, reached), record = stretch, None
                for record in query(contig, *stretch):
                    # A long record comes back for every stretch that it touches.
                    if record.start >= start or start <= selection.place_of(record.start):
                        yield record
                if record is None and part.shards > 1:
                    following = next(query(contig, reached, OPEN_END), None)
                    reached = (
                        max(following.start // TILE * TILE, reached) if following else OPEN_END
                    )

    def _from_scan(
        self, reader: cyvcf2.VCF, regions: Regions | None, part: Shards
    ) -> Iterator[cyvcf2.Variant]:
        for contig, records in itertools.groupby(reader, operator.attrgetter("CHROM")):
            self.contigs_passed.add(contig)
            selection = Selection(contig, regions, part)
            yield from (at for at in records if selection.has(at.start, at.end))


def _types(header: list[dict[str, str]], kind: str) -> dict[str, str]:
    return {line["ID"]: line.get("Type", "") for line in header if line["HeaderType"] == kind}


def declared_contigs(header: str) -> tuple[dict[str, int], bool]:
    """The `lengths` and `lengths_are_true` of a VCF's header."""
    lengths = {}
    for line in re.findall(r"^##contig=(<.*)", header, flags=re.MULTILINE):
        fields = dict(re.findall(r"[<,](ID|length)=([^,>]+)", line))
        length = fields.get("length", "")
        lengths[fields["ID"]] = int(length) if length.isdecimal() else 0
    return lengths, "##source=PLINK" not in header
