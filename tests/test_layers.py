"""What import-linter cannot see: SQL, and the parts of a view that are the index's own."""

import ast
from pathlib import Path

import pytest

from ctxe_index.indexing import fingerprint

TOP = Path(__file__).parent.parent


def users_of(attributes, *packages):
    return {
        file.relative_to(TOP).parent.as_posix()
        for package in packages
        for file in (TOP / package).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and node.attr in attributes
    }


def test_only_the_store_and_the_ledger_run_sql():
    running = users_of({"execute", "executemany", "executescript"}, "index", "server")
    assert running == {"index/ctxe_index/store", "server/ctxe_server/ledger"}


def test_the_server_does_not_reach_behind_a_view():
    assert users_of({"store", "tree", "database"}, "server") == set()


def test_a_missing_folder_of_the_fingerprint_is_an_error(monkeypatch):
    monkeypatch.setattr(fingerprint, "SHAPING_CODE", ("moved",))
    with pytest.raises(FileNotFoundError):
        fingerprint._code_version.__wrapped__()
