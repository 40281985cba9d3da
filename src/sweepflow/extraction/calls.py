"""What the FORMAT fields other than GT say about each call: whether it holds, and its phase set."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sweepflow.core.errors import SharedInputError
from sweepflow.extraction import kernels
from sweepflow.formats.batch import Batch
from sweepflow.formats.vcf_file import VcfFile

# The first of these that a file has is its depth. AD and LAD are by allele, and NR is Platypus's.
_DEPTHS = ("DP", "AD", "LAD", "NR")
# GATK gives the quality of calls at invariant sites as RGQ.
_QUALITIES = ("GQ", "RGQ")
_IMPUTATION = ("GP", "DS", "HDS")
_PHASE_SETS = ("PS", "PSL")
_BLOCK_ALLELES = {"<*>", "<NON_REF>"}
_DEEPEST = 20


@dataclass(frozen=True)
class CallRules:
    """fields: those of one file that have to be read."""

    file: VcfFile
    fields: list[str]
    min_depth: int
    min_gq: int

    @classmethod
    def of(cls, file: VcfFile, min_depth: int, min_gq: int) -> "CallRules":
        def numeric(*names: str) -> list[str]:
            return [name for name in names if file.formats.get(name) in ("Integer", "Float")]

        depth = numeric(*_DEPTHS)[:1]
        for name, option, lacking in (
            ("DP", "--min-depth", min_depth and not depth),
            ("GQ", "--min-gq", min_gq and not numeric("GQ")),
        ):
            if lacking:
                raise SharedInputError(
                    f"{file.path}: it has no numeric FORMAT/{name}, so {option} cannot be "
                    "applied. Leave the option out."
                )
        fields = depth + numeric("MIN_DP", "LEN", *_QUALITIES * bool(min_gq))
        fields += numeric(*_IMPUTATION) if depth else []
        fields += ["FT"] * (file.formats.get("FT") in ("String", "Character"))
        fields += [name for name in _PHASE_SETS if file.formats.get(name, "Flag") != "Flag"]
        return cls(file, fields, min_depth, min_gq)

    def verdicts(self, batch: Batch, reads: np.ndarray | None) -> np.ndarray:
        """uint8 (records, columns): why each call is dropped, or 0; of no rows if none can be.

        reads: see `depths`. A call that lacks a value is kept.
        """
        self._refuse_blocks_by_sample(batch)
        dropped: list[tuple[int, np.ndarray]] = []
        for name in _QUALITIES:
            if (quality := _summary(batch, name, _first)) is not None:
                dropped.append((kernels.LOW_QUALITY, (quality >= 0) & (quality < self.min_gq)))
        if reads is not None:
            if self.min_depth:
                dropped.append((kernels.LOW_DEPTH, (reads >= 0) & (reads < self.min_depth)))
            if (unread := reads == 0).any():
                dropped.append((kernels.NO_READS, unread & ~_imputed(batch)))
        if (failed := _summary(batch, "FT", _failed)) is not None:
            dropped.append((kernels.FAILED_FILTER, failed > 0))
        verdicts = np.zeros((len(batch.starts) * bool(dropped), batch.column_count), np.uint8)
        for cause, calls in dropped:
            verdicts[calls] = cause
        return verdicts

    def _refuse_blocks_by_sample(self, batch: Batch) -> None:
        """VCF 4.5 lets each sample's reference block end elsewhere, which END cannot say."""
        if (lengths := _summary(batch, "LEN", _first)) is None:
            return
        spans = np.subtract(batch.ends, batch.starts)[:, np.newaxis]
        # The specification's own example has a LEN that is one short of its END.
        for row in np.flatnonzero(((lengths > 0) & (abs(lengths - spans) > 1)).any(axis=1)):
            if _BLOCK_ALLELES.intersection(batch.alleles[row]):
                raise SharedInputError(
                    f"{self.file.path}: at {batch.contig}:{batch.starts[row] + 1} it has reference "
                    "blocks by sample, in the FORMAT/LEN of VCF 4.5, which sweepflow cannot read. "
                    "Give a jointly called VCF, with every sample's call in each record."
                )


def depths(batch: Batch) -> np.ndarray | None:
    """(records, columns), as `_summary` gives it."""
    depth = next((name for name in _DEPTHS if name in batch.fields), "")
    reads = _summary(batch, depth, _total if depth.endswith("AD") else _first)
    # A block's DP is its usual depth, and MIN_DP the one that holds at all of its bases.
    if (least := _summary(batch, "MIN_DP", _first)) is not None:
        reads = least if reads is None else np.where(least >= 0, least, reads)
    return reads


def both_alleles_read(batch: Batch, reads: np.ndarray | None) -> np.ndarray:
    """(individuals, 2): the calls with reads, and how many would show both of two alleles.

    One record in seven gives the mean closely enough. The sums are exact, in any order.
    """
    if reads is None:
        return np.zeros((len(batch.columns), 2))
    some = np.nan_to_num(reads[np.array(batch.starts) % 7 == 0][:, batch.columns])
    both = 1 - np.exp2(1 - some.clip(1, _DEEPEST).round().astype(np.float64))
    return np.column_stack([np.sum(some > 0, axis=0), both.sum(axis=0)])


def phase_sets(batch: Batch) -> np.ndarray:
    """int64 (records, columns): each call's phase set, or a negative number; or of no rows."""
    found = [_summary(batch, name, _set_numbers) for name in _PHASE_SETS]
    if not (given := [each for each in found if each is not None]):
        return np.zeros((0, batch.column_count), dtype=np.int64)
    return np.nan_to_num(np.fmax.reduce(given), nan=-1).astype(np.int64)


def _summary(
    batch: Batch, name: str, summarise: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray | None:
    """(records, columns): one number from each call's values. None if no record has the field.

    An absent value is negative or NaN.
    """
    arrays = batch.fields.get(name, [])
    by_shape: dict[tuple[tuple[int, ...], np.dtype], list[int]] = {}
    for row, array in enumerate(arrays):
        if array is not None:
            by_shape.setdefault((array.shape, array.dtype), []).append(row)
    summary = None
    for (shape, dtype), rows in by_shape.items():
        # Joining bytes takes a fraction of the time that stacking small arrays does.
        content = b"".join([array.tobytes() for row in rows if (array := arrays[row]) is not None])
        values = summarise(np.frombuffer(content, dtype=dtype).reshape(len(rows), *shape))
        if len(rows) == len(arrays):
            return values
        if summary is None:
            summary = np.full((len(arrays), shape[0]), -1.0)
        summary[rows] = values
    return summary


def _first(values: np.ndarray) -> np.ndarray:
    return values[:, :, 0]


def _total(values: np.ndarray) -> np.ndarray:
    return np.where(values[:, :, 0] >= 0, np.sum(values, axis=2, where=values >= 0), -1)


def _failed(values: np.ndarray) -> np.ndarray:
    return (values != "PASS") & (values != ".") & (values != "")


def _set_numbers(values: np.ndarray) -> np.ndarray:
    if values.dtype.kind != "U":
        return _first(values)
    texts, places = np.unique(values, return_inverse=True)
    names = [sorted(set(text.split(",")) - {".", ""}) for text in texts.tolist()]
    return np.array([zlib.crc32(" ".join(each).encode()) if each else -1 for each in names])[places]


def _imputed(batch: Batch) -> np.ndarray:
    """bool (records, columns), or one False. A caller without reads favours no genotype."""

    def favours_one(values: np.ndarray) -> np.ndarray:
        # Probabilities that were rounded to 0.34, 0.33 and 0.33 are still equal.
        return (abs(values - values[:, :, :1]) > 0.02).any(axis=2)

    imputed = np.array(False)
    for name in _IMPUTATION:
        summarise = favours_one if name == "GP" else lambda values: _first(values) >= 0
        if (found := _summary(batch, name, summarise)) is not None:
            imputed = imputed | (found > 0)
    return imputed
