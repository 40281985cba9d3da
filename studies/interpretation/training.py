"""The models that the study compares, all trained on the same `paper-constant` replicates."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from studies.simulations import TEST_SEED, simulated, variant
from sweepflow.architectures import ARRAYS
from sweepflow.features import Features
from sweepflow.formats.model_file import read_model, write_model
from sweepflow.models.balancing import balanced
from sweepflow.models.model import Model
from sweepflow.steps.train import train_and_test

NETWORKS = ("multiscale", "diploshic", "bandpass", "exchangeable")
BAND_SEEDS = (1, 2, 3)
_EVERY_ARRAY = {name for names in ARRAYS.values() for name in names}


def seeded_name(seed: int, *, derived: bool) -> str:
    return "bandpass" + ", derived" * derived + f", seed {seed}" * (seed > 1)


def _plans(*, derived: bool) -> dict[str, dict[str, Any]]:
    """Each model's options for `train_and_test`, where they are not bandpass and seed 1."""
    plans: dict[str, dict[str, Any]] = {
        seeded_name(seed, derived=derived): {"seed": seed} for seed in BAND_SEEDS
    }
    if derived:
        return plans | {"bandpass, derived, the thesis's bands": {"bands": "thesis"}}
    others = ("multiscale", "diploshic", "extra-trees", "exchangeable")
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
            wanted = ARRAYS["bandpass"] if derived else _EVERY_ARRAY
            examples = balanced(simulated(scenario, replicates, 1, wanted, threads), 1, "the study")
            test = simulated(scenario, replicates, TEST_SEED, wanted, threads)
        for name in absent:
            started, options = time.process_time(), {"architecture": "bandpass", "seed": 1}
            model = train_and_test(examples, test=test, **options | plans[name])
            metrics = model.metrics | {"cpu_seconds": time.process_time() - started}
            write_model(paths[name], replace(model, metrics=metrics))
        models |= {name: read_model(path) for name, path in paths.items()}
    return models
