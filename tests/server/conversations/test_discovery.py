import os
from pathlib import Path

import pytest

from ctxe_index.base.errors import InputError
from ctxe_server.conversations.places import Places, claude_slugs, dsh_slug
from tests.server.conversations.logs import codex, dsh, frames, prompt, write_log


class Agents:
    """Writes logs where each agent would, each later than the one before."""

    def __init__(self, home):
        self.home, self.clock = home, 0

    def write(self, path, records):
        self.clock += 1
        os.utime(write_log(self.home / path, records), (self.clock, self.clock))
        return self.home / path

    def dsh(self, folder, name="s/session.jsonl.zstd", **session):
        path = f".dsh/sessions/--{dsh_slug(str(folder))}--/{name}"
        return self.write(path, frames(dsh(**{"cwd": str(folder)} | session)))

    def claude(self, folder, name="s.jsonl", **fields):
        slug = claude_slugs(str(folder))[0]
        records = [{"type": "summary"}, prompt("a", None, "hi", **{"cwd": str(folder)} | fields)]
        return self.write(f".claude/projects/{slug if len(slug) <= 200 else slug[:200] + '-hash'}/{name}", records)

    def codex(self, folder, name="sessions/2026/01/02/rollout-a.jsonl", **meta):
        return self.write(f".codex/{name}", codex(cwd=str(folder), **meta))


@pytest.fixture
def agents(user_home):
    return Agents(user_home)


@pytest.fixture
def latest(tools):
    return lambda **arguments: Path(tools("context_report", **arguments)["log"])


@pytest.mark.parametrize(
    ("folder", "slug"),
    [("C:\\my app//é😀~", "C-my~0020app-~00E9~D83D~DE00~007E"), ("/", "root"), ("/-a" + "b" * 300, "a" + "b" * 250)],
)
def test_dsh_folder_names(folder, slug):
    assert dsh_slug(folder) == slug


def test_claude_code_folder_names():
    assert claude_slugs("/a_b.c/é") == ["-a-b-c--"]
    assert claude_slugs("/😀") == ["--", "---"]


def test_the_default_places(user_home, monkeypatch):
    named = Places.from_environment()
    monkeypatch.setenv("DSH_HOME", "")
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    monkeypatch.delenv("CODEX_HOME")
    assert Places.from_environment() == named


def test_the_last_written_wins_whatever_the_agent_or_the_date(agents, latest, root):
    assert agents.codex(root) == latest()
    assert agents.dsh(root) == latest()
    assert agents.claude(root) == latest()
    assert agents.codex(root, "sessions/2020/01/01/rollout-old.jsonl.zst") == latest()


def test_subagents_other_folders_and_old_versions_are_passed_over(agents, latest, root):
    wanted = agents.dsh(root, "s/session.v10.jsonl", parentSession="a fork")
    agents.dsh(root, "s/session.v4.jsonl")
    agents.dsh(root, "s/session.jsonl")
    agents.dsh(root, "child/session.jsonl", origin="subagent")
    agents.dsh(root, "namesake/session.jsonl", cwd=f"{root.parent}-{root.name}")
    agents.claude(root, "agent-1.jsonl")
    agents.claude(root, "s/subagents/agent-1.jsonl")
    agents.claude(root, "side.jsonl", isSidechain=True)
    agents.claude(root, "namesake.jsonl", cwd="\0")
    agents.codex(root, source={"subagent": {}})
    agents.codex(root, "archived_sessions/rollout-b.jsonl")
    agents.codex(root.parent, "sessions/2026/01/02/rollout-c.jsonl")
    agents.write(".codex/sessions/2026/01/02/rollout-d.jsonl", b"\xff")
    assert latest() == wanted


def test_the_nearest_parent_with_a_conversation(agents, latest, root):
    (root / "a" / "b").mkdir(parents=True)
    wanted = agents.claude(root / "a")
    agents.codex(root)
    assert latest(root="a/b") == wanted


def test_a_long_folder_name_is_matched_by_its_prefix(agents, latest, root):
    folder = root / ("x" * 200)
    folder.mkdir()
    assert agents.claude(folder) == latest(root=folder.name)


def test_with_none_the_error_lists_the_places(latest):
    with pytest.raises(InputError, match=r"no conversation found.*\.dsh.*\.claude.*\.codex"):
        latest()


def test_a_server_reads_the_log_folders_and_nothing_beside_them(agents, latest, root):
    log = agents.codex(root, "archived_sessions/rollout-a.jsonl")
    assert latest(log=str(log)) == latest(log="~/.codex/archived_sessions/rollout-a.jsonl") == log
    beside = agents.codex(root, "history.jsonl")
    with pytest.raises(InputError, match="outside the workspace"):
        latest(log=str(beside))
    link = agents.home / ".codex/sessions/2026/01/02/rollout-link.jsonl"
    link.parent.mkdir(parents=True)
    link.symlink_to(beside)
    with pytest.raises(InputError, match="outside the workspace"):
        latest()
