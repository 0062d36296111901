"""The language server: lifecycle, buffers, positions, the standard methods and the bridge to tools."""
