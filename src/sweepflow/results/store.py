"""The one writer and the one reader of results. docs/results.md describes the files."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from sweepflow.calling.summary import Summary
from sweepflow.core.errors import InputError
from sweepflow.core.frames import CLASSES
from sweepflow.core.records import JsonRecord
from sweepflow.core.wording import printable
from sweepflow.formats.contig_names import ContigNames
from sweepflow.formats.table import write_table
from sweepflow.formats.text import open_text
from sweepflow.results.failures import read_failures
from sweepflow.results.folder import (
    EXPLANATIONS,
    FAILURES,
    GENE_SETS,
    GENES,
    SENTENCES,
    VARIANTS,
    run_folder,
)
from sweepflow.results.population import NAMING_COLUMNS, Population, Results, contigs_of
from sweepflow.results.table import Table
from sweepflow.runtime.output import write_json

Kind = TypeVar("Kind", bound=BaseModel)

_TEXT_COLUMNS = ("chrom", "status", "class", "flag", "name", "explanation")
# A few cells of these are very long, which would widen all the others in an array of text.
_LONG_COLUMNS = (
    *(*NAMING_COLUMNS, "id", "ref", "alt", "allele", "state", "gene", "strand", "description"),
    *("gene_set", "genes_in_regions"),
)
_POSITION_COLUMNS = ("start", "end", "peak", "peak_window", "position_low", "position_high")
_PLACE = ("chrom", "start", "end", "class", "p_sweep", "q_value", "evidence", "flag")
_WINDOW_COLUMNS = (*_PLACE, "status", *(f"p_{name}" for name in CLASSES))
_CANDIDATE_COLUMNS = (*_PLACE, "peak", "p_hard", "p_soft")
# By the name of each in a `Population`: its file, the columns that it needs, and its whole numbers.
_OPTIONAL = {
    "variants": (
        VARIANTS,
        ("chrom", "id", "probability", "in_credible_set"),
        ("region", "position"),
    ),
    "genes": (GENES, ("gene", "chrom", "start", "end", "strand", "id", "description"), ()),
    "gene_sets": (GENE_SETS, ("gene_set", "p_value", "q_value"), ("genes", "regions")),
}
_REMEDY = "Give the folders that `sweepflow call` wrote, unchanged."


class _Sizes(BaseModel):
    window_sizes: list[int] | None = None


class _Reconciled(JsonRecord):
    """summary.json of a population that was scanned at several window sizes."""

    window_sizes: list[int] = Field(min_length=1)
    fdr: float
    regions: int


def write_population(folder: Path, population: Population) -> None:
    """With several sizes each gets a folder, and `folder` itself their reconciled candidates."""
    summary: JsonRecord = population.summary
    for scan in population.sizes:
        write_population(folder / str(scan.summary.window_size), scan)
    if sizes := [scan.summary.window_size for scan in population.sizes]:
        fdr, regions = population.summary.fdr, len(population.sweeps)
        summary = _Reconciled(window_sizes=sizes, fdr=fdr, regions=regions)
    else:
        write_table(folder / "windows.tsv", population.windows.columns)
    write_table(folder / "candidates.tsv", population.candidates.columns)
    write_table(folder / "sweeps.tsv", population.sweeps.columns)
    write_table(folder / "sweeps.bed", _bed(population.sweeps), header=False)
    for name, (file, _, _) in _OPTIONAL.items():
        if (table := getattr(population, name)) is not None:
            write_table(folder / file, table.columns)
    write_json(folder / "summary.json", summary.as_json())


def _bed(regions: Table) -> dict[str, np.ndarray]:
    """BED8: the score is 1000 times p_sweep, and the thick part is the peak."""
    columns = {name: regions[name] for name in ("chrom", "start", "end", "class")}
    columns["score"] = (1000 * regions["p_sweep"]).round().astype(int)
    columns["strand"] = np.full(len(regions["chrom"]), ".")
    return columns | {"thick_start": regions["peak"], "thick_end": regions["peak"] + 1}


def _column(name: str, cells: Sequence[str], counts: Sequence[str]) -> np.ndarray:
    if name in (*_POSITION_COLUMNS, "window_size", "credible_set", *counts):
        return np.array(cells, dtype=np.int64)
    if name == "in_credible_set":
        return np.array(cells, dtype=str) == "true"
    if name in (*_TEXT_COLUMNS, *_LONG_COLUMNS):
        # `write_table` puts a quote before what a spreadsheet would run.
        guarded = ("'=", "'+", "'-", "'@")
        plain = {cell: printable(cell[cell.startswith(guarded) :]) for cell in set(cells)}
        return np.array([plain[cell] for cell in cells], object if name in _LONG_COLUMNS else str)
    return np.array(["nan" if cell == "NA" else cell for cell in cells], dtype=np.float64)


def _read_table(
    path: Path, required: Sequence[str], rows: int | None = None, counts: Sequence[str] = ()
) -> Table:
    """rows: as many as summary.json counts. counts: its own columns of whole numbers."""
    _require(path)
    # An allele may be as long as a structural variant.
    csv.field_size_limit(max(csv.field_size_limit(), path.stat().st_size))
    try:
        with open_text(path) as file:
            columns = list(zip(*csv.reader(file, delimiter="\t"), strict=True))
        table = Table({cells[0]: _column(cells[0], cells[1:], counts) for cells in columns})
    except (ValueError, csv.Error) as error:
        raise InputError(
            f"{path}: a row is cut short or has text for a number. {_REMEDY}"
        ) from error
    if absent := [name for name in required if name not in table]:
        raise InputError(f"{path}: it has no column {absent[0]}. {_REMEDY}")
    if rows not in (None, len(table)):
        raise InputError(
            f"{path}: it has {len(table):,} rows, where summary.json counts {rows:,}. {_REMEDY}"
        )
    return table


def read_optional(folder: Path, name: str) -> Table | None:
    """A population's `variants`, `genes` or `gene_sets`, if its folder has them."""
    file, required, counts = _OPTIONAL[name]
    path = folder / file
    return _read_table(path, (*required, *counts), counts=counts) if path.is_file() else None


def _require(path: Path) -> None:
    if not path.is_file():
        raise InputError(
            f"{path.parent}: there is no {path.name} in it. Give each population's folder from "
            "`sweepflow call`, such as OUTDIR/all."
        )


def _read_summary(folder: Path, kind: type[Kind]) -> Kind:
    _require(folder / "summary.json")
    try:
        return kind.model_validate_json((folder / "summary.json").read_bytes())
    except ValidationError as error:
        problem = error.errors()[0]
        cause = " ".join([*map(str, problem["loc"]), problem["msg"].lower()])
        raise InputError(f"{folder / 'summary.json'}: {cause}. {_REMEDY}") from error


def _read_candidates(folder: Path, regions: int) -> tuple[Table, Table]:
    sweeps = _read_table(folder / "sweeps.tsv", _CANDIDATE_COLUMNS, regions)
    return _read_table(folder / "candidates.tsv", _CANDIDATE_COLUMNS), sweeps


def _read_population(folder: Path) -> Population:
    if _read_summary(folder, _Sizes).window_sizes is None:
        summary = _read_summary(folder, Summary)
        windows = _read_table(
            folder / "windows.tsv", _WINDOW_COLUMNS, sum(summary.windows.values())
        )
        tables = _read_candidates(folder, summary.regions)
        population = Population(printable(summary.population), summary, windows, *tables)
    else:
        reconciled = _read_summary(folder, _Reconciled)
        sizes = [_read_population(folder / str(size)) for size in reconciled.window_sizes]
        population = Population.across(sizes, *_read_candidates(folder, reconciled.regions))
    if (path := folder / EXPLANATIONS / SENTENCES).is_file():
        explained = _read_table(path, ("chrom", "start", "class", "explanation"))
        population = replace(population, explanations=explained)
    # A table that the user put there is none of the results.
    made = {"variants": "variant", "genes": "genes", "gene_sets": "genes"}
    optional: dict[str, Any] = {
        name: read_optional(folder, name) for name in _OPTIONAL if made[name] in population.sweeps
    }
    population = replace(population, **optional)
    for each in population.shown:
        if len(population.rows_in(each.chrom, each.start, each.end)) == 0:
            raise InputError(
                f"{folder}: its candidate at {each.chrom}:{each.start + 1:,} is not in "
                f"windows.tsv. {_REMEDY}"
            )
    return population


def _respelled(population: Population, known: Sequence[str]) -> Population:
    """With its contigs named as other populations name them, so that chr2 and 2 are compared."""
    names = ContigNames([name for name in known if name not in population.contigs])
    spelling = {name: names.find(name) or name for name in population.contigs.keys() - set(known)}
    changes: dict[str, Any] = {"sizes": [_respelled(each, known) for each in population.sizes]}
    for name in ("windows", "candidates", "sweeps", "explanations", "variants", "genes"):
        if table := getattr(population, name):
            chrom = np.array([spelling.get(each, each) for each in table["chrom"].tolist()])
            changes[name] = Table(table.columns | {"chrom": chrom})
    return replace(population, **changes)


def read_populations(paths: Sequence[Path]) -> Results:
    """From folders of `call`, and any failures.json of their run.

    Populations of one name, such as `all` from separate runs, are numbered in this order.
    """
    files = [path for path in paths if path.is_file()]
    failures = {name: cause for path in files for name, cause in read_failures(path).items()}
    found: list[Population] = []
    for folder in [path for path in paths if path not in files] or paths:
        found.append(_respelled(_read_population(folder), contigs_of(found)))
    uses = Counter(population.name for population in found)
    numbered = [
        replace(each, name=f"{each.name} ({number})") if uses[each.name] > 1 else each
        for number, each in enumerate(found, start=1)
    ]
    return Results(numbered, failures)


def read_results(outdir: Path | str) -> Results:
    """Of a run's folder, or of one population's within it."""
    outdir = Path(outdir)
    recorded = {outdir / name for name in run_folder(outdir).earlier()}
    # A user's own copy of a population's folder is not on the run's record.
    summaries = set(outdir.glob("*/summary.json"))
    if not (summaries & recorded) and ((outdir / "summary.json").exists() or not summaries):
        return read_populations([outdir])
    folders = sorted(path.parent for path in summaries & recorded or summaries)
    return read_populations([*folders, *recorded & {outdir / FAILURES}])
