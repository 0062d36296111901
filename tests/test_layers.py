"""What each package must not know."""

import ast
from pathlib import Path

import ctxe_index


def test_the_index_knows_no_protocol():
    imported = set()
    for file in Path(ctxe_index.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add((node.module or "").partition(".")[0])
    assert "sqlite3" in imported
    assert not imported & {"ctxe_server", "pygls", "lsprotocol", "mcp"}
