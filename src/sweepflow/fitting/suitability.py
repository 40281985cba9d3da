"""Whether a trained model can serve the scenario that was fitted to some data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, Protocol

from sweepflow.core.errors import InputError
from sweepflow.features.definition import Definition
from sweepflow.scenario.model import Scenario

# How far the data's θ and ρ may lie outside the range that a model was trained on.
_TOLERATED: dict[str, tuple[Literal["mutation", "recombination"], float]] = {
    "theta": ("mutation", 2.0),
    "rho": ("recombination", 5.0),
}


class Trained(Protocol):
    """What fitting needs to know of a model."""

    @property
    def definition(self) -> Definition: ...
    @property
    def scenarios(self) -> Sequence[Scenario]: ...
    @property
    def source(self) -> str: ...


def check_suits(model: Trained, fitted: Scenario, source: str, *, any_window_size: bool) -> None:
    # At another window size, θ and ρ per window are bound to differ too.
    resized = any_window_size and model.definition.window_size != fitted.window_size
    definition = replace(model.definition, window_size=None) if resized else model.definition
    differences = definition.differences(Definition.of(fitted))
    if model.scenarios and not (differences or resized):
        for name, (rate, factor) in _TOLERATED.items():
            trained = [each.per_window(rate, end) for each in model.scenarios for end in (0, 1)]
            low, high = min(trained), max(trained)
            needed = [fitted.per_window(rate, end) for end in (0, 1)]
            middle = (needed[0] * needed[1]) ** 0.5 or needed[1] / 2
            if not low / factor <= middle <= high * factor:
                differences.append(
                    f"{name} per window {low:.3g} to {high:.3g} against {middle:.3g}"
                )
    if differences:
        raise InputError(
            f"the model {model.source} does not match {source}: {'; '.join(differences)}. Leave "
            "out --model to train one for these data."
        )
