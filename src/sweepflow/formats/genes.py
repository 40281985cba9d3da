"""Genes from GFF3, GTF or BED, told apart by their content."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from sweepflow.errors import InputError
from sweepflow.formats.contig_names import ContigNames
from sweepflow.formats.text import listing, open_text, parse_position

_GFF3_ATTRIBUTE = re.compile(r"\s*[^\s=;]+=")
_GTF_ATTRIBUTE = re.compile(r'\b(gene_id|transcript_id|gene_name|gene) +(?:"([^"]*)"|([^;\s]+))')
_GFF3_GENE_NAMES = ("Name", "gene_name", "gene", "gene_id", "ID")
_GFF3_TRANSCRIPT_NAMES = ("gene_name", "gene", "geneID", "gene_id", "Parent", "Name", "ID")


class Gene(NamedTuple):
    """start and end are 0-based and open. `strand` is +, - or a full stop."""

    start: int
    end: int
    name: str
    strand: str


@dataclass(frozen=True)
class Annotation:
    """by_contig: the genes in order of their starts, under the file's own names of contigs."""

    path: Path
    by_contig: dict[str, list[Gene]]

    def on(self, contigs: Collection[str]) -> dict[str, list[Gene]]:
        """The genes of these contigs, however the file spells them. It must have one of them."""
        names = ContigNames(self.by_contig)
        found = {contig: self.by_contig[own] for contig in contigs if (own := names.find(contig))}
        if not found:
            raise InputError(
                f"{self.path}: it shares no contig with the data. It has genes on "
                f"{listing(self.by_contig)}, and the data are on {listing(contigs)}. Give --genes "
                "an annotation of the same assembly, with the same names of contigs."
            )
        return found


class _Piece(NamedTuple):
    """A gene or a part of one. Parts with the same `whole` are joined."""

    contig: str
    whole: object
    gene: Gene
    stands_in: bool = False


def _gene(start: int, end: int, name: str, strand: str) -> Gene:
    if not 0 <= start <= end:
        raise ValueError("the coordinates are out of order")
    return Gene(start, end, name, strand if strand in ("+", "-") else ".")


def _bed_piece(cells: list[str], number: int) -> _Piece:
    contig, start, end, name, _, strand = (cells + [""] * 5)[:6]
    first, last = parse_position(start), parse_position(end)
    name = name if name not in ("", ".") else f"{contig}:{first + 1}-{last}"
    return _Piece(contig, number, _gene(first, last, name, strand))


def _feature_piece(cells: list[str], number: int) -> _Piece | None:
    """Of a GFF3 or GTF line. None for features that add nothing to a gene."""
    contig, _, kind, start, end, _, strand, _, attributes = cells[:9]
    first, last = parse_position(start) - 1, parse_position(end)
    if not _GFF3_ATTRIBUTE.match(attributes):
        found = {key: quoted or bare for key, quoted, bare in _GTF_ATTRIBUTE.findall(attributes)}
        if not found.get("gene_id"):
            return None
        name = found.get("gene_name") or found.get("gene") or found["gene_id"]
        # Copies of a gene far apart may share a gene_id, but not a transcript_id.
        whole = (found["gene_id"], found.get("transcript_id"))
        return _Piece(contig, whole, _gene(first, last, name, strand))
    is_gene = kind in ("gene", "pseudogene") or kind.endswith("_gene")
    if not is_gene and kind not in ("mRNA", "transcript"):
        return None
    found = dict(part.strip().split("=", 1) for part in attributes.split(";") if "=" in part)
    keys = _GFF3_GENE_NAMES if is_gene else _GFF3_TRANSCRIPT_NAMES
    name = next((found[key] for key in keys if found.get(key)), f"{contig}:{start}-{end}")
    gene = _gene(first, last, unquote(name).removeprefix("gene:"), strand)
    return _Piece(unquote(contig), number, gene, stands_in=not is_gene)


def _is_feature(cells: list[str]) -> bool:
    """The seventh column is a strand in GFF3 and GTF, and a position in BED."""
    return len(cells) >= 9 and cells[6] in ("+", "-", ".", "?") and not cells[2].isdecimal()


def _pieces(path: Path) -> Iterator[_Piece]:
    features: bool | None = None
    with open_text(path) as file:
        for number, line in enumerate(file, start=1):
            if line.startswith(("##FASTA", ">")):
                return
            if not line.strip() or line.startswith(("#", "track ", "browser ")):
                continue
            cells = line.rstrip("\n").split("\t") if "\t" in line else line.split()
            if features is None:
                features = _is_feature(cells)
                if [cell.lower().removeprefix("chrom") for cell in cells[1:3]] == ["start", "end"]:
                    continue
            try:
                piece = (_feature_piece if features else _bed_piece)(cells, number)
            except ValueError:
                expected = "nine columns between tabs" if features else "a contig"
                raise InputError(
                    f"{path}, line {number}: expected {expected}, with a start and then an end in "
                    f"whole bases, but found {' '.join(cells[:5])[:80]!r}. Give --genes a GFF3, "
                    "GTF or BED file, or correct the line."
                ) from None
            if piece:
                yield piece


def _merge_overlapping(genes: Iterable[Gene]) -> list[Gene]:
    """Overlapping records of one name and strand are transcripts of one gene."""
    merged: list[Gene] = []
    for gene in sorted(genes, key=lambda gene: (gene.name, gene.strand, gene.start)):
        if merged and merged[-1][2:] == gene[2:] and gene.start <= merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, gene.end))
        else:
            merged.append(gene)
    return sorted(merged)


def read_genes(path: Path) -> Annotation:
    """A GFF3 file's transcripts stand in for genes only if it has no genes at all."""
    wholes: dict[tuple[bool, str, object], Gene] = {}
    for contig, whole, gene, stands_in in _pieces(path):
        known = wholes.get((stands_in, contig, whole), gene)
        start, end = min(known.start, gene.start), max(known.end, gene.end)
        wholes[stands_in, contig, whole] = Gene(start, end, known.name, known.strand)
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
    return Annotation(path, {name: _merge_overlapping(each) for name, each in by_contig.items()})
