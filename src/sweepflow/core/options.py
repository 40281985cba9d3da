"""Declaring options. The parser, Nextflow's schema, Galaxy's forms and the reference follow.

A group of options is a dataclass, and lies beside the code that uses it. Modules that hold one
import nothing heavy, so that --help stays instant.
"""

import dataclasses
import inspect
import math
import re
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from sweepflow.core.errors import InputError

REQUIRED: Any = dataclasses.MISSING


@dataclass(frozen=True)
class Option:
    """All but `name`, `type`, `several` and `group` are the arguments of `option`.

    label: its title in a form. formats: Galaxy's names for the files that it takes.
    limits: the lowest and highest number, which a float may equal only if it is `closed`.
    separator: between several values, where they are typed as one word. None is any space.
    written: it names an output. needs: the option without which it means nothing.
    """

    name: str
    type: Any
    several: bool
    group: type["Options"]
    default: Any
    help: str
    metavar: str = ""
    label: str = ""
    formats: str = ""
    choices: Sequence[Any] = ()
    limits: tuple[float, float] = (0, 2**32 - 1)
    closed: bool = False
    separator: str | None = None
    positional: bool = False
    written: bool = False
    needs: str = ""

    @property
    def flag(self) -> str:
        return "--" + self.name.rstrip("_").replace("_", "-")

    @property
    def writes_a_file(self) -> bool:
        """And not a folder, which has rules of its own."""
        return self.written and self.metavar != "DIR"

    @property
    def placeholder(self) -> str:
        """What stands for its value in help."""
        by_type = {Path: "FILE", int: "N", float: "X"}.get(self.type, "")
        return self.metavar or "|".join(map(str, self.choices)) or by_type

    def parse(self, text: str) -> Any:
        """One value. A ValueError says what was expected."""
        low, high = self.limits
        value: Any
        if self.type is bool:
            value, expected = {"true": True, "false": False}.get(text.lower()), "true or false"
        elif self.choices:
            value = {str(each): each for each in self.choices}.get(text.removesuffix(".0"))
            expected = f"one of {', '.join(map(str, self.choices))}"
        elif self.type is int:
            # pandas writes 4000.0 in a column that has an empty cell.
            digits = re.sub(r"[,_]|\.0$", "", text)
            value = int(digits) if digits.isdecimal() and low <= int(digits) <= high else None
            expected = f"a whole number from {low:,} to {high:,}"
        elif self.type is float:
            number = _number(text)
            inside = low <= number <= high if self.closed else low < number < high
            value = number if inside else None
            span = f"from {low} to {high}" if self.closed else f"between {low} and {high}"
            expected = f"a number {span}"
        else:
            return self.type(text)
        if value is None:
            raise ValueError(f"expected {expected}, not {text!r}")
        return value

    def checked(self, value: object) -> Any:
        """A value as a program gives it: text will do for any type, and one item for a list."""
        if value is None and self.default is not REQUIRED:
            return self.default
        single = isinstance(value, str | bytes) or not isinstance(value, typing.Iterable)
        values: Any = [value] if single else list(typing.cast(Any, value))
        if value is None or (not values and self.default is REQUIRED):
            raise ValueError("expected a value")
        if not (single or self.several):
            raise ValueError("expected one value, not a list")
        parsed = tuple(self.parse(str(each)) for each in values)
        return parsed if self.several else parsed[0]


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def option(default: Any, help: str, metavar: str = "", **details: Any) -> Any:
    """A field of `Options`, whose annotation gives the type. details: see `Option`."""
    metadata = {"help": help, "metavar": metavar, **details}
    return dataclasses.field(default=default, metadata=metadata)


@typing.dataclass_transform(kw_only_default=True, frozen_default=True)
class _Frozen:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)


class Options(_Frozen):
    """Groups are joined by inheritance. Values are checked as one is made, however they came.

    title: heads the options that a group itself declares.
    """

    title: ClassVar[str] = ""

    def __post_init__(self) -> None:
        for each in declared(type(self)):
            try:
                object.__setattr__(self, each.name, each.checked(getattr(self, each.name)))
            except ValueError as error:
                raise InputError(f"{each.flag}: {error}.") from None
        for each, value in self.given():
            if each.needs and value and not getattr(self, each.needs):
                needed = each.needs.replace("_", "-")
                raise InputError(f"{each.flag} needs --{needed}, the file that it describes.")
        self.validate()

    def validate(self) -> None:
        """Refuse options that cannot go together. A group calls `super().validate()` too."""

    def given(self) -> list[tuple[Option, Any]]:
        """The options that have a value."""
        pairs = [(each, getattr(self, each.name)) for each in declared(type(self))]
        return [(each, at) for each, at in pairs if at is not False and at not in (None, ())]

    def input_files(self) -> list[Path]:
        """Every file that may be read. A group adds those that its options only imply."""
        return [
            path
            for each, value in self.given()
            if each.type is Path and not each.written
            for path in (value if each.several else [value])
        ]


def declared(options: type[Options]) -> list[Option]:
    """Those of the class's bases in their order, and then its own."""
    bases = [base for base in options.__bases__ if issubclass(base, Options)]
    found = {each.name: each for base in bases for each in declared(base)}
    for name, hint in inspect.get_annotations(options).items():
        if (field := vars(options)["__dataclass_fields__"][name]).metadata:
            several, kind = typing.get_origin(hint) is Sequence, (*typing.get_args(hint), hint)[0]
            found[name] = Option(name, kind, several, options, field.default, **field.metadata)
    return list(found.values())
