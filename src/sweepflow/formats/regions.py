"""Regions as users type them: CHROM or CHROM:START-END, 1-based and inclusive."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.errors import InputError
from sweepflow.formats.contig_names import ContigNames, bare_name

# The end of a region that runs to the end of its contig.
OPEN_END = 2**40

_REGION = re.compile(r"(.+):(\d[\d,]{0,14})-(\d[\d,]{0,14})?")


def _parse(text: str, known: ContigNames) -> tuple[str, int, int]:
    if ":" not in text or known.find(text):
        return text, 0, OPEN_END
    if match := _REGION.fullmatch(text):
        first, last = (int(each.replace(",", "")) for each in match.groups(str(OPEN_END))[1:])
        if max(first, 1) <= min(last, OPEN_END):
            return match[1], max(first - 1, 0), min(last, OPEN_END)
    raise InputError(
        f"--region {text}: expected CHROM or CHROM:START-END in whole bases, with the start "
        "first, such as 2:134000001-140000000."
    )


class Regions:
    """The bases asked for on each contig."""

    def __init__(self, texts: Sequence[str], known_contigs: Collection[str]) -> None:
        """known_contigs: those in the VCF's header or index, which need not list them all."""
        known = ContigNames(known_contigs)
        pairs = defaultdict(list)
        # Names that the header does not settle match any spelling, and so each other.
        self._unsettled: dict[str, str] = {}
        for text in texts:
            contig, start, end = _parse(text.strip(), known)
            name = known.find(contig) or self._unsettled.setdefault(bare_name(contig), contig)
            pairs[name].append((start, end))
        self._bases = {contig: intervals.merge(np.array(each)) for contig, each in pairs.items()}

    @property
    def contigs(self) -> list[str]:
        return list(self._bases)

    def on(self, contig: str) -> np.ndarray | None:
        """The bases wanted on a contig of the VCF, if any; see `intervals`."""
        return self._bases.get(self._unsettled.get(bare_name(contig), contig))
