"""The pipeline's schema, and its parameters' defaults."""

import json
import re
from pathlib import Path
from typing import Any

from sweepflow.core.options import Option, declared
from sweepflow.pipeline.settings import Launch, NextflowSettings
from tools.generate.wording import NOTICE, default_of, how_to_list, sentence

_TYPES = {bool: "boolean", int: "integer", float: "number"}


def _definition(option: Option) -> dict[str, Any]:
    kind = "string" if option.several else _TYPES.get(option.type, "string")
    found: dict[str, Any] = {"type": kind, "description": sentence(option)}
    if option.type is Path:
        found["format"] = "directory-path" if option.written else "file-path"
        found["format"] += "-pattern" * option.several
        found["description"] += " For several, give a pattern in quotes." * option.several
    elif option.several:
        found["description"] += how_to_list(option)
    elif option.choices:
        found["enum"] = list(option.choices)
    elif kind in ("integer", "number"):
        closed = option.closed or kind == "integer"
        keys = ("minimum", "maximum") if closed else ("exclusiveMinimum", "exclusiveMaximum")
        found |= dict(zip(keys, option.limits, strict=True))
    return found if (default := default_of(option)) is None else found | {"default": default}


def schema() -> str:
    groups: dict[str, Any] = {}
    for option in sorted(declared(NextflowSettings), key=lambda at: at.group.title == Launch.title):
        title = option.group.title
        empty = {"title": title, "type": "object", "properties": {}}
        group = groups.setdefault(re.sub(r"\W+", "_", title.lower()), empty)
        group["properties"][option.name] = _definition(option)
        if option.written:
            group.setdefault("required", []).append(option.name)
    content = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": NOTICE,
        "title": "sweepflow's parameters",
        "description": "Find hard and soft selective sweeps in a population's VCF",
        "type": "object",
        "$defs": groups,
        "allOf": [{"$ref": f"#/$defs/{name}"} for name in groups],
    }
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def defaults() -> str:
    options = declared(NextflowSettings)
    width = max(len(option.name) for option in options)
    values = (json.dumps(default_of(option)).replace('"', "'") for option in options)
    lines = (
        f"    {at.name:<{width}} = {value}\n" for at, value in zip(options, values, strict=True)
    )
    return f"// {NOTICE}\nparams {{\n{''.join(lines)}}}\n"
