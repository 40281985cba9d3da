"""Write constraints.txt from the installed versions of all that sweepflow and its tests need.

After changing a dependency in pyproject.toml, install it with pip and run `python tools/pin.py`.
"""

from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def needed(name: str, extras: set[str], found: dict[str, str]) -> dict[str, str]:
    for requirement in map(Requirement, metadata.requires(name) or []):
        marker, other = requirement.marker, canonicalize_name(requirement.name)
        applies = not marker or any(marker.evaluate({"extra": each}) for each in {"", *extras})
        if applies and (other not in found or requirement.extras):
            found[other] = metadata.version(other)
            needed(other, requirement.extras, found)
    return found


if __name__ == "__main__":
    pins = [
        f"{name}=={version}" for name, version in sorted(needed("sweepflow", {"test"}, {}).items())
    ]
    lines = ["# Written by tools/pin.py. These versions were tested together.", *pins]
    (Path(__file__).parents[1] / "constraints.txt").write_text("\n".join(lines) + "\n")
