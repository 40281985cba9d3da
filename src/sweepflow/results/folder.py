"""The names in a folder of results, and which of its files each command may replace."""

import contextlib
import json
import urllib.parse
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.runtime.output import is_same_file
from sweepflow.runtime.owned_folder import (
    CALLS_RECORD,
    FIGURES_RECORD,
    RUN_RECORD,
    OwnedFolder,
    files_at,
    recorded_files,
)

REPORT, FIGURES, FAILURES = "report.html", "figures", "failures.json"
SCENARIO, OBSERVATION = "scenario.yaml", "scenario.observation"
MODEL, METRICS = "classifier.model", "metrics.json"
NEXTFLOW, VERSIONS = "nextflow.json", "versions.yml"
EXPLANATIONS, SENTENCES, MULTIQC = "explanations", "explanations.tsv", "sweepflow_mqc.json"
CALLS = ("windows.tsv", "candidates.tsv", "sweeps.tsv", "sweeps.bed", "summary.json")
FOLLOW_UP = "follow_up"
KEPT_SCORES = (f"{FOLLOW_UP}/genome.scores", f"{FOLLOW_UP}/null.scores")
KEPT_FEATURES, KEPT_RANKING = f"{FOLLOW_UP}/genome1.features", f"{FOLLOW_UP}/variants.ranking"
KEPT_SETS = f"{FOLLOW_UP}/gene_sets.gmt"
VARIANTS, GENES, GENE_SETS = NAMED = ("variants.tsv", "genes.tsv", "gene_sets.tsv")
# No population's folder has a dot in its name.
WORK = "sweepflow.work"
TRAINED = (SCENARIO, OBSERVATION, MODEL)


def folder_name(population: str) -> str:
    """A population's name with all but letters, digits, - and _ percent-encoded."""
    return urllib.parse.quote(population, safe="").replace(".", "%2E").replace("~", "%7E")


def files_of_results(folders: Collection[Path]) -> list[Path]:
    """What populations' folders may hold, at any window size."""
    places = [place for folder in folders for place in (folder, *folder.glob("[0-9]*/"))]
    kept = (*KEPT_SCORES, KEPT_FEATURES, KEPT_RANKING, KEPT_SETS)
    names = (*CALLS, *NAMED, *TRAINED, *kept, f"{EXPLANATIONS}/{SENTENCES}")
    return [place / name for place in places for name in names]


def _of_first_release(folder: Path, names: Collection[str]) -> set[str]:
    """Release 0.1.0 kept no record of a population's files, but its summary gives their places."""
    try:
        summary = json.loads((folder / "summary.json").read_bytes())
        places = ["", *(f"{size}/" for size in summary.get("window_sizes", []))]
        ours = {"fdr", "regions"} <= summary.keys()
    except (OSError, ValueError, AttributeError, TypeError):
        return set()
    return files_at(folder, (place + name for place in places for name in names if ours))


def _explanations(folder: Path) -> set[str]:
    return recorded_files(folder, f"{EXPLANATIONS}/{FIGURES_RECORD}")


def calls_folder(folder: Path, inputs: Collection[Path] = ()) -> OwnedFolder:
    """Explanations of the earlier calls go with them, since they would pass for the new ones'."""

    def earlier() -> set[str]:
        calls = recorded_files(folder, CALLS_RECORD) or _of_first_release(folder, CALLS)
        return calls and calls | _explanations(folder)

    return OwnedFolder(folder, CALLS_RECORD, earlier, inputs)


def run_folder(folder: Path, inputs: Collection[Path] = ()) -> OwnedFolder:
    def earlier() -> set[str]:
        if files_at(folder, [RUN_RECORD]):
            return recorded_files(folder, RUN_RECORD)
        # Release 0.1.0 named a run's populations only in its list of figures.
        figures = recorded_files(folder, f"{FIGURES}/{FIGURES_RECORD}")
        names = figures and figures | {REPORT, NEXTFLOW, VERSIONS}
        for figure in [name for name in figures if name.endswith(".p_sweep.bedgraph")]:
            own = folder / Path(figure).name.partition(".")[0]
            inner = _of_first_release(own, (*CALLS, *TRAINED, CALLS_RECORD)) | _explanations(own)
            names |= {f"{own.name}/{name}" for name in inner}
        return files_at(folder, names)

    return OwnedFolder(folder, RUN_RECORD, earlier, inputs)


@contextlib.contextmanager
def new_figures(folder: Path, mark: str, inputs: Collection[Path] = ()) -> Iterator[Path]:
    """For `plot` or `explain`, each of which always writes the file `mark`; see `replaced`."""
    earlier = recorded_files(folder, FIGURES_RECORD)
    if mark not in earlier and earlier & {SENTENCES, MULTIQC}:
        raise InputError(f"{folder}: it holds another command's figures. Choose another folder.")
    with OwnedFolder(folder, FIGURES_RECORD, lambda: earlier, inputs).replaced() as staged:
        yield staged


def scan_folders(folder: Path, sizes: Sequence[int]) -> list[Path]:
    """Where a population has the files of each window size."""
    return [folder / str(size) for size in sizes] if len(sizes) > 1 else [folder]


def planned_names(
    populations: Collection[str],
    sizes: Sequence[int],
    given: Collection[str],
    *,
    scans: bool = True,
) -> list[str]:
    """The files that a run is sure to write.

    given: the names of its options that have a file. scans: False if it stops at the models.
    """
    tables = [*CALLS, VARIANTS, f"{EXPLANATIONS}/{SENTENCES}", *[GENES] * ("genes" in given)]
    tables += [GENE_SETS, KEPT_SETS] * ("gene_sets" in given)
    planned = [REPORT, f"{FIGURES}/{MULTIQC}"] * scans + [FAILURES] * (len(populations) > 1)
    for folder in (Path(folder_name(name)) for name in populations):
        planned += [str(folder / name) for name in tables * scans]
        own = TRAINED + (
            (*CALLS, *KEPT_SCORES, KEPT_FEATURES, KEPT_RANKING) if scans else (METRICS,)
        )
        planned += [str(scan / name) for scan in scan_folders(folder, sizes) for name in own]
    return planned


def check_run_folder(
    owned: OwnedFolder,
    names: Collection[str],
    copied: Mapping[str, Path | None],
    *,
    overwrite: bool,
) -> list[str]:
    """Refuse a folder in which a run cannot put files of these names.

    copied: the inputs that go into the results as they are, by the name that they get.
    Returns the names at which those lie already.
    """
    if not overwrite and (earlier := sorted(owned.earlier() - {owned.record})):
        raise InputError(
            f"{owned.path}: it already holds {earlier[0].partition('/')[0]}, which these results "
            "would replace or mix with. Choose another --outdir, or give --overwrite."
        )
    unchanged = [
        name
        for name in names
        if (source := copied.get(Path(name).name)) and is_same_file(owned.path / name, source)
    ]
    owned.check(names, unchanged=unchanged)
    return unchanged
