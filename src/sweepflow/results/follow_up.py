"""What a population's folder keeps so that `call` and `explain` can be run on it again."""

from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.features.rows import by_window_size, concatenate
from sweepflow.models.scores import Scores, write_scores
from sweepflow.results.folder import FOLLOW_UP, KEPT_SCORES, MODEL, scan_folders
from sweepflow.runtime.archive import open_archive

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


def keep_scores(folder: Path, parts: Sequence[Scores]) -> None:
    """parts: as `call` takes them."""
    by_size = by_window_size(parts)
    for scan, own in zip(
        scan_folders(folder, [at or 0 for at in by_size]), by_size.values(), strict=True
    ):
        for name, observed in zip(KEPT_SCORES, (True, False), strict=True):
            if chosen := [part for part in own if bool(part.observed) == observed]:
                write_scores(scan / name, concatenate(chosen))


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
        places = (path, *sorted(path.glob("[0-9]*/")))
        if not (own := [at for place in places for at in sorted(place.glob(_PATTERNS[kind]))]):
            raise InputError(f"{path}: it holds no {kind}. {_REMEDIES[kind]}")
        found += own
    return found
