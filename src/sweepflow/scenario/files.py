"""Reading and writing scenarios, and the file of templates that travels with one."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pydantic
import yaml

from sweepflow.core.errors import InputError
from sweepflow.core.genotypes import Genotypes
from sweepflow.observation.observe import templates_of
from sweepflow.runtime.archive import archive_kind, create_archive, open_archive
from sweepflow.runtime.blocks import pack_block, unpack_block
from sweepflow.runtime.output import write_text
from sweepflow.scenario.model import Scenario
from sweepflow.scenario.options import BUILT_IN


class _Loader(yaml.SafeLoader):
    """YAML forbids repeated keys, but PyYAML would silently take the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in keys[:index]:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} is repeated", key.start_mark)
        return super().construct_mapping(node, deep)


def parse_scenario(fields: Any, source: object) -> Scenario:
    """Check a scenario's fields. An error names the source and every key at fault."""
    if not isinstance(fields, dict):
        raise InputError(f"{source}: not a scenario, which is YAML with keys such as sample_size.")
    try:
        return Scenario.model_validate(fields)
    except pydantic.ValidationError as error:
        faults = []
        for fault in error.errors():
            key = ".".join(str(part) for part in fault["loc"] if part != "fixed") or "scenario"
            if fault["type"] == "extra_forbidden":
                faults.append(f"{key} is not a key of a scenario")
            elif fault["type"] == "missing":
                faults.append(f"{key} is missing")
            else:
                value = "" if isinstance(fault["input"], dict | list) else f" = {fault['input']}"
                faults.append(f"{key}{value}: {fault['msg'].removeprefix('Value error, ')}")
        raise InputError(f"{source}: {'; '.join(faults)}. See docs/scenarios.md.") from None


def load_scenario(source: str | Path) -> Scenario:
    """Load a scenario file, or a built-in scenario by its name."""
    path = BUILT_IN.get(str(source), Path(source))
    if not path.exists():
        raise InputError(
            f"{source}: no such scenario file. The built-in scenarios are {', '.join(BUILT_IN)}."
        )
    try:
        with path.open("rb") as file:
            return parse_scenario(yaml.load(file, _Loader), source)
    except (yaml.YAMLError, RecursionError) as error:
        reason = " ".join(str(error).split())
        raise InputError(f"{source}: not valid YAML ({reason}). Correct it.") from None


def save_scenario(
    path: Path | str,
    scenario: Scenario,
    templates: Sequence[Genotypes],
    templates_path: Path | None = None,
) -> None:
    """Write a scenario and its templates, by default beside it as NAME.observation."""
    if templates:
        templates_path = templates_path or Path(path).with_suffix(".observation")
        with create_archive(templates_path, "observation") as archive:
            archive.add(block := pack_block(templates))
        link = {"file": templates_path.name, "checksum": checksum_of(block)}
        scenario = scenario.changed(observation=scenario.observation.changed(**link))
    fields = scenario.model_dump(mode="json", exclude_none=True)
    text = yaml.safe_dump(
        fields, sort_keys=False, default_flow_style=None, allow_unicode=True, width=100
    )
    write_text(Path(path), f"# Scaled: {scenario.describe_scaled()}\n{text}")


def scenario_files(scenario: Scenario | None, source: str | Path | None) -> list[Path]:
    """The scenario's own file and that of its templates, as far as it has them."""
    if scenario is None or source is None or str(source) in BUILT_IN:
        return []
    beside = [Path(source).parent / name for name in [scenario.observation.file] if name]
    return [Path(source), *beside]


def holds_templates_of(path: Path, scenario: Scenario) -> bool:
    is_observation = path.is_file() and archive_kind(path) == "observation"
    return is_observation and _checksum(path) == scenario.observation.checksum


def load_templates(
    scenario: Scenario, source: str | Path, templates_path: Path | None = None
) -> list[Genotypes]:
    """The templates of the scenario that was loaded from `source`; see `observe`."""
    observation = scenario.observation
    if observation.file is None:
        if templates_path:
            raise InputError(f"{source}: it has no observation file. Leave out --observation.")
        return []
    path = templates_path or Path(source).parent / observation.file
    if not path.exists():
        raise InputError(
            f"{source}: its observation file {path} is missing. Keep the two files together, or "
            "give --observation."
        )
    if observation.checksum not in (None, _checksum(path)):
        raise InputError(
            f"{path}: not the observation file of {source}. Give the one from its fit."
        )
    with open_archive(path, "observation") as archive:
        templates = unpack_block(archive.arrays())
    for number, kind in enumerate(scenario.kinds):
        sizes = [kind.sample_size, *([kind.contrast.sample_size] if kind.contrast else [])]
        for second, size in enumerate(sizes):
            own = templates_of(templates, number, second=bool(second))
            shapes = {(each.chromosomes, each.end) for each in own}
            for chromosomes, length in shapes - {(size, kind.frame_length)}:
                raise InputError(
                    f"{source}: its mask and missing calls are those of {chromosomes} chromosomes "
                    f"and frames of {length:,} bp, not of {size} and "
                    f"{kind.frame_length:,}. Pass it to `sweepflow fit --scenario` with the data, "
                    "or delete observation.file."
                )
    return templates


def checksum_of(block: Mapping[str, np.ndarray]) -> str:
    """Of templates, as `pack_block` gives them."""
    content = b"".join(array.tobytes() for array in block.values())
    return f"sha256-{hashlib.sha256(content).hexdigest()[:16]}"


def _checksum(path: Path) -> str:
    with open_archive(path, "observation") as archive:
        return checksum_of(archive.arrays())
