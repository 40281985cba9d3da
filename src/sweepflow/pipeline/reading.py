"""Reading the genotypes for all populations: in one go, or in the shards of a run."""

import functools
from collections.abc import Sequence
from pathlib import Path

from sweepflow.core.errors import InputError
from sweepflow.extraction.dataset import Dataset
from sweepflow.extraction.options import SplitOptions
from sweepflow.extraction.populations import Population, SampleTable
from sweepflow.extraction.reader import Reader, open_readers
from sweepflow.extraction.split import Watch, shards_of, split
from sweepflow.results.folder import folder_name
from sweepflow.runtime.archive import archive_kind
from sweepflow.runtime.options import Shards
from sweepflow.runtime.output import whole_folder
from sweepflow.runtime.parallel import ordered_map


def records_path(folder: Path, population: str) -> Path:
    return folder / f"{folder_name(population)}.records"


def split_into(
    folder: Path,
    options: SplitOptions,
    requested: Sequence[str],
    part: Shards,
    contrasts: Sequence[str] = (),
) -> dict[str, Path]:
    """Returns each population's file. requested: by default all that are large enough."""
    files = open_readers(options)
    table = SampleTable(files, options.samples, options.population_column)
    paths = {
        name: records_path(folder, name)
        for name in (*table.choose_against(requested, contrasts), *contrasts)
    }
    for path in paths.values():
        if path.exists() and archive_kind(path) != "records":
            raise InputError(f"{path}: another kind of file is there. Choose another --outdir.")
    split(files, {path: table.population(name) for name, path in paths.items()}, options, part)
    return paths


def _read_shard(
    shard: tuple[Path, Reader, Shards],
    populations: Sequence[Population],
    options: SplitOptions,
    watch: Watch | None,
) -> set[tuple[str, bool]]:
    """Without a watch, it returns what that would have been told."""
    (folder, file, part), seen = shard, set()
    with whole_folder(folder) as scratch:
        outputs = {records_path(scratch, each.name): each for each in populations}
        split([file], outputs, options, part, watch or (lambda *told: seen.add(told)))
    return seen


def read_shards(
    folder: Path,
    files: Sequence[Reader],
    populations: Sequence[Population],
    dataset: Dataset,
    options: SplitOptions,
    threads: int,
) -> list[Path]:
    """Returns the folder of each shard. Those that are there already are not read again."""
    shards = [
        (folder / f"{files.index(file)}-{part.shard}-of-{part.shards}", file, part)
        for file, part in shards_of(files)
    ]
    left = [shard for shard in shards if not shard[0].exists()]
    watch = dataset.admit if min(threads, len(left)) == 1 else None
    work = functools.partial(_read_shard, populations=populations, options=options, watch=watch)
    for seen in ordered_map(work, left, threads, "Reading the genotypes" * (len(left) > 1)):
        for told in sorted(seen):
            dataset.admit(*told)
    return [shard[0] for shard in shards]
