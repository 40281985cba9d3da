"""One contig: which stretch is scanned, which bases are accessible, and its genotypes."""

import functools
from collections.abc import Iterator

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.variants import Variants
from sweepflow.extraction import kernels
from sweepflow.extraction.coding import code_snps
from sweepflow.extraction.side_files import NO_BASES, Tracks
from sweepflow.extraction.sites import Sites, Stretch, resolve_stretch
from sweepflow.extraction.store import RecordStore
from sweepflow.extraction.variants import Sample, variants_of
from sweepflow.formats.regions import OPEN_END

# In an all-sites VCF, at least this share of the recorded bases directly follow another.
_ALL_SITES_ADJACENT = 0.75
# A region that reaches further than this beyond the data reaches beyond what was called.
_LONGEST_EMPTY_FLANK = 100_000
# A contig's own end is scanned too if it is within this many mean spacings of the SNPs.
_SPACINGS_TO_END = 25
# An all-sites base needs this share of the calls that the contig's SNPs have on average.
_LEAST_CALLED = 0.5
# One called base in so many is kept among the other positions, to show that there were calls.
_CALLED_BASE_STEP = 1000


def _intersect(bases: np.ndarray, others: np.ndarray) -> np.ndarray:
    if len(bases) == 0:
        return bases
    return intervals.subtract(bases, intervals.complement(others, bases[0, 0], bases[-1, 1]))


class Contig:
    """Is gone through twice: `survey` for what needs the whole contig, and then `pieces`.

    haploid: bool (individuals,), who is written as haploid.
    all_sites, span, accessible: known after the survey. span is None if there is nothing to scan.
    other_alleles: known after `pieces`; see `Stretch`.
    """

    def __init__(
        self, name: str, store: RecordStore, side: Tracks, region: np.ndarray | None, length: int
    ) -> None:
        self.name = name
        self._store, self._side, self._length = store, side, length
        self._region = intervals.span(0, OPEN_END) if region is None else region
        self.phased = store.contigs[name].phased
        self.all_sites = False
        self.span: tuple[int, int] | None = None
        self.accessible = NO_BASES
        self.other_alleles = 0
        self._least_called = 0.0

    @property
    def haploid(self) -> np.ndarray:
        return self._store.contigs[self.name].haploid

    def _stretches(self) -> Iterator[Stretch]:
        haploid = self.haploid
        for records, alleles in self._store.stretches(self.name):
            yield resolve_stretch(records, alleles, haploid)

    def survey(self) -> Iterator[Sites]:
        """Settle the span and accessibility, while giving the SNPs that the masks leave."""
        allowed = self._region
        if (kept := self._side.kept(self.name)) is not None:
            allowed = _intersect(kept, allowed)
        if len(excluded := self._side.excluded(self.name)):
            allowed = intervals.subtract(allowed, excluded)
        bases = runs = snps = calls = 0
        record_ends, snp_ends, individuals = [], [], len(self.haploid)
        for stretch in self._stretches():
            recorded, positions = stretch.recorded_bases(), stretch.sites.positions
            bases += int(np.sum(recorded[:, 1] - recorded[:, 0]))
            runs += len(recorded)
            snps += len(positions)
            calls += int(stretch.sites.called(individuals).sum())
            record_ends += [int(recorded[0, 0]), int(recorded[-1, 1])]
            if len(positions):
                snp_ends += [int(positions[0]), int(positions[-1]) + 1]
                yield stretch.sites.select(intervals.contains(allowed, positions))
        self.all_sites = bases - runs >= _ALL_SITES_ADJACENT * bases and 2 * snps < bases
        self._least_called = _LEAST_CALLED * (calls / snps if snps else individuals)
        # With a mask, whether monomorphic records were removed must make no difference.
        if ends := snp_ends if self._side.has_mask and not self.all_sites else record_ends:
            first, last = min(ends), max(ends)
            reach = min(_SPACINGS_TO_END * (last - first) // max(snps, 1), _LONGEST_EMPTY_FLANK)
            # A handful of SNPs give no spacing to judge by.
            if not self.all_sites and snps > _SPACINGS_TO_END:
                first = 0 if first <= reach else first
                last = self._length if 0 <= self._length - last <= reach else last
            self._settle_span(first, last, allowed)

    def _settle_span(self, first: int, last: int, allowed: np.ndarray) -> None:
        start, end = int(self._region[0, 0]), int(self._region[-1, 1])
        if (start, end) == (0, OPEN_END):
            start, end = first, last
        elif self._length >= last:
            end = min(end, self._length)
        elif end == OPEN_END:
            end = last
        if end > start:
            self.span = start, end
            self.accessible = intervals.clip(
                allowed,
                first if first - start > _LONGEST_EMPTY_FLANK else start,
                last if end - last > _LONGEST_EMPTY_FLANK else end,
            )

    def count_unscanned(self, counts: np.ndarray) -> None:
        """Count the records of a contig that has no span."""
        for stretch in self._stretches():
            causes = stretch.records["cause"]
            causes[causes == kernels.USED] = kernels.MASKED
            stretch.count(counts)

    def pieces(
        self, ploidy: np.ndarray, paralogs: np.ndarray, counts: np.ndarray
    ) -> Iterator[tuple[Genotypes, Variants]]:
        """The contig for `GenotypeWriter`, while its records are added to `counts` by cause.

        ploidy: (individuals,), how many chromosomes of each to keep.
        paralogs: the bases masked for excess heterozygosity.
        """
        assert self.span is not None
        start, end = self.span
        accessible = (
            intervals.subtract(self.accessible, paralogs) if len(paralogs) else self.accessible
        )
        genetic_map = self._side.genetic_map(self.name, start, end)
        of_contig = functools.partial(self._side.ancestral_bases, self.name)
        sample = Sample(self.haploid, ploidy, self.phased, of_contig)
        stored = zip(self._store.stretches(self.name), self._store.labels(self.name), strict=True)
        for index, ((records, alleles), labels) in enumerate(stored):
            stretch = resolve_stretch(records, alleles, sample.haploid)
            sites, positions = stretch.sites, stretch.sites.positions
            ancestral = of_contig(positions)
            coded = code_snps(
                sites,
                sites.ancestral if ancestral is None else ancestral,
                ploidy,
                phased=self.phased,
            )
            verdicts = np.where(coded.segregates, kernels.USED, kernels.INVARIANT)
            if self.all_sites:
                verdicts[sites.called(len(ploidy)) < self._least_called] = kernels.FEW_CALLS
            verdicts[intervals.contains(paralogs, positions)] = kernels.PARALOG
            verdicts[~intervals.contains(self.accessible, positions)] = kernels.MASKED
            used = verdicts == kernels.USED
            if self.all_sites:
                called = stretch.called_bases(len(ploidy), self._least_called)
                own_bases = _intersect(called, accessible)
                others = np.setdiff1d(_spaced_bases(own_bases), positions[used])
            else:
                own_bases = NO_BASES if index else accessible
                others = _other_positions(stretch.records, positions[used], start, end)
            causes = stretch.records["cause"]
            causes[causes == kernels.USED] = verdicts
            stretch.count(counts)
            self.other_alleles += stretch.other_alleles
            snps = Genotypes(
                contig=self.name,
                start=start,
                end=end,
                positions=positions[used],
                alleles=coded.alleles[used],
                missing=coded.missing[used],
                polarised=coded.polarised[used],
                ploidy=np.sort(ploidy[ploidy > 0])[::-1].astype(np.uint8),
                phased=self.phased or not np.any(ploidy == 2),
                accessible=own_bases,
                accessibility_known=self.all_sites or self._side.has_mask,
                other_positions=others,
                genetic_map=genetic_map[:0] if index else genetic_map,
            )
            yield snps, variants_of(alleles, labels, snps, coded.flipped[used], accessible, sample)


def _spaced_bases(bases: np.ndarray) -> np.ndarray:
    steps = -(-bases.ravel()[[0, -1]] // _CALLED_BASE_STEP) if len(bases) else (0, 0)
    spaced = _CALLED_BASE_STEP * np.arange(*steps)
    return spaced[intervals.contains(bases, spaced)]


def _other_positions(records: np.ndarray, snps: np.ndarray, start: int, end: int) -> np.ndarray:
    """Each position once, so that splitting a multiallelic record changes nothing."""
    causes = records["cause"]
    positions = records["position"][(causes != kernels.FILTERED) & (causes != kernels.NO_GENOTYPES)]
    positions = positions[np.diff(positions, prepend=-1) > 0]
    positions = np.delete(positions, np.searchsorted(positions, snps))
    return positions[(positions >= start) & (positions < end)]
