"""One pass over the genotypes: which contigs belong together, and a sample of them to fit on."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.extraction.genome import ContigSummary, Genome
from sweepflow.observation.gaps import find_gaps
from sweepflow.observation.layout import usual_chromosomes
from sweepflow.runtime.progress import progress

# A larger genome is fitted on evenly spaced pieces, each of some 50 windows.
_SNPS_PER_PIECE = 25_000
_MOST_PIECES = 40
# A contig of at least so many SNPs is another kind if its diversity is off by this factor.
_LONG_CONTIG, _OTHER_DIVERSITY = 25_000, 1.7
_HIGHEST_FILTERED_FREQUENCY = 0.15

_SEX_CHROMOSOME = re.compile(r"(chr(om(osome)?)?[_.]?)?[XYZW]([LR]|_.*)?", re.IGNORECASE)
_ORGANELLE = re.compile(
    r"(chr)?(M|MT|Mt|Pt|Pltd|Cp)|chrC|.*(mito|chloroplast|plastid).*", re.IGNORECASE
)


@dataclass(frozen=True)
class Survey:
    """pieces: stretches without their gaps. skipped: contigs of another kind, with the reason.

    masked: whether accessibility was known, and not only inferred from the gaps.
    """

    pieces: list[Genotypes]
    skipped: dict[str, str]
    masked: bool

    def bases(self) -> int:
        return sum(int(np.diff(piece.accessible).sum()) for piece in self.pieces)

    def snps(self) -> int:
        return sum(len(piece.positions) for piece in self.pieces)

    def diversity(self, minimum_minor_count: int) -> float:
        """π per accessible base."""
        total = sum(heterozygosity(p.common(minimum_minor_count)).sum() for p in self.pieces)
        return float(total / max(self.bases(), 1))

    def minimum_minor_count(self) -> int:
        """The rarest class of alleles that looks complete.

        Under any size history the folded spectrum falls, or is flat, away from singletons. If it
        rises at first, rare alleles were filtered out or missed, and those that remain mislead.
        """
        highest = max(int(_HIGHEST_FILTERED_FREQUENCY * self.pieces[0].chromosomes), 2)
        minor_counts = np.concatenate([piece.minor_counts() for piece in self.pieces])
        spectrum = np.bincount(minor_counts, minlength=highest + 2)[1 : highest + 2]
        peak = int(np.argmax(spectrum >= 0.8 * spectrum.max()))
        return min(peak + 1, highest)

    def mean_map_rate(self) -> float | None:
        """In Morgans per base, over the pieces that have a genetic map."""
        mapped = [piece for piece in self.pieces if len(piece.genetic_map)]
        morgans = sum(np.diff(np.interp([p.start, p.end], *p.genetic_map.T))[0] for p in mapped)
        return float(morgans / sum(p.end - p.start for p in mapped)) if morgans > 0 else None


def heterozygosity(genotypes: Genotypes) -> np.ndarray:
    """Each SNP's part of π."""
    carriers, called = genotypes.allele_counts()
    return 2 * carriers * (called - carriers) / (called * (called - 1))


def _kinds(contigs: list[ContigSummary]) -> dict[str, str]:
    """The contigs that name or ploidy sets apart, unless they are all that there is."""
    chromosomes = usual_chromosomes(contigs)
    # In yeast and others, X is the tenth autosome.
    roman = any(re.fullmatch(r"(chr)?(IX|XI)", contig.name, re.IGNORECASE) for contig in contigs)
    kinds = {}
    for contig in contigs:
        if _ORGANELLE.fullmatch(contig.name):
            kinds[contig.name] = "organelle"
        elif _SEX_CHROMOSOME.fullmatch(contig.name) and not (roman and contig.name[-1] in "xX"):
            kinds[contig.name] = "sex_chromosome"
        elif contig.chromosomes != chromosomes:
            kinds[contig.name] = "other_sample_size"
    apart = sum(contig.snps for contig in contigs if contig.name in kinds)
    if apart <= 0.9 * sum(contig.snps for contig in contigs):
        return kinds
    largest = max(contigs, key=lambda contig: contig.snps)
    return {
        contig.name: kinds.get(contig.name, "autosome")
        for contig in contigs
        if (kinds.get(contig.name), contig.chromosomes)
        != (kinds.get(largest.name), largest.chromosomes)
    }


def survey(files: Genome) -> Survey:
    skipped = _kinds(files.contigs)
    chosen = [contig for contig in files.contigs if contig.name not in skipped]
    share = min(_MOST_PIECES * _SNPS_PER_PIECE / max(sum(contig.snps for contig in chosen), 1), 1)
    pieces, diversities = [], {}
    seen, kept, masked = 0, 0, True
    contigs = files.read(contig.name for contig in chosen)
    for whole in progress(contigs, "Surveying", "contigs", len(chosen)):
        contig = replace(whole.without(find_gaps(whole)), accessibility_known=True)
        masked &= whole.accessibility_known
        if len(contig.positions) >= _LONG_CONTIG:
            diversities[contig.contig] = _median_diversity(contig)
        step = _SNPS_PER_PIECE if share < 1 else len(contig.positions) + 1
        cuts = [contig.start, *contig.positions[step : -step // 2 : step].tolist(), contig.end]
        for start, end in pairwise(cuts):
            piece = contig.within(start, end)
            if kept <= share * seen:
                # A copy, so that the whole contig can be freed.
                pieces.append(piece.select(np.arange(len(piece.positions))))
                kept += len(piece.positions)
            seen += len(piece.positions)
    if len(diversities) >= 3:
        usual = np.median(list(diversities.values()))
        for name, diversity in diversities.items():
            if not 1 / _OTHER_DIVERSITY < diversity / usual < _OTHER_DIVERSITY:
                skipped[name] = "other_diversity"
    return Survey([piece for piece in pieces if piece.contig not in skipped], skipped, masked)


def _median_diversity(contig: Genotypes) -> float:
    edges = np.linspace(contig.start, contig.end, 51).astype(np.int64)
    sums = np.histogram(contig.positions, edges, weights=heterozygosity(contig))[0]
    bases = intervals.bases_between(contig.accessible, edges)
    return float(np.median(sums[bases > 0] / bases[bases > 0]))
