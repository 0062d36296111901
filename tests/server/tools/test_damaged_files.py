"""Files as users really save them: in the middle of a merge or an edit, in another encoding, under another name."""

import pytest

from tests.support import write_tree

# The text before a function's body, one statement of it, and what follows it.
SHAPES = {
    "a.py": ("class C:\n    def total(self):\n", "        fee({})\n", "\n    def later(self):\n        pass\n"),
    "a.ts": ("class C {\n  total() {\n", "    fee({});\n", "  }\n  later() {}\n}\n"),
    "a.go": ("package a\nfunc total() {\n", "\tfee({})\n", "}\nfunc later() {}\n"),
    "a.rs": ("impl C {\n    fn total() {\n", "        fee({});\n", "    }\n    fn later() {}\n}\n"),
    "A.java": ("class C {\n  void total() {\n", "    fee({});\n", "  }\n  void later() {}\n}\n"),
    "a.kt": ("class C {\n  fun total() {\n", "    fee({})\n", "  }\n  fun later() {}\n}\n"),
    "a.cs": ("class C {\n  void total() {\n", "    fee({});\n", "  }\n  void later() {}\n}\n"),
    "a.swift": ("class C {\n  func total() {\n", "    fee({})\n", "  }\n  func later() {}\n}\n"),
    "a.c": ("void total(void) {\n", "  fee({});\n", "}\nvoid later(void) {}\n"),
    "a.cpp": ("class C {\n  void total() {\n", "    fee({});\n", "  }\n  void later() {}\n};\n"),
    "a.php": ("<?php\nclass C {\n  function total() {\n", "    fee({});\n", "  }\n  function later() {}\n}\n"),
    "a.rb": ("class C\n  def total\n", "    fee({})\n", "  end\n  def later\n  end\nend\n"),
    "a.sh": ("total() {\n", "  fee {}\n", "}\nlater() { :; }\n"),
}


def conflict(ours, theirs, base=None):
    middle = "" if base is None else f"||||||| merged common ancestors\n{base}"
    return f"<<<<<<< HEAD\n{ours}{middle}=======\n{theirs}>>>>>>> topic\n"


@pytest.mark.parametrize("diff3", [False, True])
@pytest.mark.parametrize("path", SHAPES)
def test_a_function_with_a_conflict_is_read_whole(tools, root, path, diff3):
    before, line, after = SHAPES[path]
    body = line.format(1) + conflict(line.format(2), line.format(3), line.format(4) if diff3 else None)
    write_tree(root, {path: (before + body + after).replace("\n", "\r\n").encode()})

    text = tools("project_read", symbol="total")["text"]
    assert body.rstrip() in text
    assert "merge conflict at" in text
    assert "later" not in text and "uncertain" not in text
    assert tools("project_symbols_find", name="later")["total"] == 1


def test_both_sides_declare_and_use(tools, root):
    header = conflict("export function sum(a) {\n", "export function add(a, b) {\n")
    write_tree(
        root, {"a.ts": f"{header}{conflict('  tax(1);' + chr(10), '  tax(2);' + chr(10))}}}\nfunction tax() {{}}\n"}
    )

    assert [tools("project_read", symbol=name)["parts"][0] for name in ("sum", "add")] == [
        {"file": "a.ts", "line": 1, "endLine": 11, "name": name} for name in ("sum", "add")
    ]
    assert [use["line"] for use in tools("project_references", symbol="tax")["uses"]] == [7, 9]


def test_an_underlined_heading_is_no_conflict(tools, root):
    write_tree(root, {"a.md": "Title\n=======\n\n>>>>>>> quoted\n"})
    assert "conflict" not in tools("project_read", symbol="Title")["text"]


@pytest.mark.parametrize("path", SHAPES)
def test_a_broken_function_is_whole_or_says_that_its_end_is_uncertain(tools, root, path):
    before, line, after = SHAPES[path]
    for fault in ("(", "{", "}", ")"):
        write_tree(root, {path: (before + line.format(fault) + line.format(7) + after).encode()})
        text = tools("project_read", symbol="total")["text"]
        is_whole = line.format(7).strip() in text and "later" not in text
        assert is_whole or "uncertain" in text or text.startswith("No symbol"), text


def test_only_the_symbols_around_an_error_are_in_doubt(tools, root):
    write_tree(root, {"a.py": "def cut():\n    a = 1\noops ?\n    return a\n\ndef sound():\n    return ')'\n"})
    assert "its end is uncertain" in tools("project_read", symbol="cut")["text"]
    assert "uncertain" not in tools("project_read", symbol="sound")["text"]


@pytest.mark.parametrize(("codec", "word"), [("latin-1", "grüße"), ("cp1251", "привет"), ("shift_jis", "表示")])
def test_python_is_read_by_its_coding_line(tools, root, codec, word):
    source = f"#!/usr/bin/python\n# coding: {codec}\ndef {word}():\n    return '{word}'\n{word}()\n"
    write_tree(root, {"a.py": source.encode(codec)})
    assert tools("project_read", symbol=word)["text"].endswith(f"return '{word}'")
    assert [use["line"] for use in tools("project_references", symbol=word)["uses"]] == [5]
    assert f"def {word}" in tools("project_read", path="a.py", lines="3")["text"]


@pytest.mark.parametrize("head", ["", "# coding: nonesuch\n", "# coding: zlib\n", "# coding: ascii\n"])
def test_every_answer_that_shows_a_replaced_byte_says_why(tools, root, head):
    write_tree(
        root, {"a.py": f"{head}def price(sign='£'): ...\nprice('£')\n".encode("latin-1"), "b.py": "X = '\ufffd'"}
    )
    for tool, arguments in [
        ("project_read", {"symbol": "price"}),
        ("project_read", {"path": "a.py"}),
        ("project_symbols_find", {"name": "price"}),
        ("project_references", {"symbol": "price"}),
        ("project_map", {"query": "price"}),
    ]:
        assert tools(tool, **arguments)["text"].endswith(
            "Not UTF-8, so \ufffd stands for bytes that were replaced: a.py"
        )
    assert "UTF-8" not in tools("project_read", symbol="X")["text"]


def test_a_language_is_known_by_any_spelling_of_its_files_name(tools, root):
    files = {
        **dict.fromkeys(["SHOP.PY", "SConstruct"], "def found(): ..."),
        **dict.fromkeys(["old.CPP", "blink.ino", "impl.tpp", "shape.C"], "namespace n { void found() {} }"),
        **dict.fromkeys(["Rakefile", "Gemfile", "a.podspec"], "def found\nend"),
        **dict.fromkeys([".bashrc", "a.ksh"], "found() { :; }"),
        "MAIN.C": "int found(int new) { return new; }",
        "App.TSX": "const found = () => <p/>;",
    }
    write_tree(root, files)
    assert {hit["file"] for hit in tools("project_symbols_find", name="found")["hits"]} == files.keys()
