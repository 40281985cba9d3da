"""What the page's search knows of genes and variants. It is unpacked at the first search."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sweepflow.formats.genes import Gene
from sweepflow.results.population import Population

# Among all the populations. It bounds the page's size, and each region keeps its best.
MOST_VARIANTS = 150_000
_LONGEST_TEXT = 120
# Below this a gene's probability is shown as "< 0.01".
_LEAST_PROBABILITY = 0.01


def _variants(population: Population, most: int) -> list[tuple[Any, ...]]:
    """Those that have an ID or are in a credible set. Ranks count within a region, from 1."""
    if not (table := population.variants):
        return []
    ranks = 1 + np.arange(len(table)) - np.searchsorted(table["region"], table["region"])
    rows = np.flatnonzero((table["id"] != ".") | table["in_credible_set"])
    rows = np.sort(rows[np.argsort(ranks[rows], kind="stable")[:most]])
    columns = [table[name][rows] for name in ("id", "chrom", "position", "region")]
    columns += [ranks[rows], table["probability"][rows].round(3), table["in_credible_set"][rows]]
    return list(zip(*(each.tolist() for each in columns), strict=True))


def _probabilities(population: Population, rows: Mapping[tuple, int]) -> dict[int, float] | None:
    """By the gene's row, where they are worth showing."""
    if not population.genes or population.withheld:
        return None
    likely = population.genes.take(population.genes["probability"] >= _LEAST_PROBABILITY).rows()
    found = {rows.get((at["chrom"], at["start"], at["end"])): at["probability"] for at in likely}
    return {row: round(value, 3) for row, value in found.items() if row is not None}


def packed_lookup(populations: Sequence[Population], genes: Mapping[str, Sequence[Gene]]) -> str:
    """JSON, through gzip and Base64. A gene's coordinates are as in BED, a variant's as in VCF."""
    listed = [
        (at.name, at.id * (at.id != at.name), at.description[:_LONGEST_TEXT], chrom, *at[:2])
        for chrom, own in genes.items()
        for at in own
    ]
    rows = {gene[3:]: row for row, gene in enumerate(listed)}
    own = [
        {
            "name": each.title,
            "variants": _variants(each, MOST_VARIANTS // len(populations)),
            "probabilities": _probabilities(each, rows),
        }
        for each in populations
    ]
    text = json.dumps({"genes": listed, "populations": own}, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
