"""Write constraints.txt from the installed versions of all that sweepflow and its tests need.

After changing a dependency in pyproject.toml, install it with pip and run `python tools/pin.py`.
"""

import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = Path(__file__).parents[1]


def gather(requirements: list[str], extras: set[str], found: dict[str, str]) -> dict[str, str]:
    for requirement in map(Requirement, requirements):
        marker, name = requirement.marker, canonicalize_name(requirement.name)
        applies = not marker or any(marker.evaluate({"extra": each}) for each in {"", *extras})
        if applies and (name not in found or requirement.extras):
            found[name] = metadata.version(name)
            gather(metadata.requires(name) or [], requirement.extras, found)
    return found


if __name__ == "__main__":
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    found = gather(project["dependencies"] + project["optional-dependencies"]["test"], set(), {})
    lines = ["# Written by tools/pin.py. These versions were tested together."]
    lines += [f"{name}=={version}" for name, version in sorted(found.items())]
    (PROJECT / "constraints.txt").write_text("\n".join(lines) + "\n")
