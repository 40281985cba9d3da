"""Running a script of bin/: parsing its settings, and turning what stops it into one message."""

import argparse
import functools
import io
import logging
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from sweepflow.core.errors import Failure, WorkerKilled, failure_of
from sweepflow.core.options import REQUIRED, Option, Options, declared
from sweepflow.runtime.output import protect_inputs

Settings = TypeVar("Settings", bound=Options)


class _Once(argparse.Action):
    """Stores an option's value. argparse itself would drop all but the last in silence."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: Any, value: Any, option: str | None = None
    ) -> None:
        earlier = vars(namespace).setdefault("given", {}).setdefault(self.dest, value)
        if earlier != value:
            # Adding a number or a choice to the end of a command is a usual way to change it.
            if not (self.choices or isinstance(value, int | float)):
                parser.error(f"{option} is given twice, as {earlier} and as {value}. It takes one.")
            print(f"{option} is given twice, so {value} replaces {earlier}.", file=sys.stderr)
        setattr(namespace, self.dest, value)


def _parse(option: Option, text: str) -> Any:
    try:
        return option.parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def build_parser(settings: type[Options], **details: Any) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        allow_abbrev=False, argument_default=argparse.SUPPRESS, **details
    )
    options = declared(settings)
    titles = dict.fromkeys(each.group.title for each in options if each.group.title)
    groups = {title: parser.add_argument_group(title.lower()) for title in titles}
    for each in options:
        shown = each.type is not bool and each.default not in (None, (), REQUIRED)
        text = (each.help + f" (default: {each.default})" * shown).replace("%", "%%")
        add = functools.partial(groups.get(each.group.title, parser).add_argument, help=text)
        value: dict[str, Any] = {"type": functools.partial(_parse, each), "action": _Once}
        value |= {"metavar": each.placeholder, "choices": each.choices or None}
        if each.several:
            # Beside positional files, an option that took several values would swallow them.
            greedy = each.positional or not any(other.positional for other in options)
            value |= {"action": "extend", "nargs": "+" if greedy else 1}
        if each.positional:
            add(each.name, **value)
        elif each.type is bool:
            add(each.flag, action="store_true")
        else:
            add(each.flag, dest=each.name, required=each.default is REQUIRED, **value)
    return parser


class Log(logging.StreamHandler):
    """Marks warnings, so that they can be found in a task's log, and keeps them for the end."""

    warnings: ClassVar[dict[str, None]] = {}

    def format(self, record: logging.LogRecord) -> str:
        text = logging.Formatter().format(record)
        if record.levelno != logging.WARNING or not record.name.startswith("sweepflow"):
            return text
        self.warnings[text := f"Warning: {text}"] = None
        return text


def _stop(number: int, _frame: object) -> None:
    """Schedulers stop a job with SIGTERM; leaving by an exception removes unfinished files."""
    raise KeyboardInterrupt(number)


def check_outputs(settings: Options, *implied: Path) -> None:
    """Refuse an output that would replace an input. implied: inputs that no option names."""
    outputs = {each.flag: path for each, path in settings.given() if each.writes_a_file}
    protect_inputs(outputs, [*settings.input_files(), *implied])


def run_script(
    main: Callable[[Settings], None],
    settings: type[Settings],
    arguments: Sequence[str] | None = None,
    name: str | None = None,
) -> None:
    """A script imports the library within its `main`, which keeps --help instant."""
    parser = build_parser(settings, prog=name, description=sys.modules[main.__module__].__doc__)
    values = vars(parser.parse_args(arguments))
    values.pop("given", None)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A cluster's locale may lack a letter of a population's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(handlers=[Log()])
    logging.getLogger("sweepflow").setLevel(logging.INFO)
    # Cores are for --threads to share out. NumPy's own threads would spin on all of them.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    signal.signal(signal.SIGTERM, _stop)
    try:
        check_outputs(given := settings(**values))
        main(given)
    except (Failure, OSError) as error:
        failure = failure_of(error) if isinstance(error, OSError) else error
        parser.exit(failure.status, f"sweepflow: error: {failure}\n")
    except MemoryError:
        parser.exit(WorkerKilled.status, "sweepflow: error: out of memory. Give the job more.\n")
    except KeyboardInterrupt as stop:
        parser.exit(128 + (stop.args or [signal.SIGINT])[0], "sweepflow: interrupted.\n")
