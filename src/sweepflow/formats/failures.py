"""failures.json: the populations of a run that could not be analysed, each with its cause."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from sweepflow.errors import InputError
from sweepflow.formats.output import write_text


class _Failure(BaseModel):
    population: str
    cause: str


def write_failures(path: Path, causes: Mapping[str, str]) -> None:
    """Results are passed around, so the one cause that names a sample loses that name."""
    rows = [
        {
            "population": name,
            "cause": re.sub("sample .+ is polyploid", "a sample is polyploid", cause),
        }
        for name, cause in causes.items()
    ]
    write_text(path, json.dumps(rows, indent=1) + "\n")


def read_failures(path: Path) -> dict[str, str]:
    try:
        rows = TypeAdapter(list[_Failure]).validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(
            f"{path}: this is neither a folder from `sweepflow call` nor a run's failures.json. "
            "Give each population's folder, such as OUTDIR/all."
        ) from None
    return {row.population: row.cause for row in rows}
