"""Matching and ordering the names of contigs, which files spell in different ways."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

from sweepflow.core.errors import InputError, SharedInputError
from sweepflow.core.wording import listing
from sweepflow.formats.table_reader import read_table
from sweepflow.formats.text import open_text

# Other names of contigs, by a name.
Aliases = Mapping[str, Collection[str]]

_HUMAN = [*map(str, range(1, 23)), "X", "Y"]
_REFSEQ = {f"NC_{number:06}": name for number, name in enumerate(_HUMAN, 1)} | {"NC_012920": "MT"}
# An assembly's name ends in its version, unlike the first part of scaffold_1 or chr2_random.
_AFTER_ASSEMBLY = re.compile(r"(?!chr|scaf|contig|ctg|un)[a-z]\w*?\d[\d.]*_([^\W_]+)(_v\d+)?", re.I)
# PLINK numbers these on from the last autosome.
_AFTER_AUTOSOMES = {"x": 1, "y": 2, "mt": 4}
_HUMAN_AUTOSOMES, _FEWEST_NUMBERED_AUTOSOMES = 22, 18
# Windows that were rounded up may pass a contig's end by this share of it, within these bounds.
_OVERHANG_SHARE, _LEAST_OVERHANG, _MOST_OVERHANG = 0.05, 1000, 1_000_000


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


def _plain(name: str) -> str:
    """Also without `Chromosome_` or leading zeros."""
    return bare_name(re.sub(r"(?i)^(chr(om(osome)?)?[_. ]?)?0*(?=\w)", "", name))


def _usual_names(name: str) -> list[str]:
    """The chromosome that a RefSeq accession, or a name such as AgamP4_2L, stands for."""
    if chromosome := _REFSEQ.get(name.partition(".")[0]):
        return [chromosome]
    # ReLERNN writes the names as Python's bytes.
    match = _AFTER_ASSEMBLY.fullmatch(name) or re.fullmatch(r"b'(.+)'", name)
    return [match[1]] if match else []


def _plink_numbers(lettered: Collection[str], numbered: Collection[str]) -> Aliases:
    """The numbers that PLINK gives X, Y and MT, if they cannot be those of autosomes."""
    autosomes, numbers = (
        {int(bare) for bare in map(bare_name, names) if bare.isdecimal() and len(bare) < 9}
        for names in (lettered, numbered)
    )
    last = max(autosomes, default=0)
    if last < _FEWEST_NUMBERED_AUTOSOMES or len(autosomes) < last:
        last = _HUMAN_AUTOSOMES
    if max(autosomes, default=0) > last or max(numbers, default=0) > last + 4:
        return {}
    codes = {name: _AFTER_AUTOSOMES.get(bare_name(name)) for name in lettered}
    return {name: [str(last + code)] for name, code in codes.items() if code}


def match_contigs(
    ours: Collection[str], theirs: Collection[str], *, given: Aliases, stated: Aliases
) -> dict[str, str]:
    """A side file's name (`theirs`) for each of our contigs that it has.

    given: from `read_aliases`. stated: those that the side file itself gives for its contigs.
    The surest kind of match comes first, and none is made that could be of two contigs.
    """
    matched = {name: name for name in set(ours) & set(theirs)}
    plink = {**_plink_numbers(ours, theirs), **_plink_numbers(theirs, ours)}
    ways: list[Callable[[str], Iterable[str]]] = [
        lambda name: given.get(_plain(name), ()),
        lambda name: [name],
        lambda name: stated.get(name, ()),
        _usual_names,
        lambda name: plink.get(name, ()),
    ]
    for other_names in ways:
        taken = set(matched.values())
        left = [name for name in ours if name not in matched]
        right = [name for name in theirs if name not in taken]
        if not (left and right):
            break
        pairs = _pairs(left, right, other_names)
        pairs |= {pair[::-1] for pair in _pairs(right, left, other_names)}
        uses = [Counter(pair[side] for pair in pairs) for side in (0, 1)]
        matched |= {one: other for one, other in pairs if uses[0][one] == uses[1][other] == 1}
    return matched


def _pairs(
    names: Iterable[str], others: Iterable[str], other_names: Callable[[str], Iterable[str]]
) -> set[tuple[str, str]]:
    spellings = defaultdict(list)
    for other in others:
        spellings[_plain(other)].append(other)
    return {
        (name, other)
        for name in names
        for alias in other_names(name)
        for other in spellings.get(_plain(alias), ())
    }


def describe_matches(kind: str, matched: Mapping[str, str]) -> list[str]:
    """A note on the matches that go beyond `chr` and case."""
    renamed = [
        f"{matched[name]} for {name}"
        for name in sorted(matched, key=natural_order)
        if bare_name(name) != bare_name(matched[name])
    ]
    return [f"Contigs of the {kind} were taken thus: {listing(renamed, 5)}."] * bool(renamed)


def no_shared_contig(source: object, theirs: Iterable[str], ours: Iterable[str]) -> str:
    return (
        f"{source}: it shares no contig with the data. It has {listing(theirs, 5)}, and the data "
        f"have {listing(sorted(ours, key=natural_order), 5)}. Use the same assembly in both; if "
        "only the names differ, give --contig-aliases a table with each contig's names in a row."
    )


def check_extent(source: object, contig: str, end: int, length: int) -> None:
    """Refuse a side file that runs far past a contig's length, which is 0 if it is not known."""
    if length and end - length > max(
        min(_OVERHANG_SHARE * length, _MOST_OVERHANG), _LEAST_OVERHANG
    ):
        raise SharedInputError(
            f"{source}: it reaches {end:,} on {contig}, but the VCF's header gives that contig "
            f"{length:,} bases. Give a file of the same assembly as the VCF."
        )


def read_aliases(path: Path | None) -> Aliases:
    """A table with all the names of one contig in a row, such as UCSC's chromAlias.

    A cell that is in several rows, as most are in NCBI's assembly reports, is no name.
    """
    if path is None:
        return {}
    with open_text(path) as file:
        table = read_table(path, file, is_row=lambda cells: len(cells) > 1)
        rows = [set(filter(None, row.cells)) for row in table.rows]
    uses = Counter(cell for row in rows for cell in row)
    aliases: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        # In a table of pairs, a contig has a row for each of its aliases.
        names = row if table.width == 2 else {cell for cell in row if uses[cell] == 1}
        for name in names:
            aliases[_plain(name)] |= names - {name}
    if not any(aliases.values()):
        raise InputError(f"{path}: no row has two names. Give each contig's names in one row.")
    return aliases


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts chr2 before chr10."""
    parts = re.split(r"(\d{1,18})", name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
