"""The plan that Nextflow follows: its data sets, their scans, and each step's options.

It runs as a task, which cannot see the user's files. So it names them, and Nextflow finds them.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sweepflow.calling.options import CallOptions, GeneSetOptions
from sweepflow.core.errors import InputError
from sweepflow.core.options import Option, Options, declared
from sweepflow.core.records import JsonRecord
from sweepflow.extraction.options import DataOptions, ReadOptions, SampleOptions, SideOptions
from sweepflow.fitting.options import FitOptions
from sweepflow.formats.table_reader import split_cells
from sweepflow.formats.text import open_text
from sweepflow.models.options import TrainingOptions
from sweepflow.models.registry import needs_only_frames
from sweepflow.pipeline.settings import Launch, NextflowSettings, Populations
from sweepflow.results.folder import VERSIONS, scan_folders
from sweepflow.runtime.options import Seed
from sweepflow.scenario.options import BUILT_IN, ContrastOptions, KnownOptions
from sweepflow.simulation.options import SimulationOptions

_OPTIONS = {each.name: each for each in declared(NextflowSettings)}
_HEADER = re.compile(r'(^|[\t,;])[ "]*id[ "]*([\t,;]|$)', re.IGNORECASE)
_COLUMNS = [name for name, each in _OPTIONS.items() if each.group.title != Launch.title]
# Options of these groups reach their steps without further ado.
_STEP_GROUPS: dict[str, tuple[type[Options], ...]] = {
    "populations": (SampleOptions, Populations, ContrastOptions),
    "split": (SampleOptions, ReadOptions, Populations, ContrastOptions),
    "extract": (SideOptions,),
    "fit": (FitOptions,),
    "simulate": (SimulationOptions,),
    "balance": (Seed,),
    "train": (TrainingOptions,),
    "rank": (SimulationOptions,),
    "call": (CallOptions,),
}


class Wanted(JsonRecord):
    """An option's files. in_sheet: a relative path starts from the sample sheet's folder."""

    patterns: list[str]
    several: bool
    in_sheet: bool


class PlannedScan(JsonRecord):
    """prefix: of its files within a population's folder."""

    window_size: int | None
    prefix: str
    trains: bool


class DataSet(JsonRecord):
    """source: how messages name where its parameters are from. options: by step, without files."""

    id: str
    source: str
    warnings: list[str]
    files: dict[str, Wanted]
    toy: bool
    train_only: bool
    overwrite: bool
    simulation_shards: int
    genome_shards: int | None
    scans: list[PlannedScan]
    options: dict[str, dict[str, Any]]


def plan(parameters: Mapping[str, Any], sheet: Path | None) -> list[DataSet]:
    """parameters: as Nextflow has them, which may be as text."""
    given = {name: value for name, value in parameters.items() if value is not None}
    if sheet is None:
        return [_data_set("", given, {}, "")]
    return [
        _data_set(name, given, cells, f"{sheet.name}, data set {name}: ")
        for name, cells in _read_sheet(sheet).items()
    ]


def _read_sheet(path: Path) -> dict[str, dict[str, str]]:
    with open_text(path) as file:
        lines = [line for line in file if line.strip(' \t\r\n,;"')]
    # Titles and comments may stand above the header.
    lines = lines[next((at for at, line in enumerate(lines) if _HEADER.search(line)), 0) :]
    if len(lines) < 2:
        raise InputError(
            f"{path.name}: it has no data sets. Write a header such as id,vcf,samples and then a "
            "row for each."
        )
    delimiter = next((each for each in "\t;" if each in lines[0]), ",")
    header, *rows = (split_cells(line, delimiter) for line in lines)
    header = [name.lower() for name in header]
    if "id" not in header or Counter(header) - Counter(["id", *_COLUMNS]):
        raise InputError(
            f"{path.name}: its header is {lines[0].strip()!r}. It needs id, and may have each of "
            f"these once: {', '.join(_COLUMNS)}."
        )
    sets: dict[str, dict[str, str]] = {}
    for row in rows:
        if len(row) > len(header):
            raise InputError(
                f"{path.name}: the row of {row[0]} has more cells than the header. Put a cell that "
                f"holds {delimiter!r} in double quotes."
            )
        cells = {name: cell for name, cell in zip(header, row, strict=False) if cell}
        name = cells.pop("id", "")
        if not re.fullmatch(r"\w[\w-]*", name, re.ASCII) or name.lower() in map(str.lower, sets):
            raise InputError(
                f"{path.name}: the id {name!r} cannot name a folder of results. Give each row its "
                "own, of letters, digits, - and _."
            )
        sets[name] = cells
    return sets


def _words(option: Option, value: Any) -> Any:
    """Nextflow gives each parameter one word, and true for one that is typed without a value."""
    text = "".join(map(str, value)) if isinstance(value, list) else str(value)
    if option.type is not bool and (text.lower() in ("", "true") or re.search("[\0-\x1f]", text)):
        raise InputError(f"{option.flag}: expected a value, on one line.")
    if option.several and option.type is not Path and not isinstance(value, list):
        return [word.strip() for word in text.split(option.separator) if word.strip()]
    return text.replace(",", ".") if option.type is float else value


def _data_set(name: str, parameters: dict[str, Any], cells: dict[str, str], source: str) -> DataSet:
    try:
        given = {at: _words(_OPTIONS[at], value) for at, value in (parameters | cells).items()}
        settings = NextflowSettings(**given)
        has_files = bool(settings.vcf or settings.plink)
        has_data = has_files or settings.toy
        if not (has_data or (settings.train_only and settings.scenario)):
            raise InputError(
                "--vcf is missing. Give VCF files, PLINK's as --plink, a sample sheet as --input, "
                "or --train-only with a --scenario."
            )
        if settings.model and settings.train_only:
            raise InputError("--model leaves nothing for --train-only to do. Give one of them.")
    except InputError as error:
        raise InputError(source + _as_parameters(str(error))) from None

    files = {
        at: Wanted(
            patterns=[*map(str, value if isinstance(value, list) else [value])],
            several=each.several,
            in_sheet=at in cells,
        )
        for at, value in given.items()
        if _is_file(each := _OPTIONS[at], value) and at in _COLUMNS
    }
    sizes = zip(settings.sizes or (None,), scan_folders(Path(), settings.sizes), strict=True)
    scans = [
        PlannedScan(window_size=size, prefix=f"{at}/".removeprefix("./"), trains=settings.trains(n))
        for n, (size, at) in enumerate(sizes)
    ]
    replicates = settings.per_class(
        segments=not needs_only_frames(settings.architecture, null=False)
    )
    return DataSet(
        id=name,
        source=source,
        warnings=[source + _as_parameters(each) for each in _warnings(settings, has_data=has_data)],
        files=files,
        toy=settings.toy and not has_files,
        train_only=settings.train_only,
        overwrite=settings.overwrite,
        simulation_shards=math.ceil(replicates / settings.replicates_per_shard),
        genome_shards=settings.genome_shards,
        scans=scans,
        options=_step_options(settings, has_data=has_data),
    )


def _warnings(settings: NextflowSettings, *, has_data: bool) -> list[str]:
    of_data = _names(DataOptions, Populations, ContrastOptions)
    of_scans = [*_names(CallOptions, GeneSetOptions), "genome_shards"]
    unused = {
        "there is no VCF": [*of_data, "mispolarisation", "max_age"] * (not has_data),
        "--train-only makes no scan": of_scans * settings.train_only,
        "the scenario gets the VCF's mask and missing calls": ["observation"] * has_data,
        "the model has its own": ["architecture"] * bool(settings.model),
    }
    return settings.warnings(unused)


def _names(*groups: type[Options]) -> list[str]:
    return [each.name for group in groups for each in declared(group)]


def _is_file(option: Option, value: object) -> bool:
    """Whether --demography names one is for Nextflow to see."""
    return option.type is Path or ("FILE" in option.metavar and str(value) not in BUILT_IN)


def _as_parameters(message: str) -> str:
    return re.sub(r"--[a-z-]+", lambda flag: "--" + flag[0][2:].replace("-", "_"), message)


def _step_options(settings: NextflowSettings, *, has_data: bool) -> dict[str, dict[str, Any]]:
    """Each gets no more than its own, so that a resumed run repeats only what has changed."""
    plain = {each.name: value for each, value in settings.given() if not _is_file(each, value)}

    def only(*groups: type[Options], also: Sequence[str] = ()) -> dict[str, Any]:
        return {name: plain[name] for name in (*_names(*groups), *also) if name in plain}

    options = {step: only(*groups) for step, groups in _STEP_GROUPS.items()}
    # A fitted scenario holds what the user knows. Without data, the simulator is told instead.
    options["fit" if has_data else "simulate"] |= only(KnownOptions, also=["scenario"])
    options["fit"]["any_window_size"] = settings.one_model and bool(settings.model)
    options["simulate"] |= {} if settings.model else only(also=["architecture"])
    options["predict"] = {"any_window_size": settings.one_model}
    options["featurize"] = (
        {} if settings.model else only(also=["architecture", *["phased"] * (not has_data)])
    )
    return options


def check_versions_file(path: Path) -> None:
    """That of a sample sheet lies in no data set's folder, and so is on no record."""
    lines = path.read_text(errors="replace").splitlines()
    if not all(re.match(r"\w+: sweepflow ", line) for line in lines):
        raise InputError(
            f"--outdir already holds a {VERSIONS} that sweepflow did not write. Move it away, or "
            "choose another --outdir."
        )
