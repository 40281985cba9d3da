"""The page of all options."""

from sweepflow_scripts import COMMANDS, script

from sweepflow.core.options import REQUIRED, Option, declared
from sweepflow.pipeline.settings import NextflowSettings, RunSettings
from tools.generate.wording import NOTICE, default_of, sentence


def _row(option: Option, name: str) -> str:
    name = option.placeholder if option.positional else f"{name} {option.placeholder}".strip()
    default = "required" if option.default is REQUIRED else default_of(option)
    if option.name == "threads":
        default = "all cores"
    shown = "" if default is None or default is False else str(default)
    cells = (f"`{name}{'…' * option.several}`", sentence(option), shown)
    return f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in cells)} |"


def _table(rows: list[str]) -> list[str]:
    return ["| option | meaning | default |", "|---|---|---|", *rows, ""] if rows else []


def page() -> str:
    lines = [f"<!-- {NOTICE} -->", "# Options", ""]
    lines += ["In Python and in Nextflow, an option's name has underscores. … takes several.", ""]
    of_run = {each.name: each for each in declared(RunSettings)}
    for command in COMMANDS:
        options = declared(script(command).Settings)
        shared = [at for at in options if command != "run" and of_run.get(at.name) == at]
        own = sorted((at for at in options if at not in shared), key=lambda at: not at.positional)
        lines += [f"## sweepflow {command}", "", str(script(command).__doc__), ""]
        lines += _table([_row(each, each.flag) for each in own])
        lines += [f"As for `run`: {', '.join(f'`{at.flag}`' for at in shared)}.", ""] * bool(shared)
    lines += [
        "## Nextflow",
        "",
        "It has the options of `run` but `--threads`, `--resume` and `--check`, and:",
        "",
    ]
    own = [each for each in declared(NextflowSettings) if each.name not in of_run]
    return "\n".join(lines + _table([_row(each, f"--{each.name}") for each in own]))
