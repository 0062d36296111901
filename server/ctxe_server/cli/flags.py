"""Command-line flags, made from the fields of arguments and settings."""

import argparse
from collections.abc import Iterable
from typing import Any, NoReturn

from ctxe_index.base.errors import InputError
from ctxe_server.inputs.fields import STRINGS, Field, check, fields_of
from ctxe_server.inputs.settings import Layer, Settings

SETTING = "setting_"
POSITIONAL = "positional_"


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str) -> None:
        epilog = "Each setting is also a flag, such as --max-hits 20 or --exclude 'vendor/'."
        super().__init__(f"ctxe {command}", description=description, epilog=epilog, allow_abbrev=False)
        self.flags_with_value: set[str] = set()

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")

    def add_fields(self, fields: Iterable[Field]) -> None:
        for field in fields:
            help = field.spec.help.replace("%", "%%") + (f" ({', '.join(field.choices)})" if field.choices else "")
            if field.spec.positional:
                count = "*" if field.type == STRINGS else "?"
                self.add_argument(POSITIONAL + field.name, nargs=count, metavar=field.name.upper(), help=help)
            self._add_flag(field, field.name, argparse.SUPPRESS if field.spec.positional else help)

    def add_settings(self) -> None:
        for field in fields_of(Settings):
            self._add_flag(field, SETTING + field.name, argparse.SUPPRESS)

    def _add_flag(self, field: Field, dest: str, help: str) -> None:
        # Values stay strings here: the checks that every bridge shares convert them.
        if field.type is bool:
            self.add_argument(field.flag, dest=dest, action=argparse.BooleanOptionalAction, help=help)
        else:
            self.flags_with_value.add(field.flag)
            action = "append" if field.type == STRINGS else "store"
            self.add_argument(
                field.flag, dest=dest, action=action, metavar=field.name.split("_")[-1].upper(), help=help
            )


def given_fields(options: argparse.Namespace, fields: Iterable[Field]) -> dict[str, Any]:
    """The fields that the command line gave, by wire name."""
    given = {}
    for field in fields:
        flagged, positional = getattr(options, field.name), getattr(options, POSITIONAL + field.name, None)
        if positional not in (None, []):
            if flagged is not None and field.type != STRINGS:
                raise InputError(f"{field.wire_name} is given twice; drop {field.flag}")
            given[field.wire_name] = positional + flagged if flagged else positional
        elif flagged is not None:
            given[field.wire_name] = flagged
    return given


def given_settings(options: argparse.Namespace) -> Layer:
    values = ((field, getattr(options, SETTING + field.name)) for field in fields_of(Settings))
    return Layer({field.name: check(field, value) for field, value in values if value is not None})
