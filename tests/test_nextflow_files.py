"""The pipeline's files agree with each other and with the command line."""

import json
import re
import tomllib

import jsonschema
import pytest
import yaml
from command_options import options_of
from nextflow_runs import PROJECT
from packaging.requirements import Requirement
from sweepflow_scripts import STEPS

from sweepflow import __version__

SCHEMA = json.loads((PROJECT / "nextflow_schema.json").read_text())
PARAMETERS = {
    name: definition
    for group in SCHEMA["$defs"].values()
    for name, definition in group["properties"].items()
}
MODULES = sorted(path.parent for path in PROJECT.glob("modules/*/main.nf"))


def test_schema_is_valid_and_accepts_the_configs_defaults():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    lines = re.findall(r"(\w+) += (.*)", (PROJECT / "conf/parameters.config").read_text())
    given = {name: yaml.safe_load(value) for name, value in lines if value != "null"}
    jsonschema.validate(given | {"outdir": "out"}, SCHEMA)
    for wrong in ({}, {"outdir": "out", "fdr": 1}, {"outdir": "out", "architecture": "other"}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(given | wrong, SCHEMA)


def test_every_file_of_run_is_staged_by_the_workflows():
    code = "".join(path.read_text() for path in PROJECT.glob("workflows/*.nf"))
    staged = set(re.findall(r"settings\.files\.(\w+)", code))
    staged |= set(re.findall(r"'(\w+)'", "".join(re.findall(r"filesFor\(.*?\)", code))))
    files = {
        name for name, each in options_of("run").items() if each.placeholder.startswith("FILE")
    }
    assert "mask" in files and files <= staged


def test_every_step_has_a_module():
    assert set(STEPS) <= {module.name for module in MODULES}


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.name)
def test_module_is_complete_and_described(module):
    code = (module / "main.nf").read_text()
    for part in ("label '", "memory {", "time {", "conda ", "stub:", "emit: versions"):
        assert part in code
    assert f"container '{PARAMETERS['container']['default']}'" in code
    assert (module / "tests" / "main.nf.test").exists()

    described = yaml.safe_load((module / "meta.yml").read_text())
    inputs = "".join(re.findall(r"input:\n(.*)", code))
    names = {
        kind: [name for each in described[kind] for name in each] for kind in ("input", "output")
    }
    assert names["input"] == re.findall(r"(?:val|path)[( ](\w+)", inputs)
    assert names["output"] == re.findall(r"emit: (\w+)", code)

    script = code.partition("script:")[2].partition("stub:")[0]
    flags = re.findall(r"--(\w+)", script) + re.findall(r"(\w+): \w+", script)
    assert set(flags) <= options_of(module.name).keys()


def test_one_version_everywhere():
    names = ["nextflow.config", "nextflow_schema.json", "modules/environment.yml"]
    names += ["conda/meta.yaml", "CITATION.cff"]
    for name in names:
        text = (PROJECT / name).read_text()
        found = re.findall(r"(?:sweepflow[: ]|\bversion += ['\"]|\nversion: )(\d+\.\d+\.\d+)", text)
        assert set(found) == {__version__}, name


def test_the_lock_lies_within_the_projects_ranges():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    locked = dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", (PROJECT / "constraints.txt").read_text()))
    for each in map(
        Requirement, project["dependencies"] + project["optional-dependencies"]["test"]
    ):
        assert locked.get(each.name.lower(), "0") in each.specifier, f"{each}: run `make lock`"


def test_the_conda_recipe_has_the_projects_dependencies():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    wanted = {at.partition(";")[0].replace("-cpu", "") for at in project["dependencies"]}
    recipe = yaml.safe_load(re.sub(r"{[{%].*[%}]}", "", (PROJECT / "conda/meta.yaml").read_text()))
    found = {each.replace(" ", "") for each in recipe["requirements"]["run"]}
    assert found == wanted | {"python" + project["requires-python"]}


def test_every_folder_of_the_library_is_installed():
    settings = tomllib.loads((PROJECT / "pyproject.toml").read_text())["tool"]["setuptools"]
    folders = {path.parent.relative_to(PROJECT / "src") for path in PROJECT.glob("src/**/*.py")}
    assert {".".join(folder.parts) for folder in folders} <= set(settings["packages"])
