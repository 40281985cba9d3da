"""Text files, plain or gzip, and the numbers in them."""

import contextlib
import gzip
import io
import math
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO

from sweepflow.core.errors import InputError

GZIP_MAGIC = b"\x1f\x8b"

_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")


@contextlib.contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open UTF-8 text, once, so that it may be a pipe. Damage found in it is an InputError."""
    try:
        with path.open("rb") as file:
            compressed = file.peek(2).startswith(GZIP_MAGIC)
            content = gzip.GzipFile(fileobj=file) if compressed else file
            with io.TextIOWrapper(content, encoding="utf-8-sig") as text:
                yield text
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as plain UTF-8.") from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path}: the file is cut short or damaged. Copy it again.") from error


def leading_lines(file: TextIO) -> list[str]:
    """Take the lines up to and including the first that is not blank."""
    lines = []
    for line in file:
        lines.append(line)
        if line.strip():
            break
    return lines


@contextlib.contextmanager
def rereadable(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """The paths, with a temporary copy in place of each pipe, for files that are read twice."""
    with contextlib.ExitStack() as stack:
        copies = list(paths)
        for index, path in enumerate(paths):
            if path.is_fifo():
                copies[index] = Path(stack.enter_context(tempfile.TemporaryDirectory())) / path.name
                with path.open("rb") as pipe, copies[index].open("wb") as copy:
                    shutil.copyfileobj(pipe, copy)
        yield copies


def is_number(text: str) -> bool:
    """Whether it is written like a number, in any locale. It may yet be an ambiguous one."""
    return _NUMBER.fullmatch(text) is not None


def parse_position(text: str) -> int:
    """A whole number, also as 100,000, 1e+05 (R) or 100000.0 (pandas). Otherwise a ValueError.

    A spreadsheet's 1.08E+08 has been rounded, and 1.000 may mean a thousand, so both are refused.
    """
    if text.isdecimal():
        position = int(text)
    else:
        value = float(text.replace(",", "") if _GROUPED.fullmatch(text) else text)
        if "E" in text or re.fullmatch(r"[1-9]\d{0,2}\.000", text) or not value.is_integer():
            raise ValueError(text)
        position = int(value)
    if not 0 <= position < 2**62:
        raise ValueError(text)
    return position


def parse_decimal(text: str) -> float:
    """A finite number that is never in the thousands, so that a comma in it is a decimal one."""
    value = float(text.replace(",", "."))
    if not math.isfinite(value):
        raise ValueError(text)
    return value
