"""The folder of a run's results, which appear together and never mix with another run's."""

import contextlib
import shutil
import tempfile
import urllib.parse
from collections.abc import Iterator, Sequence
from pathlib import Path

from sweepflow.errors import InputError
from sweepflow.formats.figures_folder import listed_files

REPORT, FIGURES = "report.html", "figures"
SCENARIO, MODEL = "scenario.yaml", "classifier.model"
EXPLANATIONS, SENTENCES = "explanations", "explanations.tsv"
CALLS = ("windows.tsv", "candidates.tsv", "sweeps.tsv", "sweeps.bed", "summary.json")
_RESULTS = (*CALLS, SCENARIO, "scenario.observation", MODEL)


def folder_name(population: str) -> str:
    """A population's name with all but letters, digits, - and _ percent-encoded."""
    return urllib.parse.quote(population, safe="").replace(".", "%2E").replace("~", "%7E")


def _earlier_results(outdir: Path) -> list[Path]:
    folders = {path.parent for path in outdir.glob("*/summary.json")}
    tables = ("windows.tsv", "candidates.tsv")
    return sorted(each for each in folders if any((each / name).exists() for name in tables))


def remove_results(folder: Path, names: Sequence[str] = _RESULTS) -> None:
    """Those of one population, with its window sizes' and its explanations."""
    inner_folders = [each for each in _earlier_results(folder) if each.name.isdecimal()]
    for inner in inner_folders:
        remove_results(inner, names)
    for path in [*listed_files(folder / EXPLANATIONS), *(folder / name for name in names)]:
        path.unlink(missing_ok=True)
    for emptied in (folder / EXPLANATIONS, *inner_folders):
        with contextlib.suppress(OSError):
            emptied.rmdir()


@contextlib.contextmanager
def new_results(outdir: Path, names: list[str], overwrite: bool) -> Iterator[tuple[Path, Path]]:
    """Yield a folder for the results, whose top-level `names` are known, and one for scratch files.

    The results move into `outdir` only if the block succeeds. An earlier run's files are then
    deleted, but only those of the names that a run writes: others stay.
    """
    earlier = _earlier_results(outdir)
    taken = earlier + [outdir / name for name in names if (outdir / name).exists()]
    if taken and not overwrite:
        raise InputError(
            f"{outdir}: it already holds {taken[0].name}, which these results would replace or mix "
            "with. Choose another --outdir, or give --overwrite."
        )
    existed = outdir.exists()
    outdir.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=outdir, prefix=".unfinished-") as folder:
            results, scratch = Path(folder) / "results", Path(folder) / "scratch"
            yield results, scratch
            files = sorted(path for path in results.rglob("*") if path.is_file())
            for path in listed_files(outdir / FIGURES) if files else []:
                path.unlink()
            for old in earlier if files else []:
                remove_results(old)
                with contextlib.suppress(OSError):
                    old.rmdir()
            for path in files:
                target = outdir / path.relative_to(results)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(path, target)
    finally:
        if not existed and not any(outdir.iterdir()):
            outdir.rmdir()
