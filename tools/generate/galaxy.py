"""For each Galaxy tool, a macro with its form and a token with its words of the command.

An option is in Galaxy if it has a label. The tools themselves name their inputs and outputs.
"""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sweepflow_scripts import STEPS, script

from sweepflow.core.options import REQUIRED, Option, declared
from sweepflow.extraction.options import ReadOptions
from sweepflow.models.options import TrainingOptions
from sweepflow.models.registry import ARCHITECTURES, DEFAULT_ARCHITECTURE
from sweepflow.scenario.options import KnownOptions
from tools.generate.wording import NOTICE, default_of, how_to_list, sentence

_SECTIONS = {ReadOptions.title: "filters", KnownOptions.title: "known"}
# In the order that the IUC's standards ask for.
_ATTRIBUTES = (
    *("type", "format", "min", "truevalue", "max", "falsevalue", "value"),
    *("optional", "multiple", "label", "help"),
)
_OF_TRAINING = [each.name for each in declared(TrainingOptions) if each.group is TrainingOptions]


def _add_parameter(parent: Element, option: Option) -> None:
    default = default_of(option)
    parameter = SubElement(parent, "param", argument=option.flag)
    found = {"label": option.label, "help": sentence(option)}
    if option.formats:
        found |= {"type": "data", "format": option.formats}
        found |= {"multiple": "true"} if option.several else {}
    elif option.type is bool:
        found |= {"type": "boolean", "truevalue": option.flag, "falsevalue": ""}
        default = False
    elif option.choices:
        found["type"], default = "select", default or DEFAULT_ARCHITECTURE
        for choice in option.choices:
            item = SubElement(parameter, "option", value=str(choice))
            item.text = str(choice)
            if choice in ARCHITECTURES:
                item.text += f": {ARCHITECTURES[choice].description}"
            if choice == default:
                item.set("selected", "true")
    elif option.type in (int, float):
        found["type"] = "integer" if option.type is int else "float"
        found |= {"min": str(option.limits[0]), "max": str(option.limits[1])}
        found |= {} if default is None else {"value": str(default)}
    else:
        found["type"] = "text"
        found["help"] += how_to_list(option) * option.several
        # Galaxy would replace some characters of a name. It is kept whole, and quoted.
        SubElement(parameter, "sanitizer", sanitize="false")
    if default is None and option.default is not REQUIRED:
        found["optional"] = "true"
    parameter.attrib |= {name: found[name] for name in _ATTRIBUTES if name in found}


def _words(option: Option, value: str) -> list[str]:
    """value: the Cheetah variable that holds it."""
    name = option.flag.removeprefix("--")
    if option.type is bool:
        return [value]
    if not option.several or option.type is int:
        return [f"$flag('{name}', {value})"]
    items, item = f"{value} or []", "$each"
    if option.name == "vcf":
        # See the token LINK_VCFS.
        items = "$linked"
    elif option.formats == "pbed":
        # Galaxy keeps PLINK's three files as one data set, in a folder of its own.
        item = "$each.extra_files_path + '/' + str($each.metadata.base_name) + '.bed'"
    elif option.type is not Path:
        items, item = f"str({value} or '').split({option.separator!r})", "$each.strip()"
    return [f"#for $each in {items}", f"    $flag('{name}', {item})", "#end for"]


def _add_tool(root: Element, command: str) -> None:
    options = declared(script(command).Settings)
    takes_model = any(each.name == "model" for each in options)
    form, lines = SubElement(root, "xml", name=f"{command}_options"), []
    sections: dict[str, Element] = {}
    for option in (each for each in options if each.label):
        title, parent, prefix = option.group.title, form, "$"
        # A section for their one such option would only hide it.
        if title in _SECTIONS and command not in ("call", "plot"):
            if title not in sections:
                sections[title] = SubElement(form, "section", name=_SECTIONS[title], title=title)
            parent, prefix = sections[title], f"${_SECTIONS[title]}."
        if option.name == "demography":
            # A form cannot take a file or a name in one field.
            SubElement(parent, "expand", macro="demography")
            lines.append("@DEMOGRAPHY@")
            continue
        _add_parameter(parent, option)
        words = _words(option, prefix + option.name)
        replaced = takes_model and option.name in _OF_TRAINING
        lines += ["#if not $model", *words, "#end if"] if replaced else words
    token = SubElement(root, "token", name=f"@{command.upper()}_OPTIONS@")
    token.text = "\n".join(["", *lines, "    "])


def macros() -> str:
    root = Element("macros")
    for command in ("run", *STEPS):
        _add_tool(root, command)
    indent(root, "    ")
    return f"<!-- {NOTICE} -->\n{tostring(root, encoding='unicode')}\n"
