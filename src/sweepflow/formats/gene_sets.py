"""Gene sets in the GMT format: a line for each, with its name, a description and its genes."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sweepflow.core.errors import InputError, SharedInputError
from sweepflow.core.wording import listing
from sweepflow.formats.genes import Gene
from sweepflow.formats.table_reader import DELIMITERS, split_cells
from sweepflow.formats.text import open_text
from sweepflow.runtime.output import write_text

logger = logging.getLogger(__name__)

# All of MSigDB takes 30 million.
MOST_CHARACTERS = 200_000_000
_LAYOUT = "a line for each set, with its name, a description and then its genes, between tabs"


def _rows_by_name(genes: Iterable[Gene]) -> dict[str, list[int]]:
    """A gene goes by its name and by its ID, in any case."""
    rows: dict[str, list[int]] = {}
    for row, gene in enumerate(genes):
        for name in {gene.name.casefold(), gene.id.casefold()} - {""}:
            rows.setdefault(name, []).append(row)
    return rows


@dataclass(frozen=True)
class GeneSets:
    """Both are by the sets' names."""

    path: Path
    genes: dict[str, list[str]]
    descriptions: dict[str, str]

    def members(self, genes: Sequence[Gene]) -> dict[str, np.ndarray]:
        """For the sets that have any of these genes, their sorted indexes."""
        rows, found = _rows_by_name(genes), {}
        for name, own in self.genes.items():
            if indexes := {row for gene in own for row in rows.get(gene.casefold(), ())}:
                found[name] = np.sort(np.fromiter(indexes, np.int64))
        return found

    def check(self, genes: Sequence[Gene]) -> None:
        """Refuse sets that do not go with an annotation."""
        known, named = _rows_by_name(genes), set().union(*self.genes.values())
        texts = [text for name, text in self.descriptions.items() if text != name]
        if 2 * sum(text.casefold() in known for text in texts) > len(self.genes):
            raise SharedInputError(
                f"{self.path}: its second column holds genes, where a GMT file has descriptions. "
                "Add that column, with NA if there are none."
            )
        if not (matched := sum(name.casefold() in known for name in named)):
            raise SharedInputError(
                f"{self.path}: none of its genes ({listing(sorted(named), 3)}) is among those of "
                f"--genes ({listing((gene.name for gene in genes), 3)}). Give sets that use the "
                "annotation's names or IDs."
            )
        logger.info(
            "Gene sets: %s, and %s of their %s genes are in the annotation.",
            *(f"{count:,}" for count in (len(self.genes), matched, len(named))),
        )


def read_gene_sets(path: Path) -> GeneSets:
    """Lines of one name are one set."""
    with open_text(path) as file:
        text = file.read(MOST_CHARACTERS + 1)
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"{path}: it has over {MOST_CHARACTERS:,} characters, the limit. Give fewer sets."
        )
    lines = [line.lstrip("\ufeff") for line in text.split("\n")]
    lines = [line for line in lines if line.strip() and not line.lstrip(' "').startswith("#")]
    # A description may hold any of the later delimiters, and a list of genes none.
    usual = (at for at in DELIMITERS if 2 * sum(line.count(at) > 1 for line in lines) >= len(lines))
    delimiter = next(usual, "\t")
    genes: dict[str, list[str]] = {}
    descriptions: dict[str, str] = {}
    for line in lines:
        cells = split_cells(line, delimiter if delimiter in line else " ")
        if len(cells) > 2:
            name, description = (" ".join(cell.split()) for cell in cells[:2])
            # A cell may hold a list of genes, or a gene and its weight.
            listed = " ".join(cells[2:]).replace(",", " ").replace(";", " ").split()
            genes.setdefault(name, []).extend(listed)
            descriptions.setdefault(name, description)
    if not genes:
        raise InputError(f"{path}: there are no gene sets in it. Give --gene-sets {_LAYOUT}.")
    return GeneSets(path, genes, descriptions)


def write_gene_sets(path: Path, sets: GeneSets) -> None:
    rows = ([name, sets.descriptions[name], *genes] for name, genes in sets.genes.items())
    quoted = ("\t".join('"' + cell.replace('"', '""') + '"' for cell in row) for row in rows)
    write_text(path, "".join(f"{line}\n" for line in quoted))
