"""Numbers, names and lists, as messages and the report write them."""

import itertools
import math
from collections.abc import Iterable, Mapping


def number(value: float) -> str:
    """Two significant digits, and a dash for the unknown."""
    if math.isnan(value):
        return "–"
    if 0 < abs(value) < 1e-4:
        return f"{value:.1e}".replace("e-0", "e-")
    return f"{float(f'{value:.2g}'):,.0f}" if abs(value) >= 10 else f"{value:.2g}"


def words(name: str) -> str:
    """A column's or a class's name as a label."""
    return name.replace("_", " ")


def listing(names: Iterable[str], limit: int = 8) -> str:
    """The first few names, for a message."""
    names = iter(names)
    shown, rest = list(itertools.islice(names, limit)), sum(1 for _ in names)
    return ", ".join(shown) + f" and {rest:,} more" * bool(rest) if shown else "none"


def printable(name: str) -> str:
    """Without control characters, which SVG cannot hold."""
    if name.isprintable():
        return name
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in name)


def describe_counts(counts: Mapping[str, int]) -> str:
    return listing((f"{n:,} {cause.replace('_', ' ')}" for cause, n in counts.items() if n), 99)
