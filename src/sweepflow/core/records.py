"""The bases of values that are stored as text, and check themselves when they are read."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def changed(self, **fields: Any) -> Self:
        return self.model_validate({**dict(self), **fields})


class JsonRecord(Record):
    """One that sweepflow writes. A field that it was not given is not written."""

    model_config = ConfigDict(allow_inf_nan=True, ser_json_inf_nan="constants")

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)
