"""Which files are listed: by git's own rules, in a repository or not."""

import os
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe_index.model.options import DEFAULT_SKIP_DIRS
from ctxe_index.queries.health import health_of
from tests.support import git, indexed, write_tree


def listed(root, **options):
    with indexed(root, **options) as view:
        return view.files()


def empty_files(*paths):
    return dict.fromkeys(paths, "")


NAMES = st.sampled_from(["a", "b", "a.log", "b.txt", ".hid", "a b", "[x]", "#c", "!d", "é"])
PARTS = st.sampled_from(
    [
        "a",
        "b",
        "*",
        "**",
        "*.log",
        "?",
        "[ab]",
        "[!a]*",
        "[[:alpha:]]",
        "a*",
        ".*",
        "a\\ b",
        "\\[x]",
        "\\#c",
        "\\!d",
        "é",
    ]
)
PATTERNS = st.tuples(
    st.sampled_from(["", "", "!", "/", "!/", "#"]),
    st.lists(PARTS, min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "", "/", " "]),
).map("".join)
IGNORE_FILES = st.dictionaries(
    st.sampled_from([".gitignore", "a/.gitignore", ".git/info/exclude", ".git/personal"]),
    st.lists(PATTERNS, max_size=5).map("\n".join),
    min_size=1,
)


@settings(max_examples=80)
@given(st.lists(st.lists(NAMES, min_size=1, max_size=3).map("/".join), min_size=6, max_size=14), IGNORE_FILES)
def test_ignore_rules_agree_with_git(tmp_path_factory, paths, ignore_files):
    root = tmp_path_factory.mktemp("tree")
    git(root, "init", "-q", "--template=")
    git(root, "config", "core.excludesFile", ".git/personal")
    files = [path for path in paths if not any(other.startswith(path + "/") for other in [*paths, *ignore_files])]
    write_tree(root, {**empty_files(*files), **{path: text.encode() for path, text in ignore_files.items()}})

    by_git = git(root, "ls-files", "-z", "--others", "--exclude-standard")
    assert listed(root) == sorted(by_git.split("\0")[:-1])


def test_an_ignore_file_as_windows_saves_it(root):
    write_tree(root, {".gitignore": "\ufeffa.txt\r\nb/\r\n".encode(), **empty_files("a.txt", "b/c.txt", "d.txt")})
    assert listed(root) == [".gitignore", "d.txt"]


def test_outside_git_a_name_means_output_only_at_the_top_of_a_project(root):
    source = ["builder/d.py", "src/acme/build/Step.java", "web/package.json", "web/src/out/e.ts"]
    others = (
        "build/a.py",
        "web/dist/f.js",
        "web/node_modules/b.js",
        "py3/pyvenv.cfg",
        "py3/c.py",
        "conda/conda-meta/x",
    )
    with indexed(write_tree(root, empty_files(*source, *others))) as view:
        assert view.files() == source
        assert health_of(view).skipped == {
            **dict.fromkeys(["build", "web/dist"], "build output"),
            **dict.fromkeys(["conda", "py3", "web/node_modules"], "installed packages"),
        }


def test_in_git_only_the_ignore_files_say_what_is_output(root):
    git(root, "init", "-q")
    new = ["build/a.py", "src/build/steps.py", "venv/__init__.py"]
    write_tree(
        root, {".gitignore": "/dist/", **empty_files(*new, "dist/b.js", "node_modules/c.js", ".venv/pyvenv.cfg")}
    )
    assert listed(root) == [".gitignore", *new]
    assert listed(root, skip_dirs=(*DEFAULT_SKIP_DIRS, "src")) == [".gitignore", "build/a.py", "venv/__init__.py"]


def test_a_link_does_not_bring_in_an_ignored_file(root):
    write_tree(root, {".gitignore": "private/", "private/keys.py": "KEY = 1"})
    (root / "keys.py").symlink_to("private/keys.py")
    with indexed(root) as view:
        assert (view.files(), health_of(view).unparsed) == ([".gitignore"], {"keys.py": "a link to an ignored file"})


def test_tracked_files_are_listed_though_ignored_or_in_an_output_folder(root):
    tracked = ("build/a.py", "gen/kept.py", "node_modules/b.js", "env/pyvenv.cfg", "mine/c.py")
    write_tree(root, {".gitignore": "gen/\n", **empty_files(*tracked)})
    git(root, "init", "-q")
    git(root, "add", "-f", ".")
    write_tree(root, empty_files("build/new.py", "gen/output.py", "dist/d.js"))

    skip_dirs = ("build", "dist", "node_modules", "mine")
    assert listed(root, skip_dirs=skip_dirs) == [".gitignore", "build/a.py", "build/new.py", "gen/kept.py"]
    assert "gen/kept.py" not in listed(root, exclude=("kept.py",))


def test_a_root_inside_a_repository_follows_its_rules_unless_it_is_ignored_itself(root):
    write_tree(
        root,
        {".gitignore": "*.log\n/a/b/x\n/scratch/\n", **empty_files("a/b/x", "a/b/y", "a/b/z.log", "scratch/p.log")},
    )
    git(root, "init", "-q")
    assert listed(root / "a/b") == ["y"]
    assert listed(root / "scratch") == ["p.log"]


def test_a_submodule_is_listed_by_its_own_rules_and_a_nested_worktree_is_not(root, tmp_path):
    library = write_tree(tmp_path / "library", {".gitignore": "*.tmp\n", "lib.py": "", "notes.log": ""})
    for repository in (library, write_tree(root, {".gitignore": "*.log\n"})):
        git(repository, "init", "-q")
        git(repository, "add", ".")
        git(repository, "commit", "-qm", "start")
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library), "vendor")
    git(root, "worktree", "add", "-q", "trees/other")
    write_tree(root, empty_files("vendor/x.tmp"))

    assert listed(root) == [".gitignore", ".gitmodules", "vendor/.gitignore", "vendor/lib.py", "vendor/notes.log"]


def test_without_git_the_status_says_what_may_be_missing(root, monkeypatch):
    write_tree(root, {".gitignore": "build/", **empty_files("a.py", "build/b.py")})
    git(root, "init", "-q")
    git(root, "add", "-f", ".")
    monkeypatch.setenv("PATH", "")

    with indexed(root) as view:
        assert view.files() == [".gitignore", "a.py"]
        assert "git is not installed" in health_of(view).errors[0]


def test_what_cannot_be_listed_costs_only_itself_and_is_named(root, tmp_path):
    write_tree(tmp_path, {"outside/secret.py": "def secret(): ...\n", "outside/ignore": "*\n"})
    write_tree(root, {"good.py": "def good(): ...\n"})
    os.mkfifo(root / "pipe.py")
    links = {
        "loop.py": "loop.py",
        "up": ".",
        "out.py": "../outside/secret.py",
        "away": "../outside",
        "alias.py": "good.py",
    }
    for name, target in {**links, ".gitignore": "../outside/ignore"}.items():
        (root / name).symlink_to(target)
    shutil.copy(root / "good.py", os.fsdecode(os.fsencode(root) + b"/caf\xe9.py"))

    with indexed(root) as view:
        assert view.files() == ["alias.py", "good.py"]
        assert view.symbols_named("secret") == []
        assert view.source("out.py") is None
        assert health_of(view).unparsed == {
            ".gitignore": "a link that leaves the root",
            "away": "a link to a folder, which is not followed",
            "caf\\xe9.py": "its name is not UTF-8",
            "loop.py": "a link that loops, or leads to no regular file",
            "out.py": "a link that leaves the root",
            "pipe.py": "a pipe, socket or device",
            "up": "a link to a folder, which is not followed",
        }


@pytest.mark.parametrize(
    ("text", "problem"), [("x\n" * 5001, "over 5000 patterns"), ("#" * 2**21, "over 1 MiB")], ids=["many", "large"]
)
def test_an_ignore_file_past_a_limit_is_set_aside(root, text, problem):
    with indexed(write_tree(root, {".gitignore": text, "x": ""})) as view:
        assert view.files() == [".gitignore", "x"]
        assert problem in health_of(view).errors[0]


def test_patterns_that_are_malformed_or_invite_backtracking_match_nothing(root):
    patterns = ["*a" * 200 + "*[bc]*", "[z-a]", "[", "[[:none:]]", "a\\", "(", "!", "/", "***/["]
    assert len(listed(write_tree(root, {".gitignore": "\n".join(patterns), "a" * 250: ""}))) == 2
