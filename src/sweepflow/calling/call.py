"""From the scores of one population and of its null to its scan at each window size."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sweepflow.calling.model_check import Check, check_model, powerless, unchecked
from sweepflow.calling.null import LEAST_NEUTRAL, Null, benjamini_hochberg
from sweepflow.calling.options import CallOptions
from sweepflow.calling.peaks import Peaks
from sweepflow.calling.power import near_chance, power_at
from sweepflow.calling.scale import on_scale_of
from sweepflow.calling.sizes import Scan
from sweepflow.calling.summary import KindCheck, Summary
from sweepflow.calling.tables import Columns, candidate_table, sweep_classes, window_table
from sweepflow.core.errors import InputError
from sweepflow.core.wording import listing
from sweepflow.extraction.genome import summed
from sweepflow.features.rows import by_window_size, concatenate
from sweepflow.formats.contig_names import natural_order
from sweepflow.models.scores import ModelCard, Scores
from sweepflow.runtime.versions import version_of
from sweepflow.scenario.model import Scenario

_PACKAGES = ("sweepflow", "cyvcf2", "keras", "numba", "numpy", "scikit-learn", "tensorflow")


def call(parts: Sequence[Scores], options: CallOptions) -> list[Scan]:
    """parts: any shards of the genome and the null, at any sizes. The smallest size comes first."""
    for part in parts:
        if part.purpose == "training":
            raise InputError(
                f"{part.source}: these simulations may have been trained on, so they cannot give "
                "an error rate. Make them with `sweepflow simulate --null`."
            )
    if len({origin.data.population for part in parts for origin in part.observed}) > 1:
        names = listing(part.source for part in parts)
        raise InputError(f"{names}: these are different populations. Call each by itself.")
    return [_scan(*_gathered(each), options) for each in by_window_size(parts).values()]


def _gathered(parts: Sequence[Scores]) -> tuple[Scores, Scores | None]:
    """The scores of the genome and of the null, from the parts of one window size."""
    first = parts[0]
    for part in parts:
        if part.model.digest != first.model.digest:
            raise InputError(
                f"{first.source} and {part.source} come from different models. Use one for all."
            )
    observed, simulated = [at for at in parts if at.observed], [at for at in parts if at.simulated]
    if not observed:
        raise InputError(
            f"{first.source}: no scores of observed windows of its size. For a table of "
            "simulations' classes, use `sweepflow predict --format tsv`."
        )
    return _in_order(concatenate(observed)), concatenate(simulated) if simulated else None


def _in_order(scores: Scores) -> Scores:
    """All the windows, in the order of the genome."""
    # The shards of one extraction have the same data.
    given: dict[tuple[str, int], set[int]] = {}
    for origin in scores.observed:
        shard, shards = origin.shard
        given.setdefault((origin.data.model_dump_json(), shards), set()).add(shard)
    if any(len(found) < shards for (_, shards), found in given.items()):
        raise InputError(
            f"{scores.source}: some shards of the genome are missing. Give all of them."
        )
    contigs, places = np.unique(scores.columns["chrom"], return_inverse=True)
    ranks = np.argsort(sorted(range(len(contigs)), key=lambda index: natural_order(contigs[index])))
    scores = scores.take(np.lexsort([scores.columns["start"], ranks[places]]))
    chrom, start, end = (scores.columns[name] for name in ("chrom", "start", "end"))
    if ((chrom[1:] == chrom[:-1]) & (start[1:] < end[:-1])).any():
        raise InputError(
            f"{scores.source}: some windows overlap or are given twice. Give each once."
        )
    return scores


@dataclass(frozen=True)
class _Kind:
    """The windows of one kind of contig, judged by its own null. rows: theirs in the genome."""

    rows: np.ndarray
    scores: Scores
    scenario: Scenario | None
    peaks: Peaks
    null: Null | None
    check: Check
    p_values: np.ndarray

    @classmethod
    def of(
        cls, genome: Scores, rows: np.ndarray, simulated: Scores | None, scenario: Scenario | None
    ) -> "_Kind":
        scores = genome.take(rows)
        peaks, null = Peaks.of(scores), Null.of(simulated) if simulated else None
        p_values = np.full(len(peaks.rows), np.nan)
        if not scores.usable.any():
            check = unchecked(scores, "no window could be given a class")
        elif fault := near_chance(scores.model):
            check = powerless(scores, fault)
        elif null is None or "statistics" not in scores.arrays:
            check = unchecked(
                scores, "it needs extracted genotypes and the scores of `simulate --null`"
            )
        elif len(null.neutral) < LEAST_NEUTRAL:
            check = unchecked(scores, "there are too few neutral simulations; raise --replicates")
        else:
            check = check_model(scores, peaks, null)
            p_values = null.significance(peaks, check.evidence, int(scores.usable.sum()))[0]
        return cls(rows, scores, scenario, peaks, null, check, p_values)

    def tables(self, q_values: np.ndarray | None, options: CallOptions) -> tuple[Columns, Columns]:
        """Its windows and candidates. q_values: of its peaks, unless they are withheld."""
        scores, peaks = self.scores, self.peaks
        windows = window_table(scores, self.check.evidence, options.prevalence)
        if q_values is None:
            q_values = np.full(len(peaks.rows), np.nan)
        else:
            windows["q_value"][scores.usable] = 1
            wide, column = peaks.widened(scores), windows["q_value"]
            for first, last, q_value in zip(wide.first, wide.last, q_values, strict=True):
                column[first : last + 1] = np.minimum(column[first : last + 1], q_value)
        candidates = candidate_table(scores, windows, peaks, self.p_values, q_values, self.scenario)
        # A sweep may be likelier in one of several neighbours than in the peak's window itself, but
        # a region has to be somewhere.
        called = peaks.rows[q_values <= options.fdr]
        windows["class"][called] = sweep_classes(windows, called)
        return windows, candidates


def _kinds(scores: Scores, simulated: Scores | None, scenario: Scenario | None) -> list[_Kind]:
    """Those that have windows, the main one first."""
    if not (simulated and scenario and scenario.other_kinds):
        return [_Kind.of(scores, np.arange(len(scores)), simulated, scenario)]
    numbers = np.array(scenario.kind_of(scores.columns["chrom"].tolist()))
    return [
        _Kind.of(
            scores,
            np.flatnonzero(numbers == number),
            simulated.take(np.flatnonzero(simulated.columns["kind"] == number)),
            scenario.kinds[number],
        )
        for number in np.unique(numbers)
    ]


def _joined(tables: Sequence[Columns], order: np.ndarray) -> Columns:
    return {name: np.concatenate([each[name] for each in tables])[order] for name in tables[0]}


def _scan(scores: Scores, simulated: Scores | None, options: CallOptions) -> Scan:
    origin = scores.model if simulated is None else simulated.simulated[0]
    scenario = origin.scenario
    scores = on_scale_of(scores, scenario)
    main, *others = kinds = _kinds(scores, simulated, scenario)
    # Each p-value is a rate per window, so those of all kinds go under one false discovery rate.
    tested = [not (main.check.summary.withheld or at.check.summary.withheld) for at in kinds]
    tests = sum(int(kind.scores.usable.sum()) for kind in itertools.compress(kinds, tested))
    p_values = [
        at.p_values[: len(at.p_values) * has] for at, has in zip(kinds, tested, strict=True)
    ]
    q_values = benjamini_hochberg(np.concatenate(p_values), tests)
    split = np.split(q_values, np.cumsum([len(each) for each in p_values])[:-1])
    by_window, by_candidate = zip(
        *(
            kind.tables(own if has else None, options)
            for kind, own, has in zip(kinds, split, tested, strict=True)
        ),
        strict=True,
    )
    windows = _joined(by_window, np.argsort(np.concatenate([kind.rows for kind in kinds])))
    ranks = np.concatenate([each["p_value"] for each in by_candidate])
    candidates = _joined(by_candidate, np.argsort(ranks, kind="stable"))
    regions = int(np.sum(q_values <= options.fdr))
    power = power_at(options.fdr, main.null, regions, tests) if main.null and tests else []

    data = [each.data for each in scores.observed if each.shard[0] == 1]
    summary = Summary(
        population=data[0].population,
        versions={name: version_of(name) for name in _PACKAGES},
        seed=origin.seed or 0,
        chromosomes=scores.definition.chromosomes,
        window_size=scores.definition.window_size or 0,
        fdr=options.fdr,
        prevalence=options.prevalence,
        regions=regions,
        windows=dict(sorted(Counter(windows["status"].tolist()).items())),
        classes=dict(sorted(Counter(windows["class"][scores.usable].tolist()).items())),
        records=summed(each.records for each in data),
        calls=summed(each.calls for each in data),
        notes=list(dict.fromkeys(note for each in data for note in each.notes)),
        side_files=data[0].side_files,
        model_check=main.check.summary,
        power=power,
        model=ModelCard(**{name: value for name, value in scores.model if name != "scenario"}),
        scenario=scenario,
    )
    if others:
        checks = [
            KindCheck(
                contigs=list(dict.fromkeys(kind.scores.columns["chrom"].tolist())),
                model_check=kind.check.summary,
            )
            for kind in others
        ]
        summary = summary.changed(other_kinds=checks)
    return Scan(summary, windows, candidates)
