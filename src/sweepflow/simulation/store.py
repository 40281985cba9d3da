"""Files of simulated replicates, in blocks that are compressed where they are simulated."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from sweepflow.runtime.archive import create_archive, open_archive, packed, unpacked
from sweepflow.runtime.blocks import pack_block, unpack_block
from sweepflow.runtime.progress import progress
from sweepflow.scenario.files import load_scenario, load_templates, parse_scenario
from sweepflow.scenario.knowledge import Known
from sweepflow.scenario.options import KnownOptions
from sweepflow.simulation.batches import Simulated, Simulations
from sweepflow.simulation.replicate import Replicate
from sweepflow.simulation.replicates import Simulator

logger = logging.getLogger(__name__)


def encode_block(batch: Iterable[Replicate]) -> np.ndarray:
    replicates = list(batch)
    arrays: dict[str, Any] = pack_block([each.genotypes for each in replicates])
    arrays["label"] = [each.label for each in replicates]
    arrays["index"] = [each.index for each in replicates]
    arrays["parameter_names"] = list(replicates[0].parameters)
    arrays["parameters"] = [list(each.parameters.values()) for each in replicates]
    return packed(arrays, level=2)


def decode_block(block: np.ndarray) -> list[Replicate]:
    arrays = unpacked(block)
    names = arrays["parameter_names"].tolist()
    details = zip(
        *(arrays[name].tolist() for name in ("label", "index", "parameters")), strict=True
    )
    return [
        Replicate(genotypes, label, index, dict(zip(names, values, strict=True)))
        for genotypes, (label, index, values) in zip(unpack_block(arrays), details, strict=True)
    ]


def write_simulations(path: Path, simulations: Simulations, threads: int = 1) -> None:
    with create_archive(path, "simulations", compress=False) as archive:
        archive.metadata |= {
            "origin": simulations.origin.as_json(),
            "blocks": len(simulations.batches),
        }
        for index, block in enumerate(simulations.map(encode_block, threads)):
            archive.add({f"block{index}": block})


def read_simulations(path: Path) -> Simulations:
    with open_archive(path, "simulations") as archive:
        archive.require_keys("origin", "blocks")
        origin, count = Simulated(**archive.metadata["origin"]), archive.metadata["blocks"]
        if None in dict(origin).values() or not 0 < count == len(archive.names()):
            raise ValueError("it lacks its scenario, its seed or its replicates")

    def replicates() -> Iterator[Replicate]:
        with open_archive(path, "simulations") as archive:
            for index in progress(range(count), path.name, "batches"):
                yield from decode_block(archive.array(f"block{index}"))

    return Simulations(origin, [replicates], source=str(path))


def load_simulator(
    source: str | Path,
    observation: Path | None = None,
    known: KnownOptions | None = None,
    **changes: int | None,
) -> Simulator:
    """Of a scenario file, with its observation file, or of a built-in scenario.

    known, changes: what replaces its rates and history, and other keys that are not None.
    """
    given, knowledge = load_scenario(source), Known(known or KnownOptions()).of()
    fields = dict(given) | {"notes": given.notes + knowledge.notes()} | knowledge.fields()
    scenario = parse_scenario(fields | {at: each for at, each in changes.items() if each}, source)
    for line in (*knowledge.notes(), f"Scaled: {scenario.describe_scaled()}."):
        logger.info(line)
    return Simulator.of(scenario, load_templates(scenario, source, observation))
