"""Writes what the extension takes from the server's definitions: chat tools, settings, and the tools' types."""

import json
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict

from ctxe_server.inputs.fields import STRINGS, Field, fields_of
from ctxe_server.inputs.settings import CLIENT_ONLY, Settings
from ctxe_server.tools import CATALOG, COMMANDS

EXTENSION = Path(__file__).resolve().parent.parent
MANIFEST = EXTENSION / "package.json"
LANGUAGES = EXTENSION / "src" / "languages.json"
TYPES = EXTENSION / "src" / "server" / "tools.generated.ts"

JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", STRINGS: "array"}
TYPESCRIPT_TYPES = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "unknown"}
NAVIGATION_CHOICES = {
    "auto": "On, unless an extension that is known to serve this language is enabled.",
    "on": "Always. Beside another extension, results may appear twice.",
    "off": "Never. The commands, the side bar and the chat's tools still cover this language.",
}


def generated_files() -> dict[Path, str]:
    return {MANIFEST: _manifest(), TYPES: _types()}


def _manifest() -> str:
    manifest = json.loads(MANIFEST.read_bytes())
    contributes = manifest["contributes"]
    languages = json.loads(LANGUAGES.read_bytes())
    navigation = {f"ctxe.navigation.{name}": _navigation(language["label"]) for name, language in languages.items()}
    server = {f"ctxe.{field.wire_name}": _setting(field) for field in fields_of(Settings)}
    contributes["configuration"][1:] = [
        {"title": "Navigation", "properties": navigation},
        {"title": "Server", "properties": server},
    ]
    contributes["languageModelTools"] = [
        {
            "name": tool["name"],
            "displayName": f"ctxe {COMMANDS[tool['name']]}",
            "toolReferenceName": f"ctxe_{COMMANDS[tool['name']]}",
            "canBeReferencedInPrompt": True,
            "userDescription": tool["description"],
            "modelDescription": tool["description"],
            "inputSchema": tool["inputSchema"],
        }
        for tool in CATALOG.schemas(COMMANDS, everyday=True)
    ]
    return json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"


def _navigation(label: str) -> dict[str, Any]:
    return {
        "type": "string",
        "enum": list(NAVIGATION_CHOICES),
        "enumDescriptions": list(NAVIGATION_CHOICES.values()),
        "default": "auto",
        "description": f"Whether ctxe answers definitions, references, hovers and symbols in {label} files.",
    }


def _setting(field: Field) -> dict[str, Any]:
    spec = field.spec
    schema = {
        "type": JSON_TYPES[field.type],
        "items": {"type": "string"} if field.type == STRINGS else None,
        "default": field.default,
        "minimum": spec.minimum,
        "maximum": spec.maximum,
        "scope": "machine" if field.name in CLIENT_ONLY else "window",
        "description": f"{spec.help[0].upper()}{spec.help[1:]}.",
    }
    return {key: value for key, value in schema.items() if value is not None}


def _types() -> str:
    tools = []
    for name in COMMANDS:
        tool = CATALOG.load(name)
        arguments = [
            f"{field.wire_name}{'' if field.required else '?'}: {_argument_type(field)}"
            for field in fields_of(tool.arguments)
        ]
        result = _type(get_type_hints(tool.run)["return"], 2)
        tools.append(f"{name}: {_object([f'arguments: {_object(arguments, 2)}', f'result: {result}'], 1)}")
    heading = "// Written by `npm run generate` from the server's definitions."
    return f"{heading}\n\nexport interface Tools {_object(tools, 0)}\n"


def _argument_type(field: Field) -> str:
    """A list of one string may be given as that string."""
    return _type(str | STRINGS if field.type == STRINGS else field.type, 3)


def _type(hint: Any, depth: int) -> str:
    origin, members = get_origin(hint), get_args(hint)
    if is_typeddict(hint):
        hints = get_type_hints(hint, include_extras=True)
        return _object([_member(key, value, depth + 1) for key, value in hints.items()], depth)
    if origin is Literal:
        return " | ".join(map(json.dumps, members))
    if origin in (Union, UnionType):
        return " | ".join(_type(member, depth) for member in members)
    if origin in (list, tuple):
        return f"Array<{_type(members[0], depth)}>"
    if origin is dict:
        return f"Record<string, {_type(members[1], depth)}>"
    return TYPESCRIPT_TYPES[hint]


def _member(key: str, hint: Any, depth: int) -> str:
    if get_origin(hint) is NotRequired:
        return f"{key}?: {_type(get_args(hint)[0], depth)}"
    return f"{key}: {_type(hint, depth)}"


def _object(members: list[str], depth: int) -> str:
    indent = "  " * depth
    return "{\n" + "".join(f"{indent}  {member};\n" for member in members) + indent + "}"


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
