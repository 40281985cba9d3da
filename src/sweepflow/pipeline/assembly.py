"""Gathering a data set's files for Nextflow to publish, under the rules of a results folder."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.core.records import JsonRecord
from sweepflow.pipeline.plan import DataSet
from sweepflow.report.terminal import closing_summary
from sweepflow.results.failures import read_failures, write_failures
from sweepflow.results.folder import (
    FAILURES,
    MODEL,
    NEXTFLOW,
    OBSERVATION,
    SCENARIO,
    VERSIONS,
    check_run_folder,
    folder_name,
    planned_names,
    run_folder,
)
from sweepflow.results.follow_up import may_be_kept
from sweepflow.results.store import read_populations
from sweepflow.runtime.owned_folder import RUN_RECORD, files_at, files_within, write_record


class Assembly(JsonRecord):
    """What Nextflow knows of a data set. Files are named by their real paths or URIs.

    session: that of the run, which keeps it when it is resumed, and may then replace its own.
    places: where each of the files that come with this goes; with none, the folder is only checked.
    """

    plan: DataSet
    outdir: str
    session: str
    populations: list[str]
    inputs: dict[str, list[str]]
    places: list[str]


def summary_of(assembly: Assembly, staged: Path) -> str:
    """What `run` would end with."""
    if assembly.plan.train_only:
        return f"Models: {assembly.outdir}"
    names = (*map(folder_name, assembly.populations), FAILURES)
    results = read_populations([staged / name for name in names if name in assembly.places])
    return closing_summary(results, assembly.outdir)


def assemble(assembly: Assembly, files: Sequence[Path], earlier: Path, staged: Path) -> list[str]:
    """Fill `staged`, and return the files and then folders that have to leave the results folder.

    earlier: that folder as the task sees it, which is not changed.
    """
    plan, top = assembly.plan, assembly.outdir.rstrip("/") + "/"
    within = {
        name: [earlier / uri.removeprefix(top) for uri in uris if uri.startswith(top)]
        for name, uris in assembly.inputs.items()
    }
    owned = run_folder(earlier, [path for paths in within.values() for path in paths])
    for place, source in zip(assembly.places, files, strict=True):
        if place.endswith(".features") and not may_be_kept(source):
            continue
        (staged / place).parent.mkdir(parents=True, exist_ok=True)
        if place == FAILURES:
            write_failures(staged / place, read_failures(source))
        elif source.is_dir():
            shutil.copytree(source, staged / place, dirs_exist_ok=True)
        else:
            shutil.copyfile(source, staged / place)

    sizes = [scan.window_size for scan in plan.scans if scan.window_size]
    planned = planned_names(assembly.populations, sizes, plan.files, scans=not plan.train_only)
    planned.append(NEXTFLOW)
    # Nextflow writes this last, and that of a sample sheet above the data sets' folders.
    names = {*(files_within(staged) or planned), *[VERSIONS] * (not plan.id)}
    has_data = plan.toy or "vcf" in plan.files or "plink" in plan.files
    roles = {MODEL: "model"} if has_data else {SCENARIO: "scenario", OBSERVATION: "observation"}
    copied = {name: next(iter(within.get(role, [])), None) for name, role in roles.items()}
    is_own = any(
        assembly.session in (earlier / at).read_text() for at in files_at(earlier, [NEXTFLOW])
    )
    try:
        unchanged = check_run_folder(owned, names, copied, overwrite=plan.overwrite or is_own)
    except InputError as error:
        remedy = " Then run again with -resume." * bool(files)
        raise InputError(str(error).replace(str(earlier), assembly.outdir, 1) + remedy) from None
    if not files:
        return []
    for name in unchanged:
        (staged / name).unlink()
    stale = owned.stale(names)
    write_record(staged / RUN_RECORD, names | owned.earlier() - stale - {RUN_RECORD})

    def folders_of(paths: Iterable[str]) -> set[str]:
        return {str(parent) for path in paths for parent in Path(path).parents[:-1]}

    return [*sorted(stale), *sorted(folders_of(stale) - folders_of(names), reverse=True)]
