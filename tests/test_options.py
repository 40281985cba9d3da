"""An option is declared once, and means the same however it is given."""

import re
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from sweepflow_scripts import COMMANDS, script

from sweepflow import api
from sweepflow.core.errors import InputError
from sweepflow.core.options import declared
from sweepflow.pipeline.command import build_parser
from sweepflow.pipeline.settings import RunSettings
from tools.generate import generated_files


@pytest.mark.parametrize("path", generated_files(), ids=lambda path: path.name)
def test_a_generated_file_is_up_to_date(path):
    assert path.read_text(encoding="utf-8") == generated_files()[path], "run `make generate`"


def test_a_program_may_give_text_and_single_values():
    typed = RunSettings(
        vcf=[Path("a")], outdir=Path("o"), window_size=[50_000], fdr=0.1, phased=True
    )
    assert RunSettings(vcf="a", outdir="o", window_size="50,000", fdr="0.1", phased="TRUE") == typed
    assert (
        RunSettings(
            vcf="a", outdir="o", window_size=np.array([5e4]), fdr=0.1, phased=True, mask=None
        )
        == typed
    )
    words = ["--vcf", "a", "--outdir", "o", "--window-size", "50_000", "--fdr", "0.1", "--phased"]
    parsed = vars(build_parser(RunSettings).parse_args(words))
    del parsed["given"]
    assert RunSettings(**parsed) == typed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fdr": 5}, "--fdr: expected a number between 0 and 1, not '5'"),
        ({"fdr": float("nan")}, "--fdr: expected a number"),
        ({"replicates": 100.5}, "--replicates: expected a whole number"),
        ({"architecture": "cnn"}, "--architecture: expected one of density, "),
        ({"samples": ["a", "b"]}, "--samples: expected one value"),
        ({"vcf": []}, "--vcf is missing"),
        ({"phased": "no"}, "--phased: expected true or false"),
        ({"mask_keep": "good"}, "--mask-keep needs --mask"),
        ({"bands": "thesis"}, "--bands is for --architecture bandpass"),
    ],
)
def test_python_refuses_what_the_command_line_does(tmp_path, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        api.run(**{"vcf": "absent", "outdir": tmp_path / "out"} | options)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_field_of_a_scripts_settings_is_an_option(command):
    settings = script(command).Settings
    assert {each.name for each in fields(settings)} == {each.name for each in declared(settings)}
