"""The classifiers by name, the arrays of features that each reads, and the choices they offer."""

import re

from sweepflow.errors import InputError

DEFAULT_ARCHITECTURE = "multiscale"

_SNP_ARRAYS = ("offsets", "counts", "coverage", "length")
ARRAYS = {
    "multiscale": ("statistics", "bins", "spans", "recombination"),
    "diploshic": ("normalised",),
    "extra-trees": ("normalised",),
    "bandpass": _SNP_ARRAYS,
    "exchangeable": (*_SNP_ARRAYS, "dosages"),
}
# These read the SNPs themselves, and not statistics of them.
SNP_NETWORKS = ("bandpass", "exchangeable")

BAND_CHOICES = ("learned", "tuned", "thesis")
MOST_BANDS = 32
_BAND = re.compile(r"\s*(\d+(?:\.\d+)?)\s*%?\s*[-–]\s*(\d+(?:\.\d+)?)\s*%?\s*")


def fixed_bands(text: str) -> list[tuple[float, float]]:
    """Allele frequencies from 0 to 1, from percentages written like 50-55,65-70."""
    matches = [_BAND.fullmatch(part) for part in text.split(",")]
    bands = [(float(each[1]) / 100, float(each[2]) / 100) for each in matches if each]
    if len(bands) < len(matches) or not all(low <= high <= 1 for low, high in bands):
        raise InputError(
            f"--bands {text}: expected {', '.join(BAND_CHOICES)}, or ranges of allele frequency "
            "in percent, such as 50-55,65-70."
        )
    if len(bands) > MOST_BANDS or max(high for _, high in bands) <= 0.01:
        raise InputError(
            f"--bands {text}: give up to {MOST_BANDS} bands, in percent and not as fractions of 1."
        )
    return bands


def choose_architecture(requested: str | None, stored: str | None, model: object) -> str:
    """stored: that of the model that was given, if any."""
    if requested and stored and requested != stored:
        raise InputError(
            f"{model}: it is a {stored} model, not {requested}. Leave out --architecture."
        )
    return stored or requested or DEFAULT_ARCHITECTURE


def check_choices(architecture: str, classes: int, bands: str | None) -> None:
    if classes == 2 and architecture not in SNP_NETWORKS:
        raise InputError(
            f"--classes 2 is for {' and '.join(SNP_NETWORKS)}; {architecture} always has five."
        )
    if bands and architecture != "bandpass":
        raise InputError(f"--bands is for --architecture bandpass; {architecture} has none.")
    if bands and bands not in BAND_CHOICES:
        fixed_bands(bands)
