"""Features for a run. Workers import this, so it leaves out the models and the figures."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.extraction.genome import Genome
from sweepflow.features.featurize import Request, featurize_in_parts
from sweepflow.features.store import write_features
from sweepflow.models.registry import needs_only_frames
from sweepflow.simulation.batches import Simulations, simulate
from sweepflow.simulation.options import SimulationOptions
from sweepflow.simulation.replicates import Simulator


def simulate_for(
    simulator: Simulator, options: SimulationOptions, architecture: str | None, *, null: bool
) -> Simulations:
    return simulate(
        simulator, options, null=null, frames=needs_only_frames(architecture, null=null)
    )


def featurize_into(
    path: Path, source: Genome | Sequence[Simulations], request: Request, threads: int
) -> None:
    """Unless the file is there."""
    if not path.exists():
        write_features(path, featurize_in_parts(source, request, threads=threads))
