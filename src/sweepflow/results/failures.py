"""failures.json: the populations of a run that could not be analysed, each with its cause."""

import re
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from sweepflow.core.errors import InputError
from sweepflow.runtime.output import write_json


class _Failure(BaseModel):
    population: str
    cause: str


def write_failures(path: Path, causes: Mapping[str, str]) -> None:
    rows = [{"population": name, "cause": _anonymous(cause)} for name, cause in causes.items()]
    write_json(path, rows)


def read_failures(path: Path) -> dict[str, str]:
    try:
        rows = TypeAdapter(list[_Failure]).validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(
            f"{path}: this is neither a folder from `sweepflow call` nor a run's failures.json. "
            "Give each population's folder, such as OUTDIR/all."
        ) from None
    return {row.population: _anonymous(row.cause) for row in rows}


def _anonymous(cause: str) -> str:
    """Results are passed around, so the one cause that names a sample loses that name."""
    return re.sub("(a )?sample .*is polyploid", "a sample is polyploid", cause)
