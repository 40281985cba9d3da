"""The `call` step."""

import json
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from sweepflow.calling.candidates import find_peaks, significance
from sweepflow.calling.model_check import check_model, powerless, unchecked
from sweepflow.calling.null import LEAST_LINKED, LEAST_NEUTRAL, Null
from sweepflow.calling.power import near_chance
from sweepflow.calling.scale import on_scale_of
from sweepflow.calling.sizes import Scan, reconcile
from sweepflow.calling.tables import (
    Table,
    candidate_table,
    inversion_like,
    sweep_classes,
    window_table,
)
from sweepflow.errors import InputError
from sweepflow.features import Features, concatenate, summed
from sweepflow.formats.contig_names import natural_order
from sweepflow.formats.feature_file import read_features
from sweepflow.formats.output import write_text
from sweepflow.formats.results_folder import calls_folder
from sweepflow.formats.table import write_table

_PACKAGES = ("sweepflow", "cyvcf2", "keras", "numba", "numpy", "scikit-learn", "tensorflow")


def call(*, scores: Sequence[Path], outdir: Path, fdr: float, prevalence: float) -> None:
    parts = {path: read_features(path, "scores") for path in scores}
    for path, part in parts.items():
        if part.origin["purpose"] == "training":
            raise InputError(
                f"{path}: these simulations may have been trained on, so they cannot be the null. "
                "Make them with `sweepflow simulate --null`."
            )
    pieces = [piece for part in parts.values() if part.observed for piece in part.pieces]
    populations = {piece["data"].get("population") for piece in pieces}
    if len(populations) > 1:
        names = ", ".join(map(str, parts))
        raise InputError(f"{names}: these are different populations. Call each by itself.")
    sizes = sorted({part.definition.window_size or 0 for part in parts.values()})
    scans = [
        _scan({path: p for path, p in parts.items() if (p.definition.window_size or 0) == size})
        for size in sizes
    ]
    with calls_folder(outdir, scores).replaced() as staged:
        write_calls(scans, staged, fdr, prevalence)


def _scan(parts: dict[Path, Features]) -> tuple[Features, Features | None]:
    """The scores of the genome and of the null, from the files of one window size."""
    first = next(iter(parts))
    for path, part in parts.items():
        if part.origin["model"]["digest"] != parts[first].origin["model"]["digest"]:
            raise InputError(f"{first} and {path} come from different models. Use one for all.")
    observed = _gather({path: part for path, part in parts.items() if part.observed}, first)
    simulated = {path: part for path, part in parts.items() if not part.observed}
    return observed, concatenate(list(simulated.values()), list(simulated)) if simulated else None


def _gather(parts: dict[Path, Features], source: Path) -> Features:
    """All the windows, in the order of the genome."""
    if not parts:
        raise InputError(
            f"{source}: no scores of observed windows of its size. For a table of "
            "simulations' classes, use `sweepflow predict --format tsv`."
        )
    paths, names = list(parts), ", ".join(map(str, parts))
    scores = concatenate(list(parts.values()), paths)
    # The shards of one extraction have the same data.
    given: dict[tuple[str, int], set[int]] = {}
    for piece in scores.pieces:
        shard, shards = piece["shard"]
        given.setdefault((json.dumps(piece["data"]), shards), set()).add(shard)
    if any(len(found) < shards for (_, shards), found in given.items()):
        raise InputError(f"{names}: some shards of the genome are missing. Give all of them.")
    contigs, places = np.unique(scores.columns["chrom"], return_inverse=True)
    ranks = np.argsort(sorted(range(len(contigs)), key=lambda index: natural_order(contigs[index])))
    scores = scores.take(np.lexsort([scores.columns["start"], ranks[places]]))
    chrom, start, end = (scores.columns[name] for name in ("chrom", "start", "end"))
    if ((chrom[1:] == chrom[:-1]) & (start[1:] < end[:-1])).any():
        raise InputError(f"{names}: some windows overlap or are given twice. Give each once.")
    return scores


def write_calls(
    scans: Sequence[tuple[Features, Features | None]], outdir: Path, fdr: float, prevalence: float
) -> None:
    """From the scores of a genome and of its null, at each window size.

    With several sizes each gets a folder, and `outdir` itself their reconciled candidates.
    """
    if len(scans) == 1:
        _write_scan(*scans[0], outdir, fdr, prevalence)
        return
    found = [
        _write_scan(scores, null, outdir / str(scores.definition.window_size), fdr, prevalence)
        for scores, null in sorted(scans, key=lambda scan: scan[0].definition.window_size or 0)
    ]
    regions = _write_candidates(outdir, reconcile(found), fdr)
    sizes = [scan.window_size for scan in found]
    _write_summary(outdir, {"window_sizes": sizes, "fdr": fdr, "regions": regions})


def _write_candidates(outdir: Path, candidates: Table, fdr: float) -> int:
    """Returns the number of regions."""
    regions = {name: column[candidates["q_value"] <= fdr] for name, column in candidates.items()}
    write_table(outdir / "candidates.tsv", candidates)
    write_table(outdir / "sweeps.tsv", regions)
    write_table(outdir / "sweeps.bed", _bed(regions), header=False)
    return len(regions["chrom"])


def _write_summary(outdir: Path, summary: dict[str, Any]) -> None:
    write_text(outdir / "summary.json", json.dumps(summary, indent=1, allow_nan=False) + "\n")


def _write_scan(
    scores: Features, simulated: Features | None, outdir: Path, fdr: float, prevalence: float
) -> Scan:
    scenario = simulated.origin["scenario"] if simulated else scores.origin["model"]["scenario"]
    fault = near_chance(scores.origin["model"])
    scores = on_scale_of(scores, scenario)
    peaks = find_peaks(scores)
    p_values = q_values = np.full(len(peaks.rows), np.nan)
    inverted = np.zeros(len(scores), dtype=bool)
    null = None
    if simulated is not None:
        null = Null.of(simulated.take(np.unique(simulated.identities(), return_index=True)[1]))
    if not scores.usable.any():
        check = unchecked(scores, "no window could be given a class")
    elif fault:
        check = powerless(scores, fault)
    elif null is None or "statistics" not in scores.arrays:
        check = unchecked(
            scores, "it needs extracted genotypes and the scores of `simulate --null`"
        )
    elif len(null.neutral) < LEAST_NEUTRAL or len(null.distances) < LEAST_LINKED:
        check = unchecked(scores, "the null has too few simulations; raise --replicates")
    else:
        check, inverted = check_model(scores, peaks, null), inversion_like(scores, null)
        p_values, adjusted = significance(scores, peaks, check.evidence, null)
        if not check.withheld:
            q_values = adjusted

    windows = window_table(scores, check.evidence, prevalence, inverted)
    if not check.withheld:
        windows["q_value"][scores.usable] = 1
        for first, last, q_value in zip(peaks.first, peaks.last, q_values, strict=True):
            windows["q_value"][first : last + 1] = q_value
    candidates = candidate_table(scores, windows, peaks, p_values, q_values, scenario)
    # A sweep may be likelier in one of several neighbours than in the peak's window itself, but a
    # region has to be somewhere.
    called = peaks.rows[q_values <= fdr]
    windows["class"][called] = sweep_classes(windows, called)
    write_table(outdir / "windows.tsv", windows)
    regions = _write_candidates(outdir, candidates, fdr)

    data = [piece["data"] for piece in scores.pieces if piece["shard"][0] == 1]
    model = {name: value for name, value in scores.origin["model"].items() if name != "scenario"}
    summary: dict[str, Any] = {
        "population": data[0].get("population", "all"),
        "versions": {name: version(name) for name in _PACKAGES},
        "seed": simulated.origin["seed"] if simulated else model["seed"],
        "chromosomes": scores.definition.chromosomes,
        "window_size": scores.definition.window_size,
        "fdr": fdr,
        "prevalence": prevalence,
        "regions": regions,
        "windows": dict(sorted(Counter(windows["status"].tolist()).items())),
        "classes": dict(sorted(Counter(windows["class"][scores.usable].tolist()).items())),
        "records": summed(each.get("records", {}) for each in data),
        "calls": summed(each.get("calls", {}) for each in data),
        "notes": list(dict.fromkeys(note for each in data for note in each.get("notes", []))),
        "model_check": check.summary,
        "model": model,
        "scenario": scenario,
    }
    _write_summary(outdir, summary)
    tests = 0 if check.withheld else int(scores.usable.sum())
    return Scan(summary["window_size"], candidates, tests)


def _bed(regions: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """BED8: the score is 1000 times p_sweep, and the thick part is the peak."""
    columns = {name: regions[name] for name in ("chrom", "start", "end", "class")}
    columns["score"] = (1000 * regions["p_sweep"]).round().astype(int)
    columns["strand"] = np.full(len(regions["chrom"]), ".")
    return columns | {"thick_start": regions["peak"], "thick_end": regions["peak"] + 1}
