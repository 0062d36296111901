"""What every tool shares: the choice of a root, paths, continuations and warnings."""

import os
import shlex
import shutil
import subprocess
from contextlib import closing

import pytest

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from tests.server.tools.pasting import paste, paste_in_shell
from tests.support import CTXE, Tools, ctxe, git, write_tree


@pytest.fixture
def two_folders(root, tmp_path):
    second = write_tree(
        tmp_path.resolve() / "second", {"top.py": "def top(): pass\n", "lib/x.py": "def deep(): pass\n"}
    )
    with closing(Tools(write_tree(root, {"a.py": ""}), second)) as tools:
        yield tools


@pytest.mark.parametrize(
    ("tool", "arguments", "start"),
    [
        ("project_read", {"path": "top.py:1"}, "top.py:1 top"),
        ("project_references", {"symbol": "lib/x.py:1"}, "lib/x.py:1 deep: 0 uses"),
        ("project_symbols_find", {"name": "deep", "file": "lib/*.py"}, "lib/x.py:1"),
        ("project_symbols_find", {"name": "deep", "boostFiles": "top.py"}, "lib/x.py:1"),
        ("project_map", {"focus": ["top", "lib/x.py"]}, "lib/x.py:1"),
    ],
)
def test_any_path_chooses_its_folder(two_folders, tool, arguments, start):
    assert start in two_folders(tool, **arguments)["text"]


@pytest.mark.parametrize(
    ("tool", "argument"),
    [("project_symbols_find", "name"), ("project_read", "symbol"), ("project_references", "symbol")],
)
def test_a_miss_names_the_folders_left_out(two_folders, root, tool, argument):
    first, second = two_folders.workspace.folders
    assert f"Not searched: {second}; name one with root" in two_folders(tool, **{argument: "deep"})["text"]
    assert "Not searched" not in two_folders(tool, root=str(first), **{argument: "deep"})["text"]


@pytest.mark.parametrize(("path", "name"), [("./b.py", "inner"), ("../b.py", "outer"), ("b.py", "outer")])
def test_dots_start_from_the_shells_folder(root, path, name):
    write_tree(root.parent, {"b.py": "def beyond(): pass\n"})
    git(write_tree(root, {"b.py": "def outer(): pass\n", "sub/b.py": "def inner(): pass\n"}), "init", "-q")
    assert ctxe("read", path, cwd=root / "sub").stdout.endswith(f"def {name}()\n")


def test_a_path_may_start_at_home(root, tools, monkeypatch):
    monkeypatch.setenv("HOME", str(write_tree(root, {"a.txt": "hi"}).parent))
    assert tools("project_slice_read", path="~/project/a.txt")["snippet"] == "hi"


@pytest.mark.skipif(os.name == "nt", reason="a backslash separates")
def test_a_name_may_hold_a_backslash(root, tools):
    write_tree(root, {"a\\b.txt": "hi"})
    assert tools("project_slice_read", path="a\\b.txt")["snippet"] == "hi"


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("out.py", "leads outside the workspace"),
        ("loop.py", "is a link that loops"),
        ("db.models", r"did you mean app/db/models/__init__\.py\?"),
        ("orphans", 'did you mean project_imports {"direction":"orphans"}'),
    ],
)
def test_a_file_that_is_not_listed_gets_its_own_cure(root, tools, file, message):
    write_tree(root.parent, {"elsewhere.py": "", "project/app/db/models/__init__.py": ""})
    (root / "out.py").symlink_to("../elsewhere.py")
    (root / "loop.py").symlink_to("loop.py")
    with pytest.raises(InputError, match=message):
        tools("project_imports", file=file)


@pytest.mark.parametrize(
    ("tool", "given", "meant"), [("project_imports", "path", "file"), ("project_read", "name", "symbol")]
)
def test_another_tools_argument_is_translated(tools, tool, given, meant):
    with pytest.raises(InputError, match=f"did you mean {meant}"):
        tools(tool, **{given: "a"})


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("find", ["a\nb", "\x1b[1m it's \\n", "\x85é\u20281"])
def test_control_characters_paste_back(root, tools, find):
    write_tree(root, {"log": f"{find}--{find}".encode()})
    second = len(find.encode()) + 2
    text = tools("project_slice_read", path="log", find=find)["text"]
    assert paste(tools, text.splitlines()[-1])["hitByteOffset"] == second
    words = ctxe("slice", "log", "--find", find, cwd=root).stdout.splitlines()[-1].removeprefix("next hit: ctxe")
    done = subprocess.run(["bash", "-c", shlex.join(CTXE) + words], cwd=root, capture_output=True, encoding="utf-8")
    assert f"hit at {second}" in done.stdout


def test_a_shell_continuation_keeps_the_settings(root):
    write_tree(root, {f"{name}.py": "".join(f"def go{n or ''}(): pass\n" for n in range(6)) for name in "ab"})
    rest = paste_in_shell(ctxe("find", "go", "--exclude", "b.py", cwd=root).stdout, root)
    assert "go5" in rest and "b.py" not in rest


def test_a_file_elsewhere_is_not_the_shells_root(root, tmp_path):
    file = write_tree(tmp_path.resolve(), {"logs/a.txt": "hi"}) / "logs/a.txt"
    assert ctxe("slice", file, cwd=root).stdout.startswith(f"{file} bytes")


def test_a_slice_says_that_it_passes_over_a_buffer(root, tools):
    tools.workspace.buffers.change(str(write_tree(root, {"a.py": "x = 1"}) / "a.py"), "x = 2")
    assert tools("project_slice_read", path="a.py")["text"].startswith("a.py (on disk; its open buffer differs) bytes")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("project_read", {"path": "a.py", "lines": "1-"}), ("project_references", {"symbol": "go"}), ("project_map", {})],
)
def test_warnings_stay_within_the_budget(root, tools, home, tool, arguments):
    source = "def go(): pass\n" + "".join(f"def use{n}(): go()\n" for n in range(200))
    write_tree(root, {"a.py": source, ".ctxe.toml": "maxHit = 1"})
    write_tree(home, {"data/ledger.sqlite": "damaged" * 100})
    text = tools(tool, budget=200, **arguments)["text"]
    assert "maxHit" in text and estimate_tokens(text) <= 200
    assert "a damaged savings ledger" in tools("project_files")["text"]


def test_the_shell_prints_a_warning_that_does_not_fit(root, home):
    write_tree(home, {"data/ledger.sqlite": "damaged" * 100})
    done = ctxe("map", "--budget", 10, cwd=root)
    assert done.stdout == "No source files.\n"
    assert done.stderr.startswith("warning: a damaged savings ledger")
