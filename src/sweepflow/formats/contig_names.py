"""Matching and ordering the names of contigs, which files spell in different ways."""

import re
from collections.abc import Iterable


def bare_name(name: str) -> str:
    """What the spellings of one contig have in common."""
    bare = name.lower().removeprefix("chr")
    return "mt" if bare == "m" else bare


class ContigNames:
    """The contigs of one file, to be looked up by another file's names."""

    def __init__(self, names: Iterable[str]) -> None:
        self._spellings: dict[str, list[str]] = {}
        for name in dict.fromkeys(names):
            self._spellings.setdefault(bare_name(name), []).append(name)

    def find(self, name: str) -> str | None:
        """The same name, or else the only one that differs just by `chr` or by case."""
        spellings = self._spellings.get(bare_name(name), [])
        if name in spellings:
            return name
        return spellings[0] if len(spellings) == 1 else None


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts chr2 before chr10."""
    parts = re.split(r"(\d+)", name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
