"""What import-linter cannot see: SQL, and the parts of a view that are the index's own."""

import ast
from pathlib import Path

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


def test_all_code_that_could_shape_what_is_stored_is_in_a_fingerprint():
    package = TOP / "index/ctxe_index"
    of_index, of_records = (set(map(Path, files)) for files in fingerprint._code_files())
    assert all("queries" in file.parts for file in set(package.rglob("*.py")) - of_index - of_records)
    assert {package / "queries/graph/pagerank.py", package / "languages/go/reading.py"} <= of_index
    assert package / "languages/go/scopes/rules.py" in of_records
