"""Where each agent keeps its logs. Folder names are lossy, so these are only candidates."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

DSH_LOG = re.compile(r"session(?:\.v(?P<version>[0-9]+))?\.jsonl(?:\.zstd)?")
DSH_SLUG_LENGTH = 251
CLAUDE_SLUG_LENGTH = 200
CLAUDE_WORKTREES = "--claude-worktrees-"


class Places(NamedTuple):
    dsh: Path
    claude_code: Path
    codex: Path

    @classmethod
    def from_environment(cls) -> "Places":
        def home(variable: str, default: str) -> Path:
            return Path(os.path.expanduser(os.environ.get(variable) or default)).absolute()

        return cls(
            home("DSH_HOME", "~/.dsh") / "sessions",
            home("CLAUDE_CONFIG_DIR", "~/.claude") / "projects",
            home("CODEX_HOME", "~/.codex") / "sessions",
        )

    @property
    def readable(self) -> list[Path]:
        """The folders of logs, without the agents' settings and keys that lie beside them."""
        return [*self, self.codex.with_name("archived_sessions")]

    def searched_for(self, folder: Path) -> list[Path]:
        return [self._dsh_project(folder), self.claude_code / claude_slugs(str(folder))[0], self.codex]

    def dsh_logs(self, folder: Path) -> Iterator[Path]:
        """Of each session, the files of its highest version."""
        for session in _children(self._dsh_project(folder)):
            names = filter(None, (DSH_LOG.fullmatch(path.name) for path in _children(session)))
            versions = {name[0]: int(name["version"] or 0) for name in names}
            yield from (session / name for name, version in versions.items() if version == max(versions.values()))

    def claude_code_logs(self, folder: Path) -> Iterator[Path]:
        for slug in claude_slugs(str(folder)):
            projects = [self.claude_code / slug]
            if len(slug) > CLAUDE_SLUG_LENGTH:  # It was cut, and given a hash.
                prefix = slug[:CLAUDE_SLUG_LENGTH]
                projects = [path for path in _children(self.claude_code) if path.name.startswith(prefix)]
            yield from _main_logs(projects)

    def claude_code_worktree_logs(self, folder: Path) -> Iterator[Path]:
        """A log moves with its conversation into a worktree, which lies at the top of the folder's repository."""
        starts = tuple(slug + CLAUDE_WORKTREES for top in (folder, *folder.parents) for slug in claude_slugs(str(top)))
        return _main_logs(path for path in _children(self.claude_code) if path.name.startswith(starts))

    def codex_logs(self) -> Iterator[Path]:
        """Those of every folder: they are filed by date."""
        for year in _children(self.codex):
            for day in (day for month in _children(year) for day in _children(month)):
                for path in _children(day):
                    if path.name.startswith("rollout-") and path.name.endswith((".jsonl", ".jsonl.zst")):
                        yield path

    def _dsh_project(self, folder: Path) -> Path:
        return self.dsh / f"--{dsh_slug(str(folder))}--"


def dsh_slug(folder: str) -> str:
    escaped = re.sub(r"[^A-Za-z0-9._-]", _escaped_units, re.sub(r"[/\\:]+", "-", folder))
    return (escaped.lstrip("-") or "root")[:DSH_SLUG_LENGTH]


def claude_slugs(folder: str) -> list[str]:
    """Two where the folder holds an emoji, which JavaScript may see as one character or as two."""
    doubled = re.sub(r"[\U00010000-\U0010ffff]", "--", folder)
    return list(dict.fromkeys(re.sub(r"[^A-Za-z0-9]", "-", spelling) for spelling in (folder, doubled)))


def _main_logs(projects: Iterable[Path]) -> Iterator[Path]:
    for project in projects:
        yield from (
            path for path in _children(project) if path.suffix == ".jsonl" and not path.name.startswith("agent-")
        )


def _escaped_units(character: re.Match[str]) -> str:
    return "~" + character[0].encode("utf-16-be", "surrogatepass").hex("~", 2).upper()


def _children(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []
