"""From the scores of one population and of its null to its scan at each window size."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sweepflow.calling.model_check import check_model, powerless, unchecked
from sweepflow.calling.null import LEAST_NEUTRAL, Null
from sweepflow.calling.options import CallOptions
from sweepflow.calling.peaks import Peaks
from sweepflow.calling.power import near_chance, power_at
from sweepflow.calling.scale import on_scale_of
from sweepflow.calling.sizes import Scan
from sweepflow.calling.summary import Summary
from sweepflow.calling.tables import candidate_table, inversion_like, sweep_classes, window_table
from sweepflow.core.errors import InputError
from sweepflow.core.wording import listing
from sweepflow.extraction.genome import summed
from sweepflow.features.rows import by_window_size, concatenate
from sweepflow.formats.contig_names import natural_order
from sweepflow.models.scores import ModelCard, Scores
from sweepflow.runtime.versions import version_of

_PACKAGES = ("sweepflow", "cyvcf2", "keras", "numba", "numpy", "scikit-learn", "tensorflow")


def call(parts: Sequence[Scores], options: CallOptions) -> list[Scan]:
    """parts: any shards of the genome and the null, at any sizes. The smallest size comes first."""
    for part in parts:
        if part.purpose == "training":
            raise InputError(
                f"{part.source}: these simulations may have been trained on, so they cannot be "
                "the null. Make them with `sweepflow simulate --null`."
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


def _scan(scores: Scores, simulated: Scores | None, options: CallOptions) -> Scan:
    origin = scores.model if simulated is None else simulated.simulated[0]
    scenario, fault = origin.scenario, near_chance(scores.model)
    scores = on_scale_of(scores, scenario)
    peaks = Peaks.of(scores)
    p_values = q_values = np.full(len(peaks.rows), np.nan)
    inverted = np.zeros(len(scores), dtype=bool)
    null, tests = None if simulated is None else Null.of(simulated), int(scores.usable.sum())
    power = []
    if not scores.usable.any():
        check = unchecked(scores, "no window could be given a class")
    elif fault:
        check = powerless(scores, fault)
    elif null is None or "statistics" not in scores.arrays:
        check = unchecked(
            scores, "it needs extracted genotypes and the scores of `simulate --null`"
        )
    elif len(null.neutral) < LEAST_NEUTRAL:
        check = unchecked(scores, "the null has too few simulations; raise --replicates")
    else:
        check, inverted = check_model(scores, peaks, null), inversion_like(scores, null)
        p_values, adjusted = null.significance(peaks, check.evidence, tests)
        if not check.summary.withheld:
            q_values = adjusted
            power = power_at(options.fdr, null, int(np.sum(q_values <= options.fdr)), tests)

    windows = window_table(scores, check.evidence, options.prevalence, inverted)
    if not check.summary.withheld:
        windows["q_value"][scores.usable] = 1
        wide, column = peaks.widened(scores), windows["q_value"]
        for first, last, q_value in zip(wide.first, wide.last, q_values, strict=True):
            column[first : last + 1] = np.minimum(column[first : last + 1], q_value)
    candidates = candidate_table(scores, windows, peaks, p_values, q_values, scenario)
    # A sweep may be likelier in one of several neighbours than in the peak's window itself, but a
    # region has to be somewhere.
    called = peaks.rows[q_values <= options.fdr]
    windows["class"][called] = sweep_classes(windows, called)

    data = [each.data for each in scores.observed if each.shard[0] == 1]
    summary = Summary(
        population=data[0].population,
        versions={name: version_of(name) for name in _PACKAGES},
        seed=origin.seed or 0,
        chromosomes=scores.definition.chromosomes,
        window_size=scores.definition.window_size or 0,
        fdr=options.fdr,
        prevalence=options.prevalence,
        regions=len(called),
        windows=dict(sorted(Counter(windows["status"].tolist()).items())),
        classes=dict(sorted(Counter(windows["class"][scores.usable].tolist()).items())),
        records=summed(each.records for each in data),
        calls=summed(each.calls for each in data),
        notes=list(dict.fromkeys(note for each in data for note in each.notes)),
        model_check=check.summary,
        power=power,
        model=ModelCard(**{name: value for name, value in scores.model if name != "scenario"}),
        scenario=scenario,
    )
    return Scan(summary, windows, candidates)
