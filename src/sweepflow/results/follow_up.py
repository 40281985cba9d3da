"""What a population's folder keeps so that `call`, `rank` and `explain` can be run on it again."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.features.rows import by_window_size, concatenate
from sweepflow.formats.gene_sets import write_gene_sets
from sweepflow.formats.genes import Annotation
from sweepflow.models.scores import Scores, write_scores
from sweepflow.ranking.store import Ranking, write_ranking
from sweepflow.results.folder import (
    FOLLOW_UP,
    GENES,
    KEPT_RANKING,
    KEPT_SCORES,
    KEPT_SETS,
    MODEL,
    scan_folders,
)
from sweepflow.results.naming import Catalogue
from sweepflow.results.population import genes_of
from sweepflow.results.store import read_optional
from sweepflow.runtime.archive import open_archive
from sweepflow.runtime.owned_folder import CALLS_RECORD, recorded_files

_PATTERNS = {
    "scores": f"{FOLLOW_UP}/*.scores",
    "features": f"{FOLLOW_UP}/*.features",
    "model": MODEL,
}
_REMEDIES = {
    "scores": "Give a population's folder, such as OUTDIR/all, or files from predict. Release "
    "0.1.0 kept none in its folders.",
    "features": "Give a population's folder, such as OUTDIR/all, or files from featurize. Those "
    "of a network that reads SNPs are not kept, since they hold genotypes.",
    "model": "Give --model.",
}


def keep_inputs(
    folder: Path, parts: Sequence[Scores], rankings: Sequence[Ranking], catalogue: Catalogue | None
) -> None:
    """Those of `call`. Its genes are in their table already."""
    by_size = by_window_size(parts)
    folders = dict(zip(by_size, scan_folders(folder, [at or 0 for at in by_size]), strict=True))
    for size, own in by_size.items():
        for name, observed in zip(KEPT_SCORES, (True, False), strict=True):
            if chosen := [part for part in own if bool(part.observed) == observed]:
                write_scores(folders[size] / name, concatenate(chosen))
    for ranking in rankings:
        if scan := folders.get(ranking.subject.window_size):
            write_ranking(scan / KEPT_RANKING, ranking)
    if catalogue and catalogue.sets:
        write_gene_sets(folder / KEPT_SETS, catalogue.sets)


def kept_beside_scores(paths: Sequence[Path]) -> tuple[list[Path], Annotation | None, Path | None]:
    """The rankings, genes and gene sets of any folder of results among the paths."""
    folders = [path for path in paths if is_population(path)]
    rankings = [at for folder in folders for at in _within(folder, KEPT_RANKING)]
    for folder in folders:
        own = GENES in recorded_files(folder, CALLS_RECORD)
        if own and (table := read_optional(folder, "genes")):
            genes = Annotation(folder / GENES, genes_of(table))
            return rankings, genes, next(folder.glob(KEPT_SETS), None)
    return rankings, None, None


def _within(folder: Path, pattern: str) -> list[Path]:
    """At any window size."""
    places = (folder, *sorted(folder.glob("[0-9]*/")))
    return [at for place in places for at in sorted(place.glob(pattern))]


def may_be_kept(features: Path) -> bool:
    """Not if they list the SNPs, which a folder of results never does."""
    with open_archive(features, "features") as archive:
        return not archive.names("ragged/")


def is_population(path: Path) -> bool:
    return (path / "summary.json").exists()


def kept_files(paths: Sequence[Path], kind: str) -> list[Path]:
    """The paths, with each folder of results replaced by its scores, features or model."""
    found = []
    for path in paths:
        if not is_population(path) and (kind == "features" or not path.is_dir()):
            found.append(path)
            continue
        if not (own := _within(path, _PATTERNS[kind])):
            raise InputError(f"{path}: it holds no {kind}. {_REMEDIES[kind]}")
        found += own
    return found
