"""Colours and words that mean the same in every figure and table."""

from typing import Any

Specification = dict[str, Any]

# Red against blue, as in Kern and Schrider (2018), stays apart for colour-blind readers.
CLASS_COLOURS = {
    "hard": "#b2182b",
    "soft": "#2166ac",
    "linked_hard": "#f4a582",
    "linked_soft": "#92c5de",
    "neutral": "#e0e0e0",
    "sweep": "#762a83",
}
INK, MUTED, RULE = "#1f2328", "#59636e", "#d1d9e0"
SIMULATED, UNSCANNED, FLAGGED = "#9aa5b1", "#faeebb", "#e69f00"
# Okabe and Ito's colours come first, since colour-blind readers can tell them apart.
POPULATION_COLOURS = (
    *("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"),
    *("#8c564b", "#762a83", "#999933", "#7f7f7f", "#17becf"),
)
NEUTRAL_RANGE, NEUTRAL_MEDIAN = "#e3efe9", "#b4cfc2"
FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"

EVIDENCE = "Evidence of a sweep (log odds)"
# The statistics drawn along the chromosome, each with its title and the factor for its unit.
TRACKS = {
    "pi": ("π, diversity (per kb)", 1000),
    "tajD": ("Tajima's D", 1),
    "diplo_H12": ("J12, genotype homozygosity", 1),
    "diplo_ZnS": ("ZnS, linkage disequilibrium (mean r²)", 1),
    "H12": ("H12, haplotype homozygosity", 1),
    "ZnS": ("ZnS, linkage disequilibrium (mean r²)", 1),
    "nsl": ("nSL, root mean square of standardised scores", 1),
    "fst": ("Fst, against the contrast", 1),
    "pbs": ("PBS, this population's own branch", 1),
    "xp_nsl": ("XP-nSL, mean standardised score", 1),
}

CONFIGURATION = {
    "background": "white",
    "axis": {
        "labelFont": FONT,
        "labelFontSize": 11,
        "labelColor": MUTED,
        "titleFont": FONT,
        "titleFontSize": 11,
        "titleFontWeight": "normal",
        "titleColor": INK,
        "domainColor": SIMULATED,
        "tickColor": SIMULATED,
        "gridColor": "#eef1f4",
    },
    "legend": {"labelFont": FONT, "labelFontSize": 11, "labelColor": INK},
    "text": {"font": FONT, "fontSize": 11, "fill": INK},
}
