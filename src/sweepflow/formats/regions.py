"""Regions as users type them: CHROM or CHROM:START-END, 1-based and inclusive."""

import bisect
import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.errors import InputError
from sweepflow.formats.contig_names import ContigNames, bare_name
from sweepflow.runtime.options import Shards

# The end of a region that runs to the end of its contig.
OPEN_END = 2**40
# Shards take tiles of so many bases in turn, which shares out any file evenly.
TILE = 2**19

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


class Selection:
    """A shard's records of one contig: those that first touch a region in its tiles."""

    def __init__(self, contig: str, regions: Regions | None, part: Shards) -> None:
        bases = regions.on(contig) if regions else intervals.span(0, OPEN_END)
        self._starts: list[int] = [] if bases is None else bases[:, 0].tolist()
        self._ends: list[int] = [] if bases is None else bases[:, 1].tolist()
        self._shards, self._turn = part.shards, part.shard + zlib.crc32(contig.encode())

    def place_of(self, start: int) -> int:
        """The first base of any region, from a 0-based position on."""
        index = bisect.bisect_right(self._ends, start)
        return max(self._starts[index], start) if index < len(self._ends) else OPEN_END

    def _tiles_ahead(self, place: int) -> int:
        return (self._turn - place // TILE) % self._shards

    def has(self, start: int, end: int) -> bool:
        # Position 0 stands for a telomere, and is read with the first base.
        place = self.place_of(start)
        return place < max(end, 1) and not self._tiles_ahead(place)

    def stretch_from(self, position: int) -> tuple[int, int] | None:
        """The next bases that are in a region and in one of this shard's tiles."""
        while (start := self.place_of(position)) < OPEN_END:
            if not (ahead := self._tiles_ahead(start)):
                end = self._ends[bisect.bisect_right(self._ends, start)]
                return start, end if self._shards == 1 else min(end, (start // TILE + 1) * TILE)
            position = (start // TILE + ahead) * TILE
        return None
