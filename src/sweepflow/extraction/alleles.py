"""What the alleles of a record put at each of its bases."""

import functools
from collections.abc import Iterator

import numpy as np

from sweepflow.extraction.kernels import REFERENCE_BASE, UNKNOWN_BASE

BASE_CODES = np.full(256, UNKNOWN_BASE, dtype=np.uint8)
BASE_CODES[list(b"ACGTacgt")] = [0, 1, 2, 3] * 2

# Bits beside REF's code. ALONE: no other allele is listed. PADDED: an allele of REF's length
# differs after the first base. NUMBERED: the alleles are digits.
CODE, ALONE, PADDED, NUMBERED = 7, 8, 16, 32

_PLACEHOLDERS = ("<NON_REF>", "<*>", "<X>", ".")
# tskit writes 0 and 1, and PLINK 1 to 4. Any bases can stand for them.
_DIGITS = dict(zip("01234", "TACGT", strict=True))


def _base_code(text: str) -> int:
    return "ACGT".find(text[:1].upper() or "?") % (UNKNOWN_BASE + 1)


@functools.lru_cache(maxsize=4096)
def first_base_codes(alleles: tuple[str, ...]) -> bytes:
    """What REF and each ALT put at the record's first base."""
    numbered = alleles[0] in _DIGITS
    reference, *others = (_DIGITS.get(each, each) if numbered else each.upper() for each in alleles)
    first = _base_code(reference)
    alone = all(allele in _PLACEHOLDERS for allele in others)
    padded = any(offset for allele in others for offset in _changes(reference, allele))
    codes = [first + ALONE * alone + PADDED * padded + NUMBERED * numbered]
    for allele in others:
        if allele[:1] == reference[:1] or (allele[:1] == "<" and allele not in _PLACEHOLDERS):
            # Indels and structural variants start after the base that they are written on.
            codes.append(REFERENCE_BASE)
        elif allele[1:] == reference[1:] and first != UNKNOWN_BASE:
            codes.append(_base_code(allele))
        else:
            codes.append(UNKNOWN_BASE)
    return bytes(codes)


def is_sequence(allele: str) -> bool:
    """Not if it stands for any allele, or for a deletion that another record has."""
    return allele not in ("*", *_PLACEHOLDERS)


def _changes(reference: str, allele: str) -> list[int]:
    if len(allele) != len(reference) or not allele.isalpha():
        return []
    return [at for at, base in enumerate(allele) if base != reference[at]]


def later_bases(alleles: tuple[str, ...]) -> Iterator[tuple[int, int, int, int]]:
    """For a PADDED record: an allele's index, an offset above 0, and REF's code and its own there.

    As at the first base, an allele that changes several bases, or stands for any, is unknown.
    """
    reference, *others = (allele.upper() for allele in alleles)
    changes = [_changes(reference, allele) for allele in others]
    offsets = sorted({offset for each in changes for offset in each} - {0})
    for index, (allele, own) in enumerate(zip(others, changes, strict=True), start=1):
        for offset in filter(None, own) if is_sequence(allele) else offsets:
            usual = _base_code(reference[offset])
            single = len(own) == 1 and usual != UNKNOWN_BASE
            yield index, offset, usual, _base_code(allele[offset]) if single else UNKNOWN_BASE


@functools.lru_cache(maxsize=4096)
def ancestral_code(value: object, offset: int, numbered: bool) -> int:
    """Of INFO/AA, which may be padded as REF is, or be the SNP's base alone."""
    allele = "" if value is None else str(value).partition("|")[0]
    base = allele[offset:] if len(allele) > 1 else allele
    return _base_code(_DIGITS.get(base, "") if numbered else base)
