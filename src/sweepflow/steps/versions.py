"""The `versions` command. Nextflow resumes a task only while its answer stays the same."""

import hashlib
import json
import platform
import re
from importlib import metadata
from pathlib import Path

import sweepflow_scripts

import sweepflow


def code_digest() -> str:
    """Of the installed code and its data files, wherever they are installed."""
    digest = hashlib.sha256()
    for package in (sweepflow, sweepflow_scripts):
        folder = Path(package.__path__[0])
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder)
            if path.is_file() and not any(
                part.startswith((".", "__pycache__")) for part in name.parts
            ):
                digest.update(f"{name}\0".encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def versions() -> None:
    required = [each for each in metadata.requires("sweepflow") or [] if "extra ==" not in each]
    names = [re.split(r"[^\w.-]", each)[0] for each in required]
    found = {"sweepflow": sweepflow.__version__, "code": code_digest()}
    found["python"] = platform.python_version()
    print(json.dumps(found | {name: metadata.version(name) for name in names}, indent=1))
