"""The names and order of the statistics. They are diploSHIC's, so that files pass both ways."""

STATISTICS = (
    "pi",
    "thetaW",
    "tajD",
    "distVar",
    "distSkew",
    "distKurt",
    "nDiplos",
    "diplo_H1",
    "diplo_H12",
    "diplo_H2/H1",
    "diplo_ZnS",
    "diplo_Omega",
)

# The same twelve, of haplotypes.
PHASED_STATISTICS = (*STATISTICS[:6], "HapCount", "H1", "H12", "H2/H1", "ZnS", "Omega")
# With ancestral alleles there are three more, and all 15 are in the order of diploSHIC's files.
DERIVED_STATISTICS = ("thetaH", "fayWuH", "maxFDA")
POLARISED_STATISTICS = (
    *PHASED_STATISTICS[:3],
    *DERIVED_STATISTICS,
    *PHASED_STATISTICS[6:],
    *PHASED_STATISTICS[3:6],
)


def statistic_names(*, phased: bool, polarised: bool) -> tuple[str, ...]:
    if not phased:
        return STATISTICS
    return POLARISED_STATISTICS if polarised else PHASED_STATISTICS


# Classes of the folded spectrum: one and two copies, then minor allele frequencies up to these.
FREQUENCY_LIMITS = (0.08, 0.15, 0.25, 0.37)
FREQUENCY_CLASSES = ("singletons", "doubletons", "to 8%", "to 15%", "to 25%", "to 37%", "to 50%")

# Classes of distance for the decay of LD reach up to these, in windows.
DISTANCE_LIMITS = (0.03, 0.08, 0.2, 0.45, 1.0, 2.0)


def _tail(name: str) -> tuple[str, ...]:
    return tuple(f"{name}_{part}" for part in ("variation", "to_3%", "to_15%", "to_50%"))


# The middle of a bin, as shares of its length; and the lower halves of the frequency classes.
CORE_SHARES = (0.2, 0.5)
FINE_FREQUENCIES = ((0.08, 0.11), (0.15, 0.2), (0.25, 0.31), (0.37, 0.44))
COARSE_CLASSES = ("singletons", "to 8%", "over 8%")
LOAD_SUMMARIES = ("highest", "second", "fourth", "weighted mean", "carriers")
DETAIL_CHANNELS = (
    *(f"{name}, middle {share:.0%}" for share in CORE_SHARES for name in COARSE_CLASSES),
    "tripletons",
    *(f"{low:.0%} to {high:.0%}" for low, high in FINE_FREQUENCIES),
    "highest_frequency",
    "commonest_count",
    "distinct_counts",
    *(f"load of {name}, {summary}" for name in COARSE_CLASSES for summary in LOAD_SUMMARIES),
)

# In bins to each side. The nearest flanks are compared with the bin itself, too.
FLANK_REACHES = (1, 2, 4, 8)
NEAR_REACHES = FLANK_REACHES[:2]
FLANK_CHANNELS = (
    *(f"r2_between_flanks_of_{reach}" for reach in FLANK_REACHES),
    *(f"r2_to_flanks_of_{reach}" for reach in NEAR_REACHES),
    "r2_within",
)

BINS_PER_WINDOW = 5
BIN_CHANNELS = (
    "accessible",
    "pi",
    "thetaW",
    "tajD",
    *FREQUENCY_CLASSES,
    "genotypes",
    "H12",
    "H2/H1",
    "distance_skew",
    "distance_kurtosis",
    *_tail("distance"),
    *_tail("heterozygosity"),
    *DETAIL_CHANNELS,
    *FLANK_CHANNELS,
)

SPAN_WIDTHS = (1, 3, 5)
SPAN_CHANNELS = (
    *_tail("heterozygosity"),
    *_tail("distance"),
    *_tail("opposite_homozygotes"),
    "r2_between_ends",
    "r2_middle_to_ends",
)
SPAN_NAMES = tuple(f"{name}, span {width}" for width in SPAN_WIDTHS for name in SPAN_CHANNELS)

CELLS_PER_WINDOW = 2 * BINS_PER_WINDOW
# Classes of derived frequency begin above these.
DERIVED_LIMITS = (0.5, 0.75, 0.9)
DERIVED_CHANNELS = tuple(f"derived over {limit:.0%}" for limit in DERIVED_LIMITS)
# What is shared along a run, and the lengths at which one counts half, in windows.
RUN_KINDS = ("homozygous", "identical", "carrier", "haplotype")
RUN_LENGTHS = (0.7, 2.0, 6.0)
_RUNS = tuple(f"{kind} runs of {length:g}" for kind in RUN_KINDS for length in RUN_LENGTHS)
CELL_CHANNELS = (
    "accessible",
    "singletons",
    "rare",
    "common",
    *DERIVED_CHANNELS,
    "recombination",
    "heterozygote deficit",
    "contig's diversity",
    *_RUNS,
    *(f"{name}, below the peak" for name in _RUNS),
)

# What lies along the last axis of the arrays, beside the statistics. Files store these names.
CHANNELS = {"bins": BIN_CHANNELS, "spans": SPAN_CHANNELS, "cells": CELL_CHANNELS}

# SNPs are counted whose frequencies in two populations differ by more than each of these.
DIFFERENCE_LIMITS = (0.3, 0.5, 0.7)
DIFFERENCE_CHANNELS = (
    "divergence",
    "net divergence",
    "divergence by loss of diversity",
    *(f"SNPs that differ by {limit:.0%}" for limit in DIFFERENCE_LIMITS),
    "Fst",
    "largest difference",
    "commonest private allele",
    "commonest allele of the contrast alone",
    "XP-nSL",
    "highest XP-nSL",
    "shared SNPs in a row",
    "the contrast's shared SNPs in a row",
)
OF_CONTRAST = "contrast: "
# With a contrast a network reads those, these of the contrast, and then these of the population.
# With all the channels of both it would need far more simulations to learn as much.
CONTRASTS_OWN = {
    "bins": ("pi", "thetaW", "tajD", "H12"),
    "cells": ("rare", "common", *(name for name in CELL_CHANNELS if "runs" in name)),
}
BESIDE_A_CONTRAST = {
    "bins": tuple(name for name in BIN_CHANNELS if name not in DETAIL_CHANNELS),
    "cells": CELL_CHANNELS,
}
CONTRAST_CHANNELS = CHANNELS | {
    name: (*DIFFERENCE_CHANNELS, *(OF_CONTRAST + each for each in own), *BESIDE_A_CONTRAST[name])
    for name, own in CONTRASTS_OWN.items()
}

STATISTIC_LABELS = {
    "pi": "π",
    "thetaW": "Watterson's θ",
    "tajD": "Tajima's D",
    "distVar": "variance of pairwise differences",
    "distSkew": "skew of pairwise differences",
    "distKurt": "kurtosis of pairwise differences",
    "nDiplos": "number of distinct genotypes",
    "diplo_H1": "genotype homozygosity J1",
    "diplo_H12": "genotype homozygosity J12",
    "diplo_H2/H1": "genotype homozygosity J2/J1",
    "diplo_ZnS": "LD (ZnS)",
    "diplo_Omega": "LD on either side (ω)",
    "thetaH": "Fay and Wu's θH",
    "fayWuH": "θH − π",
    "maxFDA": "highest derived frequency",
    "HapCount": "number of distinct haplotypes",
    "H1": "haplotype homozygosity H1",
    "H12": "haplotype homozygosity H12",
    "H2/H1": "haplotype homozygosity H2/H1",
    "ZnS": "LD (ZnS)",
    "Omega": "LD on either side (ω)",
}
