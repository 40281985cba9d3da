"""Each gene's probability of holding a sweep, and the genes of each candidate."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from sweepflow.calling.position import Position
from sweepflow.calling.tables import Columns
from sweepflow.calling.variants import Choice
from sweepflow.formats.contig_names import natural_order
from sweepflow.formats.genes import Gene


def chances_of_being_true(q_values: np.ndarray) -> np.ndarray:
    """One less each candidate's local false discovery rate. q_values: rising, with NaN last.

    The best k hold about k·q false ones, and the slope of that is the local rate (Strimmer 2008).
    """
    known = q_values[~np.isnan(q_values)]
    false = np.diff(known * np.arange(1, len(known) + 1), prepend=0)
    local = isotonic_regression(false).x if len(known) else false
    return np.append(1 - local.clip(0, 1), q_values[len(known) :])


class ContigGenes:
    """genes: in order of their starts. The arrays have a value for each, as in genes.tsv."""

    def __init__(self, genes: Sequence[Gene], windows: Columns, prevalence: float) -> None:
        """windows: the contig's. prevalence: the share of a genome's that hold a sweep."""
        self.genes = genes
        self.starts, self.ends = np.array([gene[:2] for gene in genes], dtype=np.int64).T
        edges = np.column_stack([windows["start"], windows["end"]]).ravel()

        def overlapped(by_window: np.ndarray) -> np.ndarray:
            reached = np.cumsum(np.column_stack([np.zeros(len(by_window)), by_window]).ravel())
            first, last = (
                np.interp(at, np.append(0, edges), np.append(0, reached))
                for at in (self.starts, self.ends)
            )
            return last - first

        # Away from the candidates, where q is 1, no window is likelier to hold a sweep than any was
        # beforehand. Within them, `add` gives the chance.
        tested = ~np.isnan(windows["q_value"])
        odds = np.nan_to_num(np.exp(np.minimum(windows["evidence"], 0)) * windows["q_value"])
        self.q_values = np.where(overlapped(tested) > 0, 1, np.nan)
        self.probabilities = -np.expm1(-prevalence * overlapped(odds)) * self.q_values
        self.regions = np.zeros(len(genes), dtype=np.int64)

    def _shares(self, position: Position, choice: Choice | None) -> np.ndarray:
        """Each one's chance of holding a candidate's site: at a listed variant, or elsewhere."""
        shares = position.below(self.ends) - position.below(self.starts)
        if choice is None:
            return shares
        reached = np.append(0, np.cumsum(choice.probabilities))
        first, last = reached[np.searchsorted(choice.ranked.positions, [self.starts, self.ends])]
        return last - first + max(1 - reached[-1], 0) * shares

    def add(
        self, candidate: Mapping[str, Any], chance: float, choice: Choice | None, region: int
    ) -> list[str]:
        """Take in a candidate, after all better ones. region: its number, or 0 if it is no call.

        Returns the names in its position interval, likeliest first.
        """
        position = Position.of(candidate)
        shares = self._shares(position, choice)
        inside = (self.starts < candidate["end"]) & (self.ends > candidate["start"])
        if not np.isnan(chance):
            # A gene beside a region shares its q-value if it is likelier than not to hold the site.
            inside |= shares > 0.5
            self.q_values[inside] = np.fmin(self.q_values[inside], candidate["q_value"])
            self.probabilities[inside] = np.nan_to_num(self.probabilities[inside])
            self.probabilities += (1 - self.probabilities) * chance * shares
            self.regions[inside & (self.regions == 0)] = region
        rows = np.flatnonzero((self.starts <= position.high) & (self.ends > position.low))
        order = rows[np.argsort(-shares[rows], kind="stable")]
        return list(dict.fromkeys(self.genes[row].name for row in order))

    def names_at(self, places: np.ndarray) -> np.ndarray:
        """The genes that hold each of one region's places, as a cell."""
        names: list[dict[str, None]] = [{} for _ in places]
        for row in np.flatnonzero(
            (self.starts <= places.max()) & (self.ends > places.min())
        ).tolist():
            for index in np.flatnonzero((self.starts[row] <= places) & (places < self.ends[row])):
                names[index][self.genes[row].name] = None
        return np.array([",".join(each) or "." for each in names], dtype=object)


def gene_table(contigs: Mapping[str, ContigGenes]) -> Columns:
    """The likeliest first, and those that were not tested last."""
    contigs = {name: contigs[name] for name in sorted(contigs, key=natural_order)}
    genes = [gene for each in contigs.values() for gene in each.genes]
    sizes = [len(each.genes) for each in contigs.values()]

    def texts(name: str) -> np.ndarray:
        return np.array([getattr(gene, name) or "." for gene in genes], dtype=object)

    def joined(name: str) -> np.ndarray:
        return np.concatenate([getattr(each, name) for each in contigs.values()])

    table = {
        "gene": texts("name"),
        "chrom": np.repeat(list(contigs), sizes),
        "start": joined("starts"),
        "end": joined("ends"),
        "probability": joined("probabilities"),
        "q_value": joined("q_values"),
        "region": np.where(joined("regions"), joined("regions"), np.nan),
    } | {name: texts(name) for name in ("strand", "id", "description")}
    order = np.argsort(-table["probability"], kind="stable")
    return {name: column[order] for name, column in table.items()}
