"""Checks that the sample is of unrelated members of one randomly mating population.

docs/inputs.md states each rule. All are cautious: over a few megabases, a sweep makes unrelated
individuals look inbred, related or structured, and that is the signal being looked for.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import bdtrc

from sweepflow.extraction import kernels, relatives
from sweepflow.extraction.contigs import Contig
from sweepflow.extraction.evidence import Evidence, Heterozygosity
from sweepflow.extraction.side_files import NO_BASES
from sweepflow.extraction.structure import strongest_split

logger = logging.getLogger(__name__)

# Less data than this is not judged at all.
_FEWEST_INDIVIDUALS = 4
_FEWEST_BASES = 1_000_000
_FEWEST_COMMON_SNPS = 500

# Heterozygosity, as a share of what random mating and the depth of reads would give. Below the
# first, a second chromosome adds next to nothing. Any more is left to the fit, as inbreeding.
_NEARLY_HAPLOID = 0.2
# Over a shorter stretch, one or two individuals may just be in a run of homozygosity.
_BASES_FOR_ONE_INDIVIDUAL, _FEWEST_LOW = 20_000_000, 3
# The chance that runs of homozygosity pass for males on one contig.
_BY_CHANCE = 1e-4
_STANDARD_ERRORS = 3

_PARALOG_SNPS = 5
_PARALOG_GAP = 2000

# An individual's calls lack the reference homozygotes if under this share of so many are such.
_NO_REFERENCE, _FEWEST_CALLS = 0.001, 200

_STRUCTURE_FST = 0.05
_HAPLOID_STRUCTURE_FST = 0.2


@dataclass
class Findings:
    """What the checks found, and how each contig is to be written because of it.

    left_out: bool (individuals,). halved: by contig, who keeps one of two chromosomes.
    groups: each individual's, 0 or 1, if they are refused as two populations.
    """

    left_out: np.ndarray
    halved: dict[str, np.ndarray] = field(default_factory=dict)
    paralog_stretches: dict[str, np.ndarray] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    refusal: str | None = None
    groups: list[int] = field(default_factory=list)

    def ploidy(self, contig: Contig) -> np.ndarray:
        """How many chromosomes of each individual are kept: uint8 (individuals,)."""
        haploid = contig.haploid | self.halved.get(contig.name, False)
        return (np.where(haploid, 1, 2) * ~self.left_out).astype(np.uint8)

    def paralogs(self, contig: Contig) -> np.ndarray:
        return self.paralog_stretches.get(contig.name, NO_BASES)


def paralog_stretches(positions: np.ndarray) -> np.ndarray:
    """The runs among the sorted positions of SNPs with too many heterozygotes; see `intervals`."""
    runs = np.split(positions, np.flatnonzero(np.diff(positions) > _PARALOG_GAP) + 1)
    ends = [(run[0], run[-1] + 1) for run in runs if len(run) >= _PARALOG_SNPS]
    return np.array(ends, dtype=np.int64).reshape(-1, 2)


def _can_be_judged(sums: Heterozygosity) -> bool:
    return (
        len(sums.observed) >= _FEWEST_INDIVIDUALS
        and sums.bases >= _FEWEST_BASES
        and sums.common_snps >= _FEWEST_COMMON_SNPS
    )


def _ratios(sums: Heterozygosity) -> np.ndarray:
    """Observed over expected heterozygosity; NaN for haploids and for those hardly called."""
    return sums.observed / np.where(sums.expected >= 50, sums.expected, np.nan)


def _mean_is_below(ratios: np.ndarray, limit: float) -> bool:
    ratios = ratios[np.isfinite(ratios)]
    if len(ratios) < _FEWEST_INDIVIDUALS:
        return False
    error = ratios.std(ddof=1) / np.sqrt(len(ratios))
    return bool(ratios.mean() + _STANDARD_ERRORS * error < limit)


def _nearly_haploid(sums: Heterozygosity, chances: np.ndarray) -> np.ndarray:
    """bool (individuals,): inbred lines and haploids written as diploid, or all of a selfer."""
    ratios = _ratios(sums) / chances
    if not (known := ratios[np.isfinite(ratios)]).size or known.mean() < _NEARLY_HAPLOID:
        return np.full(len(ratios), bool(known.size))
    # Low depth takes heterozygotes from everyone, also where the file does not give it.
    low = ratios < _NEARLY_HAPLOID * np.median(known[known >= _NEARLY_HAPLOID]).clip(max=1)
    return low & (low.sum() >= _FEWEST_LOW or sums.bases >= _BASES_FOR_ONE_INDIVIDUAL)


def _halved(
    sums: dict[str, Heterozygosity], total: Heterozygosity, chances: np.ndarray
) -> dict[str, np.ndarray]:
    """By contig: who is nearly haploid everywhere, and the males on an X.

    Those are more than runs of homozygosity would give, at their rate on the other contigs. Where
    contigs show much the same individuals, all get those that most of them show.
    """
    if not _can_be_judged(total):
        return {}
    everywhere = _nearly_haploid(total, chances)
    low = {
        name: (_ratios(each) / chances < _NEARLY_HAPLOID / 2) & ~everywhere
        for name, each in sums.items()
        if _can_be_judged(each)
    }
    found, others = dict.fromkeys(sums, everywhere), int(np.sum(~everywhere))
    counts = np.array([each.sum() for each in low.values()])
    groups: list[list[str]] = []
    for index, (name, own) in enumerate(low.items()):
        usual = np.median(np.delete(counts, index)) if len(counts) > 1 else 0
        if own.any() and bdtrc(own.sum() - 1, others, (usual + 0.5) / (others + 1)) < _BY_CHANCE:
            like = (at for at in groups if np.sum(own & low[at[0]]) > np.sum(own ^ low[at[0]]))
            if (group := next(like, None)) is None:
                groups.append(group := [])
            group.append(name)
    for group in groups:
        males = np.mean([low[name] for name in group], axis=0) > 0.5
        found |= dict.fromkeys(group, everywhere | males)
    return found


def _names(samples: Sequence[str], chosen: np.ndarray) -> str:
    return ", ".join(np.array(samples)[chosen])


def _survey(
    contigs: Sequence[Contig], samples: Sequence[str], chances: np.ndarray, findings: Findings
) -> Evidence:
    """Go through every contig, and settle its paralogs and who is halved on it."""
    evidence = Evidence(len(samples))
    sums = {}
    for contig in contigs:
        sums[contig.name], excessive = evidence.add_contig(contig.survey(), contig.haploid)
        if len(excessive) and len(stretches := paralog_stretches(excessive)):
            findings.paralog_stretches[contig.name] = stretches
    halved = _halved(sums, evidence.total, chances)
    for contig in contigs:
        if contig.name in halved and (own := halved[contig.name] & ~contig.haploid).any():
            findings.halved[contig.name] = own

    if findings.halved:
        anywhere = np.any(list(findings.halved.values()), axis=0)
        findings.notes.append(
            f"{anywhere.sum():,} of {len(samples):,} individuals have far too few heterozygous "
            f"calls on {len(findings.halved):,} of {len(contigs):,} contigs, as inbred lines and "
            "males written as diploid do. There each counts as one chromosome."
        )
        logger.info("%s They are: %s.", findings.notes[-1], _names(samples, anywhere))
    if findings.paralog_stretches:
        stretches = np.concatenate(list(findings.paralog_stretches.values()))
        findings.notes.append(
            "Stretches masked for excess heterozygosity, as from collapsed paralogs: "
            f"{len(stretches):,}, with {np.diff(stretches).sum():,} bases."
        )
        logger.info(findings.notes[-1])
    return evidence


def _dosages(
    evidence: Evidence, contigs: Sequence[Contig], findings: Findings
) -> tuple[np.ndarray, np.ndarray]:
    """The thinned dosages, and who is mostly haploid. Other haploid calls go missing."""
    dosages, owners = evidence.dosages()
    numbers, rows = np.unique(owners, return_inverse=True)
    haploid_calls = np.array([findings.ploidy(contigs[number]) == 1 for number in numbers])[rows]
    haploid = haploid_calls.mean(axis=0) > 0.5
    dosages[haploid_calls & ~haploid] = -1
    return dosages, haploid


def _leave_out_relatives(
    dosages: np.ndarray,
    haploid: np.ndarray,
    total: Heterozygosity,
    samples: Sequence[str],
    findings: Findings,
) -> None:
    distances = relatives.pair_distances(dosages, haploid)
    duplicates = relatives.duplicate_pairs(
        distances, haploid, bases=total.bases, common_snps=total.common_snps
    )
    close = relatives.first_degree_pairs(distances, dosages, bases=total.bases)
    for pairs, cause in ((duplicates, "duplicates or clones"), (close, "first-degree relatives")):
        kept = ~findings.left_out
        left_out = relatives.break_pairs(pairs & np.outer(kept, kept), np.sum(dosages < 0, axis=0))
        if left_out.any():
            findings.left_out |= left_out
            findings.notes.append(f"Individuals left out as {cause} of others: {left_out.sum():,}.")
            logger.info("%s They are: %s.", findings.notes[-1], _names(samples, left_out))


def _check_structure(
    dosages: np.ndarray,
    haploid: np.ndarray,
    total: Heterozygosity,
    samples: Sequence[str],
    findings: Findings,
) -> None:
    kept = np.flatnonzero(~findings.left_out)
    diploid = haploid[kept].mean() <= 0.5
    # An admixed population also falls into groups by ancestry, but it does not lack heterozygotes.
    if diploid and not _mean_is_below(_ratios(total)[kept[~haploid[kept]]], 1):
        return
    split = strongest_split(dosages, kept)
    if split and split.fst >= (_STRUCTURE_FST if diploid else _HAPLOID_STRUCTURE_FST):
        findings.refusal = (
            f"the individuals are not one population: they fall into groups of "
            f"{np.sum(~split.smaller):,} and {split.smaller.sum():,} with an FST of "
            f"{split.fst:.2f} along the whole of the data, which would be taken for selection. "
            "Scan each by itself, or if a large inversion parts them, leave it out with --exclude."
        )
        logger.info("The smaller of two distinct groups: %s.", _names(samples, split.smaller))
        findings.groups = split.smaller.astype(int).tolist()


def _merged(tallies: np.ndarray) -> np.ndarray:
    """bool (individuals,): whose homozygous reference calls were written as missing."""
    called = tallies[:, kernels.HAPLOID] + tallies[:, kernels.DIPLOID]
    heterozygous, blank = tallies[:, kernels.HETEROZYGOUS], tallies[:, kernels.BLANK]
    reference = called - heterozygous - tallies[:, kernels.ALTERNATE]
    # Where only most were, over half of what is left is heterozygous, which mating cannot give.
    mostly = blank.sum() > called.sum() and 2 * heterozygous.sum() > called.sum()
    lacking = (reference < _NO_REFERENCE * called) & (4 * blank > called)
    return (called >= _FEWEST_CALLS) & (lacking | mostly)


def check_samples(
    contigs: Sequence[Contig], samples: Sequence[str], tallies: np.ndarray, chances: np.ndarray
) -> Findings:
    """Survey the contigs and judge the sample. Names go to the log, counts to the notes.

    tallies: of the calls as they were written; see `kernels.Packing`.
    chances: see `RecordStore.read_chances`.
    """
    findings = Findings(np.zeros(len(samples), dtype=bool))
    evidence = _survey(contigs, samples, chances, findings)
    total = evidence.total
    if (merged := _merged(tallies)).any():
        findings.refusal = (
            f"{merged.sum():,} of {len(samples):,} individuals have missing calls where they "
            "should have the reference genotype (./. for 0/0), so every allele would seem common. "
            "Files of single samples were merged, and not called jointly. Call all the samples "
            "jointly, as from their gVCFs, or leave these out with --samples."
        )
        logger.info("Individuals that lack reference calls: %s.", _names(samples, merged))
    elif evidence.excessive_snps >= max(total.common_snps, _FEWEST_COMMON_SNPS):
        findings.refusal = (
            f"{evidence.excessive_snps:,} SNPs, most of the common ones, are heterozygous in "
            "nearly everyone, as in clones, hybrids or polyploids called as diploid. Give a sample "
            "of a sexual population of diploids or haploids."
        )
    elif _can_be_judged(total):
        dosages, haploid = _dosages(evidence, contigs, findings)
        _leave_out_relatives(dosages, haploid, total, samples, findings)
        _check_structure(dosages, haploid, total, samples, findings)
    return findings
