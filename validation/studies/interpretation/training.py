"""The models that the study compares, all trained on the same `paper-constant` replicates."""

import time
from pathlib import Path
from typing import Any

from sweepflow.features.rows import Features
from sweepflow.models.balancing import balance
from sweepflow.models.model import Model
from sweepflow.models.options import TrainingOptions
from sweepflow.models.registry import ARCHITECTURES
from sweepflow.models.store import read_model, write_model
from sweepflow.models.training import train
from sweepflow.runtime.output import write_json
from validation.studies.simulations import TEST_SEED, simulated, variant

NETWORKS = ("density", "multiscale", "diploshic", "bandpass", "exchangeable")
BAND_SEEDS = (1, 2, 3)
_EVERY_ARRAY = {name for each in ARCHITECTURES.values() for name in each.arrays}


def seeded_name(seed: int, *, derived: bool) -> str:
    return "bandpass" + ", derived" * derived + f", seed {seed}" * (seed > 1)


def _plans(*, derived: bool) -> dict[str, dict[str, Any]]:
    """Each model's `TrainingOptions`, where they are not bandpass and seed 1."""
    plans: dict[str, dict[str, Any]] = {
        seeded_name(seed, derived=derived): {"seed": seed} for seed in BAND_SEEDS
    }
    if derived:
        return plans | {"bandpass, derived, the thesis's bands": {"bands": "thesis"}}
    others = ("density", "multiscale", "diploshic", "extra-trees", "exchangeable")
    return (
        {name: {"architecture": name} for name in others}
        | {"exchangeable, two classes": {"architecture": "exchangeable", "classes": 2}}
        | plans
        | {
            "bandpass, two classes": {"classes": 2},
            "bandpass, tuned bands": {"bands": "tuned"},
            "bandpass without its bands": {"bands": "0-100"},
        }
    )


def fresh_frames(replicates: int, threads: int) -> Features:
    return simulated(variant("constant"), replicates, TEST_SEED, _EVERY_ARRAY, threads)


def trained_models(folder: Path, replicates: int, threads: int) -> dict[str, Model]:
    """Those that are not yet in the folder are trained, and tested on as many other replicates."""
    models = {}
    for derived in (False, True):
        plans = _plans(derived=derived)
        paths = {name: folder / f"{name}.{replicates}.model" for name in plans}
        if absent := [name for name in plans if not paths[name].exists()]:
            scenario = variant("constant").changed(observation={"polarised_fraction": derived})
            wanted = ARCHITECTURES["bandpass"].arrays if derived else _EVERY_ARRAY
            examples = balance(simulated(scenario, replicates, 1, wanted, threads), 1)
            test = simulated(scenario, replicates, TEST_SEED, wanted, threads)
        for name in absent:
            started, options = time.process_time(), {"architecture": "bandpass", "seed": 1}
            model = train(examples, TrainingOptions(**options | plans[name]), test)
            write_json(paths[name].with_suffix(".seconds"), time.process_time() - started)
            write_model(paths[name], model)
        models |= {name: read_model(path) for name, path in paths.items()}
    return models


def training_seconds(model: Model) -> float:
    """The CPU time of one from `trained_models`."""
    return float(Path(model.source).with_suffix(".seconds").read_text())
