"""The Galaxy wrappers agree with the command line. Its deployment check, galaxy.sh, runs them."""

import re
from xml.etree import ElementTree

import pytest
import yaml
from command_options import options_of
from nextflow_runs import PROJECT
from sweepflow_scripts import STEPS

from sweepflow import __version__
from sweepflow.models.registry import DEFAULT_ARCHITECTURE
from sweepflow.simulation.options import SimulationOptions

GALAXY = PROJECT / "galaxy"
MACROS = ElementTree.parse(GALAXY / "macros.xml").getroot()
MACROS.extend(ElementTree.parse(GALAXY / "options.xml").getroot())
# Options for clusters, for other programs' file formats, or for what Galaxy does itself.
LEFT_OUT = {
    "split": "shard shards",
    "run": "overwrite resume check one_model",
    "fit": "observation any_window_size",
    "simulate": "shard shards class format sample_size",
    "featurize": "shard shards class format sweep_window phased",
    "predict": "format any_window_size",
    "explain": "replicate method",
    "plot": "command",
}


def parameters_in(element):
    for child in element.iter():
        if child.tag == "param":
            yield child
        elif child.tag == "expand":
            yield from parameters_in(MACROS.find(f"xml[@name='{child.get('macro')}']"))


@pytest.mark.parametrize("command", ["run", *STEPS])
def test_wrapper_has_the_commands_options_and_defaults(command):
    tool, options = ElementTree.parse(GALAXY / f"{command}.xml"), options_of(command)
    text = tool.findtext("command")
    for token in [*MACROS.iter("token")] * 2:
        text = text.replace(token.get("name"), token.text)
    used = {name.replace("-", "_") for name in re.findall(r"(?:--|\$flag\(')(\w[\w-]*)", text)}

    for parameter in parameters_in(tool.find("inputs")):
        name = parameter.get("argument", "").removeprefix("--").replace("-", "_")
        if parameter.get("type") == "boolean" and f"${name}" in text:
            used.add(name)
        if parameter.get("value"):
            assert options[name].type(parameter.get("value")) == options[name].default, name
        if choices := [option.get("value") for option in parameter.iter("option")]:
            assert choices == [str(choice) for choice in options[name].choices]
            default = DEFAULT_ARCHITECTURE if name == "architecture" else options[name].default
            assert parameter.find("option[@selected]").get("value") == str(default)
    assert used == options.keys() - LEFT_OUT.get(command, "").split()


def test_workflow_chains_every_step_with_the_commands_defaults():
    workflow = yaml.safe_load((GALAXY / "sweepflow.gxwf.yml").read_text())
    tools = {step["tool_id"].removeprefix("sweepflow_") for step in workflow["steps"].values()}
    assert tools == set(STEPS) - {"split"}
    assert workflow["inputs"]["replicates"].get("default") == SimulationOptions().replicates
    assert workflow["inputs"]["architecture"]["default"] == DEFAULT_ARCHITECTURE


def test_the_files_that_the_wrappers_tests_name_are_there_and_small():
    named = {
        element.get("file") or element.get("value")
        for tool in GALAXY.glob("*.xml")
        for element in ElementTree.parse(tool).iterfind("tests//*")
        if element.get("file") or element.get("ftype")
    }
    folder = GALAXY / "test-data"
    sizes = {
        str(at.relative_to(folder)): at.stat().st_size for at in folder.rglob("*") if at.is_file()
    }
    assert named == sizes.keys() and max(sizes.values()) < 1e6


def test_wrappers_have_the_projects_version():
    assert MACROS.findtext("token[@name='@TOOL_VERSION@']") == __version__
