"""Folders like those of `call`, with chosen contigs, regions and verdicts."""

import json
from collections import Counter

import numpy as np

from sweepflow.core.frames import CLASSES
from sweepflow.features.names import FREQUENCY_CLASSES, STATISTICS
from sweepflow.formats.table import write_table
from validation.helpers import sweepflow

WINDOW = 100_000
QUANTILES = [0.025, 0.25, 0.5, 0.75, 0.975]
NEUTRAL = {
    "pi": (1e-3, 1.5e-4),
    "tajD": (0, 0.3),
    "diplo_H12": (0.05, 0.004),
    "diplo_ZnS": (0.1, 0.01),
}
SWEPT = {"pi": 1e-4, "tajD": -2.1, "diplo_H12": 0.6, "diplo_ZnS": 0.4}
HOSTILE = "<img src=x onerror=alert(1)>"


def _windows(contigs, sweeps, unscanned):
    chrom = np.repeat(list(contigs), list(contigs.values()))
    index = np.concatenate([np.arange(count) for count in contigs.values()])
    generator = np.random.default_rng(1)
    probabilities = generator.dirichlet([0.2, 0.4, 1, 2, 20], len(chrom))
    values = {
        name: generator.normal(*NEUTRAL.get(name, (1, 0.1)), len(chrom)) for name in STATISTICS
    }
    values["evidence"] = generator.normal(-3, 1, len(chrom))
    values["accessible"] = generator.uniform(0.6, 1, len(chrom))
    firsts = dict(zip(contigs, np.flatnonzero(index == 0), strict=True))
    for contig, window, kind, _ in sweeps:
        row = firsts[contig] + window
        probabilities[row] = np.where(np.array(CLASSES) == kind, 0.96, 0.01)
        for name, value in (SWEPT | {"evidence": 9}).items():
            values[name][row] = value
    status = np.full(len(chrom), "ok", dtype=object)
    for contig, first, last, reason in unscanned:
        status[firsts[contig] + first : firsts[contig] + last] = reason
    probabilities[status != "ok"] = values["evidence"][status != "ok"] = np.nan
    classes = np.where(status == "ok", np.array(CLASSES)[probabilities.argmax(axis=1)], "NA")
    table = {"chrom": chrom, "start": index * WINDOW, "end": (index + 1) * WINDOW}
    table |= {"status": status, "class": classes}
    table |= {f"p_{name}": probabilities[:, place] for place, name in enumerate(CLASSES)}
    table |= {"p_sweep": probabilities[:, :2].sum(axis=1), "q_value": np.ones(len(chrom))}
    return table | {"flag": np.full(len(chrom), ".")} | values


def _candidates(sweeps, withheld, estimates):
    contigs, windows, kinds, q_values = (
        np.array([each[part] for each in sweeps]) for part in range(4)
    )
    start, ones = windows * WINDOW, np.ones(len(sweeps))
    table = {"chrom": contigs, "start": start, "end": start + WINDOW, "peak": start + WINDOW // 2}
    table |= {
        "class": kinds,
        "p_sweep": 0.97 * ones,
        "q_value": q_values * (np.nan if withheld else 1),
    }
    table |= {f"p_{name}": np.where(np.isin(kinds, name), 0.96, 0.01) for name in CLASSES[:2]}
    table |= {"evidence": 9 * ones, "flag": np.full(len(sweeps), ".")}
    if estimates:
        natural = 1 if estimates == "natural" else np.nan
        medians = {"alpha": 20.0 * windows, "s": natural * windows / 1000, "age_4N": 0.01 * ones}
        medians |= {"age_generations": natural * 400 * ones, "final_frequency": ones / 2}
        table |= {"position_low": start, "position_high": start + WINDOW - 1}
        for name, median in medians.items():
            table |= {name: median, f"{name}_low": median / 2, f"{name}_high": median * 2}
    return table


def _named(folder, candidates, regions, variants):
    """Each region gets so many variants, rs1 and on; the first three are its credible set."""
    rank = np.tile(np.arange(variants), regions)
    region, ones = np.repeat(np.arange(regions), variants), np.ones(regions * variants)
    table = {"region": 1 + region, "chrom": candidates["chrom"][region]}
    table["position"] = candidates["start"][region] + 1 + rank * 7919 % WINDOW
    table["id"] = [f"rs{1 + row * 48271 % 2**31}" for row in range(len(rank))]
    table |= {"allele": np.full(len(rank), "T"), "frequency": 0.8 * ones}
    table |= {"probability": 0.6 / (1 + rank) ** 2, "in_credible_set": rank < 3}
    write_table(folder / "variants.tsv", table)
    cells = {"variant_status": "named", "variant": "rs1", "p_variant": 0.6, "credible_set": 3}
    cells["p_credible_set"] = 0.9
    return {name: np.full(len(candidates["chrom"]), cell) for name, cell in cells.items()}


def model_check(verdict, shift=0.2, share=0.06, windows=3000):
    check = {"verdict": verdict, "explanation": f"Grounds for the verdict {verdict}."}
    if verdict == "unchecked":
        return check
    groups = {
        "spectrum": FREQUENCY_CLASSES,
        "ld_decay": ["to 3,000 bp", "to 8,000 bp"],
        "statistics": STATISTICS,
    }
    comparisons = []
    for group, names in groups.items():
        for name in names:
            mean, spread = NEUTRAL.get(name, (0.3, 0.05))
            values = [mean + score * spread for score in (-2, -0.7, 0, 0.7, 2)]
            row = {"group": group, "name": name, "shift": shift if name == "distSkew" else 0.1}
            comparisons.append(row | {"observed": values, "simulated": values})
    grounds = {"classifier_auc": None, "share_above_null_95": share, "quantiles": QUANTILES}
    grounds["background_windows"] = windows
    return check | grounds | {"comparisons": comparisons}


METRICS = {
    "training_examples": 4000,
    "test_examples": 500,
    "classes": list(CLASSES),
    "accuracy": 0.78,
    "confusion": [
        [83, 10, 7, 0, 0],
        [12, 64, 0, 14, 10],
        [5, 0, 80, 10, 5],
        [0, 5, 10, 72, 13],
        [0, 1, 1, 7, 91],
    ],
    "sweep_auc": 0.95,
    "neutral_auc": 0.97,
    "roc": {"false_positive_rate": [0, 0.1, 1], "true_positive_rate": [0.2, 0.9, 1]},
    "calibration": [{"confidence": 0.8, "accuracy": 0.78, "examples": 500}],
    "calibration_error": 0.02,
    "calls_by_distance": [{"sweep": "hard", "distance": 0, "calls": [83, 10, 7, 0, 0]}],
}
POWER = [
    {"sweep": "hard", "parameter": parameter, "low": low, "high": 2 * low}
    | {"examples": 25, "power": 0.8}
    for parameter, lows in (
        ("selection_coefficient", (0.005, 0.05)),
        ("age", (100, 500)),
        ("final_frequency", (0.3, 0.45)),
    )
    for low in lows
]


def write_results(
    folder,
    *,
    population="all",
    contigs=None,
    sweeps=(("chr1", 30, "hard", 0.001), ("chr2", 9, "soft", 0.02), ("chr1", 5, "soft", 0.7)),
    unscanned=(),
    verdict="fits",
    estimates="natural",
    variants=0,
    flagged=(),
    **changes,
):
    """contigs: their windows. sweeps: contig, window, class and q-value, best first.

    unscanned: contig, first window, the one past the last, and reason.
    variants: of each region. flagged: the indexes of the sweeps that may be deletions.
    estimates: natural, scaled or None. changes: to the top level of summary.json.
    """
    windows = _windows(contigs or {"chr1": 60, "chr2": 40}, sweeps, unscanned)
    candidates = _candidates(sweeps, verdict in ("withheld", "unchecked"), estimates)
    marked = np.isin(np.arange(len(sweeps)), flagged)
    candidates["flag"] = np.where(marked, "possible_deletion", ".")
    for contig, window, _, q_value in sweeps:
        row = (windows["chrom"] == contig) & (windows["start"] == window * WINDOW)
        windows["q_value"][row] = q_value
    places = [(sweeps[at][0], sweeps[at][1] * WINDOW) for at in flagged]
    marked = [place in places for place in zip(windows["chrom"], windows["start"], strict=True)]
    windows["flag"] = np.where(marked, "possible_deletion", ".")
    if variants:
        candidates |= _named(folder, candidates, np.sum(candidates["q_value"] <= 0.05), variants)
    regions = {name: column[candidates["q_value"] <= 0.05] for name, column in candidates.items()}
    for name, table in (("windows", windows), ("candidates", candidates), ("sweeps", regions)):
        write_table(folder / f"{name}.tsv", table)
    summary = {
        "population": population,
        "versions": {"sweepflow": "0.1.0", "numpy": "2.4.6"},
        "seed": 7,
        "chromosomes": 50,
        "window_size": WINDOW,
        "fdr": 0.05,
        "prevalence": 0.01,
        "regions": len(regions["chrom"]),
        "windows": Counter(windows["status"].tolist()),
        "classes": {},
        "records": {"used": 54_321, "multiallelic": 1234, "filtered": 0},
        "notes": [],
        "model_check": model_check(verdict),
        "power": [] if verdict in ("withheld", "unchecked") else POWER,
        "model": {
            "architecture": "multiscale",
            "digest": "0123456789ab",
            "window_size": WINDOW,
            "seed": 7,
            "metrics": METRICS,
        },
        "scenario": {
            "sample_size": 50,
            "window_size": WINDOW,
            "mutation_rate": 1e-8,
            "recombination_rate": 1e-8,
            "rates_known": estimates == "natural",
            "sweeps": {
                "selection_coefficient": {"log_uniform": [0.005, 0.1]},
                "age": {"uniform": [0, 1000]},
                "incomplete_fraction": 0,
            },
            "histories": [[{"generations_ago": 0, "size": size}] for size in (10_000, 12_000)],
        },
    }
    (folder / "summary.json").write_text(json.dumps(summary | changes))
    return folder


def plot(results, **options):
    sweepflow("plot", *results, *(f"--{name}={value}" for name, value in options.items()))
