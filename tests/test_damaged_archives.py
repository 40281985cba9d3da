"""Stored files that declare absurd sizes, or have lost or gained a part, get one quick message."""

import io
import json
import resource
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import zstandard
from populations import refusal
from test_released_files import STORED

COMMANDS = {
    "all.genotypes": "featurize FILE --window-size 10000",
    "few.simulations": "featurize FILE",
    "training.set": "train FILE --architecture extra-trees",
    "extra-trees.features": f"predict FILE --model {STORED / 'extra-trees.model'}",
    "extra-trees.model": f"predict {STORED / 'extra-trees.features'} --model FILE",
    "extra-trees.scores": "call FILE",
    "scenario.observation": f"simulate --scenario {STORED / 'scenario.yaml'} --observation FILE",
}


def rewritten(folder, name, *, members=None, edit=None):
    """The command that reads a copy with other `members`, or none, and `edit`ed metadata."""
    with zipfile.ZipFile(STORED / name) as file:
        parts = {each: file.read(each) for each in file.namelist()}
    header = json.loads(parts["sweepflow.json"])
    if edit:
        edit(header["metadata"])
    parts["sweepflow.json"] = json.dumps(header)
    with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for each, content in (parts | (members(parts) if members else {})).items():
            if isinstance(content, list):
                with file.open(each, "w", force_zip64=True) as member:
                    member.writelines(content)
            elif content is not None:
                file.writestr(each, content)
    words = [folder / name if word == "FILE" else word for word in COMMANDS[name].split()]
    return [*words, "--outdir" if words[0] == "call" else "--out", folder / "out"]


def declaring(shape):
    buffer = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        buffer, {"descr": "|u1", "fortran_order": False, "shape": shape}
    )
    return buffer.getvalue()


@pytest.mark.parametrize("shape", [(10**13,), (10**13, 0)])
@pytest.mark.parametrize("name", COMMANDS)
def test_an_array_that_declares_a_huge_size(tmp_path, capsys, name, shape):
    command = rewritten(tmp_path, name, members=lambda parts: {next(iter(parts)): declaring(shape)})
    assert f"{name}: the file is damaged" in refusal(capsys, *command)


def huge_block():
    """A Zstandard frame whose header promises a terabyte."""
    frame = zstandard.FRAME_HEADER + b"\xe0" + (2**40).to_bytes(8, "little") + b"\x01\0\0"
    return declaring((len(frame),)) + frame


def contig_with(**fields):
    return lambda metadata: metadata["contigs"][0]["summary"].update(fields)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("few.simulations", {"members": lambda _: {"block0.npy": huge_block()}}),
        ("few.simulations", {"edit": lambda m: m.update(blocks=10**15)}),
        ("few.simulations", {"edit": lambda m: m["origin"].pop("scenario")}),
        ("all.genotypes", {"edit": contig_with(snps=10**12)}),
        ("all.genotypes", {"edit": contig_with(end=10**17)}),
        ("all.genotypes", {"edit": contig_with(end=10**9)}),
        ("all.genotypes", {"edit": contig_with(chromosomes=10**9)}),
        ("all.genotypes", {"edit": contig_with(novel=1)}),
        ("all.genotypes", {"members": lambda _: {"0/alleles.npy": None}}),
        ("all.genotypes", {"members": lambda _: {"sweepflow.json": "[" * 10**6}}),
        ("extra-trees.model", {"edit": lambda m: m.update(novel=1)}),
        ("extra-trees.model", {"edit": lambda m: m["origin"].clear()}),
        ("extra-trees.model", {"members": lambda _: {"roots.npy": None}}),
        ("extra-trees.features", {"edit": lambda m: m["definition"].update(novel=1)}),
        ("extra-trees.features", {"members": lambda _: {"columns/status.npy": None}}),
        ("extra-trees.scores", {"edit": lambda m: m["origin"].pop("model")}),
        ("extra-trees.scores", {"edit": lambda m: m["definition"].update(window_size="x")}),
        ("training.set", {"members": lambda _: {"columns/split.npy": declaring((0,))}}),
    ],
)
def test_unknown_absent_and_absurd_parts(tmp_path, capsys, name, change):
    assert "is damaged" in refusal(capsys, *rewritten(tmp_path, name, **change))
    assert not (tmp_path / "out").exists()


def test_a_small_file_that_unpacks_to_more_than_the_memory_allowed(tmp_path):
    size = 2**31
    bomb = [declaring((size,)), *[bytes(2**24)] * (size // 2**24)]
    command = rewritten(tmp_path, "extra-trees.model", members=lambda _: {"roots.npy": bomb})
    done = subprocess.run(
        [sys.executable, "-c", "from sweepflow_scripts import main; main()", *command],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (size, size)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "are said to unpack to" in done.stderr
