"""What `run --check` expects the whole run to cost."""

import math
import os
import resource
import sys
import time
from collections.abc import Iterator, Mapping

from sweepflow.core.frames import WINDOWS_PER_SEGMENT
from sweepflow.extraction.genome import Genome
from sweepflow.features.featurize import featurize
from sweepflow.models.registry import Architecture
from sweepflow.pipeline.analysis import Analysis
from sweepflow.pipeline.features import simulate_for
from sweepflow.pipeline.settings import RunSettings
from sweepflow.ranking.examples import simulate_examples
from sweepflow.ranking.rank import example_count
from sweepflow.simulation.options import SimulationOptions
from sweepflow.simulation.replicates import Simulator

# Of each class: enough to bring the mean cost within about a tenth.
_TRIAL_REPLICATES = 12
# Measured on one core of an AMD EPYC; docs/performance.md has the runs. In seconds: loading
# TensorFlow and drawing the report; calling, ranking and explaining a scan; and for each window.
_ONCE, _PER_SCAN, _PER_WINDOW = 8, 7, 6e-4
# In bytes: a run with its network but without data; a worker; and each window in the report.
_PARENT, _WORKER, _IN_TABLES = 1100e6, 350e6, 1500
# The features for training are in memory at half precision, and a part of them in full.
_TRAINING_COPIES = 0.7
# TensorFlow never frees what it has compiled for a network.
_PER_NETWORK = 60e6


def _cpu_seconds() -> float:
    """Of this process, and of those of its workers that have ended."""
    return sum(os.times()[:4])


def _peak_memory() -> int:
    """So far, in bytes. It follows the longest contig."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


def _trial(
    simulator: Simulator, analysis: Analysis, design: Architecture, *, null: bool
) -> tuple[int, float, float]:
    """The replicates of a run, their seconds and the bytes of their features, from a few."""
    first, few = (SimulationOptions(replicates=count) for count in (1, _TRIAL_REPLICATES))
    warm_up, trial, whole = (
        simulate_for(simulator, options, design.name, null=null)
        for options in (first, few, analysis.settings)
    )
    featurize([warm_up], analysis.request)
    started, factor = time.process_time(), (whole.count or 0) / (trial.count or 1)
    size = featurize([trial], analysis.request).bytes
    return whole.count or 0, factor * (time.process_time() - started), factor * size


def _ranking_seconds(simulator: Simulator, settings: RunSettings) -> float:
    """Of the simulations from which the variants' ranking is learned."""
    simulate_examples(simulator, 1, settings.seed, 1)
    started, count = time.process_time(), 3 * _TRIAL_REPLICATES
    simulate_examples(simulator, count, settings.seed, 1)
    return (time.process_time() - started) * example_count(settings) / count


class Meter:
    """Is started with the check, since the run will read and fit just as that does."""

    def __init__(self) -> None:
        self._started = _cpu_seconds()

    def estimate(
        self, analyses: Mapping[str, Analysis], design: Architecture, settings: RunSettings
    ) -> Iterator[str]:
        """A line for each scan, and one for the whole. The workers must have ended."""
        read = _cpu_seconds() - self._started
        total, largest, all_windows = read + _ONCE, 0.0, 0.0
        for name, analysis in analyses.items():
            bases = sum(each.end - each.start for each in Genome([analysis.genotypes]).contigs)
            for number, scan in enumerate(analysis.scans):
                simulator = analysis.simulator(scan)
                count, seconds, _ = _trial(simulator, analysis, design, null=True)
                windows = bases / simulator.scenario.window_size
                # Nothing is simulated for the genome's windows, which halves their cost.
                per_window = seconds / count / WINDOWS_PER_SEGMENT / 2 + _PER_WINDOW
                seconds += _PER_SCAN + windows * per_window + _ranking_seconds(simulator, settings)
                if settings.trains(number):
                    examples, simulating, size = _trial(simulator, analysis, design, null=False)
                    seconds += simulating + examples * design.training_seconds
                    count, largest = count + examples, max(largest, size)
                total, all_windows = total + seconds, all_windows + windows
                yield (
                    f"{name}: {count:,} simulations with windows of "
                    f"{simulator.scenario.window_size:,} bp, and all that follows them, will take "
                    f"about {seconds / 60:.1f} CPU-minutes."
                )
        workers = settings.threads if settings.threads > 1 else 0
        memory = _PARENT + max(_TRAINING_COPIES * largest, _IN_TABLES * all_windows)
        memory += _PER_NETWORK * (sum(len(each.scans) for each in analyses.values()) - 1)
        memory = max(memory, _peak_memory()) + workers * _WORKER
        yield (
            f"The whole run will take about {total / 60:.1f} CPU-minutes, of which {read / 60:.1f} "
            f"to read and fit, and {math.ceil(memory / 1e8) / 10:.1f} GB of memory with --threads "
            f"{settings.threads}."
        )
