"""Files of features. Training sets and scores are kinds of them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from sweepflow.core.frames import CENTRAL_WINDOW
from sweepflow.core.genotypes import LONGEST_CONTIG, MOST_CHROMOSOMES
from sweepflow.core.records import JsonRecord
from sweepflow.features.definition import Definition
from sweepflow.features.diploshic_sets import fvec_features, read_fvec_folder
from sweepflow.features.frames import Frames
from sweepflow.features.names import CHANNELS
from sweepflow.features.rows import (
    Agreement,
    AnyRows,
    Features,
    Origin,
    Rows,
    TrainingSet,
    concatenate,
)
from sweepflow.formats.fvec import is_fvec
from sweepflow.formats.text import rereadable
from sweepflow.runtime.archive import (
    Archive,
    ArchiveWriter,
    archive_kind,
    create_archive,
    open_archive,
    reporting_damage,
)

_NEEDED = {
    "observed": ("chrom", "start", "end", "status"),
    "training": ("label", "stream", "index"),
    "null": (
        "label",
        "stream",
        "index",
        "position",
        "selection_coefficient",
        "statistics",
        "start",
    ),
}
_NEEDED_BY_KIND = {"training": ("split",), "scores": ("log_probabilities",)}


def _prefix(part: int) -> str:
    return f"{part}/" if part else ""


def _add_part(archive: ArchiveWriter, part: Rows, prefix: str) -> None:
    archive.add(part.columns, f"{prefix}columns/")
    arrays = part.arrays
    if isinstance(arrays, Frames):
        archive.add({"centres": arrays.centres, "stretches": arrays.stretches}, f"{prefix}frames/")
        arrays = arrays.windows
    for name, array in arrays.items():
        if array.dtype == object:
            archive.add({name: np.concatenate(list(array) or [np.empty(0)])}, f"{prefix}ragged/")
            archive.add({name: np.cumsum([len(row) for row in array], dtype=int)}, f"{prefix}ends/")
        else:
            archive.add({name: array}, f"{prefix}arrays/")


def write_features(
    path: Path | str, features: Rows | Iterable[Rows], **records: JsonRecord
) -> None:
    """features: whole, or in parts, which are written as they come and can be read one by one."""
    parts = iter([features] if isinstance(features, Rows) else features)
    part: Rows | None = next(parts)
    assert part is not None
    agreement, count = Agreement(part), 0
    # Features hardly compress, but most of a null's scores are columns that repeat.
    with create_archive(path, part.kind, compress=part.kind == "scores") as archive:
        archive.metadata["definition"] = asdict(part.definition)
        while part is not None:
            agreement.add(part)
            _add_part(archive, part, _prefix(count))
            part, count = next(parts, None), count + 1
        archive.metadata |= {"origins": [at.as_json() for at in agreement.origins], "parts": count}
        archive.metadata |= {name: record.as_json() for name, record in records.items()}


def checked_definition(fields: dict[str, Any]) -> Definition:
    definition = TypeAdapter(Definition).validate_python(asdict(Definition(**fields)))
    counts = (definition.chromosomes, definition.minimum_minor_count)
    if not all(0 <= (count or 0) <= MOST_CHROMOSOMES for count in counts):
        raise ValueError(f"it is said to be of {definition.chromosomes} chromosomes")
    if definition.window_size is not None and not 0 < definition.window_size < LONGEST_CONTIG:
        raise ValueError(f"its windows are said to have {definition.window_size} bases")
    return definition


def name_first_channels(definition: dict[str, Any], arrays: Collection[str]) -> None:
    """Format 1 did not name its channels. A test holds that they are still today's."""
    definition["channels"] = {name: CHANNELS[name] for name in CHANNELS if name in arrays}


def _from_version_1(archive: Archive) -> None:
    """It had one origin, which also held the model of scores."""
    origin = archive.metadata.pop("origin")
    if "model" in origin:
        archive.metadata["model"] = origin.pop("model")
    archive.metadata |= {"origins": [origin], "parts": 1}
    name_first_channels(archive.metadata["definition"], archive.names("arrays/"))


def _as_chromosomes(columns: dict[str, np.ndarray], size: int) -> dict[str, np.ndarray]:
    """A null of format 1 has single frames. Each is a chromosome with one window to scan."""
    start = np.full(len(columns["index"]), CENTRAL_WINDOW * size)
    return {"start": start, "end": start + size}


def load_parts(path: Path, kind: type[AnyRows], **records: type[JsonRecord]) -> Iterator[AnyRows]:
    """records: the types of the fields that this kind adds."""
    with open_archive(path, kind.kind, _from_version_1) as archive:
        archive.require_keys("definition", "origins", "parts", *records)
        origins = TypeAdapter(tuple[Origin, ...]).validate_python(archive.metadata["origins"])
        definition = checked_definition(archive.metadata["definition"])
        added = {
            name: each.model_validate(archive.metadata[name]) for name, each in records.items()
        }
        if archive.names(_prefix(count := archive.metadata["parts"])):
            raise ValueError(f"it has more than the {count} parts that it declares")
        for prefix in map(_prefix, range(count)):
            arrays, columns = (
                archive.arrays(f"{prefix}arrays/"),
                archive.arrays(f"{prefix}columns/"),
            )
            for name, values in archive.arrays(f"{prefix}ragged/").items():
                ends = archive.array(f"{prefix}ends/{name}")
                arrays[name] = np.fromiter(np.split(values, ends[:-1]), object, count=len(ends))
            if origins[0].purpose == "null" and "start" not in columns:
                columns |= _as_chromosomes(columns, definition.window_size or 0)
            places = archive.arrays(f"{prefix}frames/")
            stored = Frames(arrays, **places) if places else arrays
            rows = kind(definition, stored, columns, origins, source=str(path), **added)
            _check_whole(rows)
            yield rows


def load_rows(path: Path, kind: type[AnyRows], **records: type[JsonRecord]) -> AnyRows:
    with reporting_damage(path):
        return concatenate(load_parts(path, kind, **records))


def _check_places(frames: Frames) -> None:
    [windows], (first, end) = set(map(len, frames.windows.values())), frames.stretches.T
    ordered = [
        0 * first,
        first,
        frames.centres - CENTRAL_WINDOW,
        frames.centres + CENTRAL_WINDOW + 1,
        end,
    ]
    if (np.diff(ordered, axis=0) < 0).any() or end.max(initial=0) > windows:
        raise ValueError("its frames lie beyond its windows")


def _check_whole(rows: Rows) -> None:
    arrays, by_row = rows.arrays, [*rows.columns.values()]
    if isinstance(arrays, Frames):
        _check_places(arrays)
        by_row.append(arrays.centres)
        arrays = arrays.windows
    else:
        by_row += arrays.values()
    tables = {**arrays, **rows.columns}
    needed = {*_NEEDED[rows.purpose], *_NEEDED_BY_KIND.get(rows.kind, ())}
    if "statistics" in tables:
        needed |= {"spectrum", "decay", "accessible"}
    for name, names in ({"statistics": rows.definition.names} | rows.definition.channels).items():
        if name in tables and tables[name].shape[-1] != len(names):
            raise ValueError(f"its {name} are not those that it names")
    if absent := needed - tables.keys():
        raise KeyError(min(absent))
    if len(set(map(len, by_row))) > 1:
        raise ValueError("its arrays differ in length")
    if any(each.shard[0] > each.shard[1] for each in rows.observed):
        raise ValueError("it is said to be a shard beyond the last")
    if any(
        each.purpose == "null" and None in (each.seed, each.scenario) for each in rows.simulated
    ):
        raise ValueError("it lacks the scenario or the seed of its null")


def feature_parts(path: Path | str) -> Iterator[Features]:
    """Of a file from `featurize` or `balance`, or an .fvec file or a folder of them."""
    with rereadable([Path(path)]) as [path]:
        if path.is_dir():
            yield read_fvec_folder(path)
        elif (kind := archive_kind(path)) is None and is_fvec(path):
            yield fvec_features(path)
        else:
            yield from load_parts(path, TrainingSet if kind == TrainingSet.kind else Features)


def read_features(path: Path | str) -> Features:
    """All of `feature_parts`."""
    return concatenate(feature_parts(path))
