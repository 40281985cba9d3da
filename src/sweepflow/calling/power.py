"""What a scan could have found; and if its classifier can find nothing, why."""

import numpy as np

from sweepflow.calling.null import Null
from sweepflow.core.frames import SWEEP_CLASSES
from sweepflow.models.metrics import Power
from sweepflow.models.scores import ModelCard
from sweepflow.scenario.model import Scenario

# Halfway from chance to perfect. With two normal scores this far apart, 2% of sweeps reach the
# p-value of 0.001 that even a small genome asks for.
_LEAST_AUC = 0.75
# Below the first α drift hides a sweep. Below the second θ a window has hardly any SNPs.
_LEAST_ALPHA, _LEAST_THETA = 50, 2
# α over ρ per window is a sweep's footprint, and fitted scenarios span 2 to 100.
_FOOTPRINTS = (1, 1000)
_FEW_EXAMPLES = 2000
_POWER_BINS = 4


def power_at(fdr: float, null: Null, regions: int, windows: int) -> list[Power]:
    """How often one more sweep would be called, in a genome with so many regions and windows.

    Ages are of the sweeps that have ended, and frequencies of those that have not.
    """
    sweeps = null.sweeps
    rates = null.false_rate(sweeps["prominence"], np.array(regions), windows)
    found, ended = rates * windows <= fdr * (regions + 1), sweeps["final_frequency"] == 1
    subsets = {"selection_coefficient": ended | ~ended, "age": ended, "final_frequency": ~ended}
    rows = []
    for parameter, subset in subsets.items():
        values = sweeps[parameter]
        for kind in SWEEP_CLASSES:
            members = np.flatnonzero(subset & (sweeps["label"] == kind))
            rows += [
                Power(
                    sweep=kind,
                    parameter=parameter,
                    low=values[part[0]],
                    high=values[part[-1]],
                    examples=len(part),
                    power=found[part].mean(),
                )
                for part in np.array_split(members[np.argsort(values[members])], _POWER_BINS)
                if len(part)
            ]
    return rows


def _likely_cause(scenario: Scenario | None, examples: int) -> str:
    if scenario:
        size = scenario.effective_size()
        alpha = 2 * size * scenario.sweeps.selection_coefficient.quantile(0.5)
        theta, rho = scenario.per_window("mutation", 0.5), scenario.per_window("recombination", 0.5)
        given = "Check any --scenario, --demography, rates and genetic map that you gave"
        if alpha < _LEAST_ALPHA:
            return (
                f"the simulated sweeps are too weak to show against drift (2Ns is about "
                f"{alpha:.2g}, with N = {size:,.0f}). {given}."
            )
        if theta < _LEAST_THETA:
            return f"windows hold too few SNPs (θ is {theta:.2g}). Give a larger --window-size."
        if alpha < _FOOTPRINTS[0] * rho:
            return (
                f"the simulated sweeps are far narrower than a window (2Ns is {alpha:,.0f}, and ρ "
                f"per window {rho:,.0f}). {given}, or give a smaller --window-size."
            )
        if alpha > _FOOTPRINTS[1] * rho:
            return (
                f"there is too little recombination to place a sweep (ρ per window is {rho:.2g}). "
                f"{given}, or give a larger --window-size."
            )
        if scenario.sweeps.age.quantile(0.5) > size:
            return "the simulated sweeps are so old that their traces are gone. Lower their age."
    if examples < _FEW_EXAMPLES:
        return f"it was trained on only {examples:,} simulations. Raise --replicates."
    return "the sample is too small, or too many of its calls are missing, for sweeps to show."


def near_chance(model: ModelCard) -> str | None:
    """Why it cannot scan, if it cannot."""
    if model.metrics is None or (auc := model.metrics.neutral_auc) >= _LEAST_AUC:
        return None
    cause = _likely_cause(model.scenario, model.metrics.training_examples)
    return (
        f"The classifier is near chance: it tells simulated sweeps from neutral sequence with an "
        f"AUC of {auc:.2f}, where 0.5 is guessing. So this is not a scan, and says nothing about "
        f"whether there are sweeps. The likely cause is that {cause}"
    )
