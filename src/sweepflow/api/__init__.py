"""The Python interface: every name that programs may rely on. See docs/python.md."""

from sweepflow.api.steps import (
    balance,
    call,
    explain,
    extract,
    featurize,
    fit,
    plot,
    rank,
    run,
    simulate,
    split,
    train,
)
from sweepflow.core.errors import InputError
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.history import SizeHistory
from sweepflow.core.rates import RateMap
from sweepflow.explanation.attribution import attribute
from sweepflow.extraction.genome import Genome
from sweepflow.features.names import DERIVED_STATISTICS, PHASED_STATISTICS, STATISTICS
from sweepflow.features.rows import Features, TrainingSet
from sweepflow.features.statistics.derived import derived_statistics
from sweepflow.features.statistics.normalise import normalise_frames
from sweepflow.features.statistics.shared_lengths import nsl, xp_nsl
from sweepflow.features.statistics.windows import window_statistics
from sweepflow.features.store import read_features, write_features
from sweepflow.formats.ms import read_ms
from sweepflow.formats.vcf_writer import write_vcf
from sweepflow.models.classifier import predict
from sweepflow.models.model import Model
from sweepflow.models.scores import Scores, read_scores, write_scores
from sweepflow.models.store import read_model, write_model
from sweepflow.ranking.store import Ranking, read_ranking, write_ranking
from sweepflow.results.population import Population, Results
from sweepflow.results.store import read_results
from sweepflow.results.table import Table
from sweepflow.scenario.demography import read_demography
from sweepflow.scenario.files import load_scenario, save_scenario
from sweepflow.scenario.model import Scenario
from sweepflow.simulation.batches import Simulations
from sweepflow.simulation.coalescent.contrast import Contrast
from sweepflow.simulation.coalescent.locus import simulate_locus
from sweepflow.simulation.coalescent.trajectory import Sweep
from sweepflow.simulation.replicates import Simulator
from sweepflow.simulation.store import load_simulator

__all__ = [
    "DERIVED_STATISTICS",
    "PHASED_STATISTICS",
    "STATISTICS",
    "Contrast",
    "Features",
    "Genome",
    "Genotypes",
    "InputError",
    "Model",
    "Population",
    "Ranking",
    "RateMap",
    "Results",
    "Scenario",
    "Scores",
    "Simulations",
    "Simulator",
    "SizeHistory",
    "Sweep",
    "Table",
    "TrainingSet",
    "attribute",
    "balance",
    "call",
    "derived_statistics",
    "explain",
    "extract",
    "featurize",
    "fit",
    "load_scenario",
    "load_simulator",
    "normalise_frames",
    "nsl",
    "plot",
    "predict",
    "rank",
    "read_demography",
    "read_features",
    "read_model",
    "read_ms",
    "read_ranking",
    "read_results",
    "read_scores",
    "run",
    "save_scenario",
    "simulate",
    "simulate_locus",
    "split",
    "train",
    "window_statistics",
    "write_features",
    "write_model",
    "write_ranking",
    "write_scores",
    "write_vcf",
    "xp_nsl",
]
