"""project_diff on repositories that are odd, broken or hostile."""

import os
import subprocess

import pytest

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from tests.support import commit, git, write_tree


@pytest.fixture
def repository(root):
    git(root, "init", "-q", "-b", "main")
    commit(root, "Start", {"a.py": "def f():\n    return 1\n", "b.py": "def g(): ...\n"})
    return root


def test_no_repository_and_no_git_are_one_line(tools, root, monkeypatch):
    with pytest.raises(InputError, match="is in no git repository"):
        tools("project_diff")
    git(root, "init", "-q")
    monkeypatch.setenv("PATH", str(root / "nowhere"))
    with pytest.raises(InputError, match="git is not installed"):
        tools("project_diff")


def test_before_the_first_commit_every_file_is_new(tools, root):
    git(write_tree(root, {"a.py": "def f(): ...\n", "b.py": "x = 1\n"}), "init", "-q")
    git(root, "add", "a.py")
    result = tools("project_diff")
    assert result["text"].startswith("No commit yet") and [each["name"] for each in result["changed"]] == ["f", "x"]


@pytest.mark.parametrize(
    "revision",
    [
        "nope",
        "main..nope",
        "nope...",
        "nope^!",
        "^!",
        "--output=made",
        "-p",
        "main..--output=made",
        "HEAD:a.py",
        "a\0b",
    ],
)
def test_a_bad_revision_is_one_line(tools, repository, revision):
    with pytest.raises(InputError, match=r"^revision .*give a revision such as main"):
        tools("project_diff", revision=revision)
    assert git(repository, "status", "--porcelain") == ""


def test_a_conflict_is_named(tools, repository):
    git(repository, "checkout", "-qb", "other")
    commit(repository, "Theirs", {"a.py": "def f():\n    return 2\n"})
    git(repository, "checkout", "-q", "main")
    commit(repository, "Ours", {"a.py": "def f():\n    return 3\n"})
    with pytest.raises(subprocess.CalledProcessError):
        git(repository, "merge", "other")
    result = tools("project_diff")
    assert "In conflict, so read with both sides: a.py" in result["text"]
    assert [(each["name"], each["change"]) for each in result["changed"]] == [("f", "body")]


def test_binary_files_links_and_submodules_are_only_named(tools, repository):
    inner = write_tree(repository / "inner", {"deep.py": "def deep(): ...\n"})
    git(inner, "init", "-q")
    commit(inner, "Inner", {})
    commit(repository, "More", {"logo.png": b"\x89PNG\0\0\xff", "same.png": b"\0\0\xff"})
    commit(inner, "Later", {"more.py": "def more(): ...\n"})
    write_tree(repository, {"logo.png": b"\x89PNG\0\0\xfe", "same.png": b"\0\0\xff"})
    (repository / "link.py").symlink_to("a.py")
    result = tools("project_diff")
    folds = {each["file"]: each["folded"] for each in result["files"]}
    assert (folds, result["changed"]) == ({"logo.png": "binary", "inner": "submodule", "link.py": "link"}, [])


def test_line_ends_and_a_byte_order_mark_are_no_change(tools, repository):
    saved = {"a.py": b"\xef\xbb\xbfdef f():\r\n    return 1\r\n", "b.py": b"def g(x): ...\r\n", "é f.py": "é = 1\n"}
    write_tree(repository, saved)
    changed = tools("project_diff")["changed"]
    assert [(each["file"], each["change"]) for each in changed] == [("b.py", "signature"), ("é f.py", "added")]


def test_the_text_of_an_excluded_file_stays_unread(tools, repository):
    commit(repository, "Keys", {"keys.py": "hunter2 = 1\n", ".ctxe.toml": 'exclude = ["keys.py"]\n'})
    write_tree(repository, {"keys.py": "hunter3 = 1\n"})
    result = tools("project_diff")
    assert "hunter" not in str(result) and "Not indexed, so not compared: keys.py" in result["text"]


def test_a_shallow_clone_says_what_it_lacks(tools, root, tmp_path):
    git(write_tree(tmp_path / "origin", {"a.py": ""}), "init", "-q")
    commit(tmp_path / "origin", "One", {})
    commit(tmp_path / "origin", "Two", {"a.py": "x = 1\n"})
    git(root, "clone", "-q", "--depth=1", (tmp_path / "origin").as_uri(), ".")
    with pytest.raises(InputError, match="shallow clone"):
        tools("project_diff", revision="HEAD^!")


def test_five_thousand_files_give_a_bounded_answer(tools, repository):
    write_tree(repository, {f"d{n % 10}/f{n}.{'py' if n < 20 else 'txt'}": f"v{n} = 1\n" for n in range(5000)})
    result = tools("project_diff")
    assert estimate_tokens(result["text"]) <= 2000 and result["totals"]["files"] == 5000
    assert "Too many to compare; narrow with within: 4700 files" in result["text"] and len(result["changed"]) == 20


@pytest.mark.skipif(os.name == "nt", reason="the commands are shell scripts")
@pytest.mark.parametrize(
    "key",
    [
        *("diff.external", "diff.own.command", "diff.own.textconv", "core.fsmonitor", "core.pager", "hook"),
        *("filter.own.clean", "filter.own.smudge", "filter.own.process", "filter.a=b.clean"),
    ],
)
def test_none_of_the_repositorys_commands_is_run(tools, repository, tmp_path, key):
    commit(repository, "Next", {"b.py": "def g(x): ...\n"})
    script = write_tree(repository / ".git", {"hooks/post-index-change": f"#!/bin/sh\n: > {tmp_path}/ran\n"})
    (script := script / "hooks/post-index-change").chmod(0o755)
    driver = "a=b" if "=" in key else "own"
    write_tree(
        repository, {".git/info/attributes": f"* diff=own filter={driver}\n", "a.py": "def f():\n    return 2\n"}
    )
    if key != "hook":
        git(repository, "config", key, str(script))
        git(repository, "config", f"filter.{driver}.required", "true" if key.startswith("filter") else "false")
    # Git hashes the files that are no older than its index.
    os.utime(repository / ".git/index", (1, 1))
    index = (repository / ".git/index").read_bytes()
    for revision, name in ((None, "f"), ("HEAD^!", "g")):
        assert [each["name"] for each in tools("project_diff", revision=revision)["changed"]] == [name]
    assert not (tmp_path / "ran").exists() and (repository / ".git/index").read_bytes() == index


@pytest.mark.skipif(os.name == "nt", reason="the command is a shell script")
def test_a_partial_clone_fetches_nothing(tools, root, tmp_path):
    origin = write_tree(tmp_path / "origin", {"a.py": "x = 1\n"})
    git(origin, "init", "-q")
    git(origin, "config", "uploadpack.allowFilter", "true")
    commit(origin, "One", {})
    commit(origin, "Two", {"a.py": "x = 2\n"})
    git(root, "clone", "-q", "--filter=blob:none", origin.as_uri(), ".")
    git(root, "config", "remote.origin.uploadpack", f": > {tmp_path}/ran; git-upload-pack")
    try:
        said = tools("project_diff", revision="HEAD^!")["text"]
    except InputError as error:  # Some versions of git stop at the first missing object.
        said = str(error)
    assert ("unreadable" in said or "cannot be read" in said) and not (tmp_path / "ran").exists()
