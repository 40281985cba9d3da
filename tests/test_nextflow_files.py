"""The pipeline's files agree with each other and with the command line."""

import json
import re
import tomllib

import jsonschema
import pytest
import yaml
from command_options import options_of
from nextflow_runs import PROJECT

from sweepflow import __version__
from sweepflow.architectures import DEFAULT_ARCHITECTURE
from sweepflow.command import STEPS
from sweepflow.models.balancing import LEAST_PER_CLASS
from sweepflow.options import LEAST_SCAN_REPLICATES

SCHEMA = json.loads((PROJECT / "nextflow_schema.json").read_text())
PARAMETERS = {
    name: definition
    for group in SCHEMA["$defs"].values()
    for name, definition in group["properties"].items()
}
MODULES = sorted(path.parent for path in PROJECT.glob("modules/*/main.nf"))


def test_schema_is_valid_and_has_the_configs_parameters_and_defaults():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    block = re.search(r"\nparams \{(.*?)\}", (PROJECT / "nextflow.config").read_text(), re.DOTALL)
    config = {name: yaml.safe_load(value) for name, value in re.findall(r"(\w+) += (.*)", block[1])}
    assert config == {name: definition.get("default") for name, definition in PARAMETERS.items()}
    given = {name: value for name, value in config.items() if value is not None}
    jsonschema.validate(given | {"outdir": "out"}, SCHEMA)


def test_schema_has_the_options_of_run():
    options = options_of("run")
    assert options.keys() - PARAMETERS.keys() == {"threads", "check"}
    for name in options.keys() & PARAMETERS.keys():
        definition, action = PARAMETERS[name], options[name]
        assert definition.get("default") == action.default, name
        assert definition.get("enum") == action.choices, name
        if definition["type"] == "integer":
            action.type(str(definition["minimum"]))
            action.type(str(definition.get("maximum", 2**32 - 1)))
    assert PARAMETERS["replicates"]["minimum"] == LEAST_PER_CLASS
    rules = (PROJECT / "workflows" / "data_sets.nf").read_text()
    assert f"given.replicates < {LEAST_SCAN_REPLICATES})" in rules
    assert DEFAULT_ARCHITECTURE in PARAMETERS["architecture"]["description"]


def test_every_option_of_run_is_passed_on():
    code = "".join(path.read_text() for path in PROJECT.glob("workflows/*.nf"))
    passed = set(re.findall(r"settings\.(\w+)", code))
    passed |= set(re.findall(r"'(\w+)'", "".join(re.findall(r"subMap\(.*?\)", code))))
    assert options_of("run").keys() - passed == {"threads", "check"}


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
    for name in names:
        text = (PROJECT / name).read_text()
        found = re.findall(r"(?:sweepflow[: ]|version += ')(\d+\.\d+\.\d+)", text)
        assert set(found) == {__version__}, name


def test_constraints_hold_the_projects_pins():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    pins = {
        each.lower() for each in project["dependencies"] + project["optional-dependencies"]["test"]
    }
    missing = pins - set((PROJECT / "constraints.txt").read_text().splitlines())
    assert not missing, "run `python tools/pin.py`"
