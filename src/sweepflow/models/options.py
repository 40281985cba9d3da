"""The options of training."""

import re
from typing import Any

from sweepflow.core.errors import InputError
from sweepflow.core.options import option
from sweepflow.models.registry import ARCHITECTURES, DEFAULT_ARCHITECTURE
from sweepflow.runtime.options import Seed

BAND_CHOICES = ("learned", "tuned", "thesis")
MOST_BANDS = 32
_BAND = re.compile(r"\s*(\d+(?:\.\d+)?)\s*%?\s*[-–]\s*(\d+(?:\.\d+)?)\s*%?\s*")
_TWO = " and ".join(name for name, each in ARCHITECTURES.items() if each.reads_snps)
_BANDED = " or ".join(name for name, each in ARCHITECTURES.items() if each.has_bands)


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


def architecture_option() -> Any:
    text = f"the kind of classifier; the default, {DEFAULT_ARCHITECTURE}, finds the most"
    return option(None, text, label="Classifier", choices=tuple(ARCHITECTURES))


class TrainingOptions(Seed):
    title = "The classifier"
    architecture: str | None = architecture_option()
    classes: int = option(
        5,
        "what a window can be. 5: a hard or a soft sweep, linked to either, or neutral. 2: a sweep "
        f"or neutral, with the architectures {_TWO} only",
        label="Classes",
        choices=(5, 2),
    )
    bands: str | None = option(
        None,
        f"the ranges of allele frequency that --architecture {_BANDED} looks at: your own, in "
        "percent, such as 5-10,45-50; learned in training, which is the default; tuned, the best "
        "of several fixed sets; or thesis, which stands for 50-55,65-70,90-95",
        "BANDS",
        label="Bands of allele frequency",
    )

    def validate(self) -> None:
        super().validate()
        chosen = ARCHITECTURES[self.architecture or DEFAULT_ARCHITECTURE]
        if self.classes == 2 and not chosen.reads_snps:
            raise InputError(f"--classes 2 is for {_TWO}; {chosen.name} always has five.")
        if self.bands and not chosen.has_bands:
            raise InputError(f"--bands is for --architecture {_BANDED}; {chosen.name} has none.")
        if self.bands and self.bands not in BAND_CHOICES:
            fixed_bands(self.bands)
