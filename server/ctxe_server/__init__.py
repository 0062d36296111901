"""The tools, and the bridges that serve them: LSP, MCP and the shell."""

__version__ = "0.1.0"
