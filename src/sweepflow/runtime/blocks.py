"""Many stretches of genotypes as one set of arrays, laid out so that they compress well."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sweepflow.core.contrast import JointCounts
from sweepflow.core.genotypes import (
    LONGEST_CONTIG,
    MOST_CHROMOSOMES,
    Genotypes,
    Reference,
    word_count,
)

_SCALARS = ("contig", "start", "end", "phased", "accessibility_known")
_POSITIONS = ("positions", "other_positions")
_ROWS = ("alleles", "missing")
_RAGGED = (*_POSITIONS, *_ROWS, "polarised", "ploidy", "accessible", "genetic_map")


def pack_block(stretches: Sequence[Genotypes]) -> dict[str, np.ndarray]:
    """Arrays that `unpack_block` turns back into the stretches, of which there is at least one."""
    block = {name: np.array([getattr(each, name) for each in stretches]) for name in _SCALARS}
    for name in _RAGGED:
        parts = [getattr(each, name) for each in stretches]
        if name in _POSITIONS:
            parts = [np.diff(part, prepend=0) for part in parts]
        elif name in _ROWS:
            parts = [part.ravel() for part in parts]
        block[f"{name}_lengths"] = np.array([len(part) for part in parts])
        block[name] = np.concatenate(parts)
    for name in _POSITIONS:
        block[name] = block[name].astype(np.min_scalar_type(block[name].max(initial=0)))
    if not block["missing"].any():
        del block["missing"]
    if contrasts := [each.contrast for each in stretches if each.contrast]:
        block |= {
            f"contrast_{at}": each for at, each in pack_block([at.snps for at in contrasts]).items()
        }
        joints = [each.joint for each in contrasts]
        block["joint_lengths"] = np.array([len(each.positions) for each in joints])
        block["joint_steps"] = np.concatenate(
            [np.diff(each.positions, prepend=0) for each in joints]
        )
        block["joint_counts"] = np.dstack([[at.carriers, at.called] for at in joints]).astype(
            np.uint16
        )
    return block


def unpack_block(block: Mapping[str, np.ndarray]) -> list[Genotypes]:
    """A ValueError if the arrays do not agree, since kernels trust their sizes."""
    block = {"missing": np.zeros(len(block["alleles"]), dtype=np.uint64), **block}
    ragged = {
        name: np.split(block[name], np.cumsum(block[f"{name}_lengths"])[:-1]) for name in _RAGGED
    }
    stretches = []
    for index in range(len(block["contig"])):
        fields = {name: block[name][index].item() for name in _SCALARS}
        fields |= {name: parts[index] for name, parts in ragged.items()}
        for name in _POSITIONS:
            fields[name] = np.cumsum(fields[name], dtype=np.int64)
        for name in _ROWS:
            fields[name] = fields[name].reshape(-1, word_count(int(fields["ploidy"].sum())))
        stretches.append(_checked(Genotypes(**fields)))
    return _with_contrasts(stretches, block) if "joint_lengths" in block else stretches


def _with_contrasts(stretches: list[Genotypes], block: Mapping[str, np.ndarray]) -> list[Genotypes]:
    own = {
        at.removeprefix("contrast_"): each
        for at, each in block.items()
        if at.startswith("contrast_")
    }
    ends = np.cumsum(block["joint_lengths"])[:-1]
    steps, counts = (
        np.split(block["joint_steps"], ends),
        np.dsplit(block["joint_counts"].astype(np.int32), ends),
    )
    return [
        replace(first, contrast=Reference(second, JointCounts(np.cumsum(places), *both)))
        for first, second, places, both in zip(
            stretches, unpack_block(own), steps, counts, strict=True
        )
    ]


def _checked(stretch: Genotypes) -> Genotypes:
    rows = {len(getattr(stretch, name)) for name in ("positions", "polarised", *_ROWS)}
    pairs = {stretch.accessible.shape[1:], stretch.genetic_map.shape[1:]}
    if len(rows) > 1 or pairs != {(2,)} or not 0 < stretch.chromosomes <= MOST_CHROMOSOMES:
        raise ValueError("its arrays differ in size")
    positions = stretch.positions
    inside = len(positions) == 0 or (stretch.start <= positions[0] and positions[-1] < stretch.end)
    if not (inside and 0 <= stretch.start <= stretch.end <= LONGEST_CONTIG):
        raise ValueError(f"a contig is said to run from {stretch.start} to {stretch.end}")
    return stretch
