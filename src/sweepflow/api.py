"""The Python interface: simulating, the statistics and explaining. See docs/python.md."""

from sweepflow.coalescent.history import SizeHistory
from sweepflow.coalescent.locus import simulate_locus
from sweepflow.coalescent.rates import RateMap
from sweepflow.coalescent.replicates import Simulator
from sweepflow.coalescent.trajectory import Sweep
from sweepflow.errors import InputError
from sweepflow.explanation.attribution import attribute
from sweepflow.formats.feature_file import read_features
from sweepflow.formats.model_file import read_model
from sweepflow.formats.ms import read_ms
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.genotypes import Genotypes
from sweepflow.scenario.demography import read_demography
from sweepflow.scenario.files import load_scenario
from sweepflow.statistics.derived import derived_statistics
from sweepflow.statistics.names import DERIVED_STATISTICS, PHASED_STATISTICS, STATISTICS
from sweepflow.statistics.normalise import normalise_frames
from sweepflow.statistics.windows import window_statistics

__all__ = [
    "DERIVED_STATISTICS",
    "PHASED_STATISTICS",
    "STATISTICS",
    "Genotypes",
    "InputError",
    "RateMap",
    "Simulator",
    "SizeHistory",
    "Sweep",
    "attribute",
    "derived_statistics",
    "load_scenario",
    "normalise_frames",
    "read_demography",
    "read_features",
    "read_model",
    "read_ms",
    "simulate_locus",
    "window_statistics",
    "write_vcf",
]
