"""The tables of docs/paper.md."""

from pathlib import Path
from typing import Any

import numpy as np

from sweepflow.core.frames import SWEEP_CLASSES
from validation.studies.pages import fill_page, table
from validation.studies.paper.experiments import CLASSIFIERS, EXPERIMENTS, experiment_name
from validation.studies.paper.figures import Results, figures


def _percent(share: float) -> str:
    return f"{100 * share:.1f}"


def _sweep_rates(metrics: dict[str, Any]) -> dict[str, float]:
    confusion, swept = np.array(metrics["confusion"]), len(SWEEP_CLASSES)
    return {
        "right": np.trace(confusion[:swept, :swept]) / confusion[:swept].sum(),
        "false": confusion[swept:, :swept].sum() / confusion[swept:].sum(),
    }


def _beside_the_paper(results: Results) -> str:
    """Every figure that the paper's text gives."""
    stated = (
        ("accuracy, 20 chromosomes, just fixed", 0.83, ("fixed", "moderate", 20), "accuracy"),
        ("sweep windows given their class", 0.86, ("constant",), "right"),
        ("other windows called a sweep", 0.05, ("constant",), "false"),
        ("accuracy, strong selection", 0.94, ("constant", "strong"), "accuracy"),
        ("accuracy, weak selection", 0.64, ("constant", "weak"), "accuracy"),
        ("AUC, weak selection", 0.96, ("constant", "weak"), "sweep_auc"),
        ("accuracy, mosquito history", 0.87, ("mosquito",), "accuracy"),
    )
    rows = []
    for title, theirs, setting, key in stated:
        found = results[experiment_name(*setting)]["metrics"]
        cnn, ours = (
            (found[each] | _sweep_rates(found[each]))[key] for each in ("CNN", "multiscale")
        )
        difference = f"{100 * (cnn - theirs):+z.1f}"
        rows.append((title, f"{100 * theirs:.0f}", _percent(cnn), difference, _percent(ours)))
    return table(("in percent", "the paper", "our CNN", "difference", "`multiscale`"), rows)


def _scores(first: str, tests: dict[str, Results]) -> str:
    rows = (
        (title, *(f"{_percent(m['accuracy'])} ({m['sweep_auc']:.3f})" for m in found.values()))
        for title, found in tests.items()
    )
    return table((first, *CLASSIFIERS), rows)


def write_page(results: Results, docs: Path) -> None:
    moderate, fixed = results[experiment_name("constant")], results[experiment_name("fixed")]
    everything = {
        name.replace("fixed", "just fixed").replace("-", ", "): results[name]["metrics"]
        for name in EXPERIMENTS
        if name != "designs"
    }
    growth = {
        "constant size": fixed["under_growth"],
        "the mosquito history": results[experiment_name("mosquito")]["metrics"],
    }
    designs = {"the paper's": moderate["metrics"]["CNN"]["accuracy"]} | results["designs"]
    tables = {
        "stated": _beside_the_paper(results),
        "all": _scores("history, selection, chromosomes", everything),
        "designs": table(
            ("CNN", "accuracy"), ((name, _percent(designs[name])) for name in designs)
        ),
        "growth": _scores("trained on", growth),
        "switches": _scores("switch rate", {"0": moderate["metrics"]} | moderate["switched"]),
    }
    fill_page(docs / "paper.md", tables, figures(results))
