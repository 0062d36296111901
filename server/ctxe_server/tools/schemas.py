"""The tools as JSON schemas, for a model's tool-use API."""

from collections.abc import Iterable
from typing import Any, TypedDict

from ctxe_index.errors import InputError
from ctxe_server.checking import STRINGS, Field, fields_of, suggestion
from ctxe_server.tools import COMMANDS, load_tool

EVERYDAY_TOOLS = (
    "project_symbols_find",
    "project_read",
    "project_references",
    "project_imports",
    "project_map",
    "project_slice_read",
    "project_json_read",
)
"""What an agent needs on every task."""

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", STRINGS: "array"}


class ToolSchema(TypedDict):
    name: str
    description: str
    inputSchema: dict[str, Any]


def tool_schemas(names: Iterable[str], *, everyday: bool) -> list[ToolSchema]:
    """An `everyday` schema is short: it leaves out bounds, defaults and the rarer arguments, which still work."""
    return [_schema(tool_called(name), everyday) for name in names]


def tool_called(name: str) -> str:
    """The tool of this name, or of this shell subcommand."""
    for tool, command in COMMANDS.items():
        if name in (tool, command):
            return tool
    cure = suggestion(name, COMMANDS) or f"; use {', '.join(COMMANDS)}"
    raise InputError(f"unknown tool {name[:60]!r}{cure}")


def _schema(name: str, everyday: bool) -> ToolSchema:
    tool = load_tool(name)
    fields = [field for field in fields_of(tool.arguments) if field.spec.everyday or field.required or not everyday]
    properties = {field.wire_name: _property(field) | ({} if everyday else _limits(field)) for field in fields}
    schema: dict[str, Any] = {"type": "object", "properties": properties}
    if required := [field.wire_name for field in fields if field.required]:
        schema["required"] = required
    # A continuation may name an argument that the short schema leaves out, so only the full one is closed.
    if not everyday:
        schema["additionalProperties"] = False
    return ToolSchema(name=name, description=tool.summary, inputSchema=schema)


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
