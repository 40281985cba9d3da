"""Files of simulated replicates, in blocks that are compressed where they are simulated."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import zstandard

from sweepflow.formats.archive import (
    Archive,
    check_unpacked,
    create_archive,
    open_archive,
    open_zip,
)
from sweepflow.formats.blocks import pack_block, unpack_block
from sweepflow.formats.feature_file import checked_origin
from sweepflow.replicate import Replicate


def encode_block(replicates: Sequence[Replicate]) -> np.ndarray:
    """The bytes of an .npz file, compressed with Zstandard."""
    arrays: dict[str, Any] = pack_block([each.genotypes for each in replicates])
    arrays["label"] = [each.label for each in replicates]
    arrays["index"] = [each.index for each in replicates]
    arrays["parameter_names"] = list(replicates[0].parameters)
    arrays["parameters"] = [list(each.parameters.values()) for each in replicates]
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return np.frombuffer(zstandard.compress(buffer.getbuffer(), 2), dtype=np.uint8)


def decode_block(block: np.ndarray) -> list[Replicate]:
    check_unpacked(zstandard.frame_content_size(block.data), len(block))
    content = zstandard.decompress(block.data)
    with open_zip(io.BytesIO(content), len(content)) as file:
        arrays = Archive(file, {}).arrays()
    names = arrays["parameter_names"].tolist()
    details = zip(
        *(arrays[name].tolist() for name in ("label", "index", "parameters")), strict=True
    )
    return [
        Replicate(genotypes, label, index, dict(zip(names, values, strict=True)))
        for genotypes, (label, index, values) in zip(unpack_block(arrays), details, strict=True)
    ]


def write_simulations(path: Path, blocks: Iterable[np.ndarray], origin: dict[str, Any]) -> None:
    """origin: the `scenario`, `seed` and `purpose`."""
    with create_archive(path, "simulations", compress=False) as archive:
        archive.metadata |= {"origin": origin, "blocks": 0}
        for block in blocks:
            archive.add({f"block{archive.metadata['blocks']}": block})
            archive.metadata["blocks"] += 1


def read_origin(path: Path) -> dict[str, Any]:
    with open_archive(path, "simulations") as archive:
        archive.require_keys("origin", "blocks")
        return checked_origin(archive.metadata["origin"], "scenario", "stream", "seed")


def read_blocks(path: Path) -> Iterator[list[Replicate]]:
    with open_archive(path, "simulations") as archive:
        for index in range(archive.metadata["blocks"]):
            yield decode_block(archive.array(f"block{index}"))
