"""Run the full checks of the simulator: `python -m validation.verification.simulator`."""

import argparse
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from validation.verification import diversity, forward, neutral, sweeps, two_populations
from validation.verification.comparison import Comparison
from validation.verification.faults import doubled_alpha, no_standing_phase


@dataclass(frozen=True)
class Check:
    """is_control: our side holds a deliberate mistake, so the comparison must disagree."""

    name: str
    comparison: Comparison
    is_control: bool = False

    @property
    def passed(self) -> bool:
        return self.comparison.agrees != self.is_control

    def __str__(self) -> str:
        verdict = "FAILED" if not self.passed else "caught" if self.is_control else "agrees"
        return f"{verdict}  {self.name}\n        {self.comparison}"


def check_spectra(options: argparse.Namespace) -> Iterator[Check]:
    compare = partial(neutral.spectrum_against_theory, replicates=10_000, seed=options.seed)
    for case in neutral.CASES:
        yield Check(f"spectrum against theory: {case.name}", compare(case))
    constant, bottleneck, *_ = neutral.CASES
    yield Check("control: no bottleneck", compare(bottleneck, simulated=constant), is_control=True)


def check_msprime(options: argparse.Namespace) -> Iterator[Check]:
    compare = partial(neutral.statistics_against_msprime, replicates=2000, seed=options.seed)
    for case in neutral.CASES:
        yield Check(f"statistics against msprime: {case.name}", compare(case))
    constant, *_, hotspots = neutral.CASES
    flat = replace(hotspots, recombination=constant.recombination)
    yield Check("control: no hotspots", compare(hotspots, simulated=flat), is_control=True)


def check_ode(options: argparse.Namespace) -> Iterator[Check]:
    compare = partial(
        diversity.diversity_against_ode,
        replicates=20_000,
        trajectories=2000,
        seed=options.seed,
        beyond_sampling_error=False,
    )
    for case in diversity.CASES:
        yield Check(f"π against the ODE: {case.name}", compare(case))
    hard, *_, soft = diversity.CASES
    yield Check("control: α doubled", compare(hard, draw=doubled_alpha), is_control=True)
    yield Check("control: no standing phase", compare(soft, draw=no_standing_phase), True)


def check_slim(options: argparse.Namespace) -> Iterator[Check]:
    compare = partial(
        sweeps.statistics_against_slim, replicates=options.slim_replicates, seed=options.seed
    )
    for case in forward.CASES:
        yield Check(f"statistics against SLiM: {case.name}", compare(case))
    hard, soft, *_ = forward.CASES
    yield Check("control: α doubled", compare(hard, draw=doubled_alpha), is_control=True)
    yield Check("control: no standing phase", compare(soft, draw=no_standing_phase), True)


def check_pairs(options: argparse.Namespace) -> Iterator[Check]:
    compare = partial(two_populations.against_oracle, replicates=1500, seed=options.seed)
    for case in two_populations.NEUTRAL_CASES:
        yield Check(f"two populations against msprime: {case.name}", compare(case))
    isolation, uneven = two_populations.NEUTRAL_CASES
    earlier, swapped = (
        replace(isolation, split=260),
        replace(uneven, migration=uneven.migration[::-1]),
    )
    yield Check("control: a split 30% earlier", compare(isolation, simulated=earlier), True)
    yield Check("control: migration the other way", compare(uneven, simulated=swapped), True)


def check_pairs_with_slim(options: argparse.Namespace) -> Iterator[Check]:
    compare = partial(
        two_populations.against_oracle, replicates=options.slim_replicates, seed=options.seed
    )
    for case in two_populations.SWEPT_CASES:
        yield Check(f"two populations against SLiM: {case.name}", compare(case))
    _, both, _, begun, _ = two_populations.SWEPT_CASES
    neutral_there, before = replace(both, elsewhere=0), replace(begun, split=100)
    yield Check("control: favoured only in the first", compare(both, simulated=neutral_there), True)
    yield Check("control: a split before the sweep", compare(begun, simulated=before), True)


PARTS = {
    "spectrum": check_spectra,
    "msprime": check_msprime,
    "ode": check_ode,
    "slim": check_slim,
    "pairs": check_pairs,
    "pairs-slim": check_pairs_with_slim,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--slim-replicates", type=int, default=400, help="for each kind of sweep")
    options = parser.parse_args()

    parts = options.only or list(PARTS)
    skips_slim = any("slim" in part for part in parts) and shutil.which("slim") is None
    passed = []
    for part in parts:
        if "slim" in part and skips_slim:
            continue
        for check in PARTS[part](options):
            print(check, flush=True)
            passed.append(check.passed)
    print(f"{sum(passed)} of {len(passed)} checks passed.")
    if skips_slim:
        print("SKIPPED: the comparison with SLiM. Put `slim` (conda-forge) on PATH to run it.")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
