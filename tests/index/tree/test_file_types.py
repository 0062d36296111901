from contextlib import closing

import pytest

from ctxe_index.base.source import Source
from ctxe_index.model.options import IndexOptions
from ctxe_index.tree.file_types import FileTypes
from tests.support import Tools, ctxe, write_tree

SCRIPT = "#!/usr/bin/env python3\nfrom rota import shift\n\ndef announce():\n    shift()\n"
ROTA = {"rota.py": "def shift(): ...\n"}


def files_declaring(tools, name):
    return [hit["file"] for hit in tools("project_symbols_find", name=name, exact=True)["hits"]]


@pytest.mark.parametrize(
    ("line", "extension"),
    [
        ("#!/usr/bin/python3.11 -u", ".py"),
        ("#! /bin/bash -e", ".sh"),
        ("#!/usr/bin/env -S uv run --script", ".py"),
        ("#!/usr/bin/env -S npx tsx", ".ts"),
        ("#!/usr/bin/env -S NODE_ENV=test node --no-warnings", ".js"),
        ("#!/opt/python/bin/ruby", ".rb"),
        ("\ufeff#!/bin/sh\r", ".sh"),
        ("#!/usr/bin/make -f", ""),
        ("# run with python", ""),
    ],
)
def test_the_first_line_decides_where_the_name_does_not(line, extension):
    source = Source.from_buffer(line + "\nnode\n")
    types = FileTypes("", IndexOptions(""), {"bin/run": source, "run.go": source})
    assert (types.extension("bin/run"), types.extension("run.go")) == (extension, ".go")


@pytest.mark.parametrize("shell", [False, True])
def test_a_file_becomes_and_ceases_to_be_a_script(tmp_path, shell):
    root = write_tree(tmp_path / "p", {**ROTA, "whoson": "notes\n", "blob": b"\0" * 3_000_000})
    with closing(Tools(root, shell=shell)) as tools:
        assert tools("project_symbols_find", name="announce")["hits"] == []
        write_tree(root, {"whoson": SCRIPT})
        assert files_declaring(tools, "announce") == ["whoson"]
        uses = tools("project_references", symbol="shift")["uses"]
        assert [(use["file"], use["line"]) for use in uses] == [("whoson", 2), ("whoson", 5)]
        assert "4-5 def announce()" in tools("project_read", path="whoson")["text"]
        write_tree(root, {"whoson": "#!/usr/bin/perl\n"})
        assert tools("project_symbols_find", name="announce")["text"].endswith("whoson (unsupported language)")
        write_tree(root, {"whoson": SCRIPT.partition("\n")[2]})
        assert tools("project_symbols_find", name="announce")["hits"] == []


def test_globs_map_files_to_languages(tmp_path):
    setting = '[languages]\n"*.star" = "python"\n"old/**" = "text"\n"*.m" = "c"\n'
    files = {"rules.star": SCRIPT, "old/copy.py": SCRIPT, "a.m": "int announce(void) { return 0; }\n", **ROTA}
    root = write_tree(tmp_path / "p", files)
    with closing(Tools(root)) as tools:
        assert files_declaring(tools, "announce") == ["old/copy.py"]
        write_tree(root, {".ctxe.toml": setting})
        assert sorted(files_declaring(tools, "announce")) == ["a.m", "rules.star"]
        assert "Not searched" not in tools("project_symbols_find", name="announce")["text"]
        assert {use["file"] for use in tools("project_references", symbol="shift")["uses"]} == {"rules.star"}
        assert "4-5 def announce()" in tools("project_read", path="rules.star")["text"]
        write_tree(root, {".ctxe.toml": '[languages]\n"*.star" = "starlark"\n'})
        assert "languages: starlark is no language; use python" in tools("project_files")["text"]


def test_a_flag_maps_files_too(tmp_path):
    write_tree(tmp_path, {"view.inc": "export const View = () => <p>it's</p>;\n"})
    assert "1 export const View" in ctxe("read", "view.inc", "--languages", "*.inc=tsx", cwd=tmp_path).stdout
    assert "give a glob and its language" in ctxe("read", "view.inc", "--languages", "tsx", cwd=tmp_path).stderr
