"""Five-class accuracy on fresh replicates: `python -m benchmarks.accuracy`."""

import argparse
import functools
import os
import time

from sweepflow.architectures import ARRAYS
from sweepflow.coalescent.batches import plan_batches
from sweepflow.coalescent.replicates import Simulator
from sweepflow.features import Features, concatenate
from sweepflow.models.balancing import balanced
from sweepflow.parallel import ordered_map
from sweepflow.scenario.files import load_scenario
from sweepflow.steps.featurize import featurize_batch
from sweepflow.steps.train import train_and_test

_TEST_REPLICATES, _TEST_SEED = 2000, 2018


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="paper-constant")
    parser.add_argument("--architecture", choices=ARRAYS, nargs="+", default=list(ARRAYS))
    parser.add_argument("--replicates", type=int, default=2000, help="per class, for training")
    parser.add_argument("--seed", type=int, nargs="+", default=[1])
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()
    simulator = Simulator.of(load_scenario(options.scenario))
    wanted = {name for architecture in options.architecture for name in ARRAYS[architecture]}

    def simulated(replicates: int, seed: int) -> Features:
        work = functools.partial(featurize_batch, wanted=wanted)
        batches = plan_batches(simulator, replicates, seed)
        return concatenate(list(ordered_map(work, batches, options.threads, "Simulating")))

    test = simulated(_TEST_REPLICATES, _TEST_SEED)
    for seed in options.seed:
        examples = balanced(simulated(options.replicates, seed), seed, options.scenario)
        for architecture in options.architecture:
            started = time.process_time()
            metrics = train_and_test(examples, architecture, seed, test).metrics
            print(
                f"{architecture}, seed {seed}: accuracy {metrics['accuracy']:.3f}, sweep AUC "
                f"{metrics['sweep_auc']:.3f}, "
                f"calibration error {metrics['calibration_error']:.3f}, "
                f"{time.process_time() - started:.0f} CPU seconds to train and test",
                flush=True,
            )


if __name__ == "__main__":
    main()
