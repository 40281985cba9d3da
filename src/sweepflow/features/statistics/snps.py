"""The SNPs of each window, for the networks that read them one by one."""

from itertools import pairwise

import numpy as np

from sweepflow.core import intervals
from sweepflow.core.frames import WINDOWS_PER_FRAME
from sweepflow.core.genotypes import Genotypes
from sweepflow.features.statistics.windows import MOST_COMPARED_INDIVIDUALS

# The networks add up what their first layer gives in so many equal parts of a frame.
_PARTS_PER_WINDOW = 10
PARTS = _PARTS_PER_WINDOW * WINDOWS_PER_FRAME
MISSING = 3
# The four dosages in each byte, as one item.
_BYTES = (np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3).astype(np.float32).view("V16").ravel()
_SNPS_PER_BLOCK = 20_000

# Explanations name SNPs by the frequency of their counted allele.
_GROUP_LIMITS = (0.05, 0.2, 0.5, 0.8)
FREQUENCY_GROUPS = tuple(
    f"SNPs at {100 * low:g}–{high:.0%}" for low, high in pairwise((0, *_GROUP_LIMITS, 1))
)
MINOR_GROUPS = _GROUP_LIMITS.index(0.5) + 1


def frequency_groups(counts: np.ndarray, chromosomes: int) -> np.ndarray:
    """Indexes of `FREQUENCY_GROUPS`, which include their upper ends."""
    return np.searchsorted(_GROUP_LIMITS, counts / chromosomes)


def matrix_rows(chromosomes: int, *, phased: bool) -> int:
    """The haplotypes or individuals in a frame's `dosages`."""
    return min(chromosomes if phased else chromosomes // 2, MOST_COMPARED_INDIVIDUALS)


def pack_dosages(dosages: np.ndarray) -> np.ndarray:
    """Four rows of (SNPs, rows) to a byte, lowest bits first."""
    padded = np.pad(dosages.astype(np.uint8), [(0, 0), (0, -dosages.shape[1] % 4)])
    return padded[:, ::4] | padded[:, 1::4] << 2 | padded[:, 2::4] << 4 | padded[:, 3::4] << 6


def unpack_dosages(packed: np.ndarray, rows: int) -> np.ndarray:
    """float32 (SNPs, rows): the copies of the counted allele, or `MISSING`."""
    return _BYTES.take(packed).view(np.float32)[:, :rows]


def _dosages(genotypes: Genotypes, flipped: np.ndarray, sample: int, *, phased: bool) -> np.ndarray:
    rows, ploidy = matrix_rows(sample, phased=phased), 1 if phased else 2
    chosen = ploidy * (np.arange(rows) * (genotypes.chromosomes // ploidy) // rows)
    blocks = []
    for first in range(0, max(len(flipped), 1), _SNPS_PER_BLOCK):
        block = slice(first, first + _SNPS_PER_BLOCK)
        haplotypes = genotypes.select(block).haplotypes()
        copies = np.stack([haplotypes[:, chosen + copy] for copy in range(ploidy)])
        dosages = (copies ^ flipped[block, None]).sum(axis=0, dtype=np.int8)
        blocks.append(pack_dosages(np.where(copies.min(axis=0) < 0, MISSING, dosages)))
    return np.concatenate(blocks)


def snp_arrays(
    genotypes: Genotypes,
    edges: np.ndarray,
    *,
    derived: bool,
    phased: bool,
    matrix: bool,
    chromosomes: int | None = None,
) -> dict[str, np.ndarray]:
    """For each of the equal windows between the edges. All but the last two are ragged.

    chromosomes: the sample size that the network expects, if this contig has another.
    The counted allele is the minor one, or with `derived` the derived one wherever that is known.
    offsets: int32 (SNPs,), in bp from the window's start.
    counts: uint16 (SNPs,), scaled from the called chromosomes to all of them, and rounded.
    dosages: only with `matrix`; see `unpack_dosages`. Of a large sample, evenly spaced rows.
    coverage: float32, the accessible share of each of its parts. length: in bp.
    """
    sample = chromosomes or genotypes.chromosomes
    starts, length = edges[:-1], int(edges[1] - edges[0])
    carriers, called = genotypes.allele_counts()
    flipped = (2 * carriers > called) & ~(genotypes.polarised & derived)
    scaled = np.where(flipped, called - carriers, carriers) * sample / called
    # Halves are rounded down, so that a minor count stays within half the sample.
    by_snp = {"offsets": genotypes.positions, "counts": np.ceil(scaled - 0.5).astype(np.uint16)}
    if matrix:
        by_snp["dosages"] = _dosages(genotypes, flipped, sample, phased=phased)
    bounds = np.searchsorted(genotypes.positions, np.column_stack([starts, starts + length]))
    arrays = {
        name: np.fromiter((values[first:last] for first, last in bounds), object, len(starts))
        for name, values in by_snp.items()
    }
    for row, start in enumerate(starts):
        arrays["offsets"][row] = (arrays["offsets"][row] - start).astype(np.int32)

    part_edges = -(-np.arange(_PARTS_PER_WINDOW + 1) * length // _PARTS_PER_WINDOW)
    before = intervals.bases_before(genotypes.accessible, (starts[:, None] + part_edges).ravel())
    coverage = np.diff(before.reshape(len(starts), -1)) / np.diff(part_edges)
    return arrays | {
        "coverage": coverage.astype(np.float32),
        "length": np.full(len(starts), length),
    }
