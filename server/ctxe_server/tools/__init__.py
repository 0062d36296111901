"""The table of tools. A tool's module is imported on first use, which keeps the shell quick."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ctxe_server.tools.definition import Tool

# Each tool's shell subcommand, which is also the name of its module.
COMMANDS = {
    "project_index_status": "status",
    "project_files": "files",
    "project_symbols_find": "find",
    "project_imports": "imports",
    "project_read": "read",
    "project_slice_read": "slice",
    "project_json_read": "json",
    "project_references": "refs",
    "project_map": "map",
    "project_cost_probe": "probe",
    "project_savings": "savings",
    "context_report": "context",
}


def load_tool(name: str) -> Tool[Any, Any]:
    tool: Tool[Any, Any] = import_module(f"{__name__}.{COMMANDS[name]}").TOOL
    return tool
