"""Tests as pieces of source, for any language.

`#- path` or `//- path` starts a file. `$0` is a cursor. A line of `^^^` marks the names above it as the answer,
and `~~~` as possible uses; it may start with a comment sign, and is no part of the file.
"""

import re
import tempfile
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from ctxe_index.queries.navigation.navigator import Navigator
from tests.support import indexed, write_tree


class Project(NamedTuple):
    navigator: Navigator
    cursors: list
    """Each a path, line and column."""
    marked: list
    """Each a path, line, column and end column."""
    possible: list


@contextmanager
def project(text):
    files, cursors, marks = {}, [], {"^": [], "~": []}
    for line in dedent(text).strip("\n").split("\n"):
        if header := re.fullmatch(r"(?:#|//)- (.+)", line):
            path = header[1]
            lines = files[path] = []
        elif re.fullmatch(r"\s*(#|//)?[ ^~]*[\^~]", line):
            for mark in re.finditer(r"\^+|~+", line):
                start, end = (len(lines[-1][:column].encode()) for column in mark.span())
                marks[mark[0][0]].append((path, len(lines), start, end))
        else:
            while "$0" in line:
                cursors.append((path, len(lines) + 1, len(line[: line.index("$0")].encode())))
                line = line.replace("$0", "", 1)
            lines.append(line)
    assert cursors, "the fixture has no $0"
    with tempfile.TemporaryDirectory() as folder:
        root = write_tree(
            Path(folder).resolve(), {path: "\n".join([*lines, ""]).encode() for path, lines in files.items()}
        )
        with indexed(root) as view:
            yield Project(Navigator(view), cursors, sorted(marks["^"]), sorted(marks["~"]))


def spans(answers):
    """A library's path is absolute, and a fixture spells it from its environment on."""
    return sorted((re.sub(r"^.+/(?=\.venv/|node_modules/)", "", answer[0]), *answer[1:4]) for answer in answers)


def check(question, text):
    """At every cursor, a question that gives declarations or occurrences gives the marked ones."""
    with project(text) as (navigator, cursors, marked, _):
        for cursor in cursors:
            found = spans(question(navigator, *cursor))
            assert found == marked, f"at {cursor}: {found}, expected {marked}"


def check_definition(text):
    check(Navigator.definition, text)


def check_references(text):
    with project(text) as (navigator, cursors, marked, possible):
        for cursor in cursors:
            answer = navigator.references(*cursor)
            found = spans(answer.certain), spans(answer.possible)
            assert found == (marked, possible), f"at {cursor}: {found}, expected {(marked, possible)}"
            assert navigator.references(*cursor, possible=False).certain == answer.certain
