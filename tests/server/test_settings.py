from contextlib import closing

import pytest

from ctxe_index.base.errors import InputError
from tests.support import Tools, write_tree


@pytest.fixture(autouse=True)
def tree(root):
    write_tree(root, {"a.py": "def one(): ...\n", "b.js": "function one() {}\n", "gen/c.py": "def one(): ...\n"})


def files_with_hits(tools):
    return sorted(hit["file"] for hit in tools("project_symbols_find", name="one")["hits"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_is_read_as_saved_and_followed(tools, root, encoding):
    assert files_with_hits(tools) == ["a.py", "b.js", "gen/c.py"]
    (root / ".ctxe.toml").write_text('skipDirs = ["gen"] # ours\nincludeExts = ["py"]\n', encoding, newline="\r\n")
    assert files_with_hits(tools) == ["a.py"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("maxHits = [", ".ctxe.toml is ignored: Invalid value (at end of document)"),
        ("maxHit = 3", '.ctxe.toml: unknown setting "maxHit"; did you mean maxHits'),
        ("intervalMs = 10", ".ctxe.toml: intervalMs must be an integer of at least 5000"),
        ('cacheDir = "here"', ".ctxe.toml: cacheDir cannot be set by a repository"),
        ("#" * 2**21, ".ctxe.toml is ignored: it is over 1 MiB"),
    ],
    ids=["syntax", "unknown", "range", "untrusted", "large"],
)
def test_a_bad_file_is_named_with_the_cause_and_answers_still_come(tools, root, text, problem):
    write_tree(root, {".ctxe.toml": text})
    result = tools("project_symbols_find", name="one")
    assert result["total"] == 3
    assert f"warning: {problem}" in result["text"]
    assert tools("project_index_status")["scanErrors"][0].startswith(problem)


def test_only_the_client_can_allow_another_root(root, tmp_path):
    other = write_tree(tmp_path.resolve() / "other", {"d.py": ""})
    write_tree(root, {".ctxe.toml": f"allowedRoots = ['{other}']"})
    with closing(Tools(root)) as tools, pytest.raises(InputError, match="outside the workspace"):
        tools("project_files", root=str(other))
    with closing(Tools(root, allowedRoots=[str(other)])) as tools:
        assert tools("project_files", root=str(other))["total"] == 1
