"""The import of a package is stored once, and answers as an edge to each of its files."""

import pytest

from ctxe_index.base.errors import Cancellation
from tests.support import indexed, open_index, write_tree

SHAPES = {
    "go": ("a/f{}.go", "package a\n", "u/p{}/u.go", 'package p\nimport "m/a"\n'),
    "java": ("a/C{}.java", "package a;\n", "u/p{}/U.java", "import a.*;\n"),
    "kotlin": ("a/c{}.kt", "package a\n", "u/p{}/u.kt", "import a.*\n"),
    "csharp": ("a/C{}.cs", "namespace A;\nclass C {}\n", "u/p{}/U.cs", "using A;\n"),
    "swift": ("Sources/A/c{}.swift", "", "Sources/U{}/u.swift", "import A\n"),
    "php": ("a/C{}.php", "<?php namespace A;\nclass C {}\n", "u/p{}/u.php", "<?php use A;\n"),
}


def rows(index, table):
    with index.database.transaction() as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.mark.parametrize("language", SHAPES)
def test_a_package_costs_its_files_plus_its_importers(root, tmp_path, language):
    member, body, user, use = SHAPES[language]
    users = [user.format(number) for number in range(4)]
    write_tree(root, dict.fromkeys(users, use) | {"go.mod": "module m\n"})
    with open_index(root, tmp_path / "cache") as index:
        for size in (5, 6):
            members = [member.format(number) for number in range(size)]
            write_tree(root, dict.fromkeys(members, body))
            with index.view(Cancellation()) as view:
                assert [edge.target for edge in view.edges_from(users[:1])] == members
                assert view.importers(members[-1:]) == set(users)
                assert sorted(view.edge_counts()) == [(source, target, 1) for source in users for target in members]
            assert (rows(index, "edges"), rows(index, "packages")) == (4, size)


def test_a_file_that_imports_its_own_package_does_not_import_itself(root):
    files = {"A.java": "package a;\nimport a.*;\nimport a.B;\n", "B.java": "package a;\nclass B {}\n"}
    with indexed(write_tree(root, files)) as view:
        assert [edge.target for edge in view.edges_from(["A.java"])] == ["B.java", "B.java"]
        assert (view.importers(["A.java"]), view.importers(files)) == (set(), {"A.java"})
        assert view.edge_counts() == [("A.java", "B.java", 2)]
