"""What git's configuration hides reaches no answer, and leaves the index."""

import os

import pytest

from tests.support import git, write_tree

SECRET = "hunter2_not_a_key"


@pytest.fixture(autouse=True)
def repository(root):
    write_tree(root, {"app.py": "def main(): ...\n", "keys.py": f"{SECRET} = 1\n"})
    git(root, "init", "-q")


def files(tools):
    return [entry["file"] for entry in tools("project_files")["files"]]


def by_default_place(root, home):
    write_tree(home, {"config/git/ignore": "keys.py\n"})


def by_global_config(root, home):
    write_tree(home, {"mine": "keys.py\n", "gitconfig": f"[core]\nexcludesFile = {home}/mine\n"})


def by_repository_config(root, home):
    write_tree(home, {"mine": "/keys.py\n"})
    git(root, "config", "core.excludesFile", str(home / "mine"))


def by_ignoring_case(root, home):
    write_tree(root, {".git/info/exclude": "KEYS.*\n"})
    git(root, "config", "core.ignoreCase", "yes")


@pytest.mark.parametrize("hide", [by_default_place, by_global_config, by_repository_config, by_ignoring_case])
def test_a_file_that_becomes_ignored_leaves_no_trace(tools, root, home, hide):
    assert SECRET in tools("project_map", query="hunter2")["text"]
    hide(root, home)

    assert files(tools) == ["app.py"]
    assert SECRET not in tools("project_map")["text"]
    assert not [file.name for file in home.rglob("index/*") if b"hunter2" in file.read_bytes()]


def test_an_included_config_that_is_written_later_counts(tools, home):
    write_tree(home, {"gitconfig": "[include]\npath = local\n", "mine": "keys.py\n"})
    assert files(tools) == ["app.py", "keys.py"]
    write_tree(home, {"local": f"[core]\nexcludesFile = {home}/mine\n"})
    assert files(tools) == ["app.py"]
    write_tree(home, {"mine": ""})
    assert files(tools) == ["app.py", "keys.py"]


def test_the_environment_configures_git_but_cannot_start_a_monitor(tools, root, home, monkeypatch):
    write_tree(home, {"mine": "keys.py\n", "monitor": f"#!/bin/sh\ntouch {home}/ran\n"})
    (home / "monitor").chmod(0o755)
    git(root, "add", "app.py")
    for number, (key, file) in enumerate({"core.excludesFile": "mine", "core.fsmonitor": "monitor"}.items()):
        monkeypatch.setenv(f"GIT_CONFIG_KEY_{number}", key)
        monkeypatch.setenv(f"GIT_CONFIG_VALUE_{number}", str(home / file))
    monkeypatch.setenv("GIT_CONFIG_COUNT", "2")

    assert files(tools) == ["app.py"]
    assert not (home / "ran").exists()


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can give a folder away")
def test_a_distrusted_repository_still_hides_files_and_is_asked_again(tools, root, home):
    write_tree(root, {".gitignore": "app.py\n"})
    git(root, "add", "-f", "app.py")
    by_repository_config(root, home)
    write_tree(home, {"gitconfig": "[safe]\ndirectory =\n"})
    os.chown(root, 12345, 12345)
    assert files(tools) == [".gitignore"]
    assert "dubious ownership" in tools("project_index_status")["text"]

    os.chown(root, 0, 0)
    assert files(tools) == [".gitignore", "app.py"]
    assert tools("project_index_status")["scanErrors"] == []
