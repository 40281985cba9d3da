"""Text files, plain or gzip, and the tables in them."""

import contextlib
import csv
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from sweepflow.errors import InputError

GZIP_MAGIC = b"\x1f\x8b"
DELIMITERS = ("\t", ";", ",", " ")

_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+")


@contextlib.contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open UTF-8 text. Damage found while reading is an InputError."""
    with path.open("rb") as file:
        compressed = file.read(2) == GZIP_MAGIC
    try:
        with (gzip.open if compressed else open)(path, "rt", encoding="utf-8-sig") as text:
            yield text
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as plain UTF-8.") from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path}: the file is cut short or damaged. Copy it again.") from error


def split_cells(line: str, delimiter: str) -> list[str]:
    """A line's cells, without quotes, padding or empty cells at the end."""
    if delimiter == " ":
        line = line.replace("\t", " ").strip()
    if '"' in line:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    else:
        cells = line.split(None if delimiter == " " else delimiter)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def table_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that is not blank, for tables of three columns or more.

    A line is split at the first of tabs, semicolons, commas and spaces that gives three cells.
    """
    with open_text(path) as file:
        for number, line in enumerate(file, start=1):
            delimiter = next((each for each in DELIMITERS if line.count(each) >= 2), " ")
            if line.strip(" \t\n,;") and (cells := split_cells(line, delimiter)):
                yield number, cells


def parse_position(text: str) -> int:
    """A whole number, also as 100,000, 1e+05 (R) or 100000.0 (pandas). Otherwise a ValueError.

    A spreadsheet's 1.08E+08 has been rounded, and 1.000 may mean a thousand, so both are refused.
    """
    if text.isdecimal() or _GROUPED.fullmatch(text):
        position = int(text.replace(",", ""))
    elif "E" not in text and not text.endswith(".000") and float(text).is_integer():
        position = int(float(text))
    else:
        raise ValueError(text)
    if not 0 <= position < 2**62:
        raise ValueError(text)
    return position


def listing(names: Iterable[str], limit: int = 8) -> str:
    """The first few names, for a message."""
    names = list(names)
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest if names else "none"
