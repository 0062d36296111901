"""A table of tools, and their JSON schemas for a model's tool-use API."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from ctxe_index.base.errors import InputError
from ctxe_server.inputs.fields import STRINGS, Field, fields_of, suggestion

if TYPE_CHECKING:
    from ctxe_server.calls.definition import Tool

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", STRINGS: "array"}


class ToolSchema(TypedDict):
    name: str
    description: str
    inputSchema: dict[str, Any]


class Catalog(NamedTuple):
    package: str
    commands: Mapping[str, str]
    """Each tool's shell subcommand, which is also the name of its module in the package."""

    def load(self, name: str) -> Tool[Any, Any]:
        """A tool's module is imported on first use, which keeps the shell quick."""
        tool: Tool[Any, Any] = import_module(f"{self.package}.{self.commands[name]}").TOOL
        return tool

    def named(self, name: str) -> str:
        """The tool of this name, or of this shell subcommand."""
        for tool, command in self.commands.items():
            if name in (tool, command):
                return tool
        cure = suggestion(name, self.commands) or f"; use {', '.join(self.commands)}"
        raise InputError(f"unknown tool {name[:60]!r}{cure}")

    def schemas(self, names: Iterable[str], *, everyday: bool) -> list[ToolSchema]:
        """An `everyday` schema is short: it leaves out bounds, defaults and the rarer arguments, which still work."""
        return [_schema(self.load(self.named(name)), everyday) for name in names]


def _schema(tool: Tool[Any, Any], everyday: bool) -> ToolSchema:
    fields = [field for field in fields_of(tool.arguments) if field.spec.everyday or field.required or not everyday]
    properties = {field.wire_name: _property(field) | ({} if everyday else _limits(field)) for field in fields}
    schema: dict[str, Any] = {"type": "object", "properties": properties}
    if required := [field.wire_name for field in fields if field.required]:
        schema["required"] = required
    # A continuation may name an argument that the short schema leaves out, so only the full one is closed.
    if not everyday:
        schema["additionalProperties"] = False
    return ToolSchema(name=tool.name, description=tool.summary, inputSchema=schema)


def _property(field: Field) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": "string" if field.choices else _JSON_TYPES[field.type]}
    if field.choices:
        schema["enum"] = list(field.choices)
    if field.type == STRINGS:
        schema["items"] = {"type": "string"}
    return schema | {"description": field.spec.help}


def _limits(field: Field) -> dict[str, Any]:
    default = None if field.required or field.default in ("", ()) else field.default
    limits = {"default": default, "minimum": field.spec.minimum, "maximum": field.spec.maximum}
    return {key: value for key, value in limits.items() if value is not None}
