"""One pass over the genotypes: which contigs belong together, and what sets their scale."""

import functools
import math
import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.extraction.genome import Genome
from sweepflow.fitting.linkage import Decay
from sweepflow.observation.phase import Phasing
from sweepflow.observation.retention import find_gaps
from sweepflow.runtime.progress import progress

# A contig of at least so many SNPs is another kind if its diversity is off by this factor.
_LONG_CONTIG, _OTHER_DIVERSITY = 25_000, 1.7
_ANCHORS = 3000
_NAMES = {
    "organelle": r"(chr)?(M|MT|Pt|Pltd|Cp)|chrC|.*(mito|chloroplast|plastid).*",
    "sex_chromosome": r"(chr(om(osome)?)?[_.]?)?(?P<letter>[XYZW])([LR]|_.*)?",
}


@dataclass(frozen=True)
class _Contig:
    """Sums over one contig, without its gaps. spectrum: its SNPs by their minor count.

    typical: π per base in its median stretch. closest: the least distance between two SNPs.
    morgans: NaN without a map. masked: whether accessibility was known, and not only inferred.
    """

    phasing: Phasing
    chromosomes: int
    diploids: int
    span: int
    bases: int
    differences: float
    typical: float
    spectrum: np.ndarray
    closest: int
    decay: Decay
    morgans: float
    masked: bool

    @classmethod
    def of(cls, whole: Genotypes, share: float) -> "_Contig":
        """share: of the genome's SNPs."""
        contig = whole.without(find_gaps(whole))
        parts, edges = contig.heterozygosity(), np.linspace(whole.start, whole.end, 51).astype(int)
        sums = np.histogram(contig.positions, edges, weights=parts)[0]
        bases, points = intervals.bases_between(contig.accessible, edges), whole.genetic_map
        return cls(
            Phasing.of(contig),
            contig.chromosomes,
            int(np.sum(contig.ploidy == 2)),
            whole.end - whole.start,
            int(bases.sum()),
            float(parts.sum()),
            float(np.median(sums[bases > 0] / bases[bases > 0])) if bases.any() else 0,
            np.bincount(contig.minor_counts(), minlength=contig.chromosomes // 2 + 1),
            int(np.diff(contig.positions).min(initial=whole.end)),
            Decay.of(contig, math.ceil(_ANCHORS * share) or 1),
            np.diff(np.interp(edges[[0, -1]], *points.T))[0] if len(points) else np.nan,
            whole.accessibility_known,
        )


class Survey:
    """The contigs of one kind. difference: what sets them apart, as a window's status would say.

    diversity, rho: π per accessible base, and a first estimate of ρ per base.
    contig_length: the N50. mean_map_rate: in Morgans per base, over the contigs that have a map.
    """

    def __init__(self, contigs: Sequence[_Contig], difference: str) -> None:
        self.difference, self.phasings = difference, [each.phasing for each in contigs]
        self.spans = {each.phasing.contig: each.span for each in contigs}
        self.chromosomes = contigs[0].chromosomes
        self.diploids = max(contigs, key=lambda each: each.span).diploids
        self.spectrum = np.sum([each.spectrum for each in contigs], axis=0)
        self.snps, self.bases = int(self.spectrum.sum()), sum(each.bases for each in contigs)
        self.differences = sum(each.differences for each in contigs)
        self.diversity = self.differences / max(self.bases, 1)
        self.decay = functools.reduce(operator.add, (each.decay for each in contigs))
        self.closest = min(each.closest for each in contigs)
        self.masked = all(each.masked for each in contigs)
        spans = np.sort(list(self.spans.values()))
        self.span = int(spans.sum())
        self.contig_length = int(spans[np.searchsorted(np.cumsum(spans), self.span / 2)])
        mapped = [each for each in contigs if not math.isnan(each.morgans)]
        morgans = float(sum(each.morgans for each in mapped))
        self.mean_map_rate = morgans / sum(each.span for each in mapped) if morgans > 0 else None

    @functools.cached_property
    def rho(self) -> float:
        return self.decay.rho()

    def minimum_minor_count(self) -> int:
        """The rarest class of alleles that a filter has not all but emptied."""
        return max(int(np.argmax(self.spectrum >= self.spectrum.max() / 10)), 1)

    def minimum_spacing(self) -> int:
        """The distance that SNPs were thinned to, if chance would have put many of them closer."""
        return self.closest if self.snps**2 * (self.closest - 1) > 20 * self.bases else 1


def _difference(contig: _Contig, usual_diversity: float | None, *, roman: bool) -> tuple[str, str]:
    """What sets it apart, if anything but its sample size does, and from which others."""
    for kind, pattern in _NAMES.items():
        if match := re.fullmatch(pattern, contig.phasing.contig, re.IGNORECASE):
            letter = match.groupdict().get("letter", "").upper()
            if not (roman and letter == "X"):
                return kind, letter
    if usual_diversity and contig.phasing.snps >= _LONG_CONTIG:
        ratio = contig.typical / usual_diversity
        if not 1 / _OTHER_DIVERSITY < ratio < _OTHER_DIVERSITY:
            return "other_diversity", "low" if ratio < 1 else "high"
    return "", ""


def survey(genome: Genome) -> list[Survey]:
    """Each kind of contig, from that with the most SNPs to that with the fewest."""
    total = max(sum(each.snps for each in genome.contigs), 1)
    contigs = [
        _Contig.of(whole, len(whole.positions) / total)
        for whole in progress(genome.read(), "Surveying", "contigs", len(genome.contigs))
    ]
    long = [each.typical for each in contigs if each.phasing.snps >= _LONG_CONTIG]
    usual = float(np.median(long)) if len(long) >= 3 else None
    # In yeast and others, X is the tenth autosome.
    roman = any(re.fullmatch(r"(chr)?(IX|XI)", each.name, re.IGNORECASE) for each in genome.contigs)
    kinds: dict[tuple[str, str, int], list[_Contig]] = {}
    for contig in contigs:
        key = (*_difference(contig, usual, roman=roman), contig.chromosomes)
        kinds.setdefault(key, []).append(contig)
    ordered = sorted(kinds, key=lambda key: -sum(each.phasing.snps for each in kinds[key]))
    plain = "autosome" if ordered[0][0] else "other_sample_size"
    return [Survey(kinds[key], key[0] or plain) for key in ordered]
