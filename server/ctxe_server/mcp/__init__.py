"""The bridge from MCP to the tools."""
