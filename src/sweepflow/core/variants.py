"""The records of a VCF whose alleles may have been favoured, with their own names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from sweepflow.core.genotypes import Genotypes

# Where a record's genotypes are: in rows of its own, or in the SNP at its position, of which
# allele 1 is then its first ALT or its REF.
OWN_ROWS, ALT_IS_ONE, REF_IS_ONE = range(3)
_UNNAMED = b".\t.\t.\n"


def label_lines(labels: np.ndarray) -> np.ndarray:
    """From uint8 text to an array of its lines, as bytes."""
    return np.array(labels.tobytes().split(b"\n")[:-1], dtype=object)


def label_text(lines: Sequence[bytes] | np.ndarray) -> np.ndarray:
    """The inverse of `label_lines`."""
    return np.frombuffer(b"\n".join([*lines, b""]), dtype=np.uint8)


@dataclass(frozen=True, eq=False)
class Variants:
    """The records that go with a stretch of `Genotypes`, whose chromosomes they have.

    positions: int64 (records,), sorted; POS less 1.
    labels: uint8, a line of UTF-8 for each record: its ID, REF and each ALT, between tabs.
    sources: uint8 (records,), OWN_ROWS and so on. rows: how many of its own each has.
    numbers: uint16 (rows,), of each row's allele, where REF is 0.
    alleles, missing: uint64 (rows, words), the chromosomes that have it, and those without a call.
    derived: int8 (rows,); 1 if it is, -1 if it is ancestral, 0 if that is unknown.
    """

    positions: np.ndarray
    labels: np.ndarray
    sources: np.ndarray
    rows: np.ndarray
    numbers: np.ndarray
    alleles: np.ndarray
    missing: np.ndarray
    derived: np.ndarray

    @classmethod
    def unnamed(cls, snps: Genotypes) -> Self:
        """For genotypes that were stored without their records."""
        count, none = len(snps.positions), snps.alleles[:0]
        labels, sources = np.frombuffer(_UNNAMED * count, np.uint8), np.full(count, ALT_IS_ONE)
        rows, numbers, derived = np.zeros(count, int), np.empty(0, int), np.empty(0, int)
        return cls(snps.positions, labels, sources, rows, numbers, none, none, derived)

    @property
    def are_unnamed(self) -> bool:
        return self.labels[: len(_UNNAMED)].tobytes() == _UNNAMED

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([vars(at)[each.name] for at in parts]) for each in fields(cls)))


def pack_variants(parts: Sequence[Variants]) -> dict[str, np.ndarray]:
    block = {}
    for name in (each.name for each in fields(Variants)):
        values = [vars(part)[name].ravel() for part in parts]
        if name == "positions":
            values = [np.diff(each, prepend=0) for each in values]
        block[name], block[f"{name}_lengths"] = (
            np.concatenate(values),
            np.array([*map(len, values)]),
        )
    steps = block["positions"]
    return block | {"positions": steps.astype(np.min_scalar_type(steps.max(initial=0)))}


def unpack_variants(block: Mapping[str, np.ndarray], index: int, snps: Genotypes) -> Variants:
    """One of the parts that were packed. A ValueError if it does not go with its SNPs."""
    own = {}
    for name in (each.name for each in fields(Variants)):
        lengths = block[f"{name}_lengths"]
        own[name] = block[name][lengths[:index].sum() :][: lengths[index]]
    own["positions"] = np.cumsum(own["positions"], dtype=np.int64)
    own |= {name: own[name].reshape(-1, snps.alleles.shape[1]) for name in ("alleles", "missing")}
    records = {len(own[name]) for name in ("positions", "sources", "rows")}
    rows = {len(own[name]) for name in ("numbers", "alleles", "missing", "derived")}
    agree = records == {np.sum(own["labels"] == ord("\n"))} and rows == {own["rows"].sum()}
    if not (agree and np.isin(own["positions"][own["sources"] != OWN_ROWS], snps.positions).all()):
        raise ValueError("its records are not those of its SNPs")
    return Variants(**own)
