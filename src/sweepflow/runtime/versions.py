"""What is installed. Nextflow resumes a task only while this stays the same."""

import hashlib
import platform
import re
from importlib import metadata
from pathlib import Path

import sweepflow


def code_digest(*others: Path) -> str:
    """Of the library's code and data files, wherever it is installed, and of other folders."""
    digest = hashlib.sha256()
    for folder in (Path(sweepflow.__path__[0]), *others):
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder)
            if path.is_file() and not any(at.startswith((".", "__pycache__")) for at in name.parts):
                digest.update(f"{name}\0".encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def version_of(package: str) -> str:
    """TensorFlow's smaller build has a name of its own."""
    found = (
        each for name in (package, f"{package}-cpu") for each in metadata.distributions(name=name)
    )
    return next(found).version


def installation(*scripts: Path) -> dict[str, str]:
    required = [each for each in metadata.requires("sweepflow") or [] if "extra ==" not in each]
    names = [re.split(r"[^\w.-]", each)[0].removesuffix("-cpu") for each in required]
    found = {"sweepflow": sweepflow.__version__, "code": code_digest(*scripts)}
    return found | {"python": platform.python_version()} | {at: version_of(at) for at in names}
