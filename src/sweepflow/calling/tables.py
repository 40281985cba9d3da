"""The tables of windows and of candidates; docs/results.md describes their columns."""

import numpy as np

from sweepflow.calling.peaks import Peaks, against_neutral
from sweepflow.calling.windows import log_prior, probability_columns
from sweepflow.core.frames import CENTRAL_WINDOW, DECOYS, SWEEP_CLASSES
from sweepflow.features.tracks import track_columns
from sweepflow.models.ranges import ESTIMATED
from sweepflow.models.scores import Scores
from sweepflow.scenario.model import Scenario

Columns = dict[str, np.ndarray]

# Classes that are at least this likely are right about nine times in ten on average.
LEAST_CERTAINTY = 0.75
# Candidates are listed if their p-value is at most this, and always the best few.
_LISTED_P_VALUE, _LEAST_LISTED = 0.02, 10


def _flags(scores: Scores) -> np.ndarray:
    """The likeliest decoy, in the windows that more likely hold one than not."""
    chances = np.nan_to_num(scores.arrays.get("decoys", np.zeros((len(scores), len(DECOYS)))))
    names = np.char.add("possible_", DECOYS)[chances.argmax(axis=1)]
    return np.where(chances.sum(axis=1) > 0.5, names, ".")


def window_table(scores: Scores, evidence: np.ndarray, prevalence: float) -> Columns:
    """All columns, with `q_value` still unknown."""
    log_probabilities = scores.log_probabilities
    weights = np.tile(log_prior(prevalence, log_probabilities.shape[1]), (len(scores), 1))
    # Evidence that recalibration took from a window goes to its being neutral, the last class.
    weights[:, -1] += against_neutral(log_probabilities) - evidence
    table = scores.columns | probability_columns(log_probabilities, weights)
    swept = np.flatnonzero(np.isin(table["class"], SWEEP_CLASSES))
    table["class"][swept] = sweep_classes(table, swept)
    table |= {"q_value": np.full(len(scores), np.nan), "evidence": evidence}
    table["flag"] = _flags(scores)
    if "statistics" in scores.arrays:
        table["accessible"] = scores.arrays["accessible"]
        table |= dict(zip(scores.definition.names, scores.arrays["statistics"].T, strict=True))
    return table | track_columns(scores.arrays)


def sweep_classes(windows: Columns, rows: np.ndarray) -> np.ndarray:
    """`hard` or `soft` where that is likely, given a sweep, and otherwise `sweep`."""
    hard, soft = windows["p_hard"][rows], windows["p_soft"][rows]
    sure = [each > LEAST_CERTAINTY * (hard + soft) for each in (hard, soft)]
    return np.select(sure, SWEEP_CLASSES, "sweep")


def candidate_table(
    scores: Scores,
    windows: Columns,
    peaks: Peaks,
    p_values: np.ndarray,
    q_values: np.ndarray,
    scenario: Scenario | None,
) -> Columns:
    """Best first by p-value, or without any in the order of their peaks' heights.

    Where the q-values are withheld, as NaN, the p-values rank the candidates but are not shown.
    scenario: that on whose scale the estimates are.
    """
    rows, withheld = peaks.rows, np.isnan(q_values)
    start, end, wide = windows["start"], windows["end"], peaks.widened(scores)
    table = {
        "chrom": windows["chrom"][rows],
        "start": start[wide.first],
        "end": end[wide.last],
        "peak": (windows["start"][rows] + windows["end"][rows]) // 2,
        "class": sweep_classes(windows, rows),
        "p_sweep": windows["p_sweep"][rows],
        "q_value": q_values,
        "p_value": np.where(withheld, np.nan, p_values),
    } | {name: windows[name][rows] for name in ("p_hard", "p_soft", "evidence", "flag")}
    table["peak_window"] = windows["start"][rows]
    if "estimates" in scores.arrays and scenario:
        table |= _estimates(scores.take(rows), scenario)
        table["peak"] = np.clip(table.pop("position"), start[peaks.first], end[peaks.last] - 1)
    if "shared" in scores.arrays:
        table["p_shared"] = scores.arrays["shared"][rows].astype(np.float64)
    table |= {
        name: windows[name][rows] for name in ("fst", "pbs", "xp_nsl", "nsl") if name in windows
    }
    order = np.lexsort([np.arange(len(rows)), np.nan_to_num(p_values)])
    likely = np.where(withheld, table["p_sweep"] > 0.5, p_values <= _LISTED_P_VALUE)
    listed = likely[order] | (q_values[order] < 1) | (np.arange(len(rows)) < _LEAST_LISTED)
    return {name: column[order[listed]] for name, column in table.items()}


def _estimates(peaks: Scores, scenario: Scenario) -> Columns:
    """Medians and 90% intervals: scaled by the effective size, and natural if rates are known."""
    size = scenario.effective_size()
    natural = 1.0 if scenario.rates_known else np.nan
    found = dict(zip(ESTIMATED, peaks.arrays["estimates"].transpose(1, 0, 2), strict=False))
    onsets = found.get("onset", np.nan * found["age"])
    frame_starts = (
        peaks.columns["start"] // scenario.window_size - CENTRAL_WINDOW
    ) * scenario.window_size
    quantities = {
        "position": np.maximum(frame_starts[:, None] + found["position"], 0).astype(np.int64),
        "alpha": 2 * size * found["selection_coefficient"],
        "s": natural * found["selection_coefficient"],
        "age_4N": found["age"] / (4 * size),
        "age_generations": natural * found["age"],
        "final_frequency": found["final_frequency"],
        "onset_4N": onsets / (4 * size),
        "onset_generations": natural * onsets,
        "onset_years": natural * onsets * (scenario.generation_time or np.nan),
    }
    table: Columns = {}
    for name, values in quantities.items():
        table |= {name: values[:, 1], f"{name}_low": values[:, 0], f"{name}_high": values[:, 2]}
    return table
