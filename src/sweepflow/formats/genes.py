"""Genes from GFF3, GTF or BED, told apart by their content."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from sweepflow.core.errors import InputError, SharedInputError
from sweepflow.formats.bed import read_intervals
from sweepflow.formats.contig_names import Aliases, check_extent, match_contigs, no_shared_contig
from sweepflow.formats.text import open_text, parse_position

_GFF3_ATTRIBUTE = re.compile(r"\s*[^\s=;]+=")
_GTF_ATTRIBUTE = re.compile(
    r'\b(gene_\w+|transcript_id|gene|description|product) +(?:"([^"]*)"|([^;\s]+))'
)
_SYMBOLS = ("gene_name", "gene_symbol", "gene")
_GFF3_GENE_NAMES = ("gene_symbol", "symbol", "Name", *_SYMBOLS, "gene_id", "ID")
_GFF3_TRANSCRIPT_NAMES = (*_SYMBOLS, "geneID", "gene_id", "Parent", "Name", "ID")
_DESCRIPTIONS = ("description", "gene_description", "product", "Note")
_BED_NAMES = (r"symbol|^(gene ?)?name ?2$", r"^gene( ?name)?$", r"^name$", r"^(gene ?)?id$")


class Gene(NamedTuple):
    """start and end are 0-based and open. `strand` is +, - or a full stop.

    id, description: empty where the file has none.
    """

    start: int
    end: int
    name: str
    strand: str
    id: str = ""
    description: str = ""


@dataclass(frozen=True)
class Annotation:
    """by_contig: the genes in order of their starts, under the file's own names of contigs.

    stated: the other names that the file gives its contigs.
    """

    path: Path
    by_contig: dict[str, list[Gene]]
    stated: Aliases = field(default_factory=dict)

    def on(self, lengths: Mapping[str, int], aliases: Aliases) -> dict[str, list[Gene]]:
        """The genes of these contigs, however the file spells them. It must have one of them.

        lengths: by contig, or 0 where they are not known.
        """
        return {name: self.by_contig[own] for name, own in self._matched(lengths, aliases).items()}

    def renamed(self, lengths: Mapping[str, int], aliases: Aliases) -> dict[str, list[Gene]]:
        """As `on`, and then the genes of the file's other contigs."""
        matched = self._matched(lengths, aliases)
        taken = {*matched, *matched.values()}
        others = {name: name for name in self.by_contig if name not in taken}
        return {name: self.by_contig[own] for name, own in (matched | others).items()}

    def _matched(self, lengths: Mapping[str, int], aliases: Aliases) -> dict[str, str]:
        matched = match_contigs(lengths, self.by_contig, given=aliases, stated=self.stated)
        if not matched:
            raise SharedInputError(no_shared_contig(self.path, self.by_contig, lengths))
        for name, own in matched.items():
            check_extent(self.path, own, self.by_contig[own][-1].start, lengths[name])
        return {name: matched[name] for name in lengths if name in matched}


class _Piece(NamedTuple):
    """A gene or a part of one. Parts with the same `whole` are joined."""

    contig: str
    whole: object
    gene: Gene
    stands_in: bool = False


def _gene(start: int, end: int, name: str, strand: str, *texts: str) -> Gene:
    if not 0 <= start <= end:
        raise ValueError("the coordinates are out of order")
    plain = (" ".join(text.split()) for text in texts)
    return Gene(start, end, name, strand if strand in ("+", "-") else ".", *plain)


def _first(found: Mapping[str, str], keys: Iterable[str]) -> str:
    return next((found[key] for key in keys if found.get(key)), "")


def _bed_pieces(path: Path, lines: Iterable[str]) -> Iterator[_Piece]:
    columns = read_intervals(path, lines, "genes")
    table, first = columns.table, columns.table.first_column
    names = [*itertools.chain(*map(table.headed, _BED_NAMES)), first + 3][0]
    strands = [*table.headed("^strand$"), first + 5][0]
    others = [table.headed(_BED_NAMES[-1])[:1], table.headed("description|product")[:1]]
    for row, contig, start, end in columns.spans(table.rows):
        name = (
            row.cell(names) if row.cell(names) not in ("", ".") else f"{contig}:{start + 1}-{end}"
        )
        texts = ("".join(map(row.cell, each)) for each in others)
        yield _Piece(contig, row.line, _gene(start, end, name, row.cell(strands), *texts))


def _attributes(text: str) -> dict[str, str]:
    return dict(part.strip().split("=", 1) for part in text.split(";") if "=" in part)


def _chromosome_names(cells: list[str]) -> list[str]:
    """What the line that describes a whole sequence calls it, at NCBI or at Ensembl."""
    found = _attributes(cells[8])
    # An unplaced scaffold also names the chromosome that it belongs to.
    named = found.get("chromosome", "") if found.get("genome") == "chromosome" else ""
    return list(filter(None, [named, *found.get("Alias", "").split(",")]))


def _feature_piece(cells: list[str], number: int) -> _Piece | None:
    """Of a GFF3 or GTF line. None for features that add nothing to a gene."""
    contig, _, kind, start, end, _, strand, _, attributes = cells[:9]
    first, last = parse_position(start) - 1, parse_position(end)
    if not _GFF3_ATTRIBUTE.match(attributes):
        found = {key: quoted or bare for key, quoted, bare in _GTF_ATTRIBUTE.findall(attributes)}
        if not found.get("gene_id"):
            return None
        name, description = _first(found, (*_SYMBOLS, "gene_id")), _first(found, _DESCRIPTIONS)
        # Copies of a gene far apart may share a gene_id, but not a transcript_id.
        whole = (found["gene_id"], found.get("transcript_id"))
        return _Piece(
            contig, whole, _gene(first, last, name, strand, found["gene_id"], description)
        )
    is_gene = kind in ("gene", "pseudogene") or kind.endswith("_gene")
    if not is_gene and kind not in ("mRNA", "transcript"):
        return None
    found = _attributes(attributes)
    keys = _GFF3_GENE_NAMES if is_gene else _GFF3_TRANSCRIPT_NAMES
    ids = ("gene_id", "locus_tag", "ID") if is_gene else ("geneID", "gene_id", "Parent")
    name, own, description = (unquote(_first(found, at)) for at in (keys, ids, _DESCRIPTIONS))
    name, own = name.removeprefix("gene:") or f"{contig}:{start}-{end}", own.removeprefix("gene:")
    gene = _gene(first, last, name, strand, own, description)
    return _Piece(unquote(contig), number, gene, stands_in=not is_gene)


def _is_feature(cells: list[str]) -> bool:
    """The seventh column is a strand in GFF3 and GTF, and a position in BED."""
    return len(cells) >= 9 and cells[6] in ("+", "-", ".", "?") and not cells[2].isdecimal()


def _feature_pieces(
    path: Path, lines: Iterable[str], stated: dict[str, list[str]]
) -> Iterator[_Piece]:
    for number, line in enumerate(lines, start=1):
        if line.startswith(("##FASTA", ">")):
            return
        if _is_remark(line):
            continue
        cells = _cells(line)
        try:
            piece = _feature_piece(cells, number)
        except ValueError:
            raise InputError(
                f"{path}, line {number}: expected nine columns between tabs, with a start and then "
                f"an end in whole bases, but found {' '.join(cells[:5])[:80]!r}. Give --genes a "
                "GFF3, GTF or BED file, or correct the line."
            ) from None
        if piece:
            yield piece
        elif cells[2] in ("region", "chromosome", "scaffold", "supercontig") and cells[3] == "1":
            stated.setdefault(unquote(cells[0]), _chromosome_names(cells))


def _is_remark(line: str) -> bool:
    return not line.strip() or line.startswith(("#", "track ", "browser "))


def _cells(line: str) -> list[str]:
    return line.rstrip("\n").split("\t") if "\t" in line else line.split(maxsplit=8)


def _pieces(path: Path, stated: dict[str, list[str]]) -> Iterator[_Piece]:
    with open_text(path) as file:
        ahead, lines = itertools.tee(file)
        first = next(itertools.filterfalse(_is_remark, ahead), "")
        del ahead
        if _is_feature(_cells(first)):
            yield from _feature_pieces(path, lines, stated)
        else:
            yield from _bed_pieces(path, lines)


def _merge_overlapping(genes: Iterable[Gene]) -> list[Gene]:
    """Overlapping records of one name and strand are transcripts of one gene."""
    merged: list[Gene] = []
    for gene in sorted(genes, key=lambda gene: (gene.name, gene.strand, gene.start)):
        if merged and merged[-1][2:4] == gene[2:4] and gene.start <= merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, gene.end))
        else:
            merged.append(gene)
    return sorted(merged)


def read_genes(path: Path) -> Annotation:
    """A GFF3 file's transcripts stand in for genes only if it has no genes at all."""
    wholes: dict[tuple[bool, str, object], Gene] = {}
    stated: dict[str, list[str]] = {}
    for contig, whole, gene, stands_in in _pieces(path, stated):
        known = wholes.get((stands_in, contig, whole), gene)
        start, end = min(known.start, gene.start), max(known.end, gene.end)
        description = known.description or gene.description
        wholes[stands_in, contig, whole] = Gene(start, end, *known[2:5], description)
    if not wholes:
        raise InputError(
            f"{path}: there are no genes in it. Give --genes a GFF3 file with gene or mRNA "
            "features, a GTF file with gene_id attributes, or a BED file."
        )
    only_transcripts = all(stands_in for stands_in, _, _ in wholes)
    by_contig = defaultdict(list)
    for (stands_in, contig, _), gene in wholes.items():
        if stands_in == only_transcripts:
            by_contig[contig].append(gene)
    merged = {name: _merge_overlapping(each) for name, each in by_contig.items()}
    return Annotation(path, merged, stated)
