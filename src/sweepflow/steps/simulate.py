"""The `simulate` step."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sweepflow.coalescent.batches import Batch, plan_batches
from sweepflow.coalescent.replicates import Simulator
from sweepflow.formats.output import protect_inputs
from sweepflow.formats.simulation_file import decode_block, encode_block, write_simulations
from sweepflow.formats.table import write_table
from sweepflow.genotypes import Genotypes
from sweepflow.parallel import ordered_map
from sweepflow.scenario.files import load_scenario, load_templates, parse_scenario, scenario_files
from sweepflow.scenario.knowledge import KnownOptions

logger = logging.getLogger(__name__)


def simulate(
    *,
    scenario: str | Path,
    out: Path,
    replicates: int,
    seed: int,
    observation: Path | None = None,
    label: str | None = None,
    null: bool = False,
    out_format: str = "simulations",
    sample_size: int | None = None,
    window_size: int | None = None,
    shard: int = 1,
    shards: int = 1,
    threads: int = 1,
    **stated: Any,
) -> None:
    """stated: the arguments of `KnownOptions`."""
    given, known = load_scenario(scenario), KnownOptions(**stated)
    table = None if out_format == "simulations" else _parameters_path(out)
    inputs = [*scenario_files(given, scenario, observation), known.path]
    protect_inputs({"--out": out, "the table of parameters": table}, inputs)
    knowledge = known.of()
    changes = {
        "sample_size": sample_size or given.sample_size,
        "window_size": window_size or given.window_size,
        "notes": given.notes + knowledge.notes(),
    }
    chosen = parse_scenario(dict(given) | changes | knowledge.fields(), scenario)
    simulator = Simulator.of(chosen, load_templates(chosen, scenario, observation))
    if out_format == "ms" and (simulator.templates or chosen.observation.polarised_fraction):
        simulator = replace(simulator, observes=False)
        logger.info(
            "The ms format cannot hold masks, missing calls or unknown ancestral alleles, so these "
            "replicates have none. `featurize --scenario` adds them."
        )
    purpose = "null" if null else "training"
    batches = plan_batches(
        simulator, replicates, seed, purpose=purpose, label=label, shard=shard, shards=shards
    )
    for line in (*knowledge.notes(), f"Scaled: {chosen.describe_scaled()}."):
        logger.info(line)
    blocks = ordered_map(_simulate_block, batches, threads, "Simulating")
    if out_format == "simulations":
        write_simulations(out, blocks, batches[0].origin())
    else:
        _write_text(out, out_format, blocks, batches)


def _parameters_path(out: Path) -> Path:
    return Path(f"{out}.parameters.tsv")


def _simulate_block(batch: Batch) -> np.ndarray:
    return encode_block(list(batch.replicates()))


def _write_text(
    out: Path, out_format: str, blocks: Iterable[np.ndarray], batches: list[Batch]
) -> None:
    """Write ms or VCF, where each replicate is a contig, and the parameters beside it."""
    from sweepflow.formats.ms import write_ms
    from sweepflow.formats.vcf_writer import write_vcf

    rows = []

    def stretches() -> Iterator[Genotypes]:
        for block in blocks:
            for each in decode_block(block):
                name = f"{each.label}_{each.index}"
                rows.append({"replicate": name, "class": each.label} | each.parameters)
                yield replace(each.genotypes, contig=name)

    scenario = batches[0].simulator.scenario
    if out_format == "vcf":
        write_vcf(out, stretches())
    else:
        write_ms(
            out,
            stretches(),
            count=sum(len(batch.indexes) for batch in batches),
            chromosomes=scenario.sample_size,
            comment=str(batches[0].seed),
        )
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    write_table(_parameters_path(out), columns)
