"""What an MCP client is told of the server. Every token here is paid on every turn of a conversation."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from ctxe_index.base.errors import InputError
from ctxe_server.tools import CATALOG, COMMANDS, EVERYDAY_TOOLS, WRITING_TOOLS

INSTRUCTIONS = (
    "Always-fresh code index. Prefer these tools to grep and to reading whole files."
    " They take names, so call project_read or project_references directly. New task: project_map."
)
GROUPS = {"all": tuple(COMMANDS), "default": EVERYDAY_TOOLS}
PROMPT, PROMPT_TOOL = "context", "context_report"


class Listing(NamedTuple):
    tools: list[dict[str, Any]]
    """As on the wire."""
    instructions: str | None
    allowed: Sequence[str]

    @property
    def text(self) -> str:
        """What a connection is charged for."""
        return json.dumps({"tools": self.tools}, separators=(",", ":")) + (self.instructions or "")


def listing(chosen: Sequence[str] = ()) -> Listing:
    """The everyday tools in short, or the chosen tools and groups in full.

    An answer may point to a tool that the default leaves out, so only a chosen list forbids the rest.
    A tool that writes is served only if it was chosen.
    """
    names = list(dict.fromkeys(name for word in chosen for name in GROUPS.get(word) or [_tool(word)]))
    schemas = CATALOG.schemas(names or EVERYDAY_TOOLS, everyday=not names)
    allowed = names or [name for name in COMMANDS if name not in WRITING_TOOLS]
    instructions = INSTRUCTIONS if set(allowed).issuperset(EVERYDAY_TOOLS) else None
    tools = [{**schema, "annotations": {"readOnlyHint": schema["name"] not in WRITING_TOOLS}} for schema in schemas]
    return Listing(tools, instructions, allowed)


def prompts() -> list[dict[str, Any]]:
    """The window report, for a person to ask for. Its tool's module is heavy, so it is described here."""
    log = {"name": "log", "description": "conversation log (default: this project's latest)"}
    return [{"name": PROMPT, "description": "How full the context window is, and what fills it.", "arguments": [log]}]


def _tool(word: str) -> str:
    try:
        return CATALOG.named(word)
    except InputError as error:
        raise InputError(f"--tools takes all, default or names of tools: {error}") from None
