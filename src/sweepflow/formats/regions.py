"""Regions as users type them: CHROM or CHROM:START-END, 1-based and inclusive."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from sweepflow import intervals
from sweepflow.errors import InputError
from sweepflow.formats.contig_names import ContigNames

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
        for text in texts:
            contig, start, end = _parse(text.strip(), known)
            pairs[known.find(contig) or contig].append((start, end))
        self._bases = {contig: intervals.merge(np.array(each)) for contig, each in pairs.items()}
        # A name that the header settles must not also match another spelling.
        self._unsettled = ContigNames(name for name in pairs if not known.find(name))

    @property
    def contigs(self) -> list[str]:
        return list(self._bases)

    def on(self, contig: str) -> np.ndarray | None:
        """The bases wanted on a contig of the VCF, if any; see `intervals`."""
        return self._bases.get(
            contig if contig in self._bases else self._unsettled.find(contig) or ""
        )
