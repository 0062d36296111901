"""One module a tool: its arguments, its result and its text."""

from ctxe_server.calls.catalog import Catalog

COMMANDS = {
    "project_index_status": "status",
    "project_files": "files",
    "project_symbols_find": "find",
    "project_imports": "imports",
    "project_read": "read",
    "project_slice_read": "slice",
    "project_json_read": "json",
    "project_references": "refs",
    "project_search": "search",
    "project_map": "map",
    "project_diff": "diff",
    "project_rename": "rename",
    "project_cost_probe": "probe",
    "project_savings": "savings",
    "context_report": "context",
}
WRITING_TOOLS = ("project_rename",)
"""These can change the user's files."""
CATALOG = Catalog(__name__, COMMANDS)
EVERYDAY_TOOLS = (
    "project_symbols_find",
    "project_read",
    "project_references",
    "project_search",
    "project_imports",
    "project_map",
    "project_diff",
    "project_slice_read",
    "project_json_read",
)
"""What an agent needs on every task."""
